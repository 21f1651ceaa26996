"""Gu and Wahba's (1991) additive test functions."""

import numpy as np

from ..._core.types import Floats


def evaluate_test_functions(x0: Floats, x1: Floats, x2: Floats, x3: Floats) -> dict[str, Floats]:
    """Evaluate the components f0 to f3 on the unit interval. The last one is zero."""
    return {
        "f0": 2 * np.sin(np.pi * x0),
        "f1": np.exp(2 * x1),
        "f2": 2e5 * x2**11 * (1 - x2) ** 6 + 1e4 * x2**3 * (1 - x2) ** 10,
        "f3": 0 * x3,
    }
