"""Weighted Gram matrices and row-wise quadratic forms."""

import numpy as np
import pytest

from pysml.linear.gram_matrix import compute_row_quadratic_forms, compute_weighted_grams


@pytest.mark.parametrize("shape", [(1, 1), (1500, 7), (40, 210)])
def test_gram_matrices_and_quadratic_forms_match_numpy(shape):
    rng = np.random.default_rng(0)
    x, weights = rng.normal(size=shape), rng.normal(size=(2, shape[0]))
    symmetric = np.eye(shape[1]) + 1
    np.testing.assert_allclose(
        compute_weighted_grams(x, weights), (x.T * weights[:, None]) @ x, atol=1e-10
    )
    np.testing.assert_allclose(
        compute_row_quadratic_forms(x, symmetric), np.diag(x @ symmetric @ x.T)
    )
