"""`gbm`, `gbm_fit` and `gbm_more`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError
from pysml.r import base, gbm


def test_islr_boston_example_equals_r(boston_split):
    train, test = boston_split
    model = gbm.gbm("medv ~ .", "gaussian", train, n_trees=5000, interaction_depth=4)
    assert np.mean((model.predict(test, 5000) - test.medv) ** 2) == pytest.approx(
        18.3905671346, abs=1e-10
    )
    assert model.summary(plotit=False).rel_inf["rm"] == pytest.approx(44.48249588, abs=1e-8)
    assert gbm.gbm_perf(model, plot_it=False, method="OOB") == 104


@pytest.mark.parametrize(("n_cores", "last_error"), [(None, 0.406712861064), (1, 0.37448358753)])
def test_cross_validation_equals_r_for_each_n_cores(boston_split, n_cores, last_error):
    options = {"n_trees": 500, "interaction_depth": 4, "cv_folds": 5, "n_cores": n_cores}
    model = gbm.gbm("medv ~ .", "gaussian", boston_split[0], **options)
    assert gbm.gbm_perf(model, plot_it=False) == 221
    assert model.cv_error.min() == pytest.approx(10.2465962936, abs=1e-10)
    assert model.train_error[-1] == pytest.approx(last_error, abs=1e-11)
    assert_array_equal(model.predict(boston_split[1]), model.predict(boston_split[1], 221))


def test_folds_drop_ordered_levels_absent_from_training_rows(r):
    rng = np.random.default_rng(0)
    codes = np.concatenate([rng.choice([0, 1, 3], 40, p=[0.46, 0.08, 0.46]), np.full(10, 2)])
    grade = pd.Categorical.from_codes(codes, [*"abcd"], ordered=True)
    data = pd.DataFrame(
        {"grade": grade, "x": rng.normal(size=50), "y": codes + rng.normal(size=50)}
    )
    expected = r(
        """set.seed(1); gbm::gbm(y ~ ., "gaussian", d, n.minobsinnode = 2, train.fraction = 0.8,
        cv.folds = 3, n.cores = 1)[c("cv.error", "cv.fitted")]""",
        d=data,
    )
    base.set_seed(1)
    model = gbm.gbm("y ~ .", "gaussian", data, n_minobsinnode=2, train_fraction=0.8, cv_folds=3)
    assert_allclose(model.cv_error, expected["cv.error"], rtol=1e-10)
    assert_allclose(model.cv_fitted, expected["cv.fitted"], rtol=1e-10)


MODELS = [
    ("medv ~ .", "gaussian"),
    ("medv ~ .", "tdist"),
    ("chas ~ .", "bernoulli"),
    ("rad ~ .", "poisson"),
    ("factor(rad) ~ .", "multinomial"),
    ("Surv(medv, chas) ~ rm + dis", "coxph"),
]


@pytest.mark.parametrize(("formula", "distribution"), MODELS)
@pytest.mark.parametrize("keep_data", [True, False])
def test_gbm_more_equals_a_single_fit(boston, formula, distribution, keep_data):
    options = {"interaction_depth": 2, "train_fraction": 0.9, "keep_data": keep_data}
    base.set_seed(3)
    expected = gbm.gbm(formula, distribution, boston, **options)
    base.set_seed(3)
    initial = pickle.loads(
        pickle.dumps(gbm.gbm(formula, distribution, boston, n_trees=50, **options))
    )
    actual = gbm.gbm_more(initial, 50, data=None if keep_data else boston)
    assert_array_equal(actual.predict(boston, 100), expected.predict(boston, 100))
    for name in ("fit", "train_error", "valid_error", "oobag_improve"):
        assert_array_equal(getattr(actual, name), getattr(expected, name), err_msg=name)
    assert initial.n_trees == 50


def test_gbm_more_rejects_different_data(boston):
    model = gbm.gbm("medv ~ .", "gaussian", boston, keep_data=False)
    with pytest.raises(InputError, match="data and weights differ"):
        gbm.gbm_more(model, data=boston[::-1])


def test_multinomial_fit_is_finite_where_r_underflows(iris):
    model = gbm.gbm("Species ~ .", "multinomial", iris, n_trees=10_000, interaction_depth=3)
    assert model.fit.max(axis=1).min() < -750
    assert list(model.predict(iris, type="response").idxmax(axis=1)) == list(iris.Species)


@pytest.mark.parametrize(
    "distribution", ["gaussian", "laplace", "tdist", {"name": "quantile", "alpha": 0.4}]
)
def test_zero_weight_bag_gives_a_zero_tree(boston, distribution):
    model = gbm.gbm("medv ~ .", distribution, boston, weights=(boston.rm > 8.72) * 1.0)
    zero_weight_trees = [tree for tree in model.trees if not tree.Weight[0]]
    assert zero_weight_trees
    assert all(list(tree.Prediction) == [0] for tree in zero_weight_trees)


@pytest.mark.parametrize("loss", ["laplace", "tdist", {"name": "quantile", "alpha": 0.3}])
def test_zero_weight_responses_do_not_affect_predictions(loss):
    """The rows with a missing x form a leaf whose total weight is 0."""
    x, weights = np.where(np.arange(60) < 20, np.nan, np.arange(60.0)), np.arange(60) >= 20

    def fit_and_predict(ignored_y):
        base.set_seed(1)
        data = pd.DataFrame({"x": x, "y": np.where(weights, np.sin(np.arange(60)), ignored_y)})
        model = gbm.gbm("y ~ x", loss, data, weights=1.0 * weights, n_minobsinnode=2, n_trees=20)
        return model.predict(data, 20)

    pd.testing.assert_series_equal(fit_and_predict(5.0), fit_and_predict(500.0))


@pytest.mark.parametrize(
    ("formula", "distribution", "options", "message"),
    [
        ("medv ~ .", "bernoulli", {}, "0 and 1, but it has 24"),
        ("medv ~ .", "poisson", {}, "integer counts"),
        ("I(-rad) ~ .", "poisson", {}, "negative|0 or more"),
        ("medv ~ .", "gaussian", {"n_minobsinnode": 200}, "Too few rows for the bag"),
        ("incomplete ~ rm", "gaussian", {}, "response incomplete is missing in 3 rows"),
        ("factor(chas) ~ rm", "bernoulli", {}, "not a factor"),
        ("medv ~ .", "coxph", {}, "Surv"),
        ("medv ~ .", "pairwise", {}, "(?i)pairwise.*(scope|not supported)"),
        ("medv ~ .", "quantile", {}, "alpha"),
        ("medv ~ .", "gaussian", {"interaction_depth": 50}, "interaction_depth"),
        ("medv ~ .", "gaussian", {"var_monotone": [1]}, "each of the 13 predictors"),
        ("medv ~ .", "gaussian", {"cv_folds": 600}, "too few for 600 folds"),
        ("medv ~ .", "gaussian", {"shrinkage": 1e200}, "overflowed"),
    ],
)
def test_invalid_input_raises_a_specific_error(boston, formula, distribution, options, message):
    data = boston.assign(incomplete=boston.medv.shift(3))
    with pytest.raises(InputError, match=message):
        gbm.gbm(formula, distribution, data, **options)
