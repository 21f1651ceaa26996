"""The defaults that correct R's behavior, compared with independently computed values."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize_scalar

from pysml import InputError, boosting
from pysml.r import gbm


@pytest.fixture
def count_data():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=2000), "exposure": rng.uniform(50, 150, 2000)})
    return data.assign(y=rng.poisson(data.exposure * 0.1))


def draw_survival_data(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=300)
    return pd.DataFrame(
        {
            "x": x,
            "time": np.ceil(3 * rng.exponential(np.exp(-x))),
            "event": (rng.random(300) < 0.7) * 1,
            "w": rng.uniform(0.5, 2, 300),
            "shift": rng.normal(size=300) / 3,
        }
    )


@pytest.mark.parametrize("seed", range(4))
def test_coxph_steps_and_errors_equal_the_breslow_fit(r, seed):
    data = draw_survival_data(seed)
    data["w"] /= data.w.mean()
    options = {"n_trees": 1, "shrinkage": 1, "bag_fraction": 1, "interaction_depth": 3}
    model = gbm.gbm("Surv(time, event) ~ x + offset(shift)", "coxph", data, "w", **options)
    expected = r(
        """d$leaf <- factor(link)
        y <- survival::Surv(d$time, d$event)
        m <- survival::coxph(y ~ leaf + offset(shift), d, weights = w, ties = "breslow",
                             iter.max = 1, robust = FALSE)
        list(steps = unname(coef(m)), deviance = -2 * m$loglik[2] / sum(d$w * d$event))""",
        d=data,
        link=model.fit.to_numpy(),
    )
    leaf_values = np.unique(model.fit)
    assert_allclose(leaf_values[1:] - leaf_values[0], expected["steps"], rtol=1e-10)
    assert_allclose(model.train_error, expected["deviance"], rtol=1e-10)


def test_order_of_tied_rows_creates_no_coxph_effect():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=1000), "time": rng.integers(1, 4, 1000), "event": 1})
    data, new_data = data.sort_values("x"), pd.DataFrame({"x": [-1.0, 1.0]})
    effects = [
        np.ptp(gbm.gbm("Surv(time, event) ~ x", "coxph", data, ties=ties).predict(new_data))
        for ties in ("breslow", "sequential")
    ]
    assert effects[0] < 0.2 < 0.8 < effects[1]


@pytest.mark.parametrize("offset_scale", [0, 0.5, 5])
@pytest.mark.parametrize("positive_fraction", [0.1, 0.5, 0.9])
def test_huberized_initial_value_minimizes_the_loss(positive_fraction, offset_scale):
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(500, 1)), (rng.random(500) < positive_fraction) * 1
    weights, offset = rng.uniform(0.2, 3, 500), offset_scale * rng.normal(size=500)

    def compute_loss(constant):
        margins = (2 * y - 1) * (constant + offset)
        return weights @ np.where(margins < -1, -4 * margins, np.maximum(1 - margins, 0) ** 2)

    model = gbm.gbm_fit(x, y, offset, "huberized", weights, n_trees=1, verbose=False)
    assert model.initF == pytest.approx(minimize_scalar(compute_loss, tol=1e-12).x, abs=1e-6)
    if not offset_scale:
        estimator = boosting.GBMClassifier(loss="huberized", n_estimators=1).fit(x, y, weights)
        assert estimator.init_ == model.initF


def test_multinomial_errors_are_not_lagged(iris):
    data = iris.sample(frac=1, random_state=0)
    model = gbm.gbm(
        "Species ~ .", "multinomial", data, n_trees=60, shrinkage=0.3, train_fraction=0.7
    )
    held_out = data[model.nTrain :]
    true_class_indices = np.arange(len(held_out)), held_out.Species.cat.codes
    errors = [
        -np.log(
            model.predict(held_out, tree_count, type="response").to_numpy()[true_class_indices]
        ).mean()
        for tree_count in range(1, 61)
    ]
    assert_allclose(model.valid_error, errors, rtol=1e-10)
    assert gbm.gbm_perf(model, plot_it=False) == np.argmin(errors) + 1


def test_predict_requires_include_offset_for_an_offset_term(count_data):
    model = gbm.gbm("y ~ x + offset(log(exposure))", "poisson", count_data)
    with pytest.raises(InputError, match=r"include_offset.*With True.*With False"):
        model.predict(count_data)
    means = model.predict(count_data, type="response", include_offset=True)
    rates = model.predict(count_data[["x"]], type="response", include_offset=False)
    assert means.mean() == pytest.approx(count_data.y.mean(), rel=0.01)
    assert_allclose(means, rates * count_data.exposure)
    assert_array_equal(model.predict(type="response", include_offset=True), means)
    staged_means = model.predict(count_data, [10, 100], type="response", include_offset=True)
    assert_array_equal(staged_means[100], means)


def test_offset_of_gbm_fit_is_required_for_newdata(count_data):
    offset, x = np.log(count_data.exposure), count_data[["x"]]
    model = gbm.gbm_fit(x, count_data.y, offset, "poisson", verbose=False)
    model = pickle.loads(pickle.dumps(gbm.gbm_more(model, 5)))
    with pytest.raises(InputError, match="needs include_offset"):
        model.predict(x)
    with pytest.raises(InputError, match="value per row of newdata"):
        model.predict(x, include_offset=True)
    with pytest.raises(InputError, match="2000 rows, but offset has 3"):
        model.predict(x, include_offset=True, offset=offset[:3])
    assert_allclose(model.predict(x, include_offset=True, offset=offset), model.fit + offset)
    assert_allclose(model.predict(include_offset=True), model.fit + offset)


def test_include_offset_is_optional_without_an_offset(count_data):
    model = gbm.gbm("y ~ x", "poisson", count_data)
    assert_array_equal(model.predict(count_data), model.predict(count_data, include_offset=True))


@pytest.mark.parametrize("method", ["predict", "summary", "plot"])
def test_n_trees_above_the_fitted_count_is_rejected(count_data, method):
    model = gbm.gbm("y ~ x", "poisson", count_data, n_trees=10)
    options = {"return_grid": True} if method == "plot" else {}
    bound_method = getattr(model, method)
    with pytest.raises(InputError, match="n_trees is 11, but the model has only 10"):
        bound_method(n_trees=11, **options)
    assert bound_method(n_trees=11, clip_n_trees=True, **options).equals(
        bound_method(n_trees=10, **options)
    )
