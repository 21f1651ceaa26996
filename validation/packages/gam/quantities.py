"""What each compared quantity of package gam means."""

_LINK_UNIT = "The unit is the standard deviation of the response on the link scale."

DESCRIPTIONS = {
    "coefficients": (
        "The intercept, the parametric terms and the slope of each smooth term's linear "
        "component. The unit is each coefficient's standard error."
    ),
    "fitted": f"The additive predictor at the training rows. {_LINK_UNIT}",
    "predictions": f"The additive predictor at new rows. {_LINK_UNIT}",
    "grid": f"The additive predictor on the grid of the surface plot. {_LINK_UNIT}",
    "response": "The predicted mean at new rows, in standard deviations of the response.",
    "term_fits": f"Each term's centered curve at the training rows. {_LINK_UNIT}",
    "new_terms": f"Each term's centered curve at new rows. {_LINK_UNIT}",
    "se": "The standard error of each fitted value, relative to itself.",
    "term_errors": "The standard errors of each term's curve, relative to the term's largest.",
    "residuals": "The deviance and Pearson residuals, in square roots of the dispersion.",
    "deviance": (
        "The lack of fit, which for a gaussian model is the residual sum of squares. The "
        "difference is relative."
    ),
    "null_deviance": "The deviance with only the intercept and offset. The difference is relative.",
    "dispersion": (
        "The estimated residual variance, or 1 for the binomial and Poisson families. The "
        "difference is relative."
    ),
    "df_residual": "The number of rows minus the model's degrees of freedom. The unit is 1.",
    "nl_df": "The degrees of freedom of each term's nonlinear component. The unit is 1.",
    "nl_chisq": (
        "How much worse the fit is without each term's nonlinear component. The unit is that "
        "value plus the dispersion."
    ),
    "sums_of_squares": (
        "The sum of squares that each linear component explains, and the residual one. The unit "
        "is that value plus the dispersion."
    ),
    "log_p": (
        "The logarithm of the p-value of each nonlinear component. The unit is 1 + 1 / df, since "
        "the p-value is proportional to a small df."
    ),
    "aic": "Akaike's information criterion; lower is better. The unit is 1.",
    "iter": "The number of iterations of local scoring, the loop around backfitting.",
}
