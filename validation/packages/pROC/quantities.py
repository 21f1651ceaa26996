"""What each compared quantity of pROC means."""

DESCRIPTIONS = {
    "sensitivities": "The fraction of the cases that each threshold classifies correctly.",
    "specificities": "The fraction of the controls that each threshold classifies correctly.",
    "thresholds": "The midpoints between the distinct scores, and both infinities.",
    "direction": "Whether the controls have the lower or the higher scores.",
    "group_scores": "The scores of the controls and of the cases, without incomplete rows.",
    "area": "The area under each curve, its variance, or its interval with the center.",
    "interval": "The confidence interval of the area, or of the difference of two areas.",
    "coordinates": "The requested measures at each selected point of the curve.",
    "row_names": "The row names of the table of coordinates.",
    "statistic": "The difference of the areas, divided by its standard error.",
    "p_value": "The p-value of the test.",
    "parameters": "The degrees of freedom, the settings of the bootstrap, or NA without either.",
    "printed": "The printed result, without the call.",
}
