"""What each compared quantity of an mgcv model means."""

_RESPONSE_UNIT = "Differences are in standard deviations of the response."
_LINK_UNIT = (
    "Differences are in standard deviations of the response, converted to the link scale, or in "
    "the value's standard error if that is larger."
)

DESCRIPTIONS = {
    "fitted": f"The fitted mean of each training row. {_RESPONSE_UNIT}",
    "predictions": (
        "The predicted mean of each test row. Differences are in standard deviations of the "
        "response, or in the distance beyond the response's range if that is larger."
    ),
    "fitted_link": (
        "The linear predictor of each training row, in standard deviations of the response on the "
        "link scale. Where it diverges, as for separated classes, its reciprocal is compared."
    ),
    "link": f"The linear predictor of each test row. {_LINK_UNIT}",
    "se": f"The standard error of each test row's linear predictor. {_LINK_UNIT}",
    "terms": f"Each term's contribution to the linear predictor of each test row. {_LINK_UNIT}",
    "term_se": f"The standard error of each term's contribution. {_LINK_UNIT}",
    "symmetric_terms": (
        "The values at the training rows of each thin plate smooth whose variable is symmetric, "
        "such as consecutive years. They replace its coefficients, whose basis is not unique."
    ),
    "coefficients": (
        "The coefficients, with differences in standard errors. Those of a thin plate smooth are "
        "absolute values, because the sign of each basis function is arbitrary."
    ),
    "parametric_se": "The standard error of each parametric coefficient, relative to its size.",
    "names": "The names of the coefficients, or of the result's columns.",
    "edf": (
        "The effective degrees of freedom of each smooth, and then of the whole model. A straight "
        "line has 1, and a more flexible curve has more."
    ),
    "summary_edf": "The effective degrees of freedom of each smooth, as the summary reports them.",
    "reference_df": "The total reference degrees of freedom, which the significance tests use.",
    "sp_as_df": (
        "Each smoothing parameter, expressed as the degrees of freedom that its penalty removes. "
        "The parameter itself is arbitrary once a term is a straight line."
    ),
    "score": (
        "The criterion that selects the smoothness. Differences are relative for GCV and UBRE, and "
        "in units of log likelihood for REML and ML."
    ),
    "scale": "The dispersion, which is the residual variance of a gaussian model. It is relative.",
    "deviance": "The residual deviance, a measure of lack of fit. Differences are relative.",
    "aic": "Akaike's information criterion. Differences are in parameters, each of which adds 2.",
    "p_values": (
        "The p-values of the coefficients, the smooths and the parametric terms, as R reports "
        "them. mgcv computes those of smooths only to an absolute error of 2e-5."
    ),
    "log_p_values": (
        "The logarithms of the same p-values, so that a small one must have the right digits. R's "
        "side uses mgcv's statistics and null distributions, with the tails integrated accurately."
    ),
}
