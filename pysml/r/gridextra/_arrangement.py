"""R's `grid.arrange`."""

import math
from collections.abc import Mapping
from typing import Any

from ..._core.errors import InputError
from ..._core.input_validation import validate_integer
from ..ggplot2._display import show_plot
from ..ggplot2._plot import apply_default_theme
from ..ggplot2._plotnine import plotnine
from ..graphics._device import Layout


def grid_arrange(
    *plots: Any, grobs: Any = (), nrow: int | None = None, ncol: int | None = None
) -> None:
    """Show several plots on one page, row by row.

    Parameters
    ----------
    *plots : plotnine.ggplot
        The plots.
    grobs : list or dict of plotnine.ggplot, optional
        Further plots.
    nrow, ncol : int, optional
        The numbers of rows and columns. By default the grid is about square, with up to three
        plots in one column.
    """
    from plotnine.composition import Beside, Stack, plot_spacer

    items = [*plots, *(grobs.values() if isinstance(grobs, Mapping) else grobs)]
    if not items or not all(isinstance(item, plotnine.ggplot) for item in items):
        raise InputError("grid_arrange needs at least one plot, and accepts only ggplot objects.")
    row_count, column_count = _select_shape(len(items), nrow, ncol)
    cells = list(map(apply_default_theme, items))
    cells += [plot_spacer() for _ in range(row_count * column_count - len(items))]
    rows = [Beside(cells[k : k + column_count]) for k in range(0, len(cells), column_count)]
    size = Layout.from_shape(row_count, column_count).figure_size
    show_plot(Stack(list(rows)) & plotnine.theme(figure_size=size))


def _select_shape(plot_count: int, nrow: int | None, ncol: int | None) -> tuple[int, int]:
    if nrow is None and ncol is None:
        # The row counts of R's `n2mfrow`.
        nrow = plot_count if plot_count <= 3 else math.ceil(math.sqrt(plot_count))
    row_count = nrow if nrow is None else validate_integer("nrow", nrow, minimum=1)
    column_count = ncol if ncol is None else validate_integer("ncol", ncol, minimum=1)
    row_count = row_count or math.ceil(plot_count / (column_count or 1))
    column_count = column_count or math.ceil(plot_count / row_count)
    if row_count * column_count < plot_count:
        raise InputError(f"nrow={nrow} and ncol={ncol} give too few cells for {plot_count} plots.")
    return row_count, column_count
