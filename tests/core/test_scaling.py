"""Column standardization, against R."""

import numpy as np
from numpy.testing import assert_array_equal

from pysml._core import extended_sum
from pysml._core.scaling import Scaling


def test_scaling_and_moments_match_r_bit_for_bit(r):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(999, 6)) * [1, 1e-6, 1e6, 3, 0.1, 7] + [0, 1, 0, 1e5, 2, 3]
    assert_array_equal(Scaling.from_matrix(x, np.ones(6, bool)).transform(x), r("scale(x)", x=x))
    assert_array_equal(
        [extended_sum.compute_mean(column) for column in x.T], r("apply(x, 2, mean)", x=x)
    )
    assert_array_equal(
        [extended_sum.compute_sd(column) for column in x.T], r("apply(x, 2, sd)", x=x)
    )
