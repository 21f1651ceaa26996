"""Resumption, parallel execution and divergence of gradient boosting."""

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pysml import InputError, boosting
from pysml.boosting import gradient_boosting
from pysml.r import base, gbm, stats


@pytest.mark.parametrize("loss", ["gaussian", "multinomial", "coxph"])
def test_interrupt_checks_do_not_change_the_fit(draw_quadratic_data, monkeypatch, loss):
    x, y = draw_quadratic_data(300)
    y = {"multinomial": np.arange(300) % 3, "coxph": np.c_[np.exp(y), y > 0]}.get(loss, y)

    def fit_model():
        base.set_seed(1)
        model = gbm.gbm_fit(x, y, distribution=loss, n_trees=9, interaction_depth=5, verbose=False)
        return model.fit, model.train_error, model.oobag_improve, stats.runif(1)

    def run_until_first_split(data, workspace, *arguments):
        workspace.state[0]["work_count"] = 10**8 - 1
        calls.append(1)
        return run_iterations(data, workspace, *arguments)

    expected_results, run_iterations, calls = fit_model(), gradient_boosting.run_iterations, []
    monkeypatch.setattr(gradient_boosting, "run_iterations", run_until_first_split)
    for actual, expected in zip(fit_model(), expected_results, strict=True):
        assert_array_equal(actual, expected)
    assert len(calls) > 20


@pytest.mark.slow
def test_results_and_rng_state_do_not_depend_on_the_backend(draw_quadratic_data):
    (x, y), (large_x, large_y) = draw_quadratic_data(200), draw_quadratic_data(70_000, 6)
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y)

    def compute_results():
        base.set_seed(1)
        learner = boosting.GBMRegressor(n_estimators=3)  # draws from the global RNG
        return [
            gbm.gbm("y ~ .", "gaussian", frame, cv_folds=3).cv_error,
            boosting.BoostingRegressor(learner, n_estimators=4, cv=3).fit(x, y).cv_error_,
            boosting.BaggingRegressor(n_estimators=5).fit(x, y).oob_error_,
            boosting.GBMRegressor(n_estimators=2).fit(large_x, large_y).train_score_,
            stats.runif(1),
        ]

    expected_results = compute_results()
    for backend in ("threading", "loky"):
        with joblib.parallel_config(backend, n_jobs=2):
            for actual, expected in zip(compute_results(), expected_results, strict=True):
                assert_array_equal(actual, expected)


def test_divergent_cox_fit_is_rejected_unless_allowed(draw_quadratic_data):
    x, y = draw_quadratic_data(200)
    base.set_seed(1)
    options = {"interaction_depth": 40, "n_minobsinnode": 1, "shrinkage": 0.1, "verbose": False}
    survival = np.c_[np.exp(y), np.ones(200)]
    with pytest.raises(InputError, match=r"diverged.*minimum node size.*allow_divergence"):
        gbm.gbm_fit(x, survival, distribution="coxph", **options)
    base.set_seed(1)
    model = gbm.gbm_fit(x, survival, distribution="coxph", allow_divergence=True, **options)
    assert not np.isfinite(model.train_error).all()


def test_tied_events_are_detected_once_per_fit(draw_quadratic_data, monkeypatch):
    x, y = draw_quadratic_data(200)
    times, find_unique, calls = np.ceil(np.exp(y)), np.unique, []

    def record_call(values, **options):
        calls.append(np.array_equal(values, times))
        return find_unique(values, **options)

    monkeypatch.setattr(np, "unique", record_call)
    gbm.gbm_fit(x, np.c_[times, y > 0], distribution="coxph", n_trees=1, verbose=False)
    assert sum(calls) == 1
