"""Execution of long, uninterruptible library calls in a subprocess that Ctrl-C can terminate.

A thread is not an option: one that is still inside BLAS hangs or crashes the interpreter at exit.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from .progress import track_progress
from .types import Floats

# This many multiplications take about half a second, which amortizes the start of a process.
_SUBPROCESS_THRESHOLD = 3e9
_MULTIPLICATIONS_PER_PASS = 300  # the equivalent cost of the memory traffic for one entry
_POLL_SECONDS = 0.1
_CHILD_SCRIPT = """
import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
function, matrix = pickle.load(sys.stdin.buffer)
try:
    result = function(matrix)
except Exception as error:
    result = error
pickle.dump(result, sys.stdout.buffer, protocol=5)
"""


def run_interruptibly(
    function: Callable[[Floats], Any], matrix: Floats, decomposition_count: float = 1
) -> Any:
    """Return `function(matrix)`, computed in a subprocess if the estimated run time is long.

    `function` must be picklable. `decomposition_count` is its cost in decompositions of `matrix`.
    """
    multiplications_per_entry = min(matrix.shape) + _MULTIPLICATIONS_PER_PASS
    if decomposition_count * matrix.size * multiplications_per_entry < _SUBPROCESS_THRESHOLD:
        return function(matrix)
    command, pipe = [sys.executable, "-P", "-c", _CHILD_SCRIPT], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child,
        ThreadPoolExecutor(1) as executor,
        track_progress("Solving") as report_progress,
    ):
        try:
            future = executor.submit(_call_in_child, child, function, matrix)
            while not wait([future], _POLL_SECONDS).done:
                report_progress(0.0)
        finally:
            child.kill()
    if isinstance(result := future.result(), Exception):
        raise result
    return result


def _call_in_child(
    child: "subprocess.Popen[bytes]", function: Callable[[Floats], Any], matrix: Floats
) -> Any:
    """Send the call to `child`, and return its result or the exception to raise."""
    assert child.stdin
    assert child.stdout
    try:
        with child.stdin:
            pickle.dump(list(map(os.fspath, sys.path)), child.stdin)
            pickle.dump((function, matrix), child.stdin, protocol=5)
        return pickle.load(child.stdout)
    except (BrokenPipeError, EOFError, pickle.UnpicklingError):
        row_count, column_count = matrix.shape
        return ChildProcessError(
            f"The process solving a {row_count:,} x {column_count:,} problem died, "
            "most likely out of memory."
        )
