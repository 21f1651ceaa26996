"""Dates, date-times and durations as predictors. Expected values are from R 4.5."""

import datetime
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib import pyplot

from pysml import InputError, additive, boosting, linear, plots, smoothers, svm
from pysml.r import base, e1071, gam, gbm, graphics, mgcv, splines, stats

DAYS = pd.Series(pd.date_range("2021-06-02", periods=8))
RESPONSE = [2.1, 3.9, 6.2, 7.8, 10.1, 12.2, 13.8, 16.1]
DATE_COLUMNS = {
    "datetime64[ns]": DAYS.astype("M8[ns]"),
    "datetime64[s]": DAYS.astype("M8[s]"),
    "objects": DAYS.dt.date,
    "period": DAYS.dt.to_period("D"),
    "arrow": DAYS.dt.date.astype("date32[pyarrow]"),
    "polars": pl.Series(DAYS.dt.date.tolist()),
    "numpy": DAYS.to_numpy().astype("M8[D]"),
}


def make_data(row_count=60):
    """Return a data frame with dates, and the same data with days since 1970."""
    generator = np.random.default_rng(5)
    numeric_frame = pd.DataFrame({"day": 18_000.0 + generator.permutation(row_count)})
    numeric_frame["x"] = generator.normal(size=row_count)
    numeric_frame["y"] = (
        np.sin(numeric_frame.day / 9) + numeric_frame.x + generator.normal(0, 0.2, row_count)
    )
    return numeric_frame.assign(day=pd.to_datetime(numeric_frame.day, unit="D")), numeric_frame


def evaluate_expression(expression, **columns):
    return stats.model_matrix(f"~ {expression}", columns).iloc[:, 1].tolist()


@pytest.mark.parametrize("term", ["day", "as.numeric(day)"])
@pytest.mark.parametrize("name", DATE_COLUMNS)
def test_dates_convert_to_days(name, term):
    model = stats.lm(f"y ~ {term}", {"y": RESPONSE, "day": DATE_COLUMNS[name]})
    np.testing.assert_allclose(model.coefficients, [-37513.252381, 1.99761904762], rtol=1e-10)


def test_datetimes_convert_to_seconds_and_durations_to_days_or_seconds():
    assert evaluate_expression("t", t=DAYS[:1].dt.tz_localize("America/New_York")) == [1622606400]
    assert evaluate_expression("t", t=DAYS[:1] + pd.Timedelta("1.5s")) == [1622592001.5]
    assert evaluate_expression("t", t=pd.to_timedelta(["2D", "3D"])) == [2, 3]
    assert evaluate_expression("t", t=pd.to_timedelta(["2D", "1h"])) == [172_800, 3600]
    assert evaluate_expression("t", t=[datetime.date(1500, 1, 1), None]) == [-171_664]


def test_fractional_date_converts_to_days_if_attrs_give_the_unit():
    data = pd.DataFrame({"day": DAYS[:1] + pd.Timedelta("12h")})
    data.attrs["units"] = {"day": "days"}
    assert stats.model_matrix("~ day", data).day.tolist() == [18_780.5]


def test_new_data_use_the_training_unit():
    hours = pd.Series(pd.date_range("2021-06-02", periods=8, freq="12h"))
    for times in (hours, hours - hours[0]):
        model = pickle.loads(pickle.dumps(stats.lm("y ~ t", {"y": RESPONSE, "t": times})))
        np.testing.assert_allclose(model.predict({"t": times[::2]}), model.fitted_values[::2])
    model = stats.lm("y ~ t", {"y": RESPONSE, "t": DAYS})
    noon = model.predict({"t": DAYS[:1] + pd.Timedelta("12h")})
    np.testing.assert_allclose(noon, model.fitted_values[:2].mean())
    np.testing.assert_allclose(model.predict({"t": ["2021-06-02"]}), model.fitted_values[:1])


def test_new_data_of_another_type_are_rejected():
    model = stats.lm("y ~ t", {"y": RESPONSE, "t": DAYS})
    with pytest.raises(InputError, match="time zone UTC"):
        model.predict({"t": DAYS.dt.tz_localize("UTC")})
    with pytest.raises(InputError, match="must hold dates"):
        model.predict({"t": DAYS - DAYS[0]})
    with pytest.raises(InputError, match="Cannot read 't' as dates"):
        model.predict({"t": ["01/02/2021"]})
    with pytest.raises(InputError, match="did not in the training data"):
        stats.lm("y ~ t", {"y": RESPONSE, "t": range(8)}).predict({"t": DAYS})


