"""What the quantities of package stats mean, for the reader of a report."""

DESCRIPTIONS = {
    "coefficients": "The estimated coefficients. A difference is measured in standard errors.",
    "standard_errors": "The standard errors of the coefficients, each relative to its own size.",
    "statistics": "The t or z statistics: each coefficient divided by its standard error.",
    "log_p": (
        "The natural logarithms of the coefficients' p-values, so that a tiny p-value is compared "
        "as strictly as a large one."
    ),
    "fitted": (
        "The fitted values at the training data, or a kernel smooth at its evaluation points. A "
        "difference is measured in standard deviations of the response."
    ),
    "predictions": (
        "The predictions for new rows, on the scale of the link for a glm. A difference is "
        "measured in standard deviations of the response on that scale."
    ),
    "response": (
        "The predicted means for new rows. A difference is measured in standard deviations of the "
        "response."
    ),
    "se": (
        "The standard errors of the predicted means for new rows. A difference is relative to the "
        "largest one, or for loess to the standard deviation of the response."
    ),
    "deviance": (
        "The lack of fit, which for lm is the residual sum of squares. A difference is relative "
        "to the deviance of a model without predictors."
    ),
    "aic": "Akaike's information criterion. A difference is divided by the number of rows.",
    "residuals": (
        "The deviance, Pearson, working and response residuals of the training rows. Each type is "
        "measured in a standard deviation on its own scale."
    ),
    "printed": "The model as it is printed, compared character by character.",
    "summary": "The model's summary as it is printed, compared character by character.",
    "x": "The evaluation points. A difference is measured in standard deviations of the predictor.",
    "row_fitted": (
        "The spline's value at each training row, with ties repeated. A difference is measured in "
        "standard deviations of the response."
    ),
    "slope": (
        "The spline's first derivative at the new points. Its unit is a change of one standard "
        "deviation in the response over a tenth of one in the predictor."
    ),
    "curvature": (
        "The spline's second derivative at the new points. Its unit is a change of one unit of "
        "slope over a tenth of a standard deviation in the predictor."
    ),
    "leverages": "The weight, from 0 to 1, that each distinct x has in its own fitted value.",
    "df": (
        "For a spline, its effective degrees of freedom, which are 2 for a straight line. For "
        "loess, the degrees of freedom of its t intervals, relative to their size."
    ),
    "score": (
        "The cross-validation estimate of the squared prediction error. A difference is relative "
        "to the variance of the response, or to the score if that is larger."
    ),
    "spar": (
        "R's scale-free smoothing parameter. If a search ends within one degree of freedom of a "
        "line or an interpolant, where it hardly affects the fit, its unit grows accordingly."
    ),
    "log_lambda": (
        "The natural logarithm of the penalty on the spline's curvature, in the same unit as spar."
    ),
    "requested df": (
        "The degrees of freedom of an 80-digit spline at pysml's lambda, relative to those that "
        "the call requests."
    ),
    "criterion excess": (
        "How far the cross-validation criterion at pysml's lambda exceeds its value on either "
        "side or at R's lambda, relative to its size. It is computed with 80 digits."
    ),
    "exact fitted": "The fitted values against those of an 80-digit spline at pysml's lambda.",
    "exact predictions": "The predictions against those of an 80-digit spline at pysml's lambda.",
    "spar error": "The difference between pysml's spar and the spar that its lambda implies.",
    "enp": "The equivalent number of parameters of a loess fit.",
    "trace": "The sum of the weights that the rows have in their own fitted values.",
    "scale": "The residual standard error, in standard deviations of the response.",
    "anova": (
        "The analysis of variance or deviance table, without its p-values. Degrees of freedom are "
        "compared directly, and every other column relative to its largest value."
    ),
    "anova_log_p": (
        "The natural logarithms of the p-values in the anova table, so that a tiny p-value is "
        "compared as strictly as a large one."
    ),
    "distances": "The distance of each pair of rows.",
    "merge": "The two points or clusters that each merge joins.",
    "height": "The distance between the clusters of each merge.",
    "order": "The points from left to right in the dendrogram.",
    "merge_numbers": "The number of each merge, from 1.",
    "cluster": "The cluster of each row.",
    "centers": "The mean of each cluster.",
    "withinss": "The sum of squares within each cluster.",
    "totss": "The sum of squares around the mean of all rows.",
    "iteration_count": "The number of iterations of the best start.",
    "sdev": "The standard deviation of each principal component.",
    "rotation": "The loadings of the components that have variance, with their signs.",
    "component_scores": "The coordinates of the rows along the components that have variance.",
    "component_numbers": "The number of each component, from 1.",
    "test_statistic": "The t statistic.",
    "test_df": "The degrees of freedom of the t statistic.",
    "p_value": "The p-value, relative to itself or to 1e-300 if that is larger.",
    "estimates": "The mean of each sample, or that of the paired differences.",
    "conf_int": "The limits of the confidence interval.",
    "anova_text": "The anova table as it is printed, compared character by character.",
}
