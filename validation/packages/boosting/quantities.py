"""What each quantity and check of residual boosting, AdaBoost and bagging means."""

_PREDICTION_UNIT = (
    "A regression's values are compared in standard deviations of the response, AdaBoost's votes "
    "in those of the training votes, and labels exactly."
)
_ERROR_UNIT = "It is compared relative to the variance of the response."

DESCRIPTIONS = {
    "fitted": f"The ensemble's output for each training row. {_PREDICTION_UNIT}",
    "predictions": f"The ensemble's output for each held-out row. {_PREDICTION_UNIT}",
    "grid": f"The ensemble's output at each point of the figure. {_PREDICTION_UNIT}",
    "n_estimators": "The number of trees, which cross-validation selects if it is requested.",
    "train_score": f"The mean squared training error after each tree. {_ERROR_UNIT}",
    "cv_error": f"The cross-validated mean squared error after each tree. {_ERROR_UNIT}",
    "estimator_weights": "Each tree's weight in AdaBoost's vote, relative to the largest one.",
    "sample_weights": "The weight of each row when each tree is fitted, relative to itself.",
    "oob_error": (
        "The error after each tree, with each row predicted only by the trees that did not sample "
        "it: a squared error relative to the response's variance, or a misclassification rate."
    ),
    "gbm's fit": (
        "With a constant learning rate, residual boosting must predict what gradient boosting with "
        "squared error does. It is compared in standard deviations of the response."
    ),
    "error under the next weights": (
        "After AdaBoost reweights the rows, the last tree's weighted error rate must be one half."
    ),
}
