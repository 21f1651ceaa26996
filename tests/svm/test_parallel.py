"""Threads and worker processes do not change the results."""

import joblib
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import svm
from pysml._core import interruptible_call
from pysml.r import base, e1071
from pysml.svm.separability import is_separable


@pytest.mark.parametrize("backend", ["threading", pytest.param("loky", marks=pytest.mark.slow)])
def test_parallel_backend_preserves_results_and_rng_state(iris, backend):
    def compute_results():
        base.set_seed(1)
        model = e1071.svm("Species ~ .", data=iris, cross=3, probability=True)
        tuned = e1071.tune_svm("Species ~ .", data=iris, cost=[0.1, 10])
        errors = tuned.performances["error"]
        return model.coefs, model.probA, model.accuracies, errors, base.sample(1000, 3)

    serial_results = compute_results()
    with joblib.parallel_config(backend, n_jobs=2):
        for actual, expected in zip(compute_results(), serial_results, strict=True):
            assert_array_equal(actual, expected)


@pytest.mark.slow
def test_subprocess_solver_matches_in_process_solver(monkeypatch):
    x = np.random.default_rng(0).normal(size=(60, 3))

    def compute_results():
        ridges = [svm.KernelRidge(kernel=kernel, alpha="loo") for kernel in ("linear", "rbf")]
        fitted = [ridge.fit(x, np.sin(x[:, 0])).predict(x) for ridge in ridges]
        return fitted, [is_separable(x, np.sign(values)) for values in (x[:, 0], x.prod(axis=1))]

    expected, _ = compute_results()
    monkeypatch.setattr(interruptible_call, "_SUBPROCESS_THRESHOLD", 0)
    fitted, separable = compute_results()
    assert_allclose(fitted, expected, atol=1e-9)
    assert separable == [True, False]
