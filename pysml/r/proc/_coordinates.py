"""`coords`, which selects points of a curve and computes measures at them."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Bools, Floats
from ..._rlang.containers import Matrix
from ...metrics.cutoff_measures import Counts, compute_measure
from .._common.arguments import reject_unknown_arguments
from .._common.class_labels import read_level_names
from .._common.numeric_arguments import read_numbers

_MEASURES = {
    "accuracy": "accuracy",
    "npv": "negative_predictive_value",
    "ppv": "precision",
    "precision": "precision",
    "fdr": "false_discovery_rate",
    "fpr": "false_positive_rate",
    "fnr": "false_negative_rate",
}
_ALIASES = {"tpr": "sensitivity", "recall": "sensitivity", "tnr": "specificity"}
_DEFAULT_COLUMNS = ("threshold", "specificity", "sensitivity")
_COLUMNS = (
    *(*_DEFAULT_COLUMNS, "accuracy", "tn", "tp", "fn", "fp", "npv", "ppv", "fdr", "fpr", "tpr"),
    *("tnr", "fnr", "1-specificity", "1-sensitivity", "1-accuracy", "1-npv", "1-ppv", "precision"),
    *("recall", "lr_pos", "lr_neg", "youden", "closest.topleft"),
)


@reject_unknown_arguments
def coords(
    roc: Any,
    x: Any = "all",
    input: str = "threshold",
    ret: Any = _DEFAULT_COLUMNS,
    *,
    ignore_partial_auc: bool = False,
    best_method: str = "youden",
    best_weights: Any = (1, 0.5),
    transpose: bool = False,
) -> pd.DataFrame | pd.Series:
    """Compute the coordinates of points on a ROC curve.

    Parameters
    ----------
    roc : Roc
        The curve.
    x : str or array-like, default="all"
        "all" for every threshold, "local maximas" for the upper corners, "best" for all optimal
        thresholds, or values of `input`.
    input : {"threshold", "specificity", "sensitivity"}, default="threshold"
        What numbers in `x` are. A rate between two points is interpolated, and has no threshold.
    ret : str or sequence of str, default=("threshold", "specificity", "sensitivity")
        The columns: those three, "accuracy", "tn", "tp", "fn", "fp", "npv", "ppv", "fdr", "fpr",
        "tpr", "tnr", "fnr", "precision", "recall", "lr_pos", "lr_neg", "youden", "closest.topleft",
        a complement such as "1-specificity", or "all".
    ignore_partial_auc : bool, default=False
        Whether to select among all points of a curve that has a partial area. It is required there.
    best_method : {"youden", "closest.topleft"}, default="youden"
        Whether "best" maximizes the sum of both rates, or minimizes the distance to the corner.
    best_weights : array-like of length 2, default=(1, 0.5)
        The cost of a false negative relative to a false positive, and the prevalence.
    transpose : bool, default=False
        Whether to return a matrix with a column per point, or a Series for one point or measure.

    Returns
    -------
    DataFrame or Series
        A row for each point.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import proc
    >>> curve = proc.roc("Sex ~ Bwt", datasets.load("cats"), quiet=True)
    >>> proc.coords(curve, "best").round(3).to_dict("records")
    [{'threshold': 2.45, 'specificity': 0.723, 'sensitivity': 0.825}]
    """
    if not hasattr(roc, "specificities"):
        raise InputError(f"Expected a curve from roc, not {type(roc).__name__}.")
    weight = _read_specificity_weight(best_weights)
    if isinstance(x, str):
        if roc._area_spec and roc._area_spec.bounds and not ignore_partial_auc:
            raise InputError("The curve has a partial area. Pass ignore_partial_auc=True.")
        points = np.array([roc.thresholds, roc.specificities, roc.sensitivities])
        points = points[:, _select_points(roc, points, x, best_method, weight)]
    else:
        points = _locate_points(roc, read_numbers("x", x), input)
    table = pd.DataFrame({n: _compute_column(n, roc, points, weight) for n in _read_columns(ret)})
    plain_columns = {*_DEFAULT_COLUMNS, *[best_method] * (isinstance(x, str) and x == "best")}
    if len(table) == 1 and not plain_columns.issuperset(table):
        table.index = pd.Index(["threshold"])  # R's row name, if it derives further columns
    if not transpose:
        return table
    return table.iloc[0].rename(None) if len(table) == 1 else _transpose_table(table)


def _transpose_table(table: pd.DataFrame) -> pd.DataFrame | pd.Series:
    return table.iloc[:, 0] if table.shape[1] == 1 else Matrix(table.T)


def _read_columns(ret: Any) -> list[str]:
    names = read_level_names(ret)
    if names == ("all",):
        return list(_COLUMNS)
    abbreviations = {"t": "threshold", "npe": "1-npv", "ppe": "1-ppv", "topleft": "closest.topleft"}
    return [input_validation.match_option("ret", abbreviations.get(n, n), _COLUMNS) for n in names]


def _read_specificity_weight(best_weights: Any) -> float:
    weights = read_numbers("best_weights", best_weights)
    if len(weights) != 2 or not (weights[0] > 0 and 0 < weights[1] < 1):
        raise InputError(
            f"best_weights must be a positive cost and a prevalence in (0, 1), not {weights}."
        )
    cost, prevalence = weights
    return float((1 - prevalence) / (cost * prevalence))


def _select_points(roc: Any, points: Floats, x: str, best_method: str, weight: float) -> Bools:
    selection = input_validation.match_option("x", x, ("all", "local maximas", "best"))
    _, specificities, sensitivities = points
    if selection == "all":
        return np.ones(len(specificities), bool)
    if selection == "local maximas":
        is_highest = np.diff(specificities, prepend=-np.inf) > 0
        is_rightmost = np.diff(sensitivities, append=-np.inf) < 0
        is_rightmost[-2] = True  # As in R, the end of the curve excludes no other point.
        return is_highest & is_rightmost
    method = "closest.topleft" if best_method == "topleft" else best_method
    method = input_validation.match_option("best_method", method, ("youden", "closest.topleft"))
    criterion = _compute_column(method, roc, points, weight)
    return criterion == (criterion.max() if method == "youden" else criterion.min())


def _locate_points(roc: Any, values: Floats, input: str) -> Floats:
    """Return the threshold, specificity and sensitivity at `values` of the coordinate `input`."""
    name = "threshold" if input == "t" else _ALIASES.get(input, input)
    name = input_validation.match_option("input", name, _DEFAULT_COLUMNS)
    points = np.array([roc.thresholds, roc.specificities, roc.sensitivities])
    if name == "threshold":
        if np.isnan(values).any():
            raise InputError("x has missing values.")
        indices = np.searchsorted(roc._curve.cutoffs[:0:-1], roc._sign * values)
        return np.vstack([values, points[1:, indices]])
    if not ((values >= 0) & (values <= roc._scale)).all():
        raise InputError(f"x must be from 0 to {roc._scale} for the input {name!r}, not {values}.")
    row = _DEFAULT_COLUMNS.index(name)
    points = points if name == "specificity" else points[:, ::-1]
    # Among the points with the requested rate, the first has the highest other rate.
    after = np.searchsorted(points[row], values)
    located, is_between = points[:, after], points[row, after] != values
    left, right = points[1:, after[is_between] - 1], located[1:, is_between]
    fractions = (values[is_between] - left[row - 1]) / (right[row - 1] - left[row - 1])
    located[1:, is_between], located[0, is_between] = left + fractions * (right - left), np.nan
    located[row] = values
    return located


@np.errstate(divide="ignore", invalid="ignore")
def _compute_column(name: str, roc: Any, points: Floats, weight: float) -> Floats:
    name, scale = _ALIASES.get(name, name), roc._scale
    if name in _DEFAULT_COLUMNS:
        return points[_DEFAULT_COLUMNS.index(name)]
    if name.startswith("1-"):
        return scale - _compute_column(name[2:], roc, points, weight)
    _, specificity, sensitivity = points
    if name == "youden":
        return sensitivity + weight * specificity
    if name == "closest.topleft":
        return ((scale - sensitivity) ** 2 + weight * (scale - specificity) ** 2) / scale
    if name == "lr_pos":
        return sensitivity / (scale - specificity)
    if name == "lr_neg":
        return (scale - sensitivity) / specificity
    case_count, control_count = roc._curve.true_positives[-1], roc._curve.false_positives[-1]
    tp, tn = sensitivity * case_count / scale, specificity * control_count / scale
    counts = Counts(tp, control_count - tn, tn, case_count - tp)
    if name in Counts._fields:
        return getattr(counts, name)
    return scale * compute_measure(_MEASURES[name], counts)