def test_expressions_on_times_match_r():
    local = DAYS[:3].dt.tz_localize("Asia/Tokyo")
    assert evaluate_expression("I(day >= '2021-06-03')", day=DAYS[:3]) == [0, 1, 1]
    assert evaluate_expression("I(t <= '2021-06-03')", t=local) == [1, 1, 0]
    assert evaluate_expression("I(day %in% c('2021-06-02', '2021-06-04'))", day=DAYS[:3]) == [
        1,
        0,
        1,
    ]
    assert evaluate_expression("I(day - as.Date('2021-06-01'))", day=DAYS[:3]) == [1, 2, 3]
    assert evaluate_expression("I(day - min(day))", day=DAYS[:3]) == [0, 1, 2]
    assert evaluate_expression("as.Date(t)", t=local) == [18_780, 18_781, 18_782]
    assert evaluate_expression("I(t > as.POSIXct('2021-06-02 15:00', tz = 'UTC'))", t=local) == [
        0,
        0,
        1,
    ]
    later = DAYS[:2] + pd.Timedelta("6h")
    assert evaluate_expression("I(end - start)", start=DAYS[:2], end=later) == [21_600] * 2
    assert evaluate_expression(
        "difftime(end, start, units = 'hours')", start=DAYS[:2], end=later
    ) == [6, 6]
    names = stats.model_matrix("~ factor(day)", {"day": DAYS[:2]}).columns
    assert names[1] == "factor(day)2021-06-03"
    assert stats.lm("y ~ t", {"y": RESPONSE, "t": DAYS}, subset="t < '2021-06-07'").nobs == 5
    assert base.as_numeric(DAYS)[0] == 18_780


@pytest.mark.parametrize(
    "fit",
    [
        lambda d: stats.glm("y ~ poly(day, 3) + x", data=d),
        lambda d: stats.loess("y ~ day + x", d),
        lambda d: gam.gam("y ~ s(day) + lo(x)", data=d),
        lambda d: mgcv.gam("y ~ s(day) + x", data=d),
        lambda d: mgcv.gam("y ~ s(day, bs = 'cr', k = 4)", data=d, knots={"day": d.day[:4]}),
        lambda d: e1071.svm("y ~ .", d),
        lambda d: e1071.svm(d[["day", "x"]], d.y),
        lambda d: gbm.gbm("y ~ .", "gaussian", d, n_trees=5, bag_fraction=1),
    ],
)
def test_r_interface_accepts_dates(fit):
    date_frame, numeric_frame = make_data()
    np.testing.assert_array_equal(
        fit(date_frame).predict(date_frame[:9]), fit(numeric_frame).predict(numeric_frame[:9])
    )


def test_vector_interfaces_accept_dates():
    date_frame, numeric_frame = make_data()
    for predict in (
        lambda d: stats.smooth_spline(d.day, d.y).predict(d.day[:5]).y,
        lambda d: stats.ksmooth(d.day, d.y, "normal", 5, x_points=d.day[:5]).y,
        lambda d: splines.ns(d.day, knots=d.day[d.index == 3]),
        lambda d: e1071.svm(d.day.to_numpy(), d.y).predict(d.day.to_numpy()[:5]),
    ):
        np.testing.assert_array_equal(predict(date_frame), predict(numeric_frame))


@pytest.mark.parametrize("as_array", [False, True])
@pytest.mark.parametrize(
    "estimator",
    [
        additive.BackfittingRegressor(),
        additive.GAMRegressor(),
        smoothers.Loess(),
        smoothers.LocalAverage(t=3),
        smoothers.SmoothingSpline(),
        svm.SVR(),
        svm.OneVsOneClassifier(svm.SVC()),
        linear.PenalizedClassifier(),
        boosting.BoostingRegressor(),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_estimators_accept_dates(estimator, as_array):
    date_frame, numeric_frame = make_data()
    y = numeric_frame.y > 0 if "Classifier" in type(estimator).__name__ else numeric_frame.y
    predictions = []
    for frame, half_day in ((date_frame, pd.Timedelta("12h")), (numeric_frame, 0.5)):
        train, new = frame[["day"]], frame[["day"]] + half_day
        if as_array:
            train, new = train.to_numpy(), new.to_numpy()
        predictions.append(estimator.fit(train, y).predict(new))
    np.testing.assert_allclose(*predictions, rtol=1e-12)


def test_plots_have_date_tick_labels():
    date_frame, _ = make_data(400)
    graphics.plot("y ~ day", date_frame)
    panels = [
        pyplot.gca(),
        plots.fit_plot(
            smoothers.Loess().fit(date_frame[["day"]], date_frame.y),
            date_frame[["day"]],
            date_frame.y,
        ),
        *gam.gam("y ~ s(day)", data=date_frame).plot(),
        *mgcv.gam("y ~ s(day)", data=date_frame).plot(),
    ]
    for panel in panels:
        panel.figure.canvas.draw()
        labels = {tick.get_text(): tick.get_position()[0] for tick in panel.get_xticklabels()}
        assert labels["2020"] == 18_262
