"""The R factor of a least-squares problem."""

import numpy as np

from pysml.linear.least_squares import compute_fast_r_factor


def test_r_factor_is_accurate_for_an_ill_conditioned_matrix():
    x = np.vander(np.linspace(1, 2, 50), 7)
    r_factor = compute_fast_r_factor(x, x.sum(axis=1), np.ones(50))
    np.testing.assert_allclose(np.linalg.solve(r_factor[:-1, :-1], r_factor[:-1, -1]), 1, 1e-6)
