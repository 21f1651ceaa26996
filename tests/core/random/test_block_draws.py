"""Draws in blocks equal draws one at a time, and leave the same state."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from pysml._core.random import sampling
from pysml._core.random.random_state import RRandomState
from pysml.datasets.simulation.sampler import Sampler


@pytest.mark.parametrize("n", [1, 2, 3, 1024, 1025, 2**15, 2**15 + 1, 2**16 + 1, 2**31, 2**31 + 1])
def test_indices_equal_single_draws(n):
    rng, reference_rng, expected = RRandomState(3), RRandomState(3), np.empty(3001, np.int64)
    sampling.draw_with_replacement(reference_rng.state, n, False, expected)
    assert_array_equal(rng.draw_sample(n, len(expected), replace=True), expected)
    assert_array_equal(rng.state, reference_rng.state)


@pytest.mark.parametrize("size", [0, 1, 512, 5001])
def test_normal_variates_equal_single_draws(size):
    rng, reference_rng = RRandomState(3), RRandomState(3)
    expected = Sampler(reference_rng).draw_mixed_rows(size, 0, 1)[1].ravel()
    assert_array_equal(rng.draw_normal(size), expected)
    assert_array_equal(rng.state, reference_rng.state)
