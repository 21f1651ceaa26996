"""Splines on data that are sensitive to rounding: skewed x, zero weights and near interpolation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline

from pysml.r import fitted, stats

R_SPLINE_CALL = "suppressWarnings(do.call(smooth.spline, c(list(x, y), o)))"


def generate_spline_problem(seed):
    """Return a random x, y and options for `smooth_spline`, which are often ill-conditioned."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([5, 8, 30, 100, 400, 2000]))
    x = [rng.uniform(size=n), rng.lognormal(size=n), rng.normal(size=n).round(1)][seed % 3]
    y = rng.choice([0, 1, 1, 3]) * np.sin(3 * x) + x + rng.normal(size=n) * 0.4
    df, spar = rng.uniform(2.5, min(n - 1, 12)), rng.uniform(0, 1.1)
    options = [{}, {"cv": True}, {"df": df}, {"spar": spar}][rng.integers(4)]
    if rng.random() < 0.3:
        options["w"] = rng.integers(0, 4, n) * 1.0
    return x, y, options


def compute_loo_error_by_refitting(x, y, lambda_):
    """Compute the leave-one-out error without leverages, by giving each row zero weight in turn."""
    fits = (stats.smooth_spline(x, y, weights, lambda_=lambda_) for weights in 1 - np.eye(len(x)))
    return np.mean([(y[row] - fitted(fit)[row]) ** 2 for row, fit in enumerate(fits)])


@pytest.mark.parametrize("seed", [10, 21, 22, 70, 139, 202, 365, 469, 517, 556, 568])
def test_spar_search_matches_r_fit_and_iteration_count(r, seed):
    """Each seed is sensitive to R's leverage of the last x, or to its relative tolerance."""
    x, y, options = generate_spline_problem(seed)
    code = f"m <- {R_SPLINE_CALL}; list(y = m$y, iterations = m$iparms[[3]])"
    expected = r(code, x=x, y=y, o=options)
    model = stats.smooth_spline(x, y, **options)
    assert np.abs(model.y - expected["y"]).max() < 1e-7 * y.std()
    assert f"({expected['iterations'][0]} iterations)" in str(model)


@pytest.mark.parametrize("seed", [409, 465, 658, 701, 1099])
def test_spar_search_avoids_spurious_minimum_of_r(r, seed):
    x, y, options = generate_spline_problem(seed)
    r_fit = r(f"{R_SPLINE_CALL}[c('lambda', 'crit')]", x=x, y=y, o=options)
    error_at_r_lambda = compute_loo_error_by_refitting(x, y, r_fit["lambda"][0])
    model = stats.smooth_spline(x, y, cv=True)
    expected = compute_loo_error_by_refitting(x, y, model.lambda_)
    assert model.cv_crit == pytest.approx(expected, rel=1e-6)
    assert r_fit["crit"][0] < 0.999 * error_at_r_lambda
    assert model.cv_crit < error_at_r_lambda


@pytest.mark.parametrize("seed", range(4))
def test_leverages_are_accurate_near_interpolation(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.lognormal(size=12))
    model = stats.smooth_spline(x, x, spar=-1)
    diagonal = [stats.smooth_spline(x, y, spar=-1).y @ y for y in np.eye(12)]
    assert_allclose(model.lev[:-1], diagonal[:-1], rtol=0, atol=1e-13)


def test_three_points_with_positive_weight_give_the_natural_spline():
    x, y, weights = np.arange(5.0), np.array([1, 9, 4, 9, 2.0]), np.array([1, 0, 1, 0, 1])
    natural_spline = CubicSpline(x[::2], y[::2], bc_type="natural")
    assert_allclose(stats.smooth_spline(x, y, weights, spar=-1).y, natural_spline(x), rtol=1e-3)
