"""`confusionMatrix` and its results."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError, quote_names, suggest_name
from ..._core.factor import format_level
from ..._core.html_display import render_html
from ..._core.number_format import format_number
from ..._core.types import Floats
from ..._rlang.containers import Matrix
from ...metrics import confusion
from .._common.arguments import reject_unknown_arguments
from .._common.coefficient_format import format_p_values
from .._common.formatting import Printable
from . import _text
from ._confusion_table import DIMENSION_NAMES, label_counts, read_confusion_table
from ._model import Train

_DIGITS = 4
_TEST_RATES = ("Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value")
_RETRIEVAL_RATES = ("Precision", "Recall", "F1")
_SHARED_RATES = ("Prevalence", "Detection Rate", "Detection Prevalence", "Balanced Accuracy")
_RATES_BY_MODE = {
    "sens_spec": _TEST_RATES + _SHARED_RATES,
    "prec_recall": _RETRIEVAL_RATES + _SHARED_RATES,
    "everything": _TEST_RATES + _RETRIEVAL_RATES + _SHARED_RATES,
}
_OVERALL_NAMES = (
    *("Accuracy", "Kappa", "AccuracyLower", "AccuracyUpper"),
    *("AccuracyNull", "AccuracyPValue", "McnemarPValue"),
)
_NORM_DESCRIPTIONS = {
    "none": "un-normalized aggregated counts",
    "overall": "percentual average cell counts across resamples",
    "average": "average cell counts across resamples",
}


@dataclass(repr=False, eq=False)
class ConfusionMatrix(Printable):
    """A confusion matrix with its statistics. The constructor is internal.

    Parameters
    ----------
    table : DataFrame
        The counts, with a row per predicted and a column per true class.
    overall : Series
        The accuracy with its 95% interval, kappa, the share of the largest class, and the p-values
        of the accuracy against that share and of McNemar's test.
    byClass : Series or DataFrame
        Sensitivity, specificity and related rates, for `positive` or else for each class.
    positive : str or None
        The positive one of two classes.
    mode : str
        The selection of rates that is printed.
    """

    table: pd.DataFrame
    overall: pd.Series
    byClass: Any
    positive: str | None
    mode: str

    def _list_overall_texts(self) -> list[tuple[str, str]]:
        accuracy, kappa, lower, upper, share = (
            "NaN" if np.isnan(value) else format_number(round(value, _DIGITS), 15)
            for value in self.overall.iloc[:5].tolist()
        )
        p_values = format_p_values(self.overall.to_numpy()[5:], _DIGITS)
        return [
            ("Accuracy", accuracy),
            ("95% CI", f"({lower}, {upper})"),
            ("No Information Rate", share),
            ("P-Value [Acc > NIR]", p_values[0]),
            *(("", ""), ("Kappa", kappa), ("", "")),
            ("Mcnemar's Test P-Value", p_values[1]),
        ]

    def _select_rates(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the printed rates with a column per class, and where R has NaN instead of NA."""
        rates = pd.DataFrame(self.byClass.T)
        is_present = rates.notna()
        is_undefined = pd.DataFrame(False, rates.index, rates.columns)
        for name in _TEST_RATES[2:]:
            is_undefined.loc[name] = is_present.loc[list(_TEST_RATES[:2])].all()
        is_undefined.loc["F1"] = is_present.loc[list(_RETRIEVAL_RATES[:2])].all()
        names = list(_RATES_BY_MODE[self.mode])
        return rates.loc[names], (is_undefined & ~is_present).loc[names]

    def _format_text(self) -> str:
        text = "Confusion Matrix and Statistics\n\n" + _text.format_counts(self.table)
        properties, (rates, is_undefined) = self._list_overall_texts(), self._select_rates()
        if len(self.table) > 2:
            text += f"\nOverall Statistics\n{_text.format_properties(properties)}"
            table = _text.format_number_columns(rates, _DIGITS, is_undefined.to_dict("list"))
            return f"{text}\nStatistics by Class:\n\n{table}"
        cells = np.array(_text.format_values(rates.iloc[:, 0], _DIGITS), object)
        cells[is_undefined.iloc[:, 0].to_numpy()] = "NaN"
        width, blank = max(map(len, cells)), ("", "")
        rows = [(name, cell.rjust(width)) for name, cell in zip(rates.index, cells, strict=True)]
        positive = ("'Positive' Class", str(self.positive))
        return text + _text.format_properties([*properties, blank, *rows, blank, positive, blank])

    def _repr_html_(self) -> str:
        properties = {label: text for label, text in self._list_overall_texts() if label}
        rates = self._select_rates()[0].rename(columns={0: f"Class: {self.positive}"})
        tables = {"Counts": pd.DataFrame(self.table), "Statistics by class": rates}
        return render_html("Confusion matrix", properties, tables)


