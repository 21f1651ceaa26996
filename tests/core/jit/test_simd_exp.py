"""The accuracy of the vectorizable exponential functions."""

import numba
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml._core.jit.simd_exp import APPROXIMATE_EXP_ERROR, EXP_ERROR, approximate_exp, compute_exp
from pysml._core.jit.simd_vector import LANE_COUNT, load_vector, store_vector


@pytest.mark.parametrize(
    ("exp", "tolerance"),
    [(compute_exp, EXP_ERROR / 10), (approximate_exp, APPROXIMATE_EXP_ERROR / 2)],
)
def test_exp_meets_its_error_bound_and_is_equal_for_scalars_and_vectors(exp, tolerance):
    @numba.njit
    def fill_results(x, scalar_results, vector_results):
        for i in range(len(x)):
            scalar_results[i] = exp(x[i])
        for i in range(0, len(x), LANE_COUNT):
            store_vector(vector_results, i, exp(load_vector(x, i)))

    rng = np.random.default_rng(0)
    edge_cases = [0.0, -800.0, -np.inf, np.nan]
    x = np.concatenate([-rng.exponential(20, 3196), rng.uniform(-708, 700, 3200), edge_cases])
    scalar_results, vector_results = np.empty((2, len(x)))
    fill_results(x, scalar_results, vector_results)
    assert_allclose(scalar_results, np.exp(x), rtol=tolerance)
    assert_array_equal(scalar_results, vector_results)
