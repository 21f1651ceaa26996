"""Conventions that the estimators and fitting functions of all model families follow."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.tree import ExtraTreeRegressor

from pysml import ConvergenceWarning, boosting, datasets, plots, smoothers, svm
from pysml.r import gam, mgcv, stats

CATS = datasets.load("cats")
X, SEX, HEART_WEIGHT = CATS[["Bwt", "Hwt"]], CATS.Sex, CATS.Hwt


def test_staged_error_plot_accepts_a_single_column_response():
    model = boosting.GBMRegressor().fit(X, HEART_WEIGHT)
    errors = plots.staged_error_plot(model, X, HEART_WEIGHT.to_frame()).lines[0].get_ydata()
    assert_allclose(errors[-1], np.mean((model.predict(X) - HEART_WEIGHT) ** 2))


@pytest.mark.parametrize(
    ("model", "new_parameters"),
    [
        (svm.KernelRidge(alpha="loo"), {"alpha": 1.0}),
        (smoothers.LocalAverage(), {"t": 1.0}),
        (boosting.BoostingRegressor(cv=3), {"cv": None, "estimator": LinearRegression()}),
    ],
)
def test_refit_removes_stale_fitted_attributes(model, new_parameters):
    refitted = clone(model).fit(X, HEART_WEIGHT).set_params(**new_parameters).fit(X, HEART_WEIGHT)
    fresh = clone(refitted).fit(X, HEART_WEIGHT)
    assert {n for n in vars(refitted) if n[-1] == "_"} == {n for n in vars(fresh) if n[-1] == "_"}


def test_random_state_seeds_the_boosted_learner():
    def fit_and_predict(seed):
        learner = ExtraTreeRegressor(max_depth=2)
        return (
            boosting.BoostingRegressor(learner, random_state=seed).fit(X, HEART_WEIGHT).predict(X)
        )

    assert_array_equal(fit_and_predict(1), fit_and_predict(1))
    assert (fit_and_predict(1) != fit_and_predict(2)).any()


@pytest.mark.parametrize("fit", [stats.glm, gam.gam])
def test_iteration_limit_emits_a_convergence_warning(fit):
    with pytest.warns(ConvergenceWarning):
        fit("Sex ~ Bwt", "binomial", CATS, control={"maxit": 1})


@pytest.mark.parametrize("fit", [stats.glm, gam.gam, mgcv.gam])
def test_dict_of_columns_is_accepted_as_second_argument(fit):
    assert_allclose(fit("Hwt ~ Bwt", dict(CATS)).deviance, stats.lm("Hwt ~ Bwt", CATS).deviance)


@pytest.mark.parametrize(
    ("r_function", "fit", "offset"),
    [
        ("lm", stats.lm, {}),
        ("glm", stats.glm, {}),
        ("loess", stats.loess, {}),
        ("gam::gam", gam.gam, {}),
        ("mgcv::gam", mgcv.gam, {"offset": "o"}),
    ],
)
def test_a_missing_weight_or_offset_drops_its_row(r, r_function, fit, offset):
    data = CATS.assign(w=1.0 + np.arange(144) % 3, o=np.arange(144) / 100)
    data.loc[[3, 70], "w"] = data.loc[9, "o"] = np.nan
    call = f"{r_function}(Hwt ~ Bwt, data = d, weights = w{', offset = o' * len(offset)})"
    expected = r(f"unname(residuals({call}, type = 'response'))", d=data)
    model = fit("Hwt ~ Bwt", data=data, weights="w", **offset)
    assert_allclose(model.residuals, expected, atol=1e-9)
