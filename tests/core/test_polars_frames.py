"""Polars input works without pyarrow."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys

sys.modules["pyarrow"] = None  # makes its import fail
import datetime
import numpy as np, pandas as pd, polars as pl
from pysml import additive, boosting, smoothers, svm
from pysml.r import e1071, gam, gbm, mgcv, stats

generator = np.random.default_rng(0)
zone = "Europe/Paris"
start = datetime.datetime(2021, 1, 1)
columns = {
    "y": generator.normal(size=60).tolist(),
    "x": generator.normal(size=60).tolist(),
    "count": generator.integers(50, size=60).tolist(),
    "flag": (generator.random(60) < 0.5).tolist(),
    "text": generator.choice(["b", "a"], 60).tolist(),
    "enum": generator.choice(["low", "high"], 60).tolist(),
    "category": generator.choice(["v", "U"], 60).tolist(),
    "day": [start.date() + datetime.timedelta(int(k)) for k in generator.permutation(60)],
    "time": [start + datetime.timedelta(hours=int(k)) for k in generator.permutation(60)],
    "wait": [datetime.timedelta(minutes=int(k)) for k in generator.permutation(60)],
}
polars_frame = pl.DataFrame(columns).with_columns(
    pl.col("enum").cast(pl.Enum(["low", "high"])),
    pl.col("category").cast(pl.Categorical),
    pl.col("time").dt.replace_time_zone(zone),
)
pandas_frame = pd.DataFrame(columns).assign(
    enum=pd.Categorical(columns["enum"], ["low", "high"]),
    time=lambda frame: frame.time.dt.tz_localize(zone),
)
names = list(columns)[1:]
for compute_result in (
    lambda d: stats.lm("y ~ .", d).coefficients,
    lambda d: stats.lm("y ~ enum", {"y": d["y"], "enum": d["enum"]}).coefficients,
    lambda d: stats.glm("y ~ x", data=d, weights=d["count"], subset=d["flag"]).predict(d),
    lambda d: stats.smooth_spline(d["day"], d["y"]).predict(d["day"]).y,
    lambda d: gam.gam("y ~ s(x) + enum", data=d).predict(d),
    lambda d: mgcv.gam("y ~ s(day) + text", data=d).predict(d),
    lambda d: e1071.svm(d[["x", "count"]], d["enum"]).decision_values,
    lambda d: gbm.gbm("y ~ .", "gaussian", d, n_trees=3, bag_fraction=1).predict(d),
    lambda d: svm.SVC().fit(d[["x", "count"]], d["text"]).decision_function(d[["x", "count"]]),
    lambda d: boosting.BoostingRegressor().fit(d[names], d["y"]).predict(d[names]),
    lambda d: additive.GAMRegressor().fit(d[names], d["y"]).predict(d[names]),
    lambda d: smoothers.Loess().fit(d[["x", "day"]], d["y"]).predict(d[["x", "day"]]),
):
    actual, expected = compute_result(polars_frame), compute_result(pandas_frame)
    np.testing.assert_allclose(actual, expected, rtol=1e-9)

with_nulls = polars_frame.with_columns(
    pl.when(pl.int_range(60) != index).then(pl.col(name)).alias(name)
    for index, name in enumerate(names)
)
assert stats.lm("y ~ .", with_nulls.lazy()).nobs == 60 - len(names)
assert "flagTRUE" in stats.lm("y ~ .", with_nulls).coefficients
"""


@pytest.mark.slow
def test_polars_input_matches_pandas_input_without_pyarrow():
    process = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
