"""The adapters for users' fits of the models in package stats."""

from collections.abc import Callable
from typing import Any

from ...core.perturbations import ROUNDING_PERTURBATIONS
from ...core.tolerances import LINEAR_ALGEBRA, Tolerance
from ...tracing.fit_adapter import FitAdapter, build_fit_adapter
from .linear_adapters import extract_lm
from .perturbations import DESIGN_PERTURBATIONS, RESPONSE_PERTURBATIONS, SPLINE_PERTURBATIONS
from .smoother_adapters import extract_ksmooth, extract_loess, extract_spline
from .spline_reference import check_exact_curve, compute_spline_reference
from .tolerances import LEAST_SQUARES, SMOOTHERS, SPLINE


def _build_adapter(
    title: str, model_type: str, extract: Callable[..., Any], tolerance: Tolerance, **fields: Any
) -> FitAdapter:
    return build_fit_adapter(title, "stats", model_type, extract, tolerance, **fields)


FIT_ADAPTERS = {
    adapter.title: adapter
    for adapter in (
        _build_adapter("lm", "lm", extract_lm, LEAST_SQUARES, perturbations=DESIGN_PERTURBATIONS),
        _build_adapter("glm", "lm", extract_lm, LINEAR_ALGEBRA, perturbations=DESIGN_PERTURBATIONS),
        _build_adapter(
            "loess", "loess", extract_loess, SMOOTHERS, perturbations=ROUNDING_PERTURBATIONS
        ),
        _build_adapter(
            "smooth.spline",
            "smooth.spline",
            extract_spline,
            SPLINE,
            perturbations=SPLINE_PERTURBATIONS,
            run_checks=check_exact_curve,
            compute_reference=compute_spline_reference,
        ),
        _build_adapter(
            "ksmooth", "ksmooth", extract_ksmooth, SMOOTHERS, perturbations=RESPONSE_PERTURBATIONS
        ),
    )
}
