"""`prediction`, which counts the errors of one or more runs at every cutoff."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor, collate_values
from ..._core.html_display import render_html
from ..._core.types import Bools, Floats
from ..._rlang.containers import is_list, split_list
from ...metrics.roc import RocCurve, compute_roc_curve
from .._common.arguments import reject_unknown_arguments
from .._common.class_labels import read_class_labels, read_level_names
from .._common.formatting import Printable
from .._common.numeric_arguments import read_numbers


class Prediction(Printable):
    """The scores, labels and confusion counts of each run, as `prediction` returns them.

    Each of R's slots is a list with one item per run.

    Parameters
    ----------
    predictions : list of ndarray
        The scores.
    outcomes : list of ndarray of bool
        Whether each row is positive.
    levels : tuple of str
        The negative and the positive class.
    """

    def __init__(
        self, predictions: list[Floats], outcomes: list[Bools], levels: tuple[str, ...]
    ) -> None:
        self.predictions, self._outcomes, self._levels = predictions, outcomes, levels
        self._curves = list(map(compute_roc_curve, predictions, outcomes))

    @property
    def labels(self) -> list[pd.Categorical]:
        """The true classes, as ordered factors whose second level is positive."""
        return [Factor(o.astype(int), self._levels, "ordered").to_pandas() for o in self._outcomes]

    @property
    def cutoffs(self) -> list[Floats]:
        """Infinity, and then the distinct scores in descending order."""
        return [curve.cutoffs for curve in self._curves]

    @property
    def tp(self) -> list[Floats]:
        """The number of positive rows whose score reaches each cutoff."""
        return [curve.true_positives for curve in self._curves]

    @property
    def fp(self) -> list[Floats]:
        """The number of negative rows whose score reaches each cutoff."""
        return [curve.false_positives for curve in self._curves]

    @property
    def tn(self) -> list[Floats]:
        """The number of negative rows whose score is below each cutoff."""
        return [curve.true_negatives for curve in self._curves]

    @property
    def fn(self) -> list[Floats]:
        """The number of positive rows whose score is below each cutoff."""
        return [curve.false_negatives for curve in self._curves]

    @property
    def n_pos(self) -> list[np.int64]:
        """The number of positive rows."""
        return [outcomes.sum() for outcomes in self._outcomes]

    @property
    def n_neg(self) -> list[np.int64]:
        """The number of negative rows."""
        return [(~outcomes).sum() for outcomes in self._outcomes]

    @property
    def n_pos_pred(self) -> list[Floats]:
        """The number of rows whose score reaches each cutoff."""
        return list(map(np.add, self.tp, self.fp))

    @property
    def n_neg_pred(self) -> list[Floats]:
        """The number of rows whose score is below each cutoff."""
        return list(map(np.add, self.tn, self.fn))

    def _list_runs(self) -> list[tuple[Floats, Bools, RocCurve]]:
        return list(zip(self.predictions, self._outcomes, self._curves, strict=True))

    def _format_text(self) -> str:
        if len(self.predictions) == 1:
            return f"A prediction instance\n  with {len(self.predictions[0])} data points"
        runs = f"{len(self.predictions)} cross validation runs"
        # R prints this for runs of any lengths.
        return f"A prediction instance\n  with {runs} (equal lengths)"

    def _repr_html_(self) -> str:
        properties = dict(zip(("Negative class", "Positive class"), self._levels, strict=True))
        runs = pd.DataFrame({"negative": self.n_neg, "positive": self.n_pos})
        return render_html("Scores of a binary classifier", properties, {"Rows by run": runs})


@reject_unknown_arguments
def prediction(
    predictions: Any, labels: Any, label_ordering: Any = None, drop_infinite: bool = False
) -> Prediction:
    """Count the errors of a scoring classifier at every cutoff.

    Parameters
    ----------
    predictions : array-like, matrix, data frame or list
        The scores, which are higher for the positive class. Each column, or each vector in a list,
        is one run, such as a fold of a cross-validation.
    labels : array-like, matrix, data frame or list
        The true classes, in the shape of `predictions`. There must be two.
    label_ordering : array-like of length 2, optional
        The negative and the positive class. The default is the order of an ordered factor, and
        otherwise the sorted order. The levels of any other factor are sorted as text.
    drop_infinite : bool, default=False
        Whether to drop the rows with an infinite score, as R does. By default they are an error.

    Returns
    -------
    Prediction
        The input of `performance`.

    Examples
    --------
    >>> from pysml.r import rocr
    >>> rocr.prediction([0.1, 0.4, 0.35, 0.8], ["no", "no", "yes", "yes"]).tp
    [array([0., 1., 1., 2., 2.])]
    """
    score_runs = [read_numbers("predictions", run) for run in _split_runs(predictions)]
    label_runs = [read_class_labels(run) for run in _split_runs(labels)]
    score_counts, label_counts = list(map(len, score_runs)), list(map(len, label_runs))
    if score_counts != label_counts:
        raise InputError(
            f"predictions and labels must have equal lengths in each run, but have {score_counts} "
            f"and {label_counts}."
        )
    levels = _order_levels(label_runs, label_ordering)
    outcome_runs = [_find_positive_rows(run, levels) for run in label_runs]
    for index, scores in enumerate(score_runs):
        is_retained = ~np.isinf(scores)
        if not (drop_infinite or is_retained.all()):
            report_deviation("R drops the rows with an infinite score.", drop_infinite=True)
            raise InputError(
                "predictions has infinite values. Replace them with large finite numbers, or pass "
                "drop_infinite=True to drop those rows as R does."
            )
        # Subscripting also copies, so that the result does not follow later changes to the input.
        score_runs[index] = scores[is_retained]
        outcome_runs[index] = outcome_runs[index][is_retained]
    return Prediction(score_runs, outcome_runs, levels)


def _split_runs(value: Any) -> list[Any]:
    if isinstance(value, np.ndarray) and value.ndim == 2:
        return list(value.T)
    if isinstance(value, pd.DataFrame) or is_list(value):
        items, _ = split_list(value)
        if any(np.ndim(item) for item in items):
            return items
    return [value]


def _order_levels(runs: list[Factor], label_ordering: Any) -> tuple[str, ...]:
    is_ordered = runs[0].kind == "ordered"
    if label_ordering is not None:
        if is_ordered:
            raise InputError("labels is an ordered factor, so label_ordering must be omitted.")
        levels = read_level_names(label_ordering)
    elif runs[0].kind == "factor":
        levels = tuple(collate_values(runs[0].levels))
    else:
        levels = runs[0].levels
    if len(set(levels)) != 2 or len(levels) != 2:
        raise InputError(f"labels must have two classes, not {len(levels)}: {quote_names(levels)}.")
    return levels


def _find_positive_rows(labels: Factor, levels: tuple[str, ...]) -> Bools:
    codes = labels.recode_categories(levels).codes
    if (codes < 0).any():
        raise InputError(f"labels has missing values, or other classes than {quote_names(levels)}.")
    return codes == 1
