"""Benchmarks of new processes with a warm numba cache: start-up time, and the commands."""

import subprocess
import sys
import tempfile
from functools import partial
from importlib import resources

from .benchmark import Benchmark, BenchmarkFactories, Implementations

_BASELINE_CODE = """import pandas as pd
from sklearn.svm import SVC
SVC().fit(pd.DataFrame({"x": range(144)}), [0, 1] * 72)"""
_COMMAND_CODE = "from pysml_validation.cli import app; app()"
_LECTURE = str(resources.files("pysml_validation.r_scripts") / "lectures" / "03_kernels.R")


def _run_python_process(code: str, *arguments: str) -> None:
    with tempfile.TemporaryDirectory() as directory:
        command = [sys.executable, "-c", code, *arguments]
        subprocess.run(command, cwd=directory, capture_output=True, check=True)


def build_startup_benchmark(
    interface: str, code: str, *arguments: str, r_code: str | None = None
) -> Benchmark:
    """Time a Python process that runs `code`, and an Rscript process that runs `r_code`."""
    rscript = 'file.path(R.home("bin"), "Rscript")'
    r_call = r_code and f"system2({rscript}, shQuote(c('-e', {r_code!r})), stdout = FALSE)"
    baselines: Implementations = {"pandas and SVC": partial(_run_python_process, _BASELINE_CODE)}
    return Benchmark({interface: partial(_run_python_process, code, *arguments)}, baselines, r_call)


def _build_command_benchmark(*arguments: str) -> Benchmark:
    return Benchmark({"command": partial(_run_python_process, _COMMAND_CODE, *arguments)})


BENCHMARKS: BenchmarkFactories = {
    "start-up: pysml --help": partial(build_startup_benchmark, "command", _COMMAND_CODE, "--help"),
    "pysml compare, with its report": partial(
        _build_command_benchmark, "compare", "svm(Sex ~ .)", "--data", "cats"
    ),
    "pysml check, a lecture": partial(_build_command_benchmark, "check", _LECTURE),
    "pysml port, a lecture": partial(_build_command_benchmark, "port", _LECTURE, "-o", "port.py"),
}
