"""Results do not depend on column names, a constant column, a predictor's units or row order.

The exceptions, each of which is asserted or excluded below:

- A smoother of a constant is undefined. loess, `Loess` and `SmoothingSpline` smooth over every
  column, so they reject a constant one; in a formula it enters as a linear term.
- A negative scale reverses the order of x. R selects spline knots by rounding indices down and cuts
  loess's cells at a lower median, so `s`, `lo`, smooth_spline and interpolated loess change
  slightly. With all knots or a direct surface they do not.
- Package gam rounds x to six significant digits to find ties, which moves `s` and `lo`.
- mgcv stops its search relative to the score. A linear term's scale adds a constant to the REML
  score, so the fit moves within the stopping tolerance. So does a large constant column, which
  mgcv keeps instead of the intercept. The response's unit moves the fit by at most 0.001 sd
  where it loosens that tolerance more than tenfold.
- `s(x, z)`, `lo(x, z)`, `LocalAverage` and ksmooth measure distance in the data's units. They are
  invariant to a scale that is common to all their variables and their bandwidth.
- `PenalizedClassifier` penalizes the coefficients, so it needs `scale=True` or `alpha=0`.
- The perceptron adds unscaled rows to its hyperplane one by one, so it depends on order and units.
- `lo` of several variables splits tied coordinates between cells in row order, as R does.
- Without an intercept or a main effect, a shift changes the model itself.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, additive, linear, smoothers
from pysml._rlang.syntax import quote_name
from pysml.r import gam, mgcv, stats

SEEDS = (1, 2, 3)
ROW_COUNT = 120
EXACT, ITERATIVE, SIX_DIGITS, STOPPING_RULE, REFLECTED = 1e-9, 1e-6, 1e-4, 1e-3, 0.1
PLAIN_NAMES = {name: name for name in ("t", "x", "g", "k")}
SPECIAL_NAMES = (
    {"t": "time (s)", "x": "größe", "g": "a`b", "k": "if"},
    {"t": "x", "x": "x1", "g": "x11", "k": "s"},
    {"t": "g b", "x": "gb", "g": "g", "k": "時間"},
)
UNITS = {
    "unix seconds": (1.0, 1.7e9),
    "scaled and shifted": (1024.0, 1.7e12),
    "tiny": (3e-20, 0.0),
    "huge": (7e20, 0.0),
    "negative": (-2.5, 100.0),
}


class Model(NamedTuple):
    """`predict(train, new, names)` fits and returns predictions, with any standard errors."""

    predict: Callable
    tolerance: float = EXACT
    unit_tolerance: float = 0.0
    reflection_tolerance: float = 0.0
    accepts_constant: bool = True


def make_data(seed):
    """Return training and new data. `t` is a multiple of 2^-20, so shifts in `UNITS` are exact."""
    generator = np.random.default_rng(seed)
    data = pd.DataFrame({"t": generator.integers(60 * 2**20, size=ROW_COUNT) / 2**20})
    data["x"] = generator.normal(size=ROW_COUNT)
    data["g"] = pd.Categorical(generator.choice(list("abc"), ROW_COUNT))
    signal = np.sin(data.t / 8) + data.t / 20 + np.cos(2 * data.x) + (data.g == "b")
    data["y"] = signal + generator.normal(0, 0.5, ROW_COUNT)
    data["label"] = data.y + generator.normal(0, 2, ROW_COUNT) > 2
    new = data[:30].assign(t=15 + np.round(data.t[:30]) / 2, x=data.x[:30] / 2)
    return data, new


def build_formula_predictor(fit, formula, has_standard_errors=True, **options):
    def predict(train, new, names):
        text = formula + " + {k}" * (names["k"] in train)
        quoted = {key: quote_name(name) for key, name in names.items()}
        model = fit(text.format(**quoted), data=train, **options)
        if not has_standard_errors:
            return model.predict(new)
        if fit is gam.gam:  # its standard errors exist only at the training rows
            return np.r_[model.predict(new), model.predict(se_fit=True).se_fit.sort_index()]
        prediction = model.predict(new, se_fit=True)
        return np.r_[prediction.fit, prediction.se_fit]

    return predict


def build_estimator_predictor(estimator, keys):
    def predict(train, new, names):
        columns = [names[key] for key in (*keys, "k") if names[key] in train]
        if hasattr(estimator, "decision_function"):
            return estimator.fit(train[columns], train.label).decision_function(new[columns])
        return estimator.fit(train[columns], train.y).predict(new[columns])

    return predict


def predict_spline(train, new, names, **options):
    return stats.smooth_spline(train[names["t"]], train.y, **options).predict(new[names["t"]]).y


def predict_kernel(train, new, names):
    x, bandwidth = train[names["t"]], np.ptp(train[names["t"]]) / 8
    return np.sort(stats.ksmooth(x, train.y, "normal", bandwidth, x_points=new[names["t"]]).y)


def build_backfitting_model(formula, **options):
    return Model(
        build_formula_predictor(gam.gam, formula, **options), ITERATIVE, SIX_DIGITS, REFLECTED
    )


def build_penalized_model(formula, **options):
    return Model(build_formula_predictor(mgcv.gam, formula, **options), ITERATIVE, STOPPING_RULE)


MODELS = {
    "lm": Model(build_formula_predictor(stats.lm, "y ~ {t} + {x} + {g}")),
    "lm interactions": Model(build_formula_predictor(stats.lm, "y ~ {t} * {g} + {t} * {x}")),
    "lm without intercept": Model(build_formula_predictor(stats.lm, "y ~ 0 + {t} + {g}")),
    "lm powers": Model(build_formula_predictor(stats.lm, "y ~ {t} + I({t}^2) + poly({x}, 2)")),
    "lm raw poly": Model(
        build_formula_predictor(stats.lm, "y ~ poly({t}, {x}, degree = 2, raw = TRUE)")
    ),
    "lm poly": Model(build_formula_predictor(stats.lm, "y ~ poly({t}, 4)"), EXACT, ITERATIVE),
    "lm splines": Model(
        build_formula_predictor(stats.lm, "y ~ ns({t}, 4) + bs({x}, 4)"), EXACT, ITERATIVE
    ),
    "glm": Model(
        build_formula_predictor(stats.glm, "label ~ {t} * {g} + I({t}^2)", family="binomial")
    ),
    "gam s": build_backfitting_model("y ~ s({t}) + s({x}) + {g}"),
    "gam lo": build_backfitting_model("y ~ lo({t}) + lo({x}) + {g}"),
    "gam quadratic lo": build_backfitting_model("y ~ lo({t}, degree = 2) + {x}"),
    "gam binomial": build_backfitting_model("label ~ s({t}) + {x}", family="binomial"),
    "gam linear": Model(build_formula_predictor(gam.gam, "y ~ {t} * {g} + s({x})"), ITERATIVE),
    "mgcv tp": build_penalized_model("y ~ s({t}) + s({x}) + {g}"),
    "mgcv cr ps": build_penalized_model("y ~ s({t}, bs = 'cr') + s({x}, bs = 'ps')", method="REML"),
    "mgcv te": build_penalized_model("y ~ te({t}, {x}, k = 4)", method="REML"),
    "mgcv by": build_penalized_model("y ~ {g} + s({t}, by = {g}, k = 5)", method="ML"),
    "mgcv linear": build_penalized_model("y ~ {t} * {g} + s({x})", method="REML"),
    "mgcv binomial": build_penalized_model(
        "label ~ {t} + s({x}, k = 5)", family="binomial", method="REML"
    ),
    "loess": Model(
        build_formula_predictor(stats.loess, "y ~ {t}", False), EXACT, ITERATIVE, REFLECTED, False
    ),
    "loess direct": Model(
        build_formula_predictor(stats.loess, "y ~ {t} + {x}", False, surface="direct"),
        unit_tolerance=ITERATIVE,
        accepts_constant=False,
    ),
    "smooth_spline": Model(predict_spline, ITERATIVE, reflection_tolerance=REFLECTED),
    "smooth_spline all knots": Model(
        lambda *data: predict_spline(*data, all_knots=True, lambda_=1e-3), ITERATIVE
    ),
    "ksmooth": Model(predict_kernel),
    "BackfittingRegressor": Model(
        build_estimator_predictor(additive.BackfittingRegressor(), "txg"), ITERATIVE, 0, REFLECTED
    ),
    "BackfittingClassifier": Model(
        build_estimator_predictor(additive.BackfittingClassifier(), "txg"), ITERATIVE, 0, REFLECTED
    ),
    "GAMRegressor": Model(build_estimator_predictor(additive.GAMRegressor(), "txg"), ITERATIVE),
    "GAMClassifier": Model(
        build_estimator_predictor(additive.GAMClassifier(method="REML"), "tg"), ITERATIVE
    ),
    "LocalAverage": Model(build_estimator_predictor(smoothers.LocalAverage(), "t")),
    "SmoothingSpline": Model(
        build_estimator_predictor(smoothers.SmoothingSpline(), "t"), ITERATIVE, 0, REFLECTED, False
    ),
    "Loess": Model(
        build_estimator_predictor(smoothers.Loess(surface="direct"), "tx"),
        EXACT,
        ITERATIVE,
        0,
        False,
    ),
    "PenalizedClassifier scaled": Model(
        build_estimator_predictor(linear.PenalizedClassifier(loss="logistic", scale=True), "txg"),
        ITERATIVE,
    ),
    "PenalizedClassifier unpenalized": Model(
        build_estimator_predictor(linear.PenalizedClassifier(loss="logistic", alpha=0), "tx"),
        ITERATIVE,
    ),
}
parametrize_models = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def assert_invariant(model, transform, tolerance, names=PLAIN_NAMES):
    for seed in SEEDS:
        train, new = make_data(seed)
        expected = model.predict(train, new, PLAIN_NAMES)
        actual = model.predict(*transform(train, new), names)
        assert np.isfinite(expected).all()
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * train.y.std())


@parametrize_models
@pytest.mark.parametrize("names", SPECIAL_NAMES, ids=lambda names: names["t"])
def test_predictions_are_invariant_to_column_names(model, names):
    assert_invariant(model, lambda *frames: [f.rename(columns=names) for f in frames], 0, names)


@parametrize_models
@pytest.mark.parametrize("value", [0.0, 0.1, 1.7e9])
def test_constant_column_has_no_effect_or_is_rejected(model, value):
    def add_constant(*frames):
        return [frame.assign(k=value) for frame in frames]

    if model.accepts_constant:
        assert_invariant(model, add_constant, model.tolerance)
    else:
        with pytest.raises(InputError, match=r"is constant|takes one column"):
            model.predict(*add_constant(*make_data(1)), PLAIN_NAMES)


@parametrize_models
@pytest.mark.parametrize(("scale", "shift"), UNITS.values(), ids=UNITS)
def test_predictions_are_invariant_to_predictor_units(model, scale, shift):
    tolerance = max(model.tolerance, model.unit_tolerance, model.reflection_tolerance * (scale < 0))
    assert_invariant(
        model, lambda *frames: [f.assign(t=f.t * scale + shift) for f in frames], tolerance
    )


RESPONSE_UNIT_MODELS = {
    "GCV": ("gaussian", "identity", "GCV.Cp", "s(t) + s(x) + s(z)"),
    "UBRE": ("gaussian", "identity", "UBRE", "s(t) + s(x) + s(z)"),
    "REML": ("gaussian", "identity", "REML", "s(t) + s(x) + s(z)"),
    "ML": ("gaussian", "identity", "ML", "s(t) + s(x) + s(z)"),
    "unpenalized log": ("gaussian", "log", "GCV.Cp", "s(t, fx = TRUE) + x"),
    "Gamma GCV": ("Gamma", "log", "GCV.Cp", "s(t) + s(x) + s(z)"),
    "Gamma REML": ("Gamma", "inverse", "REML", "s(t) + s(x) + s(z)"),
    "Gamma ML": ("Gamma", "identity", "ML", "s(t) + s(x) + s(z)"),
}


@pytest.mark.parametrize("name", RESPONSE_UNIT_MODELS)
@pytest.mark.parametrize("seed", SEEDS)
def test_mgcv_fit_scales_with_the_response_unit(name, seed):
    family, link, method, terms = RESPONSE_UNIT_MODELS[name]
    data = make_data(seed)[0]
    data = data.assign(y=np.exp(data.y / 2), z=np.random.default_rng(seed).normal(size=ROW_COUNT))

    def compute_fits(unit):
        is_ubre, y = method == "UBRE", data.y * unit
        options = {"method": "GCV.Cp" if is_ubre else method, "scale": is_ubre * unit**2}
        model = mgcv.gam(f"y ~ {terms}", getattr(stats, family)(link), data.assign(y=y), **options)
        if is_ubre:
            return model.fitted_values.to_numpy()[None] / unit
        estimator = additive.GAMRegressor(terms=terms, link=link, method=method, family=family)
        predictors = data[["t", "x", "z"]]
        return (
            np.array([model.fitted_values, estimator.fit(predictors, y).predict(predictors)]) / unit
        )

    units = (1e-12, 1e-6, 1e6, 1e30) if link == "log" else (1e-30, 1e-6, 1e6, 1e30)
    fits = np.vstack([compute_fits(unit) for unit in units])
    # Each fit is within STOPPING_RULE of the unit-invariant one.
    assert np.ptp(fits, axis=0).max() <= 2 * STOPPING_RULE * data.y.std()


def test_mgcv_rejects_a_response_below_the_range_of_the_log_link():
    data = make_data(1)[0]
    with pytest.raises(InputError, match="Rescale the response"):
        mgcv.gam("I(1e-30 * exp(y)) ~ t", stats.Gamma("log"), data)


@parametrize_models
def test_predictions_are_invariant_to_row_order(model):
    def shuffle_rows(train, new):
        return train.sample(frac=1, random_state=0), new

    assert_invariant(model, shuffle_rows, model.tolerance)


@pytest.mark.filterwarnings("ignore::pysml.ConvergenceWarning")
def test_perceptron_ignores_column_names():
    model, names = Model(build_estimator_predictor(linear.Perceptron(), "txg")), SPECIAL_NAMES[0]
    assert_invariant(model, lambda *frames: [f.rename(columns=names) for f in frames], 0, names)


@pytest.mark.parametrize("column", ["t", "y"])
@pytest.mark.parametrize("scale", [1e160, 1e-160])
@parametrize_models
def test_extreme_scale_preserves_predictions_or_is_rejected(model, column, scale):
    train, new = make_data(1)
    expected = model.predict(train, new, PLAIN_NAMES)
    frames = [frame.assign(**{column: frame[column] * scale}) for frame in (train, new)]
    try:
        actual, message = model.predict(*frames, PLAIN_NAMES), ""
    except InputError as error:
        actual, message = None, str(error)
    if actual is None:
        assert "Rescale" in message or "Infinite values" in message
    else:
        is_scaled = column == "y" and not np.array_equal(actual, expected)
        tolerance = max(model.tolerance, model.unit_tolerance)
        np.testing.assert_allclose(actual / scale**is_scaled, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("seed", [104, 106, 108])
def test_radius_search_skips_a_local_minimum_caused_by_empty_neighborhoods(seed):
    train, _ = make_data(seed)
    searched, exhaustive = (
        smoothers.LocalAverage(t=t).fit(train[["t"]], train.y)
        for t in ("loo", np.geomspace(0.05, 60, 60))
    )
    assert searched.loo_errors_.min() < 1.03 * exhaustive.loo_errors_.min()
