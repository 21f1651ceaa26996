import pytest

from pysml import datasets


@pytest.fixture
def mcycle():
    return datasets.load("mcycle")


@pytest.fixture
def carseats():
    return datasets.load("Carseats")
