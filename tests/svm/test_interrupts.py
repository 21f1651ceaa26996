"""SIGINT stops a long fit, including its worker threads."""

import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

CHILD_SCRIPT = """
import collections, signal, sys, threading, time, traceback
import joblib, numpy as np
from pysml import linear, svm
from pysml.r import e1071

signal.signal(signal.SIGINT, signal.default_int_handler)

def wait_until(condition, timeout=120):
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True

def find_instructions(prefix):
    # Return the current instruction of each thread whose stack has a function named `prefix`*.
    return {{
        (thread_id, innermost.f_code, innermost.f_lasti)
        for thread_id, innermost in sys._current_frames().items()
        for frame, _ in traceback.walk_stack(innermost)
        if f"{{frame.f_globals.get('__name__')}}.{{frame.f_code.co_name}}".startswith(prefix)
    }}

samples = collections.deque([set()] * 3, maxlen=3)

def is_in_native_call():
    # An instruction that is current in consecutive samples is a long call of native code.
    samples.append(find_instructions("{solver}"))
    return bool(set.intersection(*samples))

def report_native_call():
    print("fitting" if wait_until(is_in_native_call) else "timeout", flush=True)

def fit(n):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(n, 30)), rng.integers(2, size=n)
    with joblib.parallel_config("threading", n_jobs={thread_count}):
        {call}

fit(60)  # triggers JIT compilation
threading.Thread(target=report_native_call, daemon=True).start()
try:
    fit({row_count})
except KeyboardInterrupt:
    has_stopped = wait_until(lambda: not find_instructions("pysml.svm"))
    print("stopped" if has_stopped else "timeout", flush=True)
"""


@pytest.mark.parametrize(
    ("call", "row_count", "thread_count", "solver"),
    [
        ("svm.NuSVR().fit(x, y)", 200_000, 1, "pysml.svm.smo._add_rows"),
        ("svm.NuSVC().fit(x, np.arange(n) % 3)", 300_000, 2, "pysml.svm.smo._add_rows"),
        ("e1071.tune_svm(x, y, cost=[1, 10])", 50_000, 2, "pysml.svm.smo.optimize_coefficients"),
        (
            "svm.SVMPath(kernel='rbf', gamma=0.03).fit(x, y)",
            6000,
            1,
            "pysml.svm.path.path_solver._iterate_logs",
        ),
        (
            "linear.PenalizedClassifier(loss='logistic', kernel='poly').fit(x / 9, y)",
            7000,
            1,
            "pysml._core.blocked_cholesky",
        ),
        (
            "svm.KernelRidge(kernel='rbf', alpha='loo').fit(x, y)",
            4000,
            1,
            "pysml._core.interruptible_call",
        ),
    ],
)
def test_sigint_interrupts_long_fit(call, row_count, thread_count, solver):
    code = CHILD_SCRIPT.format(
        call=call, row_count=row_count, thread_count=thread_count, solver=solver
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "fitting\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=6)[0] == "stopped\n"
            assert child.returncode == 0
        finally:
            child.kill()
