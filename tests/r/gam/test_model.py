"""Prediction from a fitted `Gam`, and its HTML display."""

import numpy as np
import pytest

from pysml import InputError, datasets
from pysml.r import gam, residuals, stats


def test_predict_handles_missing_values_and_empty_newdata(simulate_additive):
    data = simulate_additive()
    model = gam.gam("y ~ gam::s(a) + lo(b, c)", data=data)
    incomplete = data[:3].assign(a=[np.nan, 0, 0], b=[1, np.nan, 1])
    assert model.predict(incomplete).isna().tolist() == [True, True, False]
    assert model.predict(data[:0], type="terms").shape == (0, 2)


def test_standard_errors_for_newdata_are_rejected(simulate_additive):
    model = gam.gam("y ~ gam::s(a) + lo(b, c)", data=simulate_additive())
    with pytest.raises(InputError, match="only at the training rows"):
        model.predict(simulate_additive(seed=1), se_fit=True)


def test_na_exclude_pads_residuals_and_predictions():
    air = datasets.load("airquality")
    model = gam.gam("Ozone ~ s(Wind)", data=air, na_action=stats.na_exclude)
    for values in (residuals(model), model.predict(type="terms", se_fit=True).se_fit.iloc[:, 0]):
        assert values.isna().equals(air.Ozone.isna())
    assert len(model.plot(residuals=True)[0].collections[0].get_offsets()) == model.nobs


@pytest.mark.parametrize(("term", "table_count"), [("s(`<b>&x`)", 3), ("`<b>&x`", 2)])
def test_html_shows_tables_and_escapes_column_names(simulate_additive, term, table_count):
    model = gam.gam(f"y ~ {term} + c", data=simulate_additive().rename(columns={"a": "<b>&x"}))
    for html in (model._repr_html_(), model.summary()._repr_html_()):
        assert f"<th>Residual deviance</th><td>{model.deviance:.5g}</td>" in html
        assert html.count("<table") == table_count
        assert "&lt;b&gt;&amp;x" in html
        assert "<b>" not in html
