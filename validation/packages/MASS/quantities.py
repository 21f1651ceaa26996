"""What each quantity of a discriminant analysis means."""

DESCRIPTIONS = {
    "prior": "The prior probability of each group that has rows.",
    "group_sizes": "The number of training rows in each group.",
    "group_means": (
        "The mean of each variable in each group, relative to itself or to the range of the means."
    ),
    "scaling": (
        "The coefficients of the discriminants, or each group's whitening matrix, relative to the "
        "variable's largest one. Each column is multiplied by its entry of `signs`."
    ),
    "signs": (
        "The sign of the first coefficient that is not negligible, in each column of `scaling`. "
        "It may differ only if a rounding-level perturbation changes R's signs."
    ),
    "singular_values": "Each discriminant's standard deviation between groups.",
    "log_determinants": "The logarithm of the determinant of each group's covariance.",
    "classes": "The predicted class of each row, with ties broken by the random number generator.",
    "class_levels": "The levels of the predicted factor.",
    "predictions": "The posterior probability of each group, for each row.",
    "discriminant_scores": "The discriminants of each row, in standard deviations within groups.",
    "runif_after_prediction": "The next uniform draw after seed 1 and the prediction.",
    "printed": "The text that printing the model shows, without the call.",
}
