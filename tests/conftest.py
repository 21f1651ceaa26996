import functools
import runpy
import signal
from pathlib import Path

import matplotlib
import pytest

from pysml import datasets, interop
from pysml.r import base
from pysml_validation.bridge import RSession

matplotlib.use("Agg")


def pytest_collection_modifyitems(items):
    for item in items:
        if {"r_session", "interop_session", "evaluator"} & set(item.fixturenames):
            item.add_marker(pytest.mark.needs_r)


@pytest.fixture(scope="session", autouse=True)
def handle_sigint():
    """A background job inherits SIG_IGN, under which the tests of Ctrl-C would never end."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def r_session():
    """A live R. Without one, the tests that use it fail; they are never skipped."""
    with RSession() as session:
        yield session


@pytest.fixture
def r(r_session):
    """Run R code with the given variables and return its last value."""
    return lambda code, /, **variables: r_session.call(
        "evaluate_code", code=code, variables=variables
    )


@pytest.fixture(scope="session")
def interop_session():
    """A live R that returns the canonical Python forms of its values."""
    with interop.RSession(timeout_seconds=120) as session:
        yield session


@pytest.fixture(scope="session")
def assert_r(interop_session):
    """`assert_r(r_code, actual, **variables)` asserts that `actual` equals R's value."""
    comparison = runpy.run_path(str(Path(__file__).parent / "r" / "r_comparison.py"))
    return functools.partial(comparison["assert_equal_to_r"], interop_session)


@pytest.fixture(autouse=True)
def _fresh_state():
    base.set_seed(2024, sample_kind="default")
    yield
    from matplotlib import pyplot

    pyplot.close("all")


@pytest.fixture
def cats():
    return datasets.load("cats")


@pytest.fixture
def iris():
    return datasets.load("iris")


@pytest.fixture(scope="session")
def assert_calls(interop_session):
    """`assert_calls(function, *arguments, **named)` compares combinations of arguments with R."""
    comparison = runpy.run_path(str(Path(__file__).parent / "r" / "call_comparison.py"))
    return functools.partial(comparison["assert_calls_equal_r"], interop_session)
