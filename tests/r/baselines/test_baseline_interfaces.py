"""The parts of `mass` and `class_` that the comparison with R does not cover."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from pysml import InputError, datasets
from pysml.r import base, class_, mass

IRIS = datasets.load("iris")
X, Y = IRIS.iloc[:, :4], IRIS.Species


@pytest.mark.parametrize("fit", [mass.lda, mass.qda])
def test_estimator_agrees_with_the_model_and_draws_nothing(fit):
    model = fit("Species ~ .", IRIS)
    expected, estimator = model.predict(IRIS), model.to_estimator()
    base.set_seed(1)
    assert list(estimator.predict(IRIS)) == list(expected.class_)
    np.testing.assert_allclose(estimator.predict_proba(IRIS), expected.posterior)
    assert base.runif(1)[0] == pytest.approx(0.2655087)
    assert base.class_(model).tolist() == [fit.__name__]


def test_model_is_independent_of_its_input_and_of_earlier_results():
    x = X.to_numpy().copy()
    model = mass.lda(x, Y)
    first = model.predict()
    expected = first.posterior.copy()
    x[:], first.posterior.columns.name = 0, "changed"
    pd.testing.assert_frame_equal(model.predict().posterior, expected)


def test_vector_is_one_row_and_a_series_is_matched_by_name():
    row = X.iloc[60]
    assert list(mass.qda(X, Y).predict(row[::-1]).class_) == ["versicolor"]
    assert list(class_.knn(X, row.to_numpy(), Y)) == ["versicolor"]
    assert len(class_.knn(X, X[:0], Y)) == len(mass.lda(X, Y).predict(X[:0]).class_) == 0


def test_knn_has_no_limit_on_ties():
    result = class_.knn(np.zeros((1500, 2)), [[1, 1]], np.arange(1500) % 3 == 0, 600, prob=True)
    assert (list(result.fit), result.prob.tolist()) == ([False], [2 / 3])


@pytest.mark.parametrize(("dimen", "panel_count"), [(1, 4), (2, 0), (3, 9)])
def test_plot_and_html_show_names_as_text(dimen, panel_count):
    labels = np.array(["$\\a$", "<b>", "_c", "d"])[np.arange(150) % 4]
    model, figure = mass.lda(X, labels), Figure()
    ax = model.plot(dimen=dimen, ax=figure.add_subplot())
    figure.draw_without_rendering()
    assert len(ax.child_axes) == panel_count
    assert len(ax.texts) == (150 if dimen == 2 else 0)
    assert "&lt;b&gt;" in model._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mass.lda(X), "Pass grouping"),
        (lambda: mass.lda(X, Y[1:]), "149 values"),
        (lambda: mass.lda(IRIS, Y), "factor or text"),
        (lambda: mass.lda("Species ~ 1", IRIS), "needs a response and a predictor"),
        (lambda: mass.lda(X, Y, method="t"), "Unknown method"),
        (lambda: mass.lda([[1], [2], [1], [2]], [*"aabb"]), "means are identical"),
        (lambda: mass.lda(X, Y).predict(X.iloc[:, :3]), "has 3 columns"),
        (lambda: mass.lda(X, Y).predict(dimen=0), "dimen must be at least 1"),
        (lambda: mass.qda(X, Y).predict(X * np.inf), "Infinite values"),
        (lambda: class_.knn(X, X * 1e200, Y), "too large"),
        (lambda: class_.knn(X, X, Y.mask(Y == "setosa")), "Missing values"),
        (lambda: class_.knn(X[:0], X, Y[:0]), "data are empty"),
        (lambda: class_.knn_cv(X[:1], Y[:1]), "at least two"),
    ],
)
def test_invalid_input_names_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
