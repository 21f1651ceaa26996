"""Tail probabilities of weighted sums of chi-squared variables."""

import numpy as np
import pytest
from scipy import stats

from pysml.additive.penalized.chi_square_mixture import compute_upper_tail


@pytest.mark.parametrize("df", [1, 2, 7, 400])
@pytest.mark.parametrize("p", [0.999, 0.6, 0.05, 1e-6, 1e-40])
def test_chi_squared_and_f_tails_have_small_relative_error(df, p):
    q, weights = stats.chi2.isf(p, df), np.array([2.0])
    assert compute_upper_tail(weights, np.array([df], float), 2 * q) == pytest.approx(p, rel=1e-7)
    f_tail = compute_upper_tail(np.array([1, -q / 30]), np.array([df, 30], float), 0.0)
    assert f_tail == pytest.approx(stats.f.sf(q / df, df, 30), rel=1e-7)


def test_tails_with_unequal_weights_match_r(r):
    rng = np.random.default_rng(0)
    for _ in range(60):
        weights = rng.random(rng.choice([1, 2, 9, 300])) ** rng.choice([1, 8])
        weights, df = weights / weights.max(), np.ones(len(weights))
        q, residual_df = weights.sum() * rng.lognormal(0, 0.5), rng.choice([0, 3, 40, 5000])
        if residual_df:
            weights, df, q = np.append(weights, -q / residual_df), np.append(df, residual_df), 0.0
        expected = r("mgcv::psum.chisq(q, w, df, tol = 1e-6, nlim = 1e7)", q=q, w=weights, df=df)
        assert compute_upper_tail(weights, df, q) == pytest.approx(expected[0], abs=2e-6)
