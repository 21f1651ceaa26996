"""The adapter for users' fits of `rpart`."""

from ...tracing.fit_adapter import build_fit_adapter
from .adapters import EXACT_TOLERANCES, UNREPORTED_QUANTITIES, extract_rpart
from .tolerances import CART

FIT_ADAPTERS = {
    "rpart": build_fit_adapter(
        "rpart",
        "rpart",
        "rpart",
        extract_rpart,
        CART,
        EXACT_TOLERANCES,
        unreported_quantities=UNREPORTED_QUANTITIES,
        table_titles={"cv_errors": "Cross-validated error of each subtree"},
        plotted_quantities=("node_values", "predictions"),
    )
}
