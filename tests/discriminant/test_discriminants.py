"""Properties of discriminant analysis that do not need R."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal

from pysml._core.householder_factor import compress_rows
from pysml.discriminant.linear import cross_validate_lda, fit_lda
from pysml.discriminant.quadratic import cross_validate_qda, fit_qda

PRIOR = np.array([0.2, 0.3, 0.5])


def simulate_classes(seed, row_count=45):
    rng, codes = np.random.default_rng(seed), np.arange(row_count) % 3
    return rng.normal(size=(row_count, 4)) + rng.normal(size=(3, 4))[codes], codes


@pytest.mark.parametrize("is_mle", [False, True])
@pytest.mark.parametrize("fit", [fit_lda, fit_qda])
def test_cross_validation_equals_refitting(fit, is_mle):
    x, codes = simulate_classes(1)
    if fit is fit_lda:
        actual = cross_validate_lda(x, codes, PRIOR, is_mle=is_mle)[0]
    else:
        actual = cross_validate_qda(fit(x, codes, PRIOR, is_mle), x, codes, is_mle)
    for row in range(len(x)):
        model = fit(np.delete(x, row, 0), np.delete(codes, row), PRIOR, is_mle=is_mle)
        assert_allclose(actual[row], model.compute_posterior(x[[row]])[0], atol=1e-12)


@pytest.mark.parametrize("fit", [fit_lda, fit_qda])
def test_posterior_follows_bayes_rule_in_any_units(fit):
    x, codes = simulate_classes(2, 9000)
    covariances = [np.cov(x[codes == code].T) for code in range(3)]
    covariances = [np.mean(covariances, axis=0)] * 3 if fit is fit_lda else covariances
    expected = PRIOR * np.transpose(
        [multivariate_normal(x[codes == k].mean(axis=0), covariances[k]).pdf(x) for k in range(3)]
    )
    rescaled = (x + 1e5) * [1e-3, 1, 1e3, 1e9]
    actual = fit(rescaled, codes, PRIOR).compute_posterior(rescaled)
    assert_allclose(actual, expected / expected.sum(axis=1)[:, None], atol=1e-9)


@pytest.mark.parametrize("noise", [1, 0.05, 1e-6])
def test_compression_retains_the_triangular_factor_with_its_signs(noise):
    x = np.random.default_rng(3).normal(size=(500, 8))
    x[:, 5] = x[:, 0] + noise * x[:, 5]
    assert len(compress_rows(x)) == (16 if noise > 1e-3 else 500)
    assert_allclose(np.linalg.qr(compress_rows(x), "r"), np.linalg.qr(x, "r"), atol=1e-10)
