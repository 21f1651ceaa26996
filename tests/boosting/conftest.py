"""Data for the tests of `pysml.boosting`."""

import numpy as np
import pytest

from pysml import datasets


@pytest.fixture
def carseats():
    data = datasets.load("Carseats")
    return data.drop(columns="Sales").assign(Price=data.Price.mask(data.Age > 75)), data.Sales


@pytest.fixture
def draw_sine_data():
    def draw_data(row_count=200):
        rng = np.random.default_rng(row_count)
        x = rng.uniform(-2, 2, (row_count, 3))
        return x, np.sin(2 * x[:, 0]) + x[:, 1] + rng.normal(size=row_count) / 2

    return draw_data


@pytest.fixture
def draw_quadratic_data():
    def draw_data(row_count, column_count=4):
        rng = np.random.default_rng(row_count)
        x = rng.normal(size=(row_count, column_count))
        return x, x[:, 0] ** 2 + x[:, 1] + rng.normal(size=row_count)

    return draw_data
