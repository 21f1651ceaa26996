"""`GAM.predict`: row labels, terms, estimability and offsets."""

import pickle

import numpy as np
import pandas as pd
import pytest

from pysml import InputError
from pysml.r import mgcv


def test_predictions_preserve_row_labels_and_missing_values_after_pickling(carseats):
    model = mgcv.gam('Sales ~ s(Price, by = US) + US + s(ShelveLoc, bs = "re")', data=carseats)
    newdata = carseats.iloc[[5, 3, 9]].assign(Price=[100, np.nan, 90], US=["No", "Yes", "Yes"])
    result = pickle.loads(pickle.dumps(model)).predict(newdata, se_fit=True)
    assert result.fit.isna().tolist() == result.se_fit.isna().tolist() == [False, True, False]
    terms = model.predict(newdata, "terms")
    pd.testing.assert_series_equal(
        terms.sum(axis=1, skipna=False) + terms.attrs["constant"], result.fit
    )
    without_random_effect = model.predict(newdata, exclude="s(ShelveLoc)")
    pd.testing.assert_series_equal(without_random_effect, result.fit - terms["s(ShelveLoc)"])
    assert model.predict(newdata[:0]).empty
    with pytest.raises(InputError, match="new level 'Top'"):
        model.predict(newdata.assign(ShelveLoc="Top"))


def test_variable_in_a_smooth_and_a_linear_term_is_estimable_at_its_mean(mcycle):
    data = mcycle.assign(times=mcycle.times - mcycle.times.mean())
    full_rank = mgcv.gam("accel ~ s(times)", data=data)
    aliased = mgcv.gam("accel ~ s(times) + times", data=data)
    newdata = {"times": [0.0, 1e3]}
    np.testing.assert_allclose(aliased.predict(newdata), full_rank.predict(newdata), rtol=1e-6)


def test_offset_argument_is_included_on_request(carseats):
    model = mgcv.gam("Sales ~ s(Age)", data=carseats, offset="log(Price)")
    with pytest.raises(InputError, match=r"include_offset=True .* include_offset=False"):
        model.predict(carseats)
    np.testing.assert_allclose(model.predict(carseats, include_offset=True), model.fitted_values)
    by_value = mgcv.gam("Sales ~ s(Age)", data=carseats, offset=np.log(carseats.Price))
    with pytest.raises(InputError, match="given as values"):
        by_value.predict(carseats, include_offset=True)
