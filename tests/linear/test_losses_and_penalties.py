"""Margin losses, and the parameterizations of the SVM penalty."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml import InputError
from pysml.linear import LOSSES, convert_penalty


@pytest.mark.parametrize("loss", [name for name, loss in LOSSES.items() if loss.derivatives])
def test_derivatives_match_finite_differences(loss):
    margins, h = np.linspace(-3, 3, 50), 1e-5
    lower, center, upper = (LOSSES[loss](margins + step) for step in (-h, 0, h))
    first, second = LOSSES[loss].derivatives(margins)
    assert_allclose(first, (upper - lower) / (2 * h), atol=1e-8)
    assert_allclose(second, (upper - 2 * center + lower) / h**2, atol=1e-4)


def test_convert_penalty_accepts_exactly_one_parameterization():
    assert convert_penalty(cost=4) == convert_penalty(lambda_=0.25) == convert_penalty(tau=0.125)
    assert convert_penalty(cost=4) == (4, 0.25, 0.125)
    with pytest.raises(InputError, match="exactly one"):
        convert_penalty(cost=1, tau=1)
