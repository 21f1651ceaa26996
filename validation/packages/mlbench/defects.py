"""The defects of mlbench."""

from ...core.defect import Defect, Example
from .adapters import build_problem_adapter
from .cases import NO_DATA

_PROBLEMS = build_problem_adapter("mlbench: R defects")

DEFECTS = [
    Defect(
        "mlbench/excess-rows",
        "If the rounded class sizes exceed `n`, `mlbench.cassini` and `mlbench.cuboids` add the excess again, so they return more than `n` rows.",
        "The last class is smaller by the excess",
        Example(_PROBLEMS, NO_DATA, "mlbench.cuboids(23)", "mlbench.cuboids(23, c(7, 7, 7, 2))"),
        {"mlbench.cassini": {"exact_size": False}, "mlbench.cuboids": {"exact_size": False}},
    ),
    Defect(
        "mlbench/simplex",
        "`mlbench.simplex` draws n / 2^d points at each of its d + 1 vertices, so by default it returns half of `n` rows.",
        "n / (d + 1) points at each vertex",
        Example(
            _PROBLEMS, NO_DATA, "mlbench.simplex(40, sides = 2)", "mlbench.simplex(80, sides = 2)"
        ),
        {"mlbench.simplex": {"exact_size": False}},
    ),
]

NOTES = ""
