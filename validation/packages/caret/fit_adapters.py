"""The adapter for users' calls of `train`."""

from ...tracing.fit_adapter import build_fit_adapter
from .adapters import UNREPORTED_QUANTITIES, extract_train, select_exact_tolerances
from .tolerances import RESAMPLING

FIT_ADAPTERS = {
    "train": build_fit_adapter(
        "train",
        "caret",
        "train",
        extract_train,
        RESAMPLING,
        get_fit_tolerances=select_exact_tolerances,
        unreported_quantities=UNREPORTED_QUANTITIES,
        table_titles={},
        plotted_quantities=("result_numbers", "predictions"),
    )
}
