"""`mgcv.gam`: reference values, simulations against R, degenerate data and error messages."""

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, datasets
from pysml._core.errors import ConvergenceWarning
from pysml.r import fitted, mgcv, stats


def simulate_with_null_term(seed, row_count=200):
    """Simulate Gu and Wahba's (1991) four-term test function, in which d has no effect."""
    rng = np.random.default_rng(seed)
    a, b, c, _ = x = rng.random((4, row_count))
    signal = (
        2 * np.sin(np.pi * a)
        + np.exp(2 * b)
        + 2e5 * c**11 * (1 - c) ** 6
        + 1e4 * c**3 * (1 - c) ** 10
    )
    return pd.DataFrame(x.T, columns=list("abcd")).assign(y=signal + 2 * rng.normal(size=row_count))


@pytest.mark.parametrize(
    ("method", "edf", "score", "aic"),
    [("GCV.Cp", 8.693314, 545.779181, 1216.88939), ("REML", 8.624691, 616.142009, 1217.15532)],
)
def test_mcycle_fit_matches_reference_values(mcycle, method, edf, score, aic):
    model = mgcv.gam("accel ~ s(times)", data=mcycle, method=method)
    assert (model.summary().edf[0], model.gcv_ubre) == pytest.approx((edf, score), abs=1e-6)
    assert stats.AIC(model) == pytest.approx(aic, abs=1e-5)
    assert model.smooth[0].S_scale[0] == pytest.approx(1.06555899e-4)


@pytest.mark.parametrize("method", ["GCV.Cp", "REML"])
def test_simulations_with_a_null_term_match_r(r, method):
    formula, differences = "y ~ s(a) + s(b) + s(c) + s(d)", []
    for seed in range(20):
        data = simulate_with_null_term(seed)
        expected = r(f'c(fitted(mgcv::gam({formula}, data = d, method = "{method}")))', d=data)
        actual = fitted(mgcv.gam(formula, data=data, method=method))
        differences.append(np.abs(actual - expected).max() / data.y.std())
    assert np.mean(np.array(differences) < 1e-3) >= 0.95


@pytest.mark.parametrize(
    ("terms", "options", "message"),
    [
        ("s(Education)", {}, r"s\(Education\).*9 distinct values, fewer than k = 10"),
        ('s(Education, bs = "cr")', {}, "fewer than k = 10"),
        *((f's(Flat, bs = "{bs}")', {}, r"s\(Flat\).*constant") for bs in ("tp", "cr", "cc", "ps")),
        ("s(Flat, Price)", {}, "constant"),
        ("s(Price, 4)", {}, "package gam"),
        ("lo(Price)", {}, "package gam"),
        ("t2(Price, Age)", {}, r"t2\(\) is not supported"),
        ('s(Price, bs = "fs")', {}, "does not support the basis 'fs'"),
        ('s(Price, bs = "ts")', {}, "does not support the basis 'ts'"),
        ("s(Price, id = 1)", {}, "does not support mgcv's 'id'"),
        ("s(Price, kk = 1)", {}, "Unknown argument 'kk'"),
        ("s(Price):US", {}, "interaction with a smooth"),
        ('s(Price, Age, bs = "cr")', {}, "takes one variable"),
        ("te(Price, Age, k = c(3, 4, 5))", {}, "3 values for 2 bases"),
        ("te(Price, Age, Income, k = 30)", {}, "more than 5,000 coefficients"),
        ("s(log(Advertising))", {}, "Infinite values"),
        ("s(Price)", {"method": "NCV"}, "does not support the method 'NCV'"),
        ("s(Price)", {"family": "quasipoisson"}, "quasipoisson"),
        ("s(Price)", {"sp": [1, 2]}, "2 values for 1 penalties"),
        ("s(Price)", {"knots": {"Prize": [1]}}, "Did you mean 'Price'"),
        ("s(Price)", {"paraPen": 1}, "no argument 'paraPen'"),
    ],
)
def test_input_error_names_the_cause(carseats, terms, options, message):
    with pytest.raises(InputError, match=message):
        mgcv.gam(f"Sales ~ {terms}", data=carseats.assign(Flat=2.0), **options)


