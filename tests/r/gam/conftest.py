import numpy as np
import pandas as pd
import pytest

from pysml import datasets


@pytest.fixture(scope="module")
def wage():
    return datasets.load("Wage")


@pytest.fixture
def simulate_additive():
    """A function that returns a frame in which y is additive in the columns a, b and c."""

    def simulate_data(seed=0, row_count=200):
        rng = np.random.default_rng(seed)
        a, b, c = rng.normal(size=row_count), rng.integers(0, 20, row_count), rng.random(row_count)
        y = np.sin(2 * a) + b / 10 + c**2 + rng.normal(size=row_count) / 3
        return pd.DataFrame({"a": a, "b": b, "c": c, "y": y})

    return simulate_data
