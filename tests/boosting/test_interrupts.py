"""SIGINT stops a long fit, including its worker threads."""

import signal
import subprocess
import sys

import pytest

# Twice the documented limit, to allow for a loaded machine.
STOP_TIMEOUT_SECONDS = 4
CHILD_SCRIPT = """
import os, threading, joblib, numpy as np, pandas as pd
from pysml import boosting
from pysml.boosting import gradient_boosting, tree_builder
from pysml.r import gbm

def fit_model(row_count, tree_count):
    x, y = all_x[:row_count], all_y[:row_count]
    {fit}

def instrument_kernel(module, name):
    kernel = getattr(module, name)
    def call_kernel(*arguments):
        has_started.set()
        return kernel(*arguments)
    setattr(module, name, call_kernel)

def report_start():
    # This thread acquires the GIL when the compiled function releases it.
    print("fitting" if has_started.wait(timeout=120) else "timeout", flush=True)

all_x = np.random.default_rng(0).normal(size=(400_000, 20))
all_y = all_x[:, 0] + np.random.default_rng(1).normal(size=len(all_x))
fit_model(3000, 1)
has_started = threading.Event()
instrument_kernel(gradient_boosting, "run_iterations")
instrument_kernel(tree_builder, "grow_tree")
threading.Thread(target=report_start, daemon=True).start()
with joblib.parallel_config(n_jobs={thread_count}):
    try:
        fit_model(len(all_x), 50)
    except KeyboardInterrupt:
        for thread in set(threading.enumerate()) - {{threading.main_thread()}}:
            thread.join()
        print("stopped", flush=True)
        os._exit(0)
"""
LONG_FITS = {
    "multinomial": "boosting.GBMClassifier(n_estimators=tree_count, max_leaf_nodes=50)"
    ".fit(x, np.arange(row_count) % 20)",
    "folds": "gbm.gbm('y ~ .', 'gaussian', pd.DataFrame(x).add_prefix('x').assign(y=y), "
    "n_trees=100 * tree_count, cv_folds=3)",
    "bagging": "boosting.BaggingRegressor(n_estimators=tree_count, min_samples_leaf=1).fit(x, y)",
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "thread_count"), [("multinomial", 1), ("folds", 2), ("bagging", 2)]
)
def test_sigint_stops_a_fit(name, thread_count):
    code = CHILD_SCRIPT.format(fit=LONG_FITS[name], thread_count=thread_count)
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout.readline() == "fitting\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=STOP_TIMEOUT_SECONDS)[0] == "stopped\n"
        finally:
            child.kill()
