"""Scatter plot matrices."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats
from ._axes import set_limits
from ._coercion import (
    evaluate_formula,
    format_labels,
    format_text,
    is_formula,
    to_factor,
    to_matrix,
)
from ._device import Layout, get_device
from ._series import SERIES_PARAMETERS, points
from ._style import Style

_IGNORED_ARGUMENTS = ("gap", "cex_labels", "font_labels", "row1attop")


def pairs(
    x: Any,
    labels: Any = None,
    panel: Any = points,
    *,
    data: Any = None,
    subset: Any = None,
    lower_panel: Any = ...,
    upper_panel: Any = ...,
    **pars: Any,
) -> None:
    """Draw a scatter plot of every pair of variables on a new page.

    Parameters
    ----------
    x : array-like, pandas.DataFrame or str
        A matrix or data frame with one variable per column, or a formula such as "~ a + b + c".
        Factors and strings are plotted as their 1-based level codes.
    labels : array-like, optional
        The variable names on the diagonal. The default is the column names. For a formula
        without `data`, this argument is taken as the data.
    panel : callable, default=points
        The function that draws each off-diagonal panel. It receives the x and y vectors, and
        those of `type`, `lty`, `lwd`, `pch`, `col`, `cex` and `bg` that are in `pars`.
    data : pandas.DataFrame or dict, optional
        The variables of the formula, if `x` is one.
    subset : array-like, optional
        The rows of `data` to use, as a boolean mask or 0-based indices.
    lower_panel, upper_panel : callable or None, optional
        The functions for the panels below and above the diagonal. The default is `panel`, and
        None leaves those panels empty.
    **pars
        Graphical parameters (see `par`), and `main` for the title of the page.

    Raises
    ------
    InputError
        If `x` has fewer than two variables.
    """
    style = Style.from_call("pairs", locals(), _IGNORED_ARGUMENTS)
    if is_formula(x):
        response, predictors = evaluate_formula(x, labels if data is None else data, subset)
        x, labels = pd.concat([response, *predictors], axis=1), None if data is None else labels
    if isinstance(x, pd.DataFrame):
        x = x.apply(
            lambda column: column if column.dtype.kind in "biuf" else to_factor(column).to_pandas()
        )
    variables = to_matrix("x", x).T
    if (variable_count := len(variables)) < 2:
        raise InputError(f"x must have at least two columns, not {variable_count}.")
    default_names = [f"var {index + 1}" for index in range(variable_count)]
    names = format_labels(getattr(x, "columns", default_names) if labels is None else labels)
    panel_kwargs = {name: pars[name] for name in SERIES_PARAMETERS if name in pars}
    page_size = min(2.0 * variable_count + 1, 11)
    layout = Layout.from_shape(variable_count, variable_count)
    # The constrained layout engine takes seconds for this many axes.
    get_device().start_page(layout, (page_size, page_size), layout_engine="none")
    for row, column in np.ndindex(variable_count, variable_count):
        ax = _start_pair_panel(variables, row, column)
        draw_panel = lower_panel if row > column else upper_panel
        draw_panel = panel if draw_panel is ... else draw_panel
        if row == column:
            ax.text(0.5, 0.5, names[row], ha="center", va="center", transform=ax.transAxes)
        elif draw_panel is None:
            ax.set_axis_off()
        else:
            defaults = {"cex": 0.7} if draw_panel is points else {}
            draw_panel(variables[column], variables[row], **defaults | panel_kwargs)
    figure = get_device().figure
    figure.subplots_adjust(0.07, 0.06, 0.98, 0.93, 0.08, 0.08)
    if style["main"] is not None:
        figure.suptitle(format_text(style["main"]), **style.get_font_options("_main"))


def _start_pair_panel(variables: Floats, row: int, column: int) -> Any:
    """Start the next panel, with ticks only in the bottom row and the left column."""
    ax = get_device().start_panel()
    set_limits(ax, Style({}), variables[column], variables[row])
    if row < len(variables) - 1:
        ax.set_xticks([])
    if column:
        ax.set_yticks([])
    ax.tick_params(labelsize=8)
    return ax
