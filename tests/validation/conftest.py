import time

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from pysml_validation.cli import app
from pysml_validation.fuzzing.evaluator import CaseEvaluator
from pysml_validation.fuzzing.generated_case import GeneratedCase


@pytest.fixture
def run_command():
    """Run `pysml` with the given arguments in this process."""
    return lambda *arguments: CliRunner().invoke(
        app, [*map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def wait_until():
    """Poll a condition until it is true, and return its value."""

    def poll_condition(condition, timeout_seconds=120):
        deadline = time.monotonic() + timeout_seconds
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return value

    return poll_condition


@pytest.fixture(scope="module")
def evaluator():
    with pytest.MonkeyPatch.context() as patch, CaseEvaluator() as case_evaluator:
        patch.setenv(
            "MALLOC_PERTURB_", "255"
        )  # This zeroes the uninitialized memory that gbm reads.
        yield case_evaluator


@pytest.fixture
def build_case():
    """Build a case of 40 normal rows with the columns a, b and y, which `columns` may replace."""

    def build_generated_case(package, function, columns=None, **fields):
        rows = pd.DataFrame(np.random.default_rng(0).normal(size=(46, 3)), columns=["a", "b", "y"])
        rows = rows.assign(**columns or {})
        return GeneratedCase(function, package, function, rows[:40], rows[40:], **fields)

    return build_generated_case
