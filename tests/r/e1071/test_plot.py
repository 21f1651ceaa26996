"""The plots of SVMs and of tuning results."""

import pytest

from pysml import InputError
from pysml.r import e1071, plot


def count_markers(ax, symbol):
    return sum(len(line.get_xdata()) for line in ax.lines if line.get_marker() == symbol)


def test_plot_marks_support_vectors_only_in_training_data(cats):
    model = e1071.svm("Sex ~ .", data=cats)
    ax = plot(model, cats)
    assert (count_markers(ax, "x"), count_markers(ax, "o")) == (84, 60)
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Hwt", "Bwt")
    assert count_markers(model.plot(cats.iloc[::-1]), "x") == 84
    assert count_markers(model.plot(cats.assign(Bwt=cats.Bwt + 1)), "x") == 0


def test_plot_fixes_other_predictors_with_slice(iris):
    model = e1071.svm("Species ~ .", data=iris)
    ax = model.plot(iris, "Petal.Width ~ Petal.Length", slice={"Sepal.Width": 3, "Sepal.Length": 6})
    assert set(ax.images[0].get_array().ravel()) == {0, 1, 2}
    with pytest.raises(InputError, match="Pass formula="):
        model.plot(iris)
    with pytest.raises(InputError, match=r"Did you mean 'Sepal\.Width'"):
        model.plot(iris, "Petal.Width ~ Petal.Length", slice={"Sepal.width": 3})


def test_regression_support_vectors_lie_on_or_outside_tube(cats):
    model = e1071.svm("Hwt ~ Bwt", data=cats, epsilon=0.5)
    assert count_markers(model.plot(cats), "x") == model.tot_nSV
    assert model.residuals.iloc[model.index].abs().min() == pytest.approx(
        model._tube_half_width, rel=0.01
    )


def test_tuning_plot_shows_errors_by_parameter(cats):
    two_parameters = e1071.tune_svm("Sex ~ .", data=cats, cost=[0.1, 1, 100], gamma=[0.5, 1])
    assert (two_parameters.plot().get_xlabel(), two_parameters.plot(swapxy=True).get_xlabel()) == (
        "gamma",
        "cost",
    )
    assert two_parameters.plot(type="perspective").get_zlabel() == "error"
    one_parameter = e1071.tune_svm("Sex ~ .", data=cats, cost=[0.1, 1, 100])
    assert list(one_parameter.plot().lines[0].get_ydata()) == list(
        one_parameter.performances["error"]
    )
