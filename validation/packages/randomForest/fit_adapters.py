"""The adapter for users' fits of `randomForest`."""

from ...core.case import ComparisonContext
from ...core.report_blocks import Block
from ...tracing.fit_adapter import build_fit_adapter, build_fit_report
from .adapters import EXACT_TOLERANCES, UNREPORTED_QUANTITIES, extract_random_forest
from .report import build_first_difference_table
from .tolerances import FORESTS


def _build_report(context: ComparisonContext) -> list[Block]:
    table = build_first_difference_table(context)
    return [*build_fit_report(context), *([table] if table else [])]


FIT_ADAPTERS = {
    "randomForest": build_fit_adapter(
        "randomForest",
        "randomForest",
        "random_forest",
        extract_random_forest,
        FORESTS,
        EXACT_TOLERANCES,
        build_report=_build_report,
        unreported_quantities=UNREPORTED_QUANTITIES,
        plotted_quantities=("predicted", "votes", "importance"),
    )
}
