"""Results with every verdict, and a Chromium that opens their reports."""

import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from pysml_validation.core.case import Case, ModelAdapter, RunResult, Workaround
from pysml_validation.core.case_data import CaseData
from pysml_validation.core.evaluation import evaluate_case
from pysml_validation.core.r_runner import RReference
from pysml_validation.core.tolerances import LINEAR_ALGEBRA
from pysml_validation.report.figures import create_paired_axes, render_picture
from pysml_validation.report.paired_tables import build_quantity_table

VALUE_COUNT = 84
VALUES = -np.arange(1, VALUE_COUNT + 1) / 7e15
BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome")
BROWSER_OPTIONS = ("--disable-quic", "--disable-background-networking", "--disable-sync")


def build_report(context):
    figure, (ax, _) = create_paired_axes()
    ax.plot(context.r["value"], context.python["value"])
    names = [f"a_rather_long_coefficient_name_{index}" for index in range(VALUE_COUNT)]
    table = build_quantity_table(context, "Coefficients", "value", names)
    return [render_picture("Both fits", figure), table]


def build_r_result(factor):
    """Return R's values multiplied by `factor`, or an error if that is None."""
    if factor is None:
        return RunResult(error_message="R <i>rejects</i> this")
    return RunResult({"value": VALUES * factor, "units": {"value": 2e-15}}, 0.1, None, ("R warns",))


def evaluate_example(name, title, r_factor, reference_factor=None, movement=None, **fields):
    """Evaluate a case whose values in R and in the reference are multiples of pysml's."""
    adapter = ModelAdapter(
        title,
        "stats",
        "value",
        lambda model, variables, is_detailed: {"value": VALUES},
        lambda case, variables: {"value": LINEAR_ALGEBRA},
        build_report,
    )
    case = Case(name, adapter, CaseData(), fields.pop("call", "runif(1)"), **fields)
    case = replace(case, transform_quantities=lambda quantities: {"value": quantities["value"]})
    workaround_result = None
    if reference_factor:
        case = replace(case, workaround=Workaround("R drops the `offset`.", "rev(runif(1))"))
        workaround_result = build_r_result(reference_factor)
    perturbed_results = [build_r_result(r_factor + movement)] if movement else []
    reference = RReference(build_r_result(r_factor), workaround_result, {}, True, perturbed_results)
    return evaluate_case(case, lambda case, variables: reference, once=True)


@pytest.fixture(scope="session")
def results():
    """By name, a result for every verdict but "error"."""
    refusal = {"call": "sample(3, 5)", "expected_error": "", "rejection_reason": "Too large."}
    examples = [
        evaluate_example("base/match", "Uniform draws", 1),
        evaluate_example("base/seeded", "Uniform draws", 1, seed=4711),
        evaluate_example("base/ill-conditioned", "Uniform draws", 1 + 1e-6, movement=2e-6),
        evaluate_example("stats/off", "Known defects", 2, 1),
        evaluate_example("stats/declines", "Known defects", None, 1),
        evaluate_example("stats/refused-alone", "Known defects", 1, **refusal),
        evaluate_example("stats/refused-by-both", "Known defects", None, **refusal),
        evaluate_example("line 7: <b>100%?", "Failures", -1),
    ]
    return {result.case.name: result for result in examples}


@pytest.fixture(scope="module")
def browser():
    """Chromium. Without one, a test is skipped, unless PYSML_REQUIRE_BROWSER is set, as in CI."""
    executable = next(filter(None, map(shutil.which, BROWSER_NAMES)), None)
    if executable is None:
        stop = pytest.fail if os.environ.get("PYSML_REQUIRE_BROWSER") else pytest.skip
        stop(f"The browser tests need one of {', '.join(BROWSER_NAMES)} on PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=BROWSER_OPTIONS)
