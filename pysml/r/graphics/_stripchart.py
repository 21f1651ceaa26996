"""One-dimensional scatter plots."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.input_validation import match_option, validate_float
from ..._core.types import Floats
from .._common.variates import runif
from ._axes import prepare_axes, set_category_ticks
from ._boxplot import collect_samples, split_formula
from ._coercion import flatten_values, format_labels, is_formula
from ._primitives import draw_points
from ._style import Style

_STACK_STEP = 0.1  # The distance between equal values for offset=1, relative to that of the strips.


def stripchart(
    x: Any,
    data: Any = None,
    *,
    method: str = "overplot",
    jitter: float = 0.1,
    offset: float = 1 / 3,
    vertical: bool = False,
    group_names: Any = None,
    add: bool = False,
    at: Any = None,
    pch: Any = 0,
    **pars: Any,
) -> None:
    """Draw each sample as a strip of points.

    Parameters
    ----------
    x : array-like, dict, pandas.DataFrame or str
        One sample, a list or dict of samples, a data frame with one sample per column, or a
        formula such as "y ~ group".
    data : pandas.DataFrame or dict, optional
        The variables of the formula, if `x` is one.
    method : {"overplot", "jitter", "stack"}, default="overplot"
        How to separate equal values. "jitter" draws one random number for each value.
    jitter : float, default=0.1
        The maximum distance of a jittered point from its strip.
    offset : float, default=0.3333333
        The relative distance between stacked points.
    vertical : bool, default=False
        Whether the values are on the y axis.
    group_names : array-like, optional
        A label for each strip. The default is the sample names or group levels.
    add : bool, default=False
        Whether to draw in the current panel instead of starting the next.
    at : array-like, optional
        The locations of the strips. The default is 1, 2, and so on.
    pch : int, str or array-like, default=0
        The symbols, recycled over the strips as `col` is.
    **pars
        Titles and limits as in `plot`, and other graphical parameters. See `par`.
    """
    style = Style.from_call("stripchart", locals())
    method = match_option("method", method, ("overplot", "jitter", "stack"))
    if is_formula(x):
        x, response_name, _ = split_formula(x, data, None)
        style = style.add_defaults(**{"ylab" if vertical else "xlab": response_name})
    samples, order = collect_samples(x, ()), -1 if vertical else 1
    count = len(samples)
    centers = np.arange(1.0, count + 1) if at is None else style.get_numbers("at", count)
    extents = [np.concatenate(list(samples.values())), (centers.min() - 0.5, centers.max() + 0.5)]
    ax = prepare_axes(style, *extents[::order])
    colors, symbols = (np.resize(flatten_values(style[name]), count) for name in ("col", "pch"))
    for values, center, color, symbol in zip(
        samples.values(), centers, colors, symbols, strict=True
    ):
        x, y = [values, center + _compute_shifts(values, method, jitter, offset)][::order]
        draw_points(ax, x, y, style.override_values(col=color, pch=symbol))
    if not add:
        labels = format_labels(list(samples) if group_names is None else group_names)
        labels = [] if labels == ["1"] else labels
        set_category_ticks(ax, "x" if vertical else "y", centers[: len(labels)], labels, style)


def _compute_shifts(values: Floats, method: str, jitter: float, offset: float) -> Floats:
    if method == "jitter":
        amount = validate_float("jitter", jitter, minimum=0)
        return runif(len(values), -amount, amount)
    if method == "stack":
        ranks = pd.Series(values).groupby(values, dropna=False).cumcount().to_numpy()
        return ranks * validate_float("offset", offset) * _STACK_STEP
    return np.zeros(len(values))
