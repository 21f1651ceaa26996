"""The adapter for users' fits of `ksvm`."""

from ...tracing.fit_adapter import build_fit_adapter
from ..e1071.tolerances import SVM
from .adapters import UNREPORTED_QUANTITIES, extract_ksvm, select_exact_tolerances

FIT_ADAPTERS = {
    "ksvm": build_fit_adapter(
        "ksvm",
        "kernlab",
        "ksvm",
        extract_ksvm,
        SVM,
        get_fit_tolerances=select_exact_tolerances,
        unreported_quantities=UNREPORTED_QUANTITIES,
        table_titles={"b": "Negative intercepts", "obj": "Objectives"},
        plotted_quantities=("decision_predictions", "dual_coefficients"),
    )
}