@pytest.mark.parametrize("method", ["GCV.Cp", "REML"])
def test_separation_and_nonconvergence_are_reported(carseats, method):
    formula = "I(Price > 115) ~ s(Age) + s(Price)"
    with pytest.raises(InputError, match=r"separated, most of all by s\(Price\)"):
        mgcv.gam(formula, "binomial", carseats, method=method)
    with pytest.warns(UserWarning, match=r"separated, most of all by s\(Price\)"):
        mgcv.gam(formula, "binomial", carseats, method=method, allow_nonconvergence=True)
    with pytest.warns(ConvergenceWarning, match="coefficients did not converge"):
        mgcv.gam("US ~ s(Age)", "binomial", carseats, sp=1, method=method, control={"maxit": 1})


@pytest.mark.parametrize("method", ["GCV.Cp", "REML", "ML"])
def test_rows_of_zero_weight_are_not_observations(carseats, method):
    knots, is_included = {"Age": [25, 40, 55, 70, 80]}, carseats.Price > 115
    options = {"data": carseats, "method": method, "knots": knots}
    formula = "Sales ~ Price + s(Age, bs = 'cr', k = 5, fx = TRUE)"
    weighted = mgcv.gam(formula, weights=1.0 * is_included, **options).summary()
    subset = mgcv.gam(formula, subset=is_included, **options).summary()
    for name in ("n", "scale", "residual_df", "r_sq"):
        assert getattr(weighted, name) == pytest.approx(getattr(subset, name))
    np.testing.assert_allclose(weighted.p_table.iloc[1], subset.p_table.iloc[1], rtol=1e-6)


def test_constant_response_is_fitted_by_gcv_and_rejected_by_reml(mcycle):
    data = mcycle.assign(accel=3.0)
    assert np.ptp(fitted(mgcv.gam("accel ~ s(times)", data=data))) < 1e-12
    with pytest.raises(InputError, match="response is constant"):
        mgcv.gam("accel ~ s(times)", data=data, method="REML")


def test_linear_response_is_fitted_exactly(mcycle):
    model = mgcv.gam("I(2 * times) ~ s(times)", data=mcycle)
    np.testing.assert_allclose(fitted(model), 2 * mcycle.times)


@pytest.mark.parametrize("seed", [1, 18])
def test_optimizer_restarts_when_a_mean_reaches_zero(r, seed):
    rng = np.random.default_rng(seed)
    x, group = rng.normal(size=80), rng.integers(5, size=80)
    counts = rng.poisson(np.maximum(1 + (x + group) / 2, 0.3))
    data = pd.DataFrame({"x": x, "g": pd.Categorical(group), "y": counts})
    formula = 'y ~ s(x, bs = "cr", k = 7) + s(g, bs = "re")'
    model = mgcv.gam(formula, stats.poisson(link="identity"), data)
    assert model.converged
    (r_score,) = r(f'mgcv::gam({formula}, poisson("identity"), d)$gcv.ubre', d=data)
    assert model.gcv_ubre <= r_score + 1e-6


@pytest.mark.parametrize("method", ["GCV.Cp", "REML"])
def test_mean_on_the_boundary_is_not_reported_as_converged(method):
    hitters, family = datasets.load("Hitters"), stats.poisson(link="identity")
    arguments = ("HmRun ~ s(CHmRun, sp = 1) + RBI", family, hitters)
    with pytest.raises(InputError, match="puts a mean on the boundary"):
        mgcv.gam(*arguments, method=method)
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        model = mgcv.gam(*arguments, method=method, allow_nonconvergence=True)
    assert fitted(model).min() > 0


def test_thin_plate_spline_of_collinear_variables_is_rejected(mcycle):
    with pytest.raises(InputError, match="its variables are collinear"):
        mgcv.gam("accel ~ s(times, I(1 - 2 * times))", data=mcycle)


@pytest.mark.parametrize("basis", ["cr", "ps"])
def test_rank_deficient_fit_has_the_reml_score_of_r(r, carseats, basis):
    formula = f'Sales ~ s(Price, k = 5) + s(Age, bs = "{basis}", k = 6, by = Price)'
    model = mgcv.gam(formula, data=carseats, method="REML", count_aliased_columns=True)
    (expected,) = r(f'mgcv::gam({formula}, data = d, method = "REML")$gcv.ubre', d=carseats)
    assert model.rank < len(model.coefficients)
    assert model.gcv_ubre == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("method", ["GCV.Cp", "REML"])
def test_model_without_residual_df_is_rejected(carseats, method):
    arguments = {"formula": "Sales ~ te(Price, Age, k = 3) + Income", "data": carseats[:4]}
    with pytest.raises(InputError, match="4 unpenalized coefficients interpolate the data"):
        mgcv.gam(**arguments, method=method)
