from ._benchmarks import (
    mlbench_friedman1,
    mlbench_friedman2,
    mlbench_friedman3,
    mlbench_peak,
    mlbench_ringnorm,
    mlbench_threenorm,
    mlbench_twonorm,
    mlbench_waveform,
)
from ._figures import mlbench_1spiral, mlbench_shapes, mlbench_smiley, mlbench_spirals
from ._problem import ClassificationProblem
from ._regions import (
    mlbench_2dnormals,
    mlbench_cassini,
    mlbench_circle,
    mlbench_cuboids,
    mlbench_hypercube,
    mlbench_simplex,
    mlbench_xor,
)

__all__ = [
    "ClassificationProblem",
    "mlbench_1spiral",
    "mlbench_2dnormals",
    "mlbench_cassini",
    "mlbench_circle",
    "mlbench_cuboids",
    "mlbench_friedman1",
    "mlbench_friedman2",
    "mlbench_friedman3",
    "mlbench_hypercube",
    "mlbench_peak",
    "mlbench_ringnorm",
    "mlbench_shapes",
    "mlbench_simplex",
    "mlbench_smiley",
    "mlbench_spirals",
    "mlbench_threenorm",
    "mlbench_twonorm",
    "mlbench_waveform",
    "mlbench_xor",
]
