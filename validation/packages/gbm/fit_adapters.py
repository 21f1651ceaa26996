"""The adapter for users' fits of `gbm`, `gbm.fit` and `gbm.more`."""

from ...core.case import ComparisonContext
from ...core.report_blocks import Block
from ...tracing.fit_adapter import build_fit_adapter, build_fit_report
from .adapters import EXACT_TOLERANCES, UNREPORTED_QUANTITIES, extract_gbm
from .checks import run_checks
from .report import build_first_difference_table
from .tolerances import TREES


def _build_report(context: ComparisonContext) -> list[Block]:
    table = build_first_difference_table(context) if context.r else None
    return [*build_fit_report(context), *([table] if table else [])]


_ADAPTER = build_fit_adapter(
    "gbm",
    "gbm",
    "gbm",
    extract_gbm,
    TREES,
    EXACT_TOLERANCES,
    run_checks=run_checks,
    build_report=_build_report,
    unreported_quantities=(*UNREPORTED_QUANTITIES, "gains", "values", "c_splits"),
    plotted_quantities=("fitted", "predictions", "train_error"),
)
FIT_ADAPTERS = dict.fromkeys(("gbm", "gbm.fit", "gbm.more"), _ADAPTER)
