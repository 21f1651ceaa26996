"""Resamples that are fitted on arrays give the predictions of the R interface's models."""

import numpy as np
import pandas as pd
import pytest

from pysml.linear.families import Family
from pysml.linear.irls import R_EPSILON, R_MAX_ITERATIONS, Observations, fit_glm
from pysml.linear.logistic import fit_logistic_coefficients
from pysml.r import base, caret


def simulate_classes(seed, signal=1.0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.integers(60, 900), rng.integers(1, 8)))
    y = (signal * x[:, 0] + rng.logistic(size=len(x)) > 0.5) * 1.0
    return x * 10.0 ** rng.integers(-3, 4, x.shape[1]), y, rng.integers(0, len(x), len(x))


@pytest.mark.parametrize("seed", range(12))
def test_logistic_coefficients_are_those_of_the_general_fit(seed):
    x, y, rows = simulate_classes(seed, signal=seed % 3)
    observations = Observations(y[rows], np.ones(len(rows)), np.zeros(len(rows)))
    design, family = np.column_stack([np.ones(len(rows)), x[rows]]), Family("binomial", "logit")
    expected = fit_glm(design, observations, family, R_EPSILON, R_MAX_ITERATIONS).eta
    np.testing.assert_allclose(design @ fit_logistic_coefficients(x, y, rows), expected, atol=1e-11)


def test_separated_and_collinear_problems_are_left_to_the_general_fit():
    x, y, rows = simulate_classes(1)
    assert fit_logistic_coefficients(x, (x[:, 0] > 0) * 1.0, rows) is None
    assert fit_logistic_coefficients(np.column_stack([x, 2 * x[:, 0]]), y, rows) is None


@pytest.mark.parametrize(
    ("method", "options", "default_option"),
    [
        ("glm", {}, {"control": {}}),
        ("rpart", {"tuneLength": 5}, {"parms": None}),
        ("rpart2", {"tuneLength": 2}, {"parms": None}),
        ("gbm", {"verbose": False, "tuneLength": 2}, {"bag_fraction": 0.5}),
    ],
)
@pytest.mark.parametrize("is_regression", [False, True])
def test_an_option_with_its_default_value_changes_no_prediction(
    method, options, default_option, is_regression
):
    """Any further option makes each resample call the R interface."""
    x, y, _ = simulate_classes(3)
    outcome = y + x[:, 0] / x[:, 0].std() if is_regression else np.where(y, "yes", "no")
    control = caret.trainControl("boot", 3, classProbs=True, savePredictions=True)
    tables = []
    for extra in ({}, default_option):
        base.set_seed(1)
        tables.append(caret.train(x, outcome, method, trControl=control, **options, **extra).pred)
    pd.testing.assert_frame_equal(*tables, rtol=1e-10)
