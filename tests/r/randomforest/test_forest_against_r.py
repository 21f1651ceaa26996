"""Printed text, random numbers and results that the recorded cases do not cover, against R."""

import numpy as np
import pandas as pd
import pytest

from pysml import datasets
from pysml.r import base, randomforest

SEATS = datasets.load("Carseats")[:150]
X = SEATS[["Price", "Age", "ShelveLoc", "Income", "Urban"]]
VARIABLES = {"x": X, "sales": SEATS.Sales, "us": SEATS.US}


@pytest.fixture
def run_r(r):
    """Evaluate R code after `set.seed(1)`, with the package's functions in scope."""
    template = "with(as.list(asNamespace('randomForest')), {{ set.seed(1); {} }})"
    base.set_seed(1)
    return lambda code: r(template.format(code), **VARIABLES)


def remove_call(text):
    before, _, after = text.partition("Call:")
    return before + after[after.find("               Type of") :]


@pytest.mark.parametrize(
    ("code", "call"),
    [
        (
            "randomForest(x, us, x[1:9, ], us[1:9], ntree = 6, do.trace = 2)",
            lambda: randomforest.randomForest(X, SEATS.US, X[:9], SEATS.US[:9], 6, do_trace=2),
        ),
        (
            "randomForest(x, sales, x, sales, ntree = 3, do.trace = TRUE, corr.bias = TRUE)",
            lambda: randomforest.randomForest(
                X, SEATS.Sales, X, SEATS.Sales, 3, do_trace=True, corr_bias=True
            ),
        ),
        (
            "summary(randomForest(x, us, ntree = 500, importance = TRUE))",
            lambda: randomforest.randomForest(X, SEATS.US, ntree=500, importance=True).summary(),
        ),
        (
            "summary(grow(randomForest(mpg ~ ., mtcars, ntree = 3, importance = TRUE), 2))",
            lambda: randomforest.grow(
                randomforest.randomForest("Sales ~ .", SEATS[:32], ntree=3, importance=True), 2
            ).summary(),
        ),
        (
            "tuneRF(x, us, plot = FALSE, doBest = TRUE)",
            lambda: randomforest.tuneRF(X, SEATS.US, plot=False, doBest=True),
        ),
        (
            "tuneRF(x, sales, 2, improve = 0, plot = FALSE, doBest = TRUE)",
            lambda: randomforest.tuneRF(
                X, SEATS.Sales, 2, improve=0, plot=False, doBest=True, r_empty_leaves=True
            ),
        ),
    ],
)
def test_printed_text_equals_r(run_r, capsys, code, call):
    expected = run_r(f"paste0(capture.output(print({code})), '\\n', collapse = '')")[0]
    base.set_seed(1)
    print(call())
    assert remove_call(capsys.readouterr().out) == remove_call(expected)


def test_consecutive_predictions_break_ties_like_r(run_r):
    expected = run_r(
        """m <- randomForest(x, us, ntree = 2)
        c(as.integer(predict(m, x)), predict(m, x, type = "prob"), as.integer(predict(m, x)),
          runif(1), as.integer(predict(m, x)))"""
    )
    model = randomforest.randomForest(X, SEATS.US, ntree=2)
    actual = [
        model.predict(X).cat.codes + 1,
        model.predict(X, "prob").to_numpy().ravel("F"),
        model.predict(X).cat.codes + 1,
        base.runif(1),
        model.predict(X).cat.codes + 1,
    ]
    np.testing.assert_array_equal(np.concatenate(actual), expected)


def test_combine_with_r_statistics_equals_r(run_r):
    expected = run_r(
        """fit <- function(n) randomForest(x, us, x[1:30, ], ntree = n,
                                        localImp = TRUE, proximity = TRUE)
        m <- combine(fit(2), fit(4))
        c(as.integer(m$predicted), as.integer(m$test$predicted), m$test$votes, m$localImportance,
          m$proximity, runif(1))"""
    )
    parts = [
        randomforest.randomForest(X, SEATS.US, X[:30], ntree=n, localImp=True, proximity=True)
        for n in (2, 4)
    ]
    m = randomforest.combine(*parts, r_statistics=True)
    actual = [m.predicted.cat.codes + 1, m.test.predicted.cat.codes + 1, m.test.votes]
    actual += [m.localImportance, m.proximity, base.runif(1)]
    np.testing.assert_allclose(np.concatenate([np.ravel(v, "F") for v in actual]), expected)


def test_labeled_tree_and_scaling_equal_r(run_r):
    expected = run_r(
        """m <- randomForest(x, us, ntree = 30, proximity = TRUE)
        tree <- getTree(m, 2, labelVar = TRUE)
        list(variables = as.character(tree[[3]]), classes = tree[[6]],
             points = unname(cmdscale(1 - m$proximity)))"""
    )
    model = randomforest.randomForest(X, SEATS.US, ntree=30, proximity=True)
    tree = randomforest.getTree(model, 2, labelVar=True)
    for name, column in (("variables", "split var"), ("classes", "prediction")):
        assert [None if pd.isna(v) else v for v in tree[column]] == list(expected[name])
    points = randomforest.MDSplot(model, SEATS.US).points
    np.testing.assert_allclose(points.abs(), np.abs(expected["points"]), atol=1e-10)
