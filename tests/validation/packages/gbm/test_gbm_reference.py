"""The reference equals R's gbm where that is right, and other R functions where it is not."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml_validation.core.comparison import compare_quantities, list_quantity_names
from pysml_validation.core.fit_call import FitCall
from pysml_validation.core.recordings import read_recording
from pysml_validation.core.suite import list_package_cases
from pysml_validation.packages.gbm.adapters import EXACT_TOLERANCES
from pysml_validation.packages.gbm.cases import DEFECTIVE
from pysml_validation.packages.gbm.rewrites import use_reference
from pysml_validation.packages.gbm.tolerances import TREES

# The recorded reference of these is gbm's own fit, apart from any wrong out-of-bag improvement.
_CASES = [
    case
    for case in list_package_cases("gbm")
    if case.adapter.model_type == "gbm" and case.adapter is not DEFECTIVE
    if not case.name.endswith(("-spam", "-boston", "-oj"))
]


@pytest.mark.parametrize("case", _CASES, ids=lambda case: case.name)
def test_reference_equals_gbm(r_session, case):
    variables = case.build_variables()
    recording = read_recording(case, variables)
    expected = (recording.workaround_result or recording.result).quantities
    actual = r_session.call(
        "run_case",
        package="gbm",
        model_type="gbm",
        code=use_reference(FitCall.from_code(case.call, variables)).to_code(),
        variables=variables,
        seed=case.seed,
        sample_kind=case.sample_kind,
    )["quantities"]
    tolerances = {name: EXACT_TOLERANCES.get(name, TREES) for name in list_quantity_names(expected)}
    assert [row for row in compare_quantities(tolerances, expected, actual) if not row.passed] == []


def test_cox_loss_equals_survival_with_ties_weights_and_offset(r):
    result = r(
        """set.seed(1)
        d <- list(time = sort(rpois(80, 4), TRUE), y = rbinom(80, 1, 0.7), w = runif(80, 0.5, 2),
                  offset = rnorm(80) / 3, f = rnorm(80) / 3)
        leaf <- factor(sample(4, 80, TRUE))
        link <- d$f + d$offset
        response <- survival::Surv(d$time, d$y)
        fit <- function(formula, ...) {
          survival::coxph(formula, weights = d$w, ties = "breslow", robust = FALSE, ...)
        }
        null <- fit(response ~ offset(link))
        steps <- coef(fit(response ~ relevel(leaf, 4) + offset(link), iter.max = 1))
        loss <- define_cox_loss()
        list(
          expected = c(residuals(null), steps, 0, -2 * null$loglik / sum(d$w * d$y)),
          actual = c(loss$compute_gradient(d, d$f), loss$compute_steps(d, leaf),
                     loss$compute_error(d, link))
        )"""
    )
    assert_allclose(result["actual"], result["expected"], atol=1e-12, rtol=0)


def test_weighted_quantile_equals_that_of_repeated_rows(r):
    rng = np.random.default_rng(0)
    values, weights, alphas = rng.normal(size=30), rng.integers(4, size=30), rng.random(20)
    actual = r(
        "sapply(a, find_weighted_quantile, values = v, w = w)", a=alphas, v=values, w=weights
    )
    expected = np.quantile(np.repeat(values, weights), alphas, method="inverted_cdf")
    assert_array_equal(actual, expected)
