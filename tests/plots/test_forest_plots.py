"""The plots of a random forest show the model's numbers."""

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex

from pysml import datasets
from pysml.r import graphics, randomforest

SEATS = datasets.load("Carseats")[:100]
X = SEATS[["Price", "Age", "ShelveLoc"]]


@pytest.fixture
def model():
    options = {"importance": True, "proximity": True, "keep_forest": True}
    yield randomforest.randomForest(X, SEATS.US, X, SEATS.US, ntree=30, **options)
    graphics.graphics_off()


def test_error_curves_have_r_colors_and_a_legend_only_on_their_own_figure(model):
    ax = model.plot(log="y")
    expected = np.hstack([model.err_rate, model.test.err_rate]).T
    np.testing.assert_array_equal([line.get_ydata() for line in ax.lines], expected)
    assert [to_hex(line.get_color()) for line in ax.lines[:2]] == ["#000000", "#df536b"]
    assert [text.get_text() for text in ax.get_legend().texts][2:4] == ["Yes", "Test"]
    assert ax.get_yscale() == "log"
    graphics.plot(model, main="errors")
    assert pyplot.gca().get_legend() is None


def test_each_importance_chart_is_sorted_by_its_own_measure(model):
    table = randomforest.varImpPlot(model, n_var=2)
    assert len(pyplot.gcf().axes) == 2
    for ax, (name, measure) in zip(pyplot.gcf().axes, table.items(), strict=True):
        expected = measure.nlargest(2)
        assert ax.get_xlabel() == name
        assert [label.get_text() for label in ax.get_yticklabels()] == expected.index.tolist()
        assert ax.lines[0].get_xdata().tolist() == expected.tolist()
        assert ax.yaxis_inverted()


def test_partial_dependence_is_a_curve_or_bars(model):
    curves = [
        randomforest.partialPlot(model, X, "Price", label, add=label == "Yes", col=2)
        for label in ("No", "Yes")
    ]
    np.testing.assert_array_equal(
        [v.get_ydata() for v in pyplot.gca().lines], [c.y for c in curves]
    )
    bars = randomforest.partialPlot(model, X, "ShelveLoc")
    assert [bar.get_height() for bar in pyplot.gca().patches] == bars.y.tolist()


def test_margins_and_tuning_errors_are_drawn(model):
    margins = randomforest.margin(model)
    lines = randomforest.plot_margin(margins).lines
    assert lines[1].get_ydata().tolist() == sorted(margins["Yes"])
    table = randomforest.tuneRF(X, SEATS.US, ntreeTry=5)
    np.testing.assert_array_equal(pyplot.gca().lines[0].get_xydata(), table)
