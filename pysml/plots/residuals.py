"""The four standard diagnostic plots of a model's residuals."""

from typing import Any

import numpy as np

from .._core.types import Floats
from .axes_helpers import SECONDARY_COLOR, get_color
from .terms import resolve_panels


def draw_residual_diagnostics(
    residuals: Floats,
    theoretical_quantiles: Floats,
    eta: Floats,
    mu: Floats,
    y: Floats,
    residual_type: str,
    ax: Any = None,
) -> list[Any]:
    """Draw a Q-Q plot, `residuals` against `eta`, their histogram, and `y` against `mu`."""
    qq_ax, residual_ax, histogram_ax, response_ax = panels = resolve_panels(ax, 4)[:4]
    style, label = {"s": 6, "color": get_color(0), "linewidths": 0}, f"{residual_type} residuals"
    qq_ax.scatter(theoretical_quantiles, np.sort(residuals), **style)
    qq_ax.axline((0, 0), slope=1, color=SECONDARY_COLOR, lw=1)
    qq_ax.set(xlabel="theoretical quantiles", ylabel=label)
    residual_ax.scatter(eta, residuals, **style)
    residual_ax.set(xlabel="linear predictor", ylabel=label)
    histogram_ax.hist(residuals, "sturges", color=get_color(0), edgecolor="white")
    histogram_ax.set(xlabel=label, ylabel="rows")
    response_ax.scatter(mu, y, **style)
    response_ax.set(xlabel="fitted values", ylabel="response")
    return panels
