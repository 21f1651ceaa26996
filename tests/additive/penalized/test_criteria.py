"""The derivatives of the smoothness selection criteria, and their optimizer."""

import numpy as np
import pytest

from pysml import additive
from pysml.additive.penalized import fitting
from pysml.additive.penalized.criteria import LikelihoodPoint
from pysml.linear.families import Family
from pysml.r import mgcv


@pytest.mark.parametrize("method", ["GCV.Cp", "REML", "ML"])
@pytest.mark.parametrize(
    ("family", "link"),
    [
        *(("gaussian", link) for link in ("identity", "log", "inverse")),
        *(("binomial", link) for link in ("logit", "probit", "cloglog")),
        *(("poisson", link) for link in ("log", "sqrt", "identity")),
        *(("Gamma", link) for link in ("inverse", "log", "identity")),
    ],
)
def test_derivatives_match_finite_differences(monkeypatch, simulate_data, family, link, method):
    optima, minimize_criterion = [], fitting._minimize_criterion

    def record_optimum(*arguments):
        result = minimize_criterion(*arguments)
        optima.append(result.point)
        return result

    monkeypatch.setattr(fitting, "_minimize_criterion", record_optimum)
    formula = f"{family} ~ s(a, k = 6) + te(b, c, k = 3)"
    mgcv.gam(
        formula, Family.from_name(family, link), simulate_data(150, 1), method=method, gamma=1.2
    )
    criterion, parameter_count = optima[0].criterion, len(optima[0].parameters)
    point = criterion.evaluate_point(np.array([-1.0, 0.5, 1.5, -2.0])[:parameter_count])
    steps = 1e-3 * np.eye(parameter_count)
    pairs = [(point.take_step(step), point.take_step(-step)) for step in steps]
    gradient, hessian = point.derivatives
    expected_gradient = [(up.score - down.score) / 2e-3 for up, down in pairs]
    expected_hessian = [(up.derivatives[0] - down.derivatives[0]) / 2e-3 for up, down in pairs]
    np.testing.assert_allclose(gradient, expected_gradient, atol=1e-4 * np.abs(gradient).max())
    np.testing.assert_allclose(hessian, expected_hessian, atol=1e-4 * np.abs(hessian).max())


def test_optimizer_converges_when_scores_tie_by_rounding(monkeypatch):
    def fit_linear_predictor(seed):
        rng = np.random.default_rng(seed)
        x = rng.uniform(0, 4, (300, 1))
        y = rng.random(300) < 0.5 + 0.3 * np.sin(2 * x[:, 0])
        return additive.GAMClassifier(method="REML").fit(x, y).predict_link(x)

    expected = [fit_linear_predictor(seed) for seed in range(12)]
    compute_score = LikelihoodPoint._compute_score
    monkeypatch.setattr(
        LikelihoodPoint, "_compute_score", lambda point: round(compute_score(point), 7)
    )
    actual = [fit_linear_predictor(seed) for seed in range(12)]
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-7)
