"""`featurePlot`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import Table
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.input_validation import match_exact_option, validate_float, validate_integer
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats
from ...plots.axes_helpers import escape_label
from .. import base
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import read_numeric_columns
from ._plotting import draw_box
from ._values import read_frame, read_vector, validate_lengths

CLASS_PLOTS, NUMBER_PLOTS = ("strip", "box", "density"), ("scatter",)
_PANEL_INCHES = 2.4
_RUG_HEIGHT = 0.03  # relative to the highest density


@reject_unknown_arguments
def featurePlot(
    x: Any,
    y: Any,
    plot: str | None = None,
    labels: Sequence[str] = ("Feature", ""),
    *,
    layout: Sequence[int] | None = None,
    adjust: float = 1,
) -> list[Any]:
    """Plot each predictor against the outcome, in a panel with its own scales.

    As in R, "density" draws a random number per value, to spread the points below the curves.

    Parameters
    ----------
    x : array-like or DataFrame
        The numeric predictors. Missing values are skipped.
    y : array-like
        The outcome.
    plot : {"strip", "box", "density", "scatter"}, optional
        The first three apply to classes, and the last to numbers. The default is "strip" or
        "scatter".
    labels : pair of str, default=("Feature", "")
        The labels of the horizontal and the vertical axis.
    layout : pair of int, optional
        Number of columns and of rows of panels. Rows are added until every predictor fits.
    adjust : float, default=1
        For "density", the factor of the bandwidth.

    Returns
    -------
    list of matplotlib.axes.Axes
        A panel per predictor.
    """
    frame, outcome = read_frame(pd.DataFrame(x) if np.ndim(x) == 1 else x), read_vector(y, "y")
    validate_lengths(x=frame, y=outcome)
    columns = read_numeric_columns(Table(frame, "x"), list(frame.columns)).T
    kinds = CLASS_PLOTS if isinstance(outcome, Factor) else NUMBER_PLOTS
    kind = match_exact_option("plot", kinds[0] if plot is None else plot, kinds)
    adjust = validate_float("adjust", adjust, exclusive_minimum=0)
    if np.shape(labels) != (2,):
        raise InputError("labels must be two strings.")
    panels = _create_panels(len(columns), layout, labels)
    for panel, name, values in zip(panels, frame.columns, columns, strict=True):
        panel.set_title(escape_label(name), fontsize="medium")
        if not isinstance(outcome, Factor):
            panel.plot(values, outcome, "o", mfc="none")
        elif kind == "density":
            _draw_densities(panel, values, outcome, adjust)
        else:
            _draw_classes(panel, values, outcome, kind)
    if kind == "density":
        panels[0].legend(fontsize="small")
    return panels


def _create_panels(count: int, layout: Any, labels: Sequence[str]) -> list[Any]:
    import matplotlib.pyplot as plt

    if not count:
        raise InputError("x must have at least one column.")
    column_count = math.ceil(math.sqrt(count))
    if layout is not None:
        column_count = validate_integer("layout[0]", np.ravel(layout)[0], minimum=1)
    shape = math.ceil(count / column_count), min(column_count, count)
    size = [_PANEL_INCHES * max(length, 2) for length in shape[::-1]]
    figure = plt.figure(figsize=size, layout="constrained")
    figure.supxlabel(escape_label(labels[0]))
    figure.supylabel(escape_label(labels[1]))
    return [figure.add_subplot(*shape, index + 1) for index in range(count)]


def _draw_classes(panel: Any, values: Floats, classes: Factor, kind: str) -> None:
    for code in range(len(classes.levels)):
        present = values[(classes.codes == code) & np.isfinite(values)]
        if kind == "strip":
            panel.plot(np.full(len(present), code), present, "C0o", mfc="none")
        elif len(present):
            draw_box(panel, code, present, is_vertical=True)
    panel.set_xticks(range(len(classes.levels)), [escape_label(name) for name in classes.levels])
    panel.tick_params(axis="x", labelsize="small")
    panel.set_xlim(-0.6, len(classes.levels) - 0.4)


def _draw_densities(panel: Any, values: Floats, classes: Factor, adjust: float) -> None:
    groups = [values[classes.codes == code] for code in range(len(classes.levels))]
    for code, (level, group) in enumerate(zip(classes.levels, groups, strict=True)):
        present = group[np.isfinite(group)]
        estimate = base.density(present, adjust=adjust) if len(present) > 1 else None
        points = ([], []) if estimate is None else (estimate.x, estimate.y)
        panel.plot(*points, f"C{code}-", label=escape_label(level))
    rug_height = _RUG_HEIGHT * panel.get_ylim()[1]
    for code, group in enumerate(groups):
        heights = rug_height * (get_shared_rng().draw_uniform(len(group)) - 0.5)
        panel.plot(group, heights, f"C{code}|")
