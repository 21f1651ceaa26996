"""Brent's scalar minimization."""

import numpy as np
import pytest

from pysml.smoothers.brent import minimize_scalar


def test_minimum_is_found_when_objective_is_nan_on_a_subinterval():
    minimizer, _ = minimize_scalar(lambda x: (x - 1) ** 2 if x > 0.5 else np.nan, -1.5, 1.5, 1e-6)
    assert minimizer == pytest.approx(1, abs=1e-6)
