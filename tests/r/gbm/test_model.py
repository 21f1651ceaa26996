"""Predictions, iteration selection and display of a fitted model."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from pysml import datasets
from pysml.r import base, gbm


def test_model_copies_its_training_data(boston):
    x, y = np.asfortranarray(boston.iloc[:, :12].to_numpy(float)), boston.medv.to_numpy(copy=True)
    model = gbm.gbm_fit(x, y, distribution="gaussian", verbose=False)
    x[:] = y[:] = 0
    assert_allclose(model.predict(), model.fit)


def test_unseen_level_follows_the_missing_branch():
    carseats = datasets.load("Carseats")
    model = gbm.gbm("Sales ~ ShelveLoc + Price", "gaussian", carseats, interaction_depth=2)
    unseen, missing = (
        carseats.assign(ShelveLoc="Roof"),
        carseats.assign(ShelveLoc=carseats.ShelveLoc.shift(999)),
    )
    assert_array_equal(model.predict(unseen), model.predict(missing))


def test_oob_iteration_equals_r_for_50000_trees(r, boston_split):
    model = gbm.gbm("medv ~ rm", "gaussian", boston_split[0], n_trees=50_000, shrinkage=0.001)
    expected = r(
        "suppressMessages(gbm::gbm.perf(structure(list(oobag.improve = v, n.trees = length(v), "
        "bag.fraction = 0.5), class = 'gbm'), FALSE, method = 'OOB'))[1]",
        v=model.oobag_improve,
    )
    assert gbm.gbm_perf(model, plot_it=False, method="OOB") == expected[0]


def test_pretty_gbm_tree_prints_as_in_r(r, boston):
    expected_lines = r(
        'set.seed(1); m <- gbm::gbm(medv ~ ., "gaussian", d, interaction.depth = 2)\n'
        "capture.output(print(gbm::pretty.gbm.tree(m, 3)))",
        d=boston,
    )
    base.set_seed(1)
    model = gbm.gbm("medv ~ .", "gaussian", boston, interaction_depth=2)
    assert str(gbm.pretty_gbm_tree(model, 3)).splitlines() == list(expected_lines)


def test_html_escapes_column_names(boston):
    data = boston[["medv", "rm", "lstat"]].rename(columns={"rm": "<b>&x"})
    distribution = {"name": "quantile", "alpha": 0.25}
    model = gbm.gbm("medv ~ .", distribution, data, cv_folds=2, keep_data=False)
    html = model._repr_html_()
    assert "&lt;b&gt;&amp;x" in html
    assert "<b>" not in html
    assert "<th>alpha</th><td>0.25</td>" in html
    best_iteration = gbm.gbm_perf(model, plot_it=False)
    assert f"<th>Best cross-validation iteration</th><td>{best_iteration}</td>" in html
