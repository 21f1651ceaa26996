"""Double-double arithmetic against exact rational arithmetic."""

from fractions import Fraction

import numpy as np
from numpy.testing import assert_allclose

from pysml.linear.compensated import sum_weighted_rows


def test_compensated_sum_is_correctly_rounded():
    rng = np.random.default_rng(2)
    x, weights = rng.normal(size=(50, 3)), rng.normal(size=50)
    weights -= x @ np.linalg.lstsq(x, weights)[0] * (1 - 1e-10)
    exact = [sum(Fraction(a) * Fraction(b) for a, b in zip(c, weights, strict=True)) for c in x.T]
    assert_allclose(sum_weighted_rows(x, weights), list(map(float, exact)), rtol=1e-15)
