"""The SMO solver reproduces e1071's iterates and satisfies the optimality conditions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel

from pysml import ConvergenceWarning, InputError, svm
from pysml.r import e1071
from pysml.svm import smo

TYPES = [
    "C-classification",
    "nu-classification",
    "one-classification",
    "eps-regression",
    "nu-regression",
]
KERNELS = ["linear", "polynomial", "radial", "sigmoid"]


def generate_problem(seed, row_count=120, column_count=4):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(row_count, column_count))
    return x, (x[:, 0] * x[:, 1] + rng.normal(size=row_count) > 0).astype(int)


@pytest.mark.parametrize("seed", range(60))
def test_coefficients_match_r_exactly_on_random_problems(r, seed):
    rng = np.random.default_rng(seed)
    row_count, column_count = rng.integers(30, 400), rng.integers(1, 12)
    x = rng.normal(size=(row_count, column_count)).round(
        rng.choice([0, 1, 8])
    )  # rounding creates ties and duplicates
    y = x[:, 0] + rng.normal(size=row_count)
    if seed % 5 < 2:
        y = np.digitize(y, [-0.5, 0.5][: rng.integers(1, 3)])
    options = {
        "type": TYPES[seed % 5],
        "kernel": KERNELS[seed % 4],
        "cost": 10 ** rng.uniform(-2, 1.5),
        "nu": rng.uniform(0.3, 0.45),
        "coef0": rng.choice([0, 0.7]),
        "degree": rng.integers(1, 4),
        "shrinking": rng.random() < 0.8,
        "cachesize": rng.choice([0.1, 40]),
    }
    expected = r(
        "do.call(e1071::svm, c(list(x, y), o))[c('index', 'coefs', 'rho')]", x=x, y=y, o=options
    )
    actual = e1071.svm(x, y, **options)
    assert_array_equal(actual.index + 1, expected["index"])
    assert_array_equal(actual.coefs, expected["coefs"])
    assert_array_equal(actual.rho, expected["rho"])


@pytest.mark.parametrize("seed", range(5))
def test_solution_satisfies_kkt_conditions(seed):
    x, y = generate_problem(seed)
    weights = np.random.default_rng(seed).uniform(0.5, 2, len(y))
    model = svm.SVC(C=3, scale=False, tol=1e-5).fit(x, y, weights)
    signs, alpha = 2 * y - 1, np.zeros(len(y))
    alpha[model.support_] = model.dual_coef_[0] * signs[model.support_]
    margins = signs * (rbf_kernel(x, gamma=1 / 4) @ (alpha * signs) + model.intercept_)
    assert abs(alpha @ signs) < 1e-10
    assert ((alpha >= 0) & (alpha <= 3 * weights)).all()
    assert margins[alpha < 3 * weights].min() > 1 - 1e-4
    assert margins[alpha > 0].max() < 1 + 1e-4


@pytest.mark.slow
@pytest.mark.parametrize(
    "estimator", [svm.SVC(C=30), svm.NuSVC(nu=0.6), svm.SVR(C=10), svm.NuSVR(C=1)]
)
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_cache_size_does_not_change_coefficients(monkeypatch, estimator, layout):
    x, y = generate_problem(1, 1200, 2)
    estimator.set_params(scale=False, tol=1e-5, cache_size=40)
    expected = estimator.fit(layout(x), y).dual_coef_
    # The solver shortens cached rows only between calls of the compiled loop.
    monkeypatch.setattr(smo, "_OPERATIONS_PER_INTERRUPT_CHECK", 1e6)
    assert_array_equal(estimator.set_params(cache_size=0.02).fit(layout(x), y).dual_coef_, expected)


def test_batched_kernel_rows_give_r_coefficients(r):
    x, y = generate_problem(2, 1500, 61)
    expected = r("e1071::svm(x, factor(y), cost = 5, fitted = FALSE)$coefs", x=x, y=y)
    assert_array_equal(e1071.svm(x, y, type="C", cost=5, cachesize=1).coefs, expected)


def test_wide_sparse_data_stay_sparse():
    x, y = generate_problem(3)
    narrow = sparse.csr_array(np.where(np.abs(x) > 0.5, x, 0))
    wide = sparse.csr_array(
        (narrow.data, narrow.indices * 10**8, narrow.indptr), (len(y), 4 * 10**8)
    )
    model = svm.SVC(gamma=0.3).fit(wide, y)
    dense = svm.SVC(gamma=0.3, scale=False).fit(narrow.toarray(), y)
    assert sparse.issparse(model.support_vectors_)
    assert_array_equal(model.dual_coef_, dense.dual_coef_)
    assert_allclose(model.decision_function(wide), dense.decision_function(narrow), atol=1e-12)


def test_decision_values_match_r_at_large_offset(r):
    x, y = generate_problem(4)
    x += 1e6
    expected = r("e1071::svm(x, factor(y), scale = FALSE)$decision.values", x=x, y=y)
    assert_allclose(e1071.svm(x, y, type="C", scale=False).decision_values, expected, atol=1e-12)


def test_iteration_limit_emits_convergence_warning():
    with pytest.warns(ConvergenceWarning, match="5 iterations"):
        svm.SVC(max_iter=5).fit(*generate_problem(0))


def test_kernel_overflow_raises_input_error():
    x, y = generate_problem(0)
    with pytest.raises(InputError, match="overflow"):
        svm.SVC(kernel="poly", degree=9, scale=False).fit(x * 1e4, y)
