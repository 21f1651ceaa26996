"""The plots of margin classifiers, losses and regularization paths."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml import InputError, datasets, linear, plots, svm


@pytest.mark.parametrize(
    ("options", "errors"),
    [
        ({"kernel": "linear", "C": 10_000}, "0.270, test 0.288"),
        ({"kernel": "linear", "C": 0.01}, "0.260, test 0.300"),
        ({"kernel": "poly", "degree": 4, "gamma": 1, "coef0": 1}, "0.180, test 0.245"),
        ({"kernel": "rbf", "gamma": 1}, "0.160, test 0.218"),
    ],
)
def test_mixture_plot_reports_the_error_rates_in_esl(options, errors):
    data = datasets.load("ESL.mixture")
    ax = plots.mixture_plot(svm.SVC(scale=False, **options).fit(data.x, data.y))
    assert ax.get_title() == f"Training {errors}, Bayes 0.210"


def test_slack_lines_end_on_their_margin(cats):
    x = cats[["Bwt", "Hwt"]].to_numpy()
    model = svm.SVC(kernel="linear").fit(x, cats.Sex)
    projections = np.array(plots.margin_plot(model, x, cats.Sex).collections[-1].get_segments())[
        :, 1
    ]
    assert len(projections) > 70
    assert_allclose(np.abs(model.decision_function(projections)), 1)


def test_loss_plot_includes_the_0_1_loss():
    assert [line.get_label() for line in plots.loss_plot("hinge").lines] == ["0-1", "hinge"]


def test_estimator_plots_show_the_fitted_attributes(iris):
    x, y = iris.iloc[:100, [0, 2]], iris.Species[:100]
    perceptron, path = linear.Perceptron().fit(x, y), svm.SVMPathCV().fit(x, y)
    assert str(perceptron.n_updates_) in plots.perceptron_plot(perceptron, x, y).get_title()
    assert len(plots.path_plot(path).collections[0].get_segments()) == 100
    assert plots.cv_path_plot(path).lines[-1].get_xdata()[0] == path.C_
    assert set(plots.region_plot(path, x, y).images[0].get_array().ravel()) == {0, 1}
    ridge = svm.KernelRidge(kernel="rbf", alpha="gcv").fit(x.iloc[:, :1], x.iloc[:, 1])
    assert plots.penalty_plot(ridge).lines[-1].get_xdata()[0] == ridge.alpha_
    assert plots.fit_plot(ridge, x.iloc[:, :1], x.iloc[:, 1]).get_ylabel() == "Petal.Length"
    with pytest.raises(InputError, match="two columns"):
        plots.margin_plot(path, iris.iloc[:, :4], iris.Species)
