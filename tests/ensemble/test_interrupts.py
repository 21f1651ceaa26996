"""SIGINT stops a forest in the middle of a tree."""

import signal
import subprocess
import sys

import pytest

# Twice the documented limit, to allow for a loaded machine.
STOP_TIMEOUT_SECONDS = 4
# On an alternating response each split removes one row, so a single tree takes minutes.
CHILD_SCRIPT = """
import os, threading, numpy as np
from pysml import ensemble
from pysml.ensemble import {module} as grower

def fit_model(row_count):
    model = ensemble.{estimator}(bootstrap=False, max_samples=1.0, n_jobs=2)
    model.fit(np.arange(row_count)[:, None], np.arange(row_count) % 2)

def call_kernel(*arguments):
    has_started.set()
    return kernel(*arguments)

def report_start():
    # This thread acquires the GIL when the compiled function releases it.
    print("fitting" if has_started.wait(timeout=120) else "timeout", flush=True)

fit_model(20)
has_started, kernel, grower._grow_nodes = threading.Event(), grower._grow_nodes, call_kernel
threading.Thread(target=report_start, daemon=True).start()
try:
    fit_model(200_000)
except KeyboardInterrupt:
    grower._grow_nodes = kernel
    fit_model(20)
    print("stopped", flush=True)
    os._exit(0)
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "estimator"),
    [
        ("regression_grower", "RandomForestRegressor"),
        ("classification_grower", "RandomForestClassifier"),
    ],
)
def test_sigint_stops_a_fit_and_the_next_fit_works(module, estimator):
    code = CHILD_SCRIPT.format(module=module, estimator=estimator)
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "fitting\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=STOP_TIMEOUT_SECONDS)[0] == "stopped\n"
        finally:
            child.kill()
