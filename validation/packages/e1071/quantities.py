"""What each quantity of `svm` and `tune` means."""

_DECISION_UNIT = (
    "The unit is the standard deviation of the training rows' decision values or, in a regression, "
    "of the response."
)
_PREDICTION_UNIT = (
    "Labels must be equal, and numbers are compared in standard deviations of the response."
)

DESCRIPTIONS = {
    "index": "The rows that are support vectors, counted from 0 in the original data.",
    "nSV": "The number of support vectors in each class.",
    "labels": "The classes in order of first appearance, which sets the sign of a decision value.",
    "pairs": "The names of the class pairs, each of which has its own decision function.",
    "scaled": "Whether each column was standardized before the fit.",
    "gamma": "The kernel's coefficient, by default 1 divided by the number of columns.",
    "SV": (
        "The support vectors' predictor values after scaling, compared in standard deviations of "
        "each column."
    ),
    "coefs": (
        "The weight of each support vector, with the sign of its class. It is compared relative "
        "to the largest weight in the same decision function."
    ),
    "rho": f"The negative intercept of each decision function. {_DECISION_UNIT}",
    "coef": (
        "The intercept and weights of a linear SVM. A difference counts by its effect on the "
        "decision value, in that value's standard deviations."
    ),
    "decision_values": f"The decision function at each training row. {_DECISION_UNIT}",
    "decision_predictions": f"The decision function at each new row. {_DECISION_UNIT}",
    "fitted": f"The prediction for each training row. {_PREDICTION_UNIT}",
    "predictions": f"The prediction for each new row. {_PREDICTION_UNIT}",
    "grid": f"The prediction at each point of the figure. {_PREDICTION_UNIT}",
    "residuals": "The response minus the fitted value, in standard deviations of the response.",
    "summary": "The text that `summary` prints for the model.",
    "probA": (
        "The slope of the sigmoid that turns a decision value into a probability. A difference "
        "counts by its effect on the log odds."
    ),
    "probB": "The offset of the sigmoid that gives the probabilities, in log odds.",
    "probabilities": "The probability of each class for each new row, on a scale from 0 to 1.",
    "most_probable": "The class with the highest probability for each new row.",
    "sigma": (
        "The scale of the Laplace distribution fitted to a regression's cross-validated residuals, "
        "compared relative to its size. It is 0 for a classifier."
    ),
    "accuracies": "The percentage of correct predictions in each cross-validation fold.",
    "tot_accuracy": "The percentage of correct predictions over all cross-validation folds.",
    "MSE": "The mean squared error in each cross-validation fold, relative to the overall one.",
    "tot_MSE": "The cross-validated mean squared error, compared relative to its size.",
    "scorrcoeff": "The squared correlation of the response with its cross-validated predictions.",
    "train_ind": "The training rows of each resample that `tune` draws, counted from 0.",
    "errors": (
        "The estimated misclassification rate or mean squared error of each parameter combination, "
        "each compared relative to its size."
    ),
    "dispersions": (
        "The standard deviation of each combination's error over the resamples, compared relative "
        "to that error."
    ),
    "best_row": "The index, from 0, of the parameter combination with the lowest error.",
    "best_performance": "The lowest estimated error, compared relative to its size.",
    "tuning_summary": "The text that `summary` prints for the tuning result.",
}
