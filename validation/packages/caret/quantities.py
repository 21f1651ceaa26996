"""What each quantity of caret's results means."""

_TABLES = {
    "selected": "bestTune, the selected parameters",
    "result": "results, which has the mean and deviation of each measure by candidate",
    "resample": "resample, which has the measures by resample",
    "held_out": "pred, the predictions of the held-out rows",
}
_PARTS = {
    "columns": "The column names of {}.",
    "numbers": "The numbers of {}. Each column is compared relative to its magnitude.",
    "labels": "The classes, flags and names in {}.",
}

DESCRIPTIONS = {
    f"{prefix}_{part}": text.format(table)
    for prefix, table in _TABLES.items()
    for part, text in _PARTS.items()
} | {
    "training_rows": "The training rows of every resample.",
    "seeds": "The seed of every fit.",
    "row_numbers": "The row names of bestTune and of results.",
    "predictions": "The final model's prediction for each new row.",
    "probabilities": "The final model's class probabilities for each new row.",
    "printed": "The text that printing the model shows.",
    "printed_confusions": "The text of the confusion matrix of the held-out rows.",
    "printed_text": "The text that printing the result shows, without a call.",
    "values": "The numbers of the result, column by column.",
    "labels": "The names of the result's elements and columns, and its text or classes.",
}
