"""What each compared quantity of boot means."""

DESCRIPTIONS = {
    "errors": "The cross-validated prediction error, without and with the adjustment for bias.",
    "fold_count": "The number of folds, after R's change to one that gives equal sizes.",
    "replicates": "The statistic of each resample.",
    "estimates": "The statistic of the data.",
    "limits": "The lower and upper confidence limits of each type and level.",
    "ranks": "The ranks of the replicates that give those limits, to two decimals.",
    "interval_types": "The types of interval that the result has.",
    "printed": "The printed result, after the call.",
}
