import numpy as np
import pytest


@pytest.fixture
def simulate_sine():
    """A function that returns uniform features, a noisy sine of the first, and row weights."""

    def simulate_data(seed, row_count=200, feature_count=1):
        rng = np.random.default_rng(seed)
        x = rng.uniform(size=(row_count, feature_count))
        y = np.sin(7 * x[:, 0]) + rng.normal(size=row_count) / 3
        return x, y, rng.uniform(0.5, 2, row_count)

    return simulate_data
