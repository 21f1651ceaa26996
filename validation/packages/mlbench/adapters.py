"""The comparison of simulated problems."""

from functools import partial
from typing import Any

import numpy as np

from pysml.r import base

from ...adapters.results import PlotSpec, build_result_adapter
from ...core.comparison import Quantities
from ...core.tolerances import ROUNDING


def _extract_problem(result: Any) -> Quantities:
    problem = result if isinstance(result, dict) else {"x": result}
    x, classes = np.asarray(problem["x"]), problem.get("classes")
    return {
        "points": x,
        "first_column": x[:, 0],
        "last_column": x[:, -1],
        "response": problem.get("y"),
        "classes": None if classes is None else list(classes),
        "class_levels": None if classes is None else list(classes.categories),
        "names": list(base.as_data_frame(problem)) if len(problem) > 1 else None,
    }


build_problem_adapter = partial(
    build_result_adapter,
    package="mlbench",
    model_type="mlbench_problem",
    extract=_extract_problem,
    tolerances=dict.fromkeys(("points", "first_column", "last_column", "response"), ROUNDING),
    plot=PlotSpec("first_column", "last_column", "first input", "last input", "."),
)
PROBLEMS = build_problem_adapter("mlbench: generators")