@dataclass(repr=False, eq=False)
class ResampledConfusionMatrix(Printable):
    """The confusion matrix of the held-out rows of `train`. The constructor is internal.

    Parameters
    ----------
    table : DataFrame
        A row per predicted and a column per true class.
    norm : str
        The scale of `table`.
    B : int
        Number of resamples.
    text : str
        The title.
    """

    table: pd.DataFrame
    norm: str
    B: int
    text: str

    def _format_text(self) -> str:
        heading = f"{self.text} \n\n(entries are {_NORM_DESCRIPTIONS[self.norm]})\n \n"
        if self.norm == "none" and self.B == 1:
            return heading + confusionMatrix(self.table)._format_text()
        counts = self.table.to_numpy()
        accuracy = [("Accuracy (average)", f"{counts.trace() / counts.sum():.4g}")]
        rounded = self.table.map(lambda value: round(value, 1))
        return f"{heading}{_text.format_counts(rounded)}{_text.format_properties(accuracy)}\n"

    def _repr_html_(self) -> str:
        return render_html(self.text, {}, {_NORM_DESCRIPTIONS[self.norm]: pd.DataFrame(self.table)})


@reject_unknown_arguments
def confusionMatrix(
    data: Any,
    reference: Any = None,
    positive: Any = None,
    dnn: Any = DIMENSION_NAMES,
    prevalence: Any = None,
    mode: str = "sens_spec",
    *,
    norm: str = "overall",
) -> Any:
    """Cross-tabulate predicted and true classes, and compute their statistics.

    Parameters
    ----------
    data : array-like, DataFrame or Train
        The predicted classes; a table with a row per predicted and a column per true class; or the
        result of `train`, whose held-out predictions are tabulated.
    reference : array-like, optional
        The true classes, whose levels give the order. Incomplete pairs are skipped.
    positive : str, optional
        The positive one of two classes. The default is the first level.
    dnn : pair of str, default=("Prediction", "Reference")
        The names of the rows and of the columns. A table keeps its own.
    prevalence : float or dict, optional
        The population share of the positive class or, by name, of each of three or more classes.
    mode : {"sens_spec", "prec_recall", "everything"}, default="sens_spec"
        The rates that are printed.
    norm : {"overall", "average", "none"}, default="overall"
        For the result of `train`: percentages, mean counts per resample, or total counts.

    Returns
    -------
    ConfusionMatrix or ResampledConfusionMatrix
        The table. The second class is for the result of `train`.

    Examples
    --------
    >>> from pysml.r import caret
    >>> result = caret.confusionMatrix(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    >>> result.overall[["Accuracy", "Kappa"]].tolist()
    [0.75, 0.5]
    """
    if isinstance(data, Train):
        return _tabulate_resamples(data, norm if reference is None else reference, dnn)
    if np.ndim(data) == 2 and positive is None and isinstance(reference, str):
        reference, positive = None, reference  # R's second parameter for a table
    mode = input_validation.match_exact_option("mode", mode, list(_RATES_BY_MODE))
    table = read_confusion_table(data, reference, dnn)
    counts, levels = table.to_numpy(), list(table.columns)
    if len(levels) < 2 or not counts.any():
        raise InputError("A confusion matrix requires at least 2 classes and one complete pair.")
    if positive is not None or len(levels) == 2:
        positive = levels[0] if positive is None else format_level(positive)
        if positive not in levels:
            raise InputError(f"positive is not a class. {suggest_name(positive, levels)}")
    overall = [
        *confusion.compute_agreement(counts),
        *confusion.compute_accuracy_interval(counts),
        *confusion.compare_with_majority(counts),
        confusion.compute_symmetry_p_value(counts),
    ]
    rates = confusion.compute_class_rates(counts, _read_prevalence(prevalence, levels, positive))
    values = np.column_stack([*rates[:5], rates.sensitivity, *rates[5:]])
    names = list(_RATES_BY_MODE["everything"])
    if len(levels) == 2:
        by_class: Any = pd.Series(values[levels.index(positive)], names)
    else:
        by_class = Matrix(values, [f"Class: {level}" for level in levels], names)
    return ConfusionMatrix(table, pd.Series(overall, _OVERALL_NAMES), by_class, positive, mode)


def _read_prevalence(prevalence: Any, levels: list[str], positive: str | None) -> Floats | None:
    if prevalence is None:
        return None
    if len(levels) == 2:
        share = input_validation.validate_float("prevalence", prevalence, minimum=0, maximum=1)
        return np.where(np.array(levels) == positive, share, 1 - share)
    shares = dict(prevalence) if isinstance(prevalence, Mapping | pd.Series) else {}
    shares = {format_level(level): share for level, share in shares.items()}
    if shares.keys() != set(levels):
        raise InputError(f"prevalence must have a named value for each of {quote_names(levels)}.")
    return input_validation.to_float_array("prevalence", [shares[level] for level in levels])


def _tabulate_resamples(model: Train, norm: Any, dnn: Any) -> ResampledConfusionMatrix:
    norm = input_validation.match_option("norm", norm, list(_NORM_DESCRIPTIONS))
    if model._confusion_counts is None:
        raise InputError(
            "A resampled confusion matrix requires a classification model of at most 50 classes, "
            'and another resampling method than "LOOCV", "oob" or "none". After update, the '
            "parameters must be those that train selected."
        )
    counts, resample_count = model._confusion_counts.astype(float), len(model.control.index)
    counts = counts if norm == "none" else counts / resample_count
    counts = counts / counts.sum() * 100 if norm == "overall" else counts
    title = f"{model.control._describe_resampling()} Confusion Matrix"
    table = label_counts(counts, model.levels, dnn)
    return ResampledConfusionMatrix(table, norm, resample_count, title)
