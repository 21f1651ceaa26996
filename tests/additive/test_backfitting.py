"""`BackfittingRegressor` and `BackfittingClassifier`."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import is_classifier
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import ConvergenceWarning, InputError, datasets, plots
from pysml.additive import BackfittingClassifier, BackfittingRegressor
from pysml.smoothers import LocalAverage, SmoothingSpline


def get_expected_failures(estimator):
    if not is_classifier(estimator):
        return {}
    reason = "With 30 columns and 15 rows, the terms are not identifiable."
    return {"check_sample_weight_equivalence_on_dense_data": reason}


@pytest.mark.filterwarnings("ignore:.*(separated|converge)")
@pytest.mark.slow
@parametrize_with_checks(
    [BackfittingRegressor(max_iter=10), BackfittingClassifier(max_iter=10)],
    expected_failed_checks=get_expected_failures,
)
def test_estimator_passes_scikit_learn_check(estimator, check):
    check(estimator)


def simulate_quadratic(row_count=300):
    """Return two correlated features, and a response that is quadratic in the first."""
    rng = np.random.default_rng(row_count)
    x = rng.uniform(-1, 1, (row_count, 2)) @ [[1, 0.3], [0, 1]]
    return x, 3 * x[:, 0] ** 2 + x[:, 1] + rng.normal(size=row_count) / 4


def test_islr_wage_model_has_reference_deviance_and_centered_terms():
    wage = datasets.load("Wage")
    x = wage[["year", "age", "education"]]
    model = BackfittingRegressor(smoothers={"age": SmoothingSpline(df=6)}).fit(x, wage.wage)
    assert model.deviances_[-1] == pytest.approx(3689770.4, rel=1e-6)
    assert ((model.predict(x) - wage.wage) ** 2).sum() == pytest.approx(model.deviances_[-1])
    assert_allclose(model.predict_terms(x).mean(axis=0), 0, atol=1e-9)
    curve = plots.term_plot(model, x, "age").lines[0].get_ydata()
    assert_allclose(curve, model.predict_terms(x.sort_values("age"))[:, 1])
    assert plots.convergence_plot(model).lines[0].get_ydata()[-1] < 1e-7


@pytest.mark.parametrize(
    ("dataset", "response", "columns", "family"),
    [
        ("Boston", "medv", ["lstat", "rm", "dis"], "gaussian"),
        ("Hitters", "HmRun", ["RBI", "AtBat", "League"], "poisson"),
        ("OJ", "Purchase", ["LoyalCH", "PriceDiff"], "binomial"),
        ("Carseats", "US", ["Price", "Age", "ShelveLoc"], "binomial"),
    ],
)
def test_default_smoothers_match_package_gam(r, dataset, response, columns, family):
    data = datasets.load(dataset)
    terms = [name if data[name].dtype == "category" else f"s({name})" for name in columns]
    expected = r(
        "s <- gam::s; gam.s <- gam::gam.s\n"
        f"gam::gam({response} ~ {' + '.join(terms)}, {family}, d)$additive.predictors",
        d=data,
    )
    model = BackfittingClassifier() if family == "binomial" else BackfittingRegressor(family=family)
    model.fit(data[columns], data[response])
    actual = model.predict_terms(data[columns]).sum(axis=1) + model.intercept_
    assert np.abs(actual - expected).max() < 5e-4 * expected.std()


def test_fit_matches_package_gam_at_its_attained_df(r):
    """On these data, the df that R attains differs from the requested one."""
    data, columns = datasets.load("OJ"), ["LoyalCH", "PriceDiff", "Store7"]
    expected = r(
        "s <- gam::s; gam.s <- gam::gam.s\n"
        "m <- gam::gam(Purchase ~ s(LoyalCH) + s(PriceDiff) + Store7, binomial, d)\n"
        "list(link = m$additive.predictors, df = m$nl.df + 2)",
        d=data,
    )
    splines = {j: SmoothingSpline(df=df, spar_tol=1e-6) for j, df in enumerate(expected["df"])}
    model = BackfittingClassifier(smoothers=splines).fit(data[columns], data.Purchase)
    difference = np.abs(model.decision_function(data[columns]) - expected["link"]).max()
    assert difference < 5e-4 * expected["link"].std()


def test_linear_smoothers_converge_to_least_squares():
    x, y = simulate_quadratic()
    model = BackfittingRegressor(smoothers=LinearRegression(), tol=1e-12).fit(x, y)
    assert_allclose(model.predict(x), LinearRegression().fit(x, y).predict(x), atol=1e-10)


@pytest.mark.parametrize("smoother", [LocalAverage(t=0.2), KNeighborsRegressor(20)])
def test_term_equals_centered_smooth_of_its_partial_residuals(smoother):
    x, y = simulate_quadratic()
    terms = BackfittingRegressor(smoothers=smoother, tol=1e-10).fit(x, y).predict_terms(x)
    smoothed = smoother.fit(x[:, :1], y - y.mean() - terms[:, 1]).predict(x[:, :1])
    assert_allclose(terms[:, 0], smoothed - smoothed.mean(), atol=1e-8)


def test_smoother_error_includes_the_column_name(iris):
    x = iris[["Sepal.Width", "Petal.Length"]]
    with pytest.raises(InputError, match=r"Cannot smooth one: .* four distinct"):
        BackfittingRegressor(smoothers=SmoothingSpline()).fit(x.assign(one=1), x.iloc[:, 0])


def test_reaching_max_iter_warns():
    with pytest.warns(ConvergenceWarning, match="did not converge in 2 passes"):
        BackfittingRegressor(max_iter=2).fit(*simulate_quadratic())


def test_separation_warning_includes_the_dominant_term(iris):
    x = iris[["Sepal.Width", "Petal.Length"]]
    with pytest.warns(UserWarning, match="separated|converge") as records:
        BackfittingClassifier().fit(x, iris.Species == "setosa")
    assert "separated, most of all by Petal.Length" in str(records[0].message)
