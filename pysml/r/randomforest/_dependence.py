"""`partialPlot`."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.dataframes import Table
from ..._core.errors import InputError, suggest_name
from ..._core.factor import Factor
from ..._core.progress import track_progress
from ..._core.types import Floats
from ..._rlang.syntax import Name
from ...ensemble.diagnostics import compute_centered_log_votes
from ...formula.values import to_numeric
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ..base import seq
from ._arguments import reject_ignored_arguments
from ._importance import find_class_index
from ._model import RandomForest
from ._prediction import predict_classes, predict_means

_MAX_DEFAULT_POINT_COUNT = 51
_MAX_RUG_POINT_COUNT = 10


@reject_unknown_arguments
def partialPlot(
    x: RandomForest,
    pred_data: Any,
    x_var: str,
    which_class: Any = None,
    w: Any = None,
    plot: bool = True,
    add: bool = False,
    n_pt: int | None = None,
    rug: bool = True,
    xlab: str | None = None,
    ylab: str | None = None,
    main: str | None = None,
    col: Any = None,
    ax: Any = None,
    *,
    r_encoding: bool = False,
    r_bias_correction: bool = False,
) -> SimpleNamespace:
    """Compute and plot the mean prediction as a function of one predictor.

    For classification, the quantity that is averaged is the logarithm of one class's fraction of
    the votes, minus the mean of that logarithm over all classes.

    Parameters
    ----------
    x : RandomForest
        The fitted model.
    pred_data : DataFrame
        The rows over which the other predictors are averaged. Incomplete rows are skipped.
    x_var : str
        The name of the column to vary. As in R, an ordered factor varies over its codes.
    which_class : str, optional
        For classification, the class. The default is the first.
    w : array-like, optional
        The weight of each row in the mean.
    plot : bool, default=True
        Whether to draw the result.
    add : bool, default=False
        Whether to draw on the current plot.
    n_pt : int, optional
        Number of grid points of a numeric predictor. The default is its number of distinct values,
        but at most 51.
    rug : bool, default=True
        Whether to mark the deciles or, for at most 10 grid points, the distinct values.
    xlab, ylab, main : str, optional
        The axis labels and the title. By default `xlab` and `main` name the predictor.
    col : color, optional
        The color of the curve or bars, as in `pysml.r.graphics`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is the next panel of `pysml.r.graphics`.
    r_encoding, r_bias_correction : bool, default=False
        Whether to reproduce R's defects, as in `RandomForest.predict`.

    Returns
    -------
    types.SimpleNamespace
        The grid or the levels in `x`, and the partial dependence in `y`.

    Raises
    ------
    InputError
        If no predictor depends on `x_var`, or `pred_data` has no complete row with a weight.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import randomforest
    >>> boston = datasets.load("Boston")
    >>> model = randomforest.randomForest("medv ~ .", boston, ntree=50)
    >>> curve = randomforest.partialPlot(model, boston, "lstat", n_pt=3, plot=False)
    >>> curve.x.tolist()
    [1.73, 19.85, 37.97]
    """
    model = validate_model_type("randomForest", RandomForest, x)
    if model.type == "unsupervised":
        raise InputError("An unsupervised forest has no response to predict.")
    if model.classes is None:
        reject_ignored_arguments("in regression", which_class=(which_class, None))
    class_index = 0 if which_class is None else find_class_index(model, "which_class", which_class)
    table = model._encoding.read_table(pred_data, "pred_data")
    weights = input_validation.validate_weights("w", w, len(table))
    values, levels, encode_rows = _vary_column(model, table, x_var, r_encoding)
    grid = _build_grid(values, n_pt) if levels is None else values
    y = np.empty(len(grid))
    with track_progress("Partial dependence") as report_progress:
        for index, value in enumerate(grid):
            rows = encode_rows(value)
            is_complete = ~np.isnan(rows).any(axis=0)
            if not weights[is_complete].any():
                raise InputError("pred_data has no complete row with a positive weight.")
            if model.classes is None:
                scores = predict_means(model, rows[:, is_complete], r_bias_correction)
            else:
                votes, _ = predict_classes(model, rows[:, is_complete], model._cutoffs)
                scores = compute_centered_log_votes(votes)[:, class_index]
            y[index] = np.average(scores, weights=weights[is_complete])
            report_progress((index + 1) / len(grid))
    result = SimpleNamespace(x=grid if levels is None else np.array(levels, object), y=y)
    is_added = input_validation.validate_boolean("add", add)
    if input_validation.validate_boolean("plot", plot) or is_added:
        marks = values if input_validation.validate_boolean("rug", rug) else None
        title = f"Partial dependence on {x_var}" if main is None else main
        labels = {"xlabel": x_var if xlab is None else xlab, "ylabel": ylab or "", "title": title}
        _draw_dependence(result, marks, col, {} if is_added else labels, ax)
    return result


def _vary_column(
    model: RandomForest, table: Table, name: Any, r_encoding: bool
) -> tuple[Floats, list[str] | None, Callable[[float], Floats]]:
    """Return the column's values, any levels that they code, and an encoder for a given value."""
    encoding = model._encoding
    if not (features := encoding.list_dependent_features(name) if isinstance(name, str) else []):
        hint = suggest_name(name, encoding.names)
        raise InputError(f"x_var must name a predictor of the model, not {name!r}. {hint}")
    x, feature = encoding.encode_table(table, r_encoding), features[0]
    if len(features) > 1 or encoding.terms.variables[encoding.terms.terms[feature][0]] != Name(
        name
    ):
        column = table[name]
        if isinstance(column, Factor) or encoding.factors[feature] is not None:
            raise InputError(f"The formula converts {name!r}. Add the result as a column instead.")

        def encode_frame(value: float) -> Floats:
            return encoding.encode_table(Table(table.frame.assign(**{name: value})), r_encoding)

        return to_numeric(column), None, encode_frame
    values = x[feature].copy()

    def replace_feature(value: float) -> Floats:
        x[feature] = value
        return x

    factor, column = encoding.factors[feature], table[name]
    if factor is None or (isinstance(column, Factor) and column.kind == "ordered"):
        return values, None, replace_feature
    own_levels = column.levels if isinstance(column, Factor) else factor.levels
    levels = [level for level in own_levels if level in factor.levels]
    codes = np.array([factor.levels.index(level) for level in levels], np.float64)
    return codes + (factor.kind == "ordered"), levels, replace_feature


