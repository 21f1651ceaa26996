"""R's and pysml's term curves with their bands, overlaid."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pysml.plots.axes_helpers import escape_label, get_color, lighten_color
from pysml.plots.terms import BAND_STANDARD_ERRORS

from ..core.report_blocks import Picture
from .figures import render_picture

_MAX_COLUMNS = 3


def draw_term_curves(
    r_label: str,
    names: Sequence[str],
    xs: Any,
    r_fit: Any,
    r_se: Any,
    fit: Any,
    se: Any,
    x_labels: Sequence[str] | None = None,
    y_labels: Sequence[str] | None = None,
) -> Picture:
    """Draw one panel per term. Each matrix has a column per term; `r_se` and `se` may be None.

    With `x_labels`, the terms' `names` label the vertical axes, and otherwise the horizontal ones.
    """
    from matplotlib.figure import Figure

    row_count = math.ceil(len(names) / _MAX_COLUMNS)
    column_count = math.ceil(len(names) / row_count)
    size = max(3.6 * column_count, 5.5), 3 * row_count + 0.3
    figure = Figure(figsize=size, dpi=90, layout="constrained")
    y_labels = y_labels or (names if x_labels else ["contribution to the fit"] * len(names))
    for j, name in enumerate(names):
        ax: Any = figure.add_subplot(row_count, column_count, j + 1)
        x, first_indices = np.unique(np.reshape(xs, (-1, len(names)))[:, j], return_index=True)
        r_curve, r_error, python_curve, python_error = (
            None if part is None else np.reshape(part, (-1, len(names)))[first_indices, j]
            for part in (r_fit, r_se, fit, se)
        )
        if r_curve is not None and r_error is not None:
            half_width = BAND_STANDARD_ERRORS * r_error
            ax.fill_between(
                x,
                r_curve - half_width,
                r_curve + half_width,
                color=lighten_color(get_color(0)),
                lw=0,
            )
        ax.plot(x, r_curve, color=get_color(5), lw=4, label=r_label)
        ax.plot(x, python_curve, color=get_color(1), lw=1.3, label="pysml")
        if python_curve is not None and python_error is not None:
            for multiplier in (-BAND_STANDARD_ERRORS, BAND_STANDARD_ERRORS):
                ax.plot(
                    x, python_curve + multiplier * python_error, "--", color=get_color(1), lw=0.9
                )
        ax.set_xlabel(escape_label(x_labels[j] if x_labels else name))
        ax.set_ylabel(escape_label(y_labels[j]))
    figure.legend(
        *ax.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False
    )
    note = "" if se is None else f"Two standard errors: shaded for {r_label}, dashed for pysml."
    return render_picture("Both sides' terms", figure, note)
