"""A filled contour plot of a two-class SVM's decision values."""

from typing import Any

import numpy as np
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from .._core.types import Floats
from .axes_helpers import escape_label, resolve_axes
from .svm import ScatterData

_COLORMAP = LinearSegmentedColormap.from_list("decision", ["#d33f6a", "#e2e2e2", "#4a6fe3"])
_CLASS_MARKERS = ("^", "o")
_LEVEL_COUNT = 30


def draw_decision_values(
    points: ScatterData, x: Floats, y: Floats, decisions: Floats, ax: Any = None
) -> Any:
    """Draw `points` over `decisions`, which is indexed by [y, x]. Support vectors are filled."""
    ax = resolve_axes(ax)
    levels = MaxNLocator(_LEVEL_COUNT, steps=[1, 2, 5, 10]).tick_values(
        decisions.min(), decisions.max()
    )
    norm = CenteredNorm(halfrange=np.abs(levels).max())
    contours = ax.contourf(x, y, decisions, levels, cmap=_COLORMAP, norm=norm)
    # An inset keeps the color bar from counting as a panel of the figure.
    ax.figure.colorbar(contours, cax=ax.inset_axes([1.03, 0, 0.04, 1]), label="decision value")
    for code, marker in enumerate(_CLASS_MARKERS):
        for is_support, fill in ((False, "none"), (True, "black")):
            rows = (points.class_codes == code) & (points.is_support == is_support)
            ax.plot(points.x[rows], points.y[rows], marker, color="black", mfc=fill, ms=5)
    ax.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]), title="SVM classification plot")
    ax.set(xlabel=escape_label(points.x_label), ylabel=escape_label(points.y_label))
    return ax
