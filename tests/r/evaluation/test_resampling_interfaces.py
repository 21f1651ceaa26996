"""`cv_glm` equals a refit of every fold, and `boot` passes zero-based indices."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pysml import InputError
from pysml.r import base, boot, stats


def simulate_rows(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=24)
    columns = {"x": x, "g": np.resize(["a", "b", "c"], 24), "w": rng.integers(1, 4, 24)}
    return pd.DataFrame(columns | {"y": rng.poisson(np.exp(1 + x / 2))})


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
@pytest.mark.parametrize(
    "terms", ["poly(x, 2) + g", "poly(x, 2):w", "ns(x, 2)", "I(x > median(x))", "x + offset(w / 9)"]
)
def test_leave_one_out_equals_explicit_refits(terms, family):
    data, formula = simulate_rows(len(terms)), f"y ~ {terms}"
    fits = (stats.glm(formula, family, data.drop(row), "w") for row in data.index)
    errors = np.array([fit.predict(data, type="response") - data.y for fit in fits]) ** 2
    model = stats.glm(formula, family, data, data.w.to_numpy())
    adjustment = np.mean((data.y - model.fitted_values) ** 2) - errors.mean()
    expected = np.diag(errors).mean() + np.array([0, adjustment])
    for cost in (None, lambda y, means: np.mean((y - means) ** 2)):
        assert_allclose(boot.cv_glm(data, model, cost).delta, expected, rtol=1e-8)


def test_a_row_of_extreme_leverage_is_refitted():
    data = simulate_rows(0)
    data.loc[0, "x"] = 1e8
    fits = {row: stats.lm("y ~ x", data.drop(row)) for row in data.index}
    errors = [fit.predict(data)[row] - data.y[row] for row, fit in fits.items()]
    result = boot.cv_glm(data, stats.glm("y ~ x", data=data))
    assert result.delta[0] == pytest.approx(np.mean(np.square(errors)), rel=1e-8)


def test_a_separated_fold_needs_permission():
    data = pd.DataFrame({"x": range(8), "y": [0, 0, 0, 1, 0, 1, 1, 1]})
    model = stats.glm("y ~ x", "binomial", data)
    with pytest.raises(InputError, match="completely separated"):
        boot.cv_glm(data, model)
    with pytest.warns(UserWarning, match="0 or 1"):
        assert boot.cv_glm(data, model, allow_nonconvergence=True).delta[0] > 0


def test_a_changed_fold_count_is_reported():
    data = simulate_rows(0)
    with pytest.warns(UserWarning, match="K is 12 instead of 11"):
        assert boot.cv_glm(data, stats.glm("y ~ x", data=data), K=11).K == 12


def test_resamples_stay_within_their_strata():
    strata = np.array([5, 1, 5, 9, 1, 5])
    base.set_seed(1)
    result = boot.boot(strata, lambda data, rows, shift: rows + shift, 50, strata=strata, shift=0)
    assert result.t0.tolist() == list(range(6))
    assert (strata[result.t.astype(int)] == strata).all()
    assert (result._redraw_resamples() == result.t).all()
    assert "t6*" in result._repr_html_()


def test_a_statistic_of_varying_length_is_rejected():
    base.set_seed(1)
    with pytest.raises(InputError, match="returned 9 values for the data"):
        boot.boot(np.arange(9), lambda data, rows: np.unique(rows), 5)
