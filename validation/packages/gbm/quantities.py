"""What each quantity and check of a gbm model means."""

_LINK_UNIT = "It is compared in standard deviations of the fitted values."
_ERROR_UNIT = "It is compared relative to itself, or to the first training error if that is larger."

DESCRIPTIONS = {
    "sizes": "The number of nodes in each tree. Every split adds three: left, right and missing.",
    "variables": (
        "The index, from 0, of the predictor that each node of each tree splits on. A leaf has -1."
    ),
    "thresholds": (
        "The value below which a row goes left at each split, in the predictor's units. For a "
        "split on a factor it is the index of that split in c_splits, and a leaf has none."
    ),
    "c_splits": (
        "The categorical splits. A factor has no threshold, so each split on a factor lists every "
        "level's direction: -1 for left and 1 for right. It is missing if no tree splits a factor."
    ),
    "children": "The indices of the left, right and missing child of each node. A leaf has -1.",
    "node_weights": (
        "The total weight of the subsampled rows in each node, which is their number if the fit "
        "has no weights. It is compared relative to the largest one."
    ),
    "gains": (
        "How much each split reduces the squared error of the gradients that its tree is fitted "
        "to. It is compared relative to the largest gain."
    ),
    "values": f"What each node of each tree adds to the fit, after shrinkage. {_LINK_UNIT}",
    "initF": f"The constant that boosting starts from, on the link scale. {_LINK_UNIT}",
    "fitted": f"The fit of each row of the data, on the link scale, without offset. {_LINK_UNIT}",
    "predictions": f"The prediction for each new row, on the link scale. {_LINK_UNIT}",
    "staged_predictions": (
        f"The predictions for new rows after one, half and all of the iterations. {_LINK_UNIT}"
    ),
    "response": (
        "The prediction for each new row as a probability or a mean, compared in standard "
        "deviations of these predictions."
    ),
    "train_error": f"The mean loss of the training rows after each iteration. {_ERROR_UNIT}",
    "valid_error": (
        "The mean loss, after each iteration, of the rows that train.fraction holds out, if any. "
        f"{_ERROR_UNIT}"
    ),
    "cv_error": f"The cross-validated mean loss after each iteration. {_ERROR_UNIT}",
    "cv_fitted": (
        f"Each row's prediction from the fold that excludes it, at the best iteration. {_LINK_UNIT}"
    ),
    "oobag_improve": (
        "How much each iteration lowers the loss of the training rows outside its subsample. "
        "It is compared relative to the training error."
    ),
    "best_oob": "The number of iterations that the smoothed out-of-bag improvement selects.",
    "influence": "The total gain of each predictor's splits, compared relative to the largest one.",
    "dependence": (
        "The partial dependence on the most influential predictor: the fit, averaged over the "
        f"other predictors. {_LINK_UNIT}"
    ),
    "dependence_2d": f"The partial dependence on the two most influential predictors. {_LINK_UNIT}",
    "printed": "The text that printing the model shows.",
    "largest violation of a constraint": (
        "The largest move of a prediction against var.monotone while one predictor increases. "
        "It must be exactly 0."
    ),
}
