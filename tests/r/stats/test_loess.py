"""Local regression, through `stats.loess`."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError, datasets
from pysml.r import fitted, stats


@pytest.fixture
def air():
    return datasets.load("airquality")


def test_excluded_missing_and_out_of_range_rows_give_nan(air):
    model = stats.loess("Ozone ~ Temp", air, na_action=stats.na_exclude)
    assert_array_equal(fitted(model).isna(), air.Ozone.isna())
    assert_array_equal(model.predict(pd.DataFrame({"Temp": [70, np.nan, 200]})).isna(), [0, 1, 1])


@pytest.mark.parametrize(
    ("formula", "r_arguments", "options"),
    [
        ("Ozone ~ Temp", "enp.target = 5", {"enp_target": 5}),
        ("Ozone ~ Temp", "span = 0.3, degree = 1", {"span": 0.3, "degree": 1}),
        ("Ozone ~ Temp + Wind", "family = 'symmetric'", {"family": "symmetric"}),
        ("Ozone ~ Temp + Wind", "surface = 'direct'", {"surface": "direct"}),
    ],
)
def test_summary_and_anova_match_r(r, air, formula, r_arguments, options):
    expected = r(
        f"""options(useFancyQuotes = FALSE)
        a <- loess(Ozone ~ Temp, d); b <- loess({formula}, d, {r_arguments})
        list(table = unname(as.matrix(anova(a, b))), text = capture.output(anova(a, b)),
             summary = capture.output(summary(b)))""",
        d=air,
    )
    model = stats.loess(formula, air, **options)
    table = stats.anova(stats.loess("Ozone ~ Temp", air), model)
    assert_allclose(table, expected["table"], rtol=1e-7)
    assert str(table).split("\n")[2:] == list(expected["text"][2:])
    assert str(model.summary()).split("\n")[-12:] == list(expected["summary"][-12:])


def test_standard_errors_of_degree_zero_match_r(r):
    data = datasets.load("mcycle")
    expected = r(
        "predict(loess(accel ~ times, d, degree = 0, surface = 'direct'), d, se = TRUE)$se.fit",
        d=data,
    )
    model = stats.loess("accel ~ times", data, degree=0, surface="direct")
    assert_allclose(model.predict(data, se=True).se_fit, expected, rtol=1e-10)


def test_html_shows_statistics_and_escapes_column_names(air):
    model = stats.loess("Ozone ~ `<b>&x`", air.rename(columns={"Temp": "<b>&x"}), span=0.6)
    for html in (model._repr_html_(), model.summary()._repr_html_()):
        assert f"<th>Residual standard error</th><td>{model.s:.5g}</td>" in html
        assert "&lt;b&gt;&amp;x" in html
        assert "<b>" not in html
    assert "<th>span</th><td>0.6</td>" in model.summary()._repr_html_()


@pytest.mark.parametrize(
    ("fit_model", "message"),
    [
        (lambda d: stats.loess("Temp ~ Wind", d, span=0.005), "holds 0 rows"),
        (lambda d: stats.loess("Temp ~ Day", d[:6], span=1, family="symmetric"), "at least 7 rows"),
        (lambda d: stats.loess("Temp ~ Month", d, span=0.1), "too few distinct points"),
        (lambda d: stats.loess("Temp ~ I(0 * Wind)", d), "constant"),
    ],
)
def test_invalid_input_raises_input_error(air, fit_model, message):
    with pytest.raises(InputError, match=message):
        fit_model(air)
