"""The cases of mlbench's generators."""

from ...core.case import Case
from ...core.case_data import CaseData
from .adapters import PROBLEMS, build_problem_adapter

_INVALID = build_problem_adapter("mlbench: invalid input")
NO_DATA = CaseData("simulated")
_ARGUMENTS = {
    "1spiral": "50, 2, 0.1",
    "2dnormals": "60, cl = 3, sd = 0.4",
    "cassini": "100",
    "circle": "60, 3",
    "cuboids": "50",
    "friedman1": "20",
    "friedman2": "30",
    "friedman3": "30, sd = 0",
    "hypercube": "50, 3, c(1, 2, 3)",
    "peak": "30, 3",
    "ringnorm": "41, 4",
    "shapes": "90",
    "smiley": "99",
    "spirals": "101, 1.5, 0.03",
    "threenorm": "41, 3",
    "twonorm": "41, 4",
    "waveform": "12",
    "xor": "60, 3",
}
_INVALID_CALLS = {
    "dimension": ("mlbench.xor(10, 1)", "d must be at least 2"),
    "fraction": ("mlbench.circle(10, 2.5)", "d must be a whole number"),
    "size": ("mlbench.twonorm(-5)", "n must be at least 1"),
}

CASES = [
    *(
        Case(f"mlbench/{name}", PROBLEMS, NO_DATA, f"mlbench.{name}({code})")
        for name, code in _ARGUMENTS.items()
    ),
    *(
        Case(f"mlbench/invalid-{name}", _INVALID, NO_DATA, call, expected_error=pattern)
        for name, (call, pattern) in _INVALID_CALLS.items()
    ),
]
