"""The text that R prints for the result of `train`."""

from typing import Any

from ._methods import get_method
from ._preprocessing import STEP_LABELS
from ._results import sort_by_columns
from ._text import format_text_columns, format_values, wrap_sentences

_LISTED_RESAMPLE_COUNT = 6
_RULE_PHRASES = {"oneSE": " the one SE rule", "tolerance": " a tolerance rule"}


def format_training(model: Any) -> str:
    """Format `model`, a `Train`."""
    text = f"{get_method(model.method).label} \n\n{_format_dimensions(model)}"
    text += _format_preprocessing(model) + _format_resampling(model)
    return text if model.control.method == "none" else text + _format_results(model)


def _format_dimensions(model: Any) -> str:
    if model.trainingData is None:
        return ""
    row_count, column_count = model.trainingData.shape
    rows, predictors, classes = format_values([row_count, column_count - 1, len(model.levels)])
    final_rows = model.control.indexFinal
    text = f"{rows} samples"
    text += "" if final_rows is None else f", {len(final_rows)} used for final model"
    # R compares the padded count as text, so only a count without padding is plural.
    text += f"\n{predictors} predictor{'s' * (predictors > '1')}\n"
    if model.levels:
        names = ", ".join(f"'{level}'" for level in model.levels)
        text += f"{classes} classes: {names} \n"
    return text + "\n"


def _format_preprocessing(model: Any) -> str:
    if model.preProcess is None:
        return "No pre-processing\n"
    counts = {STEP_LABELS.get(step, step): len(v) for step, v in model.preProcess.method.items()}
    steps = ", ".join(f"{label} ({count})" for label, count in counts.items() if count)
    return wrap_sentences(f"Pre-processing: {steps or ' (None)'}") + " \n"


def _format_resampling(model: Any) -> str:
    if (control := model.control).index is None:
        return ""
    text = f"Resampling: {control._describe_resampling()} \n"
    sizes = [str(len(rows)) for rows in control.index.values()]
    if len(sizes) >= _LISTED_RESAMPLE_COUNT:
        sizes[_LISTED_RESAMPLE_COUNT:] = ["..."]
    if control.method == "none":
        return text
    return f"{text}Summary of sample sizes: {', '.join(sizes)} \n"


def _format_measure(values: Any, is_averaged: bool) -> list[str]:
    """The mean of a measure that is missing in every resample is NaN in R, and not NA."""
    cells = format_values(values)
    cells = [cell.strip().replace("NA", "NaN") for cell in cells] if is_averaged else cells
    return [cell.rjust(max(map(len, cells))) for cell in cells]


def _format_results(model: Any) -> str:
    results, parameters = model.results, [name for name in model.bestTune if name != "parameter"]
    constants = [name for name in parameters if results[name].nunique() == 1]
    varied = [name for name in results if name in parameters and name not in constants]
    measures = [name for name in results if name not in model.bestTune and not name.endswith("SD")]
    table = sort_by_columns(results, varied)
    is_averaged = model.control.method not in ("LOOCV", "oob")
    columns = [[name, *format_values(table[name])] for name in varied]
    columns += [[name, *_format_measure(table[name], is_averaged)] for name in measures]
    text = f"Resampling results{' across tuning parameters' * (len(table) > 1)}:\n\n"
    text += format_text_columns(columns, gap=2) + "\n"
    sentences = [
        f"Tuning parameter '{name}' was held constant at a value of {format_values(table[name])[0]}"
        for name in constants
    ]
    if sentences:
        text += wrap_sentences("\n".join(sentences)) + "\n"
    return text + (_format_selection(model) if len(table) > 1 else "")


def _format_selection(model: Any) -> str:
    rule = model.control.selectionFunction
    extreme = f"the {'largest' if model.maximize else 'smallest'} value"
    phrase = " a custom selection rule" if callable(rule) else _RULE_PHRASES.get(rule, extreme)
    settings = [f"{name} = {format_values(values)[0]}" for name, values in model.bestTune.items()]
    noun, verb = ("values", "were") if len(settings) > 1 else ("value", "was")
    reason = f"{model.metric} was used to select the optimal model using {phrase}.\n"
    if model._is_updated:
        reason = f"The tuning parameter{'s' * (len(settings) > 1)} was set manually.\n"
    listing = " and ".join(filter(None, [", ".join(settings[:-1]), settings[-1]]))
    outcome = f"The final {noun} used for the model {verb} {listing}."
    return f"{wrap_sentences(reason)}{wrap_sentences(outcome)}\n"
