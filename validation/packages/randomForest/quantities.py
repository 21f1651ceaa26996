"""What each quantity of a random forest means."""

_RESPONSE_UNIT = "A number is compared in standard deviations of the response."
_BY_ROWS = {
    "predicted": f"The prediction of each {{}}. {_RESPONSE_UNIT}",
    "votes": "The votes that each class gets for each {}.",
    "err_rate": "The error rate after each tree, overall and by class, over every {}.",
    "confusion": "The number of rows by true and predicted class, over every {}.",
    "mse": "The mean squared error after each tree, over every {}.",
    "rsq": "The fraction of variance explained after each tree, over every {}.",
    "proximity": "The fraction of the trees in which each {} shares a leaf with another row.",
}

DESCRIPTIONS = {
    **{name: text.format("out-of-bag row") for name, text in _BY_ROWS.items()},
    **{f"test_{name}": text.format("row of xtest") for name, text in _BY_ROWS.items()},
    "sizes": "The number of nodes in each tree.",
    "variables": "The number, from 1, of the predictor that each node splits on. A leaf has 0.",
    "thresholds": (
        "The value up to which a row goes left at each split. For a factor, its binary digits are "
        "the levels that go left."
    ),
    "children": "The number of each node's left child, which the right child follows.",
    "values": f"The mean response of each node, or the class of each leaf. {_RESPONSE_UNIT}",
    "oob_times": "The number of trees whose sample omits each row.",
    "inbag": "How often the sample of each tree has each row.",
    "coefs": "The intercept and the slope of the bias correction.",
    "importance": (
        "Each predictor's permutation importance, if it was requested, and its decrease in "
        "impurity. Each column is compared relative to its largest value."
    ),
    "importanceSD": "The standard error of each permutation importance.",
    "localImportance": "The permutation importance of each predictor for each row.",
    "impurity_importance": "The mean decrease in impurity by each predictor's splits.",
    "predictions": f"The prediction for each new row, with ties broken at random. {_RESPONSE_UNIT}",
    "probabilities": "The fraction of the trees that vote for each class, for each new row.",
    "printed": "The text that printing the model shows, after the call.",
}
