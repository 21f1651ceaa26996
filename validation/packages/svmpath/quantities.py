"""What each compared quantity and each check of an SVM path means."""

_MARGIN_UNIT = "The unit is 1, the value on the margin."

DESCRIPTIONS = {
    "lambda": (
        "The breakpoints: the penalties (1 / cost) at which a row reaches or leaves the margin, "
        "above 1e-4. Each difference is relative."
    ),
    "alpha": (
        "The weight of each training row at each breakpoint, averaged over duplicate rows. The "
        "unit is its upper bound, 1."
    ),
    "alpha0": "The intercept times lambda at each breakpoint. The unit is that lambda.",
    "beta": (
        "The weights of the linear kernel at each breakpoint. The unit is 1 over the largest "
        "magnitude of the predictor."
    ),
    "Error": (
        "The number of training rows that are misclassified or on the decision boundary, at each "
        "breakpoint."
    ),
    "SumEps": "The total hinge loss at each breakpoint. The unit is the number of training rows.",
    "Size_Elbow": "The number of rows on the margin, called the elbow, after each breakpoint.",
    "moves": (
        "The rows that move at each breakpoint, each with its origin and destination: L (inside "
        "the margin), E (on it) or R (outside it). Duplicate rows have the index of the first."
    ),
    "at_breakpoints": f"The decision values of five new rows at each breakpoint. {_MARGIN_UNIT}",
    "predictions": f"The decision values of new rows at eight penalties. {_MARGIN_UNIT}",
    "grid": f"The decision values on the plotted grid at eight penalties. {_MARGIN_UNIT}",
    "classes": "The predicted classes of new rows at eight penalties, or 0 on the boundary.",
    "squared_norm": (
        "The squared length of the weight vector at eight penalties, which is 1 over the squared "
        "margin. Each difference is relative."
    ),
    "relative duality gap": (
        "How far pysml's objective can be above the minimum, beyond rounding error and as a "
        "fraction of the objective. It is checked at every breakpoint and midway between them."
    ),
    "duality gap per row": (
        "The same gap with no allowance for rounding error, divided by the number of rows."
    ),
    "alpha outside 0 to 1": "How far any of pysml's alphas is outside its bounds.",
    "sum of alpha * y": (
        "The difference between the two classes' total alphas, which must be zero. The unit is "
        "the largest alpha."
    ),
}
