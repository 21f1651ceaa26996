"""The adapters for users' fits of `svm` and `tune`."""

from collections.abc import Callable
from typing import Any

from ...core.tolerances import EXACT
from ...tracing.fit_adapter import FitAdapter, build_fit_adapter
from .adapters import extract_svm, extract_tune
from .tolerances import SVM


def _build_adapter(model_type: str, extract_quantities: Callable[..., Any]) -> FitAdapter:
    return build_fit_adapter(
        model_type,
        "e1071",
        model_type,
        extract_quantities,
        SVM,
        dict.fromkeys(("index", "nSV", "labels", "best_row"), EXACT),
        table_titles={"errors": "Estimated errors", "rho": "rho"},
        plotted_quantities=("fitted", "decision_predictions", "coefs", "errors"),
    )


FIT_ADAPTERS = {
    "svm": _build_adapter("svm", extract_svm),
    **dict.fromkeys(("tune", "tune.svm"), _build_adapter("tune", extract_tune)),
}
