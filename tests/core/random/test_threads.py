"""Concurrent calls consume contiguous blocks of the shared generator, as serial calls do."""

import faulthandler
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import cross_val_score

from pysml import boosting, datasets, linear, smoothers, svm
from pysml._core.random import random_state
from pysml.r import base, e1071, gbm, mgcv

BOSTON, CATS = datasets.load("Boston"), datasets.load("cats")
X, Y = BOSTON.drop(columns="medv"), BOSTON.medv
CALL_COUNT = 8
TIMEOUT_SECONDS = 60
CALLS = {
    "runif": lambda: base.runif(200_000),
    "rnorm": lambda: base.rnorm(100_000),
    "rexp": lambda: base.rexp(100_000),
    "rbinom": lambda: base.rbinom(50_000, 100, 0.4),
    "sample": lambda: base.sample(100_000),
    "weighted sample": lambda: base.sample(3000, 1000, prob=np.arange(1, 3001)),
    "gbm": lambda: gbm.gbm("medv ~ .", "gaussian", BOSTON, n_trees=300).fit,
    "gbm with folds": lambda: gbm.gbm("medv ~ .", "gaussian", BOSTON, cv_folds=3, n_cores=1).fit,
    "svm": lambda: e1071.svm("medv ~ .", BOSTON, probability=True, cross=3).MSE,
    "tune": lambda: np.concatenate(
        e1071.tune_svm(
            "Sex ~ .", data=CATS, cost=1, tunecontrol=e1071.tune_control(sampling="bootstrap")
        ).train_ind
    ),
    "tune with cross": lambda: e1071.tune_svm("Hwt ~ .", data=CATS, cost=1, cross=3).best_model.MSE,
    "GBMRegressor": lambda: boosting.GBMRegressor(n_estimators=300).fit(X, Y).train_score_,
    "early stopping": lambda: boosting.GBMRegressor(n_iter_no_change=5).fit(X, Y).train_score_,
    "bagging": lambda: boosting.BaggingRegressor(n_estimators=30).fit(X, Y).oob_error_,
    "SVC": lambda: svm.SVC(probability=True).fit(X, Y // 17).predict_proba(X),
    "perceptron": lambda: linear.Perceptron(order="random", max_iter=20).fit(X, Y > 21).coef_,
    "neighborhoods": lambda: smoothers.emptying_neighbourhoods([1, 2, 3], 5000, 0.1),
    "k_check": lambda: mgcv.k_check(mgcv.gam("medv ~ s(rm) + s(lstat)", data=BOSTON)),
}


@pytest.fixture(autouse=True)
def _exit_on_deadlock():
    faulthandler.dump_traceback_later(600, exit=True, file=2)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::pysml.ConvergenceWarning")
@pytest.mark.parametrize("name", CALLS)
def test_concurrent_calls_match_serial_calls(name):
    def run_call(_):
        return np.asarray(CALLS[name](), float).tobytes()

    base.set_seed(1)
    expected, expected_next_draw = sorted(map(run_call, range(CALL_COUNT))), base.runif(1)
    base.set_seed(1)
    with ThreadPoolExecutor(4) as pool:
        actual = sorted(pool.map(run_call, range(CALL_COUNT)))
    assert actual == expected
    assert base.runif(1) == expected_next_draw


def test_threaded_cross_validation_consumes_each_draw_once():
    base.set_seed(1)
    expected = base.runif(100 * 4 * len(X) + 1)[-1]
    base.set_seed(1)
    with joblib.parallel_config("threading", n_jobs=2):
        scores = cross_val_score(boosting.GBMRegressor(), X, Y, cv=5)
    assert np.isfinite(scores).all()
    assert base.runif(1) == expected


@pytest.mark.parametrize("draw_count", [0, 1, 620, 621, 622, 1245, 5000])
def test_reserve_draws_splits_the_sequence_after_draw_count(draw_count):
    base.set_seed(1)
    expected = base.runif(3 + draw_count + 700)
    base.set_seed(1)
    base.runif(3)
    with random_state.reserve_draws(random_state.get_shared_rng(), draw_count) as rng:
        subsequent = base.runif(700)
        reserved = rng.draw_uniform(draw_count)
    assert_array_equal(np.concatenate([reserved, subsequent]), expected[3:])


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_process_can_draw_while_a_parent_thread_holds_the_lock():
    is_locked, may_release = threading.Event(), threading.Event()

    def hold_lock():
        with random_state.lock_rng(random_state.get_shared_rng()):
            is_locked.set()
            may_release.wait(TIMEOUT_SECONDS)

    base.runif(1)
    lock_thread = threading.Thread(target=hold_lock)
    lock_thread.start()
    assert is_locked.wait(TIMEOUT_SECONDS)
    child = multiprocessing.get_context("fork").Process(target=base.runif, args=(1,), daemon=True)
    child.start()
    may_release.set()
    lock_thread.join()
    child.join(TIMEOUT_SECONDS)
    assert child.exitcode == 0
