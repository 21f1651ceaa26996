"""The diagnostic plots of linear and generalized linear models."""

from typing import Any, NamedTuple

import numpy as np

from ..._core import input_validation
from ..._core.types import Floats
from ...linear.influence import (
    compute_cooks_distances,
    compute_variance_factors,
    standardize_residuals,
)
from ...plots.statistics import compute_normal_scores
from ...smoothers.lowess import fit_lowess
from ..stats import hatvalues
from ..stats._linear_base import LinearModel
from ..stats._linear_models import GLM
from ._annotation import text
from ._axes import prepare_axes
from ._coercion import format_labels, to_vector
from ._primitives import draw_series
from ._qq import qqline
from ._series import lines
from ._shapes import abline
from ._style import Style

_IGNORED_ARGUMENTS = ("caption", "sub_caption", "cook_levels", "cex_id")
_MIN_POINTS_TO_SMOOTH = 10


class _DiagnosticPanel(NamedTuple):
    """The content of one plot. The points with the largest absolute `scores` are labeled."""

    caption: str
    x: Floats
    xlab: str
    y: Floats
    ylab: str
    scores: Floats


def plot_diagnostics(
    model: LinearModel,
    which: Any = (1, 2, 3, 5),
    *,
    id_n: int = 3,
    add_smooth: bool = True,
    **pars: Any,
) -> None:
    """Draw the diagnostic plots whose R numbers, from 1 to 6, are in `which`.

    `id_n` is the number of extreme points to label. `add_smooth` adds a lowess curve to the plots
    1, 3 and 5.
    """
    style = Style.from_call("plot", locals(), _IGNORED_ARGUMENTS)
    plot_numbers = {
        input_validation.validate_integer("which", value, 1, 6)
        for value in to_vector("which", which)
    }
    panel_by_number = _build_panels(model)
    for plot_number in sorted(plot_numbers):
        caption, x, xlab, y, ylab, scores = panel_by_number[plot_number]
        plot_type = "h" if plot_number == 4 else "p"
        panel_style = style.add_defaults(xlab=xlab, ylab=ylab, type=plot_type)
        ax = prepare_axes(panel_style.override_values(main=None), x, y)
        draw_series(ax, x, y, panel_style)
        ax.set_title("\n".join([*format_labels(style.arguments.get("main", [])), caption]))
        if plot_number == 2:
            qqline(y, lty=3, col="gray50")
        if plot_number in (1, 5):
            abline(h=0, lty=3, col="gray")
        if add_smooth and plot_number in (1, 3, 5):
            # As in R, a GLM gets no robustness iterations: they would discard a rare outcome.
            _draw_smooth(x, y, robustness_iterations=0 if isinstance(model, GLM) else 3)
        indices = np.argsort(-np.nan_to_num(np.abs(scores)))[:id_n]
        label_sides = np.where(x[indices] > np.mean(ax.get_xlim()), 2, 4)
        text(
            x[indices],
            y[indices],
            model._response_data.rows.labels[indices],
            pos=label_sides,
            cex=0.75,
        )


def _build_panels(model: LinearModel) -> dict[int, _DiagnosticPanel]:
    """Return the content of the six plots, by R's plot number."""
    is_glm, y, eta = isinstance(model, GLM), model._response_data.observations.y, model._eta
    pearson, deviance = (model._compute_residuals(y, kind) for kind in ("pearson", "deviance"))
    leverage = hatvalues(model).to_numpy()
    scaled_pearson = standardize_residuals(pearson, leverage, model.dispersion)
    scaled_deviance = standardize_residuals(deviance, leverage, model.dispersion)
    cooks_distance = compute_cooks_distances(scaled_pearson, leverage, model.rank)
    leverage_ratio = leverage / compute_variance_factors(leverage)
    residuals, residual_label = (pearson, "Pearson residuals") if is_glm else (y - eta, "Residuals")
    eta_label = "Predicted values" if is_glm else "Fitted values"
    scaled_label = "Std. Pearson resid." if is_glm else "Standardized residuals"
    root_residuals = np.sqrt(np.abs(scaled_pearson))
    normal_scores = compute_normal_scores(scaled_deviance)
    row_numbers = np.arange(1, len(y) + 1, dtype=float)
    cooks_axis = (cooks_distance, "Cook's distance", cooks_distance)
    return {
        1: _DiagnosticPanel(
            "Residuals vs Fitted", eta, eta_label, residuals, residual_label, residuals
        ),
        2: _DiagnosticPanel(
            "Q-Q Residuals",
            normal_scores,
            "Theoretical Quantiles",
            scaled_deviance,
            "Std. residuals",
            scaled_deviance,
        ),
        3: _DiagnosticPanel(
            "Scale-Location", eta, eta_label, root_residuals, f"√|{scaled_label}|", root_residuals
        ),
        4: _DiagnosticPanel("Cook's distance", row_numbers, "Obs. number", *cooks_axis),
        5: _DiagnosticPanel(
            "Residuals vs Leverage",
            leverage,
            "Leverage",
            scaled_pearson,
            scaled_label,
            cooks_distance,
        ),
        6: _DiagnosticPanel("Cook's dist vs Leverage", leverage_ratio, "h / (1 - h)", *cooks_axis),
    }


def _draw_smooth(x: Floats, y: Floats, robustness_iterations: int) -> None:
    """Add the lowess curve of the finite points, unless they are too few or `x` is constant."""
    is_finite = np.isfinite(x + y)
    x, y = x[is_finite], y[is_finite]
    if len(x) >= _MIN_POINTS_TO_SMOOTH and np.ptp(x):
        lines(*fit_lowess(x, y, 2 / 3, robustness_iterations), col=2)
