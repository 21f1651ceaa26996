"""The plotted tree of each kind of model gives that model's predictions."""

import operator
import re

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, boosting, datasets, ensemble, plots, tree
from pysml.r import base, gbm

CARSEATS = datasets.load("Carseats")
X = CARSEATS[["Price", "ShelveLoc"]].assign(Age=pd.cut(CARSEATS.Age, 5, labels=list("abcde")))
OPERATORS = {"<": operator.lt, "<=": operator.le, ">=": operator.ge}


def predict_from_plot(ax, rows):
    """Return the first line of the label of the leaf to which the conditions lead each row."""
    diagram, labels = ax.collections[0].diagram, []
    for _, row in rows.iterrows():
        node = 0
        while condition := diagram.split_labels[node]:
            name, relation, value = condition.split(" ")
            if relation in OPERATORS:
                goes_left = OPERATORS[relation](row[name], float(value))
            else:
                goes_left = (
                    pd.isna(row[name]) if relation == "is" else row[name] in value.split(",")
                )
            node = diagram.children[node, int(not goes_left)]
        labels.append(diagram.node_labels[node].partition("\n")[0])
    return np.array(labels)


@pytest.mark.parametrize(
    "model",
    [
        tree.TreeRegressor(xval=0),
        ensemble.RandomForestRegressor(
            n_estimators=1, max_leaf_nodes=20, max_features=3, random_state=1
        ),
    ],
)
def test_regression_trees(model):
    ax = plots.tree_plot(model.fit(X, CARSEATS.Sales))
    assert {label.partition(" ")[0] for label in ax.collections[0].diagram.split_labels} > set(X)
    np.testing.assert_allclose(predict_from_plot(ax, X).astype(float), model.predict(X), rtol=1e-3)


@pytest.mark.parametrize(
    "model",
    [
        tree.TreeClassifier(xval=0),
        ensemble.RandomForestClassifier(n_estimators=1, max_leaf_nodes=9, random_state=1),
    ],
)
def test_classification_trees(model):
    ax = plots.tree_plot(model.fit(X, np.where(CARSEATS.Sales > 8, "high", "low")))
    assert list(predict_from_plot(ax, X)) == list(model.predict(X))


def test_a_boosted_tree_has_branches_for_missing_values():
    rows = X.assign(Price=X.Price.mask(CARSEATS.Sales > 10))
    base.set_seed(1)
    model = gbm.gbm(
        "y ~ .", "gaussian", rows.assign(y=CARSEATS.Sales), n_trees=2, interaction_depth=9
    )
    ax = plots.tree_plot(model, 1)
    assert "Price is NA" in ax.collections[0].diagram.split_labels
    complete = rows.dropna().index.union(rows.index[:40])
    expected = np.ravel(model.predict(rows.loc[complete], 2) - model.predict(rows.loc[complete], 1))
    np.testing.assert_allclose(
        predict_from_plot(ax, rows.loc[complete]).astype(float), expected, rtol=1e-3
    )


def test_max_depth_truncates_the_tree_of_an_array():
    model = tree.TreeRegressor(xval=0).fit(X[["Price"]].to_numpy(), CARSEATS.Sales)
    diagram = plots.tree_plot(model, max_depth=1).collections[0].diagram
    assert re.fullmatch(r"x0 >= [\d.]+", diagram.split_labels[0])
    assert len(diagram.children) == 3
    assert "..." in diagram.node_labels


def test_invalid_arguments():
    with pytest.raises(InputError, match="unfitted or unsupported GBMRegressor"):
        plots.tree_plot(boosting.GBMRegressor())
    with pytest.raises(InputError, match="tree_index must be at most 2"):
        plots.tree_plot(boosting.GBMRegressor(n_estimators=3).fit(X, CARSEATS.Sales), 3)
