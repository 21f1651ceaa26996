"""The comparison of multivariate normal draws and densities."""

from functools import partial
from typing import Any

import numpy as np

from ...adapters.results import PlotSpec, build_result_adapter
from ...core.comparison import Quantities
from ...core.tolerances import LINEAR_ALGEBRA


def _extract_draws(draws: Any) -> Quantities:
    values = np.asarray(draws)
    return {
        "draws": values,
        "names": list(draws.columns) if hasattr(draws, "columns") else None,
        "first_column": values[:, 0],
        "last_column": values[:, -1],
    }


build_draw_adapter = partial(
    build_result_adapter,
    package="mvtnorm",
    model_type="normal_draws",
    extract=_extract_draws,
    tolerances=dict.fromkeys(("draws", "first_column", "last_column"), LINEAR_ALGEBRA),
    plot=PlotSpec("first_column", "last_column", "first variable", "last variable", "."),
)
build_density_adapter = partial(
    build_result_adapter,
    package="mvtnorm",
    model_type="normal_densities",
    extract=lambda densities: {"densities": np.asarray(densities)},
    tolerances={"densities": LINEAR_ALGEBRA},
)
DRAWS = build_draw_adapter("mvtnorm: draws")
DENSITIES = build_density_adapter("mvtnorm: densities")
