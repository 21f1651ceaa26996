"""The comparison of cross-validated errors, bootstrap replicates and intervals."""

from functools import partial
from typing import Any

import numpy as np

from ...adapters.results import build_result_adapter, select_printed_text
from ...core.comparison import Quantities
from ...core.tolerances import LINEAR_ALGEBRA, ROUNDING


def _extract_errors(result: Any) -> Quantities:
    return {"errors": result.delta, "fold_count": result.K}


def _extract_replicates(result: Any) -> Quantities:
    printed = select_printed_text(result, "Bootstrap Statistics")
    return {"replicates": result.t, "estimates": np.asarray(result.t0), "printed": printed}


def _extract_intervals(result: Any) -> Quantities:
    tables = result._get_tables()
    ranks = [table[:, 1:3].T.ravel() for name, table in tables.items() if name != "normal"]
    return {
        "limits": np.concatenate([table[:, -2:].T.ravel() for table in tables.values()]),
        "ranks": np.concatenate(ranks) if ranks else None,
        "interval_types": list(tables),
        "printed": select_printed_text(result, "Intervals"),
    }


build_error_adapter = partial(
    build_result_adapter,
    package="boot",
    model_type="glm_cross_validation",
    extract=_extract_errors,
    tolerances={"errors": LINEAR_ALGEBRA},
)
build_interval_adapter = partial(
    build_result_adapter,
    package="boot",
    model_type="boot_intervals",
    extract=_extract_intervals,
    tolerances={"limits": LINEAR_ALGEBRA, "ranks": ROUNDING},
)
ERRORS = build_error_adapter("boot: cv.glm")
INTERVALS = build_interval_adapter("boot: intervals")
REPLICATES = build_result_adapter(
    "boot: replicates",
    "boot",
    "boot_replicates",
    _extract_replicates,
    {"replicates": ROUNDING, "estimates": ROUNDING},
)
