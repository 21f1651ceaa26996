"""The precomputed spline and loess operators agree with their explicit smoother matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml.additive.smoother_operators import LoessOperator, SplineOperator


@pytest.mark.parametrize("loess_dimension", [0, 1, 2, 3], ids=["spline", "lo-1", "lo-2", "lo-3"])
def test_operator_reproduces_linear_functions_and_computes_its_diagonal(loess_dimension):
    rng = np.random.default_rng(loess_dimension)
    x, weights = rng.normal(size=(60, loess_dimension or 1)), rng.uniform(0.5, 2, 60)
    x[:, 0].sort()
    if loess_dimension:
        operator = LoessOperator(x, span=0.6, degree=2, is_homogeneous=False)
    else:
        operator = SplineOperator(x, df=6, spar=1, is_homogeneous=False)
    operator.set_weights(weights)
    matrix = np.column_stack([operator.smooth_sums(sums) for sums in np.diag(weights)])
    assert_allclose(operator.compute_leverages(), np.diag(matrix), atol=1e-10)
    assert_allclose(matrix @ x, x, atol=1e-9)
    assert_allclose(operator.predict(x), matrix[:, -1], atol=1e-10)