def _build_grid(values: Floats, n_pt: int | None) -> Floats:
    distinct = np.unique(values[~np.isnan(values)])
    if not len(distinct):
        raise InputError("x_var has only missing values in pred_data.")
    default_count = min(len(distinct), _MAX_DEFAULT_POINT_COUNT)
    count = input_validation.validate_integer("n_pt", default_count if n_pt is None else n_pt, 1)
    return np.atleast_1d(seq(distinct[0], distinct[-1], length_out=count)).astype(np.float64)


def _draw_dependence(
    result: SimpleNamespace, values: Floats | None, col: Any, labels: dict[str, str], ax: Any
) -> None:
    """Draw on the current plot if there are no `labels`."""
    from ...plots import forests
    from ...plots.axes_helpers import escape_label
    from ..graphics._colors import to_rgba
    from ..graphics._device import get_current_axes, panel

    color = None if col is None else tuple(to_rgba(col)[0])
    ax = ax or (panel() if labels else get_current_axes())
    if result.x.dtype == object:
        forests.draw_dependence_bars(list(result.x), result.y, color, not labels, ax)
    else:
        if values is not None and len(result.x) > _MAX_RUG_POINT_COUNT:
            values = np.nanquantile(values, np.arange(1, 10) / 10)
        rug = None if values is None else np.unique(values[~np.isnan(values)])
        forests.draw_dependence_curve(result.x, result.y, rug, color, ax)
    ax.set(**{key: escape_label(text) for key, text in labels.items()})
