"""Dependent columns, and predictors with a large offset relative to their range."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pysml import InputError
from pysml.plots import surfaces
from pysml.r import gam, mgcv, stats

EPOCH = 1.7e9
TIME_COLUMNS = ("a", "t")  # seconds from 0, and the same values shifted by EPOCH


@pytest.fixture
def data():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"a": rng.integers(60 * 64, size=200) / 64})
    frame["x"] = rng.normal(size=200)
    frame["y"] = np.sin(frame.a / 15) + frame.a / 5 + frame.x**2 + rng.normal(size=200)
    return frame.assign(t=frame.a + EPOCH)


def test_coefficients_and_tests_refer_to_the_original_columns(data):
    original, shifted = (stats.lm(f"y ~ {v} + I({v}^2) + x", data) for v in TIME_COLUMNS)
    mapping = np.eye(4)
    mapping[0, 1:3], mapping[1, 2] = (-EPOCH, EPOCH**2), -2 * EPOCH
    assert_allclose(shifted.coefficients, mapping @ original.coefficients.to_numpy(), rtol=1e-10)
    expected_covariance = mapping @ stats.vcov(original).to_numpy() @ mapping.T
    assert_allclose(stats.vcov(shifted), expected_covariance, rtol=1e-5)
    assert_allclose(stats.anova(shifted), stats.anova(original), rtol=1e-8)
    assert_allclose(stats.hatvalues(shifted), stats.hatvalues(original), rtol=1e-10)


@pytest.mark.parametrize("term", ["s({})", "lo({}, degree = 2)"])
def test_gam_retains_the_linear_component_of_a_timestamp(data, term):
    original, shifted = (gam.gam(f"y ~ {term.format(v)} + x", data=data) for v in TIME_COLUMNS)
    assert_allclose(shifted.predict(data), original.predict(data), atol=1e-4)
    expected, actual = (model.predict(type="terms", se_fit=True) for model in (original, shifted))
    assert_allclose(actual.fit, expected.fit, atol=1e-4)
    assert_allclose(actual.se_fit, expected.se_fit, atol=1e-4)
    assert actual.fit.attrs["constant"] == pytest.approx(data.y.mean())


def test_quadratic_surface_plot_is_shift_invariant(data, monkeypatch):
    monkeypatch.setattr(surfaces, "surface_plot", lambda first, second, z, **_: z)
    expected, actual = (
        gam.gam(f"y ~ lo({v}, x, degree = 2)", data=data).plot()[0] for v in TIME_COLUMNS
    )
    assert_allclose(actual, expected, atol=1e-5)


def test_mgcv_inference_is_shift_invariant(data):
    models = [mgcv.gam(f"y ~ {v} + s(x)", data=data, method="REML") for v in TIME_COLUMNS]
    original, shifted = models
    assert_allclose(shifted.edf, original.edf, atol=1e-8)
    assert stats.AIC(shifted) == pytest.approx(stats.AIC(original), abs=1e-6)
    expected, actual = original.summary(), shifted.summary()
    assert_allclose(actual.p_table.iloc[1], expected.p_table.iloc[1], rtol=1e-6)
    assert_allclose(actual.s_table, expected.s_table, rtol=1e-6)
    expected, actual = (model.predict(data, se_fit=True, unconditional=True) for model in models)
    assert_allclose(actual.se_fit, expected.se_fit, rtol=1e-6)


def test_dependent_and_constant_columns_are_aliased_after_conditioning(data):
    data = data.assign(
        minutes=data.t / 60, mixed=2 * data.t + data.x, constant=(data.a + 0.3) / (data.a + 0.3)
    )
    data["constant"] += np.resize([0, 2e-16, -2e-16], len(data))
    model = stats.lm("y ~ t + minutes + a + mixed + x + constant", data)
    assert list(model.coefficients.dropna().index) == ["(Intercept)", "t", "mixed"]
    assert_allclose(model.predict(data), stats.lm("y ~ a + x", data).fitted_values, atol=1e-5)
    with pytest.raises(InputError, match="coefficient of 'a'"):
        model.predict(data.assign(a=data.a + 1))


def test_offset_detection_ignores_rows_with_zero_weight(data):
    data = data.assign(w=1.0 * (data.index > 0), t=data.t.where(data.index > 0, 0.0))
    original, shifted = (stats.lm(f"y ~ {v}", data, weights="w") for v in TIME_COLUMNS)
    assert shifted.coefficients["t"] == pytest.approx(original.coefficients["a"], rel=1e-10)


def test_explicit_tolerance_drops_a_timestamp_as_in_r(data):
    assert np.isnan(stats.lm("y ~ t", data, tol=1e-7).coefficients["t"])


def test_column_with_excessive_cancellation_is_rejected(data):
    with pytest.raises(InputError, match="lost in rounding"):
        stats.lm("y ~ poly(t, 4, raw = TRUE)", data)
    with pytest.raises(InputError, match=r"I\(t\^2\) is too far from zero"):
        mgcv.gam("y ~ t + I(t^2) + s(x)", data=data)


def test_empty_interaction_cells_are_dropped_without_refactorization(monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: pd.Categorical(rng.integers(20, size=300)) for name in "fg"})
    frame["y"] = rng.normal(size=300)
    monkeypatch.delattr(np.linalg, "qr")
    model = stats.lm("y ~ f * g", frame)
    cells = frame.groupby(["f", "g"], observed=True).y
    assert model.rank == cells.ngroups
    assert_allclose(model.fitted_values, cells.transform("mean"), atol=1e-10)
