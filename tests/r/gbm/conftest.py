"""Data for the tests of the gbm interface."""

import pytest

from pysml import datasets
from pysml.r import base


@pytest.fixture
def boston():
    return datasets.load("Boston")


@pytest.fixture
def boston_split(boston):
    base.set_seed(1)
    rows = base.sample(506, 253) - 1
    base.set_seed(1)
    return boston.iloc[rows], boston.drop(boston.index[rows])
