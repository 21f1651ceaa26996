"""Results and the RNG state are identical with threads, processes and a Dask cluster."""

import contextlib
import json
import os
import signal
import threading

import joblib
import numpy as np
import pytest
import threadpoolctl
from distributed import Client, Event, LocalCluster, WorkerPlugin

from pysml import boosting, datasets, svm
from pysml._core.parallel import run_tasks
from pysml._core.progress import track_progress
from pysml.r import base, e1071, gam, gbm, mgcv, stats
from pysml_validation.cli.validate import run_validate

TIMEOUT_SECONDS = 120


def compute_results():
    """Return the output of each parallel code path as bytes, then the next random number."""
    iris, boston = datasets.load("iris"), datasets.load("Boston")
    x, y = boston.drop(columns="medv"), boston.medv
    base.set_seed(5)
    tuned = e1071.tune_svm("Species ~ .", data=iris, cost=[0.1, 10], gamma=[0.1, 1])
    svm_model = e1071.svm("Species ~ .", iris, cross=5, probability=True)
    results = [
        tuned.performances,
        svm_model.accuracies,
        svm_model.probA,
        svm_model.coefs,
        gbm.gbm("medv ~ .", "gaussian", boston, n_trees=30, cv_folds=3).cv_error,
        boosting.BaggingRegressor(n_estimators=8).fit(x, y).predict(x),
        svm.SVR().fit(x, y).predict(x.sample(30_000, replace=True, random_state=0)),
        svm.SVMPathCV().fit(x[::4], y[::4] > 21).decision_function(x),
        base.runif(1),
    ]
    return [np.asarray(result, float).tobytes() for result in results]


@pytest.fixture(scope="module")
def sequential_results():
    return compute_results()


@pytest.fixture(scope="module")
def client():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["threading", "loky"])
def test_two_workers_reproduce_sequential_results(sequential_results, backend):
    with joblib.parallel_config(backend, n_jobs=2):
        assert compute_results() == sequential_results


@pytest.mark.slow
def test_blas_thread_count_does_not_affect_fits_and_is_restored():
    def fit_coefficients():
        data = datasets.load("Wage").sample(30_000, replace=True, random_state=0)
        models = [
            stats.glm("jobclass ~ age + wage + education", "binomial", data),
            gam.gam("jobclass ~ s(age) + wage", "binomial", data),
            mgcv.gam("jobclass ~ s(age) + s(wage)", "binomial", data, method="REML"),
        ]
        return [model.coefficients.to_numpy().tobytes() for model in models]

    with threadpoolctl.threadpool_limits(1, "blas"):
        expected = fit_coefficients()
    with threadpoolctl.threadpool_limits(2, "blas"):
        initial_info = threadpoolctl.threadpool_info()
        assert fit_coefficients() == expected
        assert threadpoolctl.threadpool_info() == initial_info


def test_default_backend_uses_threads():
    with joblib.parallel_config(n_jobs=2):
        threads = run_tasks("", lambda _: threading.get_ident(), range(4))
    assert threading.get_ident() not in threads


@pytest.mark.slow
def test_cluster_results_are_unchanged_if_a_worker_is_killed(sequential_results, client, tmp_path):
    marker_path = tmp_path / "killed"

    class KillOneWorker(WorkerPlugin):
        """Kills the first worker that starts a task while it stores the result of another."""

        def setup(self, worker):
            self.worker = worker

        def transition(self, key, start, finish, **kwargs):
            if finish == "executing" and self.worker.data:
                with contextlib.suppress(FileExistsError):
                    marker_path.touch(exist_ok=False)  # atomic, so it succeeds in one worker only
                    os.kill(os.getpid(), signal.SIGKILL)

    initial_pids = set(client.run(os.getpid).values())
    client.register_plugin(KillOneWorker())
    with joblib.parallel_config("dask"):
        assert compute_results() == sequential_results
        client.wait_for_workers(2, timeout=TIMEOUT_SECONDS)
        assert len(set(client.run(os.getpid).values()) - initial_pids) == 1
        assert compute_results() == sequential_results


@pytest.mark.slow
def test_data_are_sent_to_each_worker_once(client):
    class TransferToken:
        def __reduce__(self):
            return os.urandom, (8,)  # Each deserialization gives a different value.

    def get_pid_and_token(task):
        # Block until both workers have started a task, so that neither runs all of them.
        Event(f"started-{os.getpid()}").set()
        assert all(Event(f"started-{pid}").wait(TIMEOUT_SECONDS) for pid in worker_pids)
        return os.getpid(), token

    token = TransferToken()
    client.wait_for_workers(2, timeout=TIMEOUT_SECONDS)
    worker_pids = list(client.run(os.getpid).values())
    client.run(run_tasks, "Importing", abs, [1])
    with joblib.parallel_config("dask"):
        results = run_tasks("Testing", get_pid_and_token, range(40))
    assert len({pid for pid, _ in results}) == len(set(results)) == 2


@pytest.mark.slow
def test_parallel_validation_preserves_case_order_and_verdicts(tmp_path):
    verdicts = []
    for job_count in (1, 2):
        assert run_validate("mgcv/fixed", tmp_path, False, job_count) == 0
        cases = json.loads((tmp_path / "results.json").read_text("utf-8"))["cases"]
        verdicts.append([(case["name"], case["verdict"]) for case in cases])
    assert verdicts[0] == verdicts[1]


def test_running_threads_are_interrupted_when_one_task_fails():
    started, failure_raised, interrupted = (threading.Event() for _ in range(3))

    def run_task(task_index):
        if task_index == 0:
            assert started.wait(TIMEOUT_SECONDS)
            raise KeyError
        with track_progress("Testing") as report:
            started.set()
            assert failure_raised.wait(TIMEOUT_SECONDS)
            with pytest.raises(InterruptedError):
                report(0)
        interrupted.set()

    with pytest.raises(KeyError):
        run_tasks("Testing", run_task, range(2), n_jobs=2)
    failure_raised.set()
    assert interrupted.wait(10)
