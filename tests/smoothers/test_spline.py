"""The smoothing spline, through `stats.smooth_spline` and `SmoothingSpline`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml import InputError, datasets, smoothers
from pysml.r import fitted, residuals, stats


@pytest.mark.parametrize("seed", range(24))
def test_fitted_values_match_r_on_random_data(r, simulate_sine, seed):
    row_count = [12, 50, 200, 800, 3200, 5000][seed % 6]
    x, y, weights = simulate_sine(seed, row_count)
    x = x[:, 0].round(2 if seed % 4 == 0 else 9) * 1000
    options = [{}, {"cv": True}, {"df": 5.5}, {"spar": 0.5, "w": weights}][seed // 6]
    expected = r("fitted(do.call(smooth.spline, c(list(x, y), o)))", x=x, y=y, o=options)
    model = stats.smooth_spline(x, y, **options)
    assert np.abs(fitted(model) - expected).max() < 1e-7 * y.std()
    assert_allclose(fitted(model) + residuals(model), y)


def test_printed_output_matches_r(r):
    data = datasets.load("mcycle")
    code = "tail(capture.output(do.call(smooth.spline, c(list(d$times, d$accel), o))), 4)"
    for r_options in ({"spar": 0.6, "cv": True}, {"lambda": 0.01, "w": data.times}):
        expected = [line.rstrip() for line in r(code, d=data, o=r_options)]
        options = {name.replace("lambda", "lambda_"): value for name, value in r_options.items()}
        model = stats.smooth_spline(data.times, data.accel, **options)
        assert str(model).splitlines()[-4:] == expected


@pytest.mark.parametrize(("cv", "label"), [(False, "GCV"), (True, "Leave-one-out error")])
def test_html_shows_df_and_criterion(cv, label):
    data = datasets.load("mcycle").rename(columns={"times": "<b>&x"})
    model = stats.smooth_spline(data["<b>&x"], data.accel, cv=cv)
    html = model._repr_html_()
    assert f"<th>Degrees of freedom</th><td>{model.df:.5g}</td>" in html
    assert f"<th>{label}</th><td>{model.cv_crit:.5g}</td>" in html
    assert "<b>" not in html


@pytest.mark.parametrize("df", [2, 2.5, 5, 300])
def test_requested_df_is_attained_with_all_knots(simulate_sine, df):
    x, y, _ = simulate_sine(1, 5000)
    model = smoothers.SmoothingSpline(df=df, all_knots=True).fit(x, y)
    assert model.df_ == pytest.approx(df, rel=1e-3)
    if df == 2:
        assert_allclose(model.predict(x), np.polyval(np.polyfit(x[:, 0], y, 1), x[:, 0]), atol=1e-3)


@pytest.mark.parametrize(
    ("fit_model", "message"),
    [
        (lambda d: stats.smooth_spline(d.Wind, d.Ozone), "Missing values .* in 'y'"),
        (lambda d: stats.smooth_spline(d.Wind * 0, d.Temp), "four distinct x, not 1"),
        (lambda d: stats.smooth_spline(d.Wind, d.Temp, df=3, spar=1), "only one of"),
        (lambda d: stats.smooth_spline(d.Month, d.Temp, d.Month == 6), "two distinct x with a"),
        (lambda d: stats.smooth_spline(d.Month, d.Temp, d.Month % 4 == 1), "spar has no scale"),
        (lambda d: stats.smooth_spline(d.Month, d.Temp, d.Month > 6, df=4), "3 distinct x have"),
    ],
)
def test_invalid_input_raises_input_error(fit_model, message):
    with pytest.raises(InputError, match=message):
        fit_model(datasets.load("airquality"))
