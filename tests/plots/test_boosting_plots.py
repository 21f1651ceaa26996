"""The plots of tree ensembles."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import boosting, datasets, plots
from pysml.r import gbm


@pytest.fixture
def model():
    return gbm.gbm("Sales ~ .", "gaussian", datasets.load("Carseats"), interaction_depth=2)


def test_staged_plots_show_the_model_errors_and_predictions():
    data = datasets.load("mcycle")
    x, y = data[["times"]], data.accel
    boosted, bagged = boosting.BoostingRegressor().fit(x, y), boosting.BaggingRegressor().fit(x, y)
    lines = plots.staged_error_plot({"boosting": boosted, "bagging": bagged}, x, y).lines
    assert [line.get_label() for line in lines] == ["boosting", "bagging", "bagging, out of bag"]
    assert_allclose(lines[0].get_ydata(), boosted.train_score_)
    grid, fit = plots.staged_fit_plot(boosted, x, y).lines[-1].get_data()
    assert_array_equal(fit, boosted.predict(x[:0].reindex(range(len(grid))).assign(times=grid)))


def test_dependence_plots_draw_the_grid(model):
    grid = model.plot(["Price", "ShelveLoc"], return_grid=True)
    lines = model.plot(["Price", "ShelveLoc"]).lines
    assert_array_equal(np.concatenate([line.get_ydata() for line in lines]), grid.y)
    z_values = model.plot(["Price", "Age"]).collections[0].get_array()
    assert_array_equal(z_values.ravel(), model.plot(["Price", "Age"], return_grid=True).y)


def test_summary_draws_the_influence(model):
    from matplotlib import pyplot

    table = model.summary()
    assert_allclose([bar.get_width() for bar in pyplot.gca().patches], table.rel_inf)
