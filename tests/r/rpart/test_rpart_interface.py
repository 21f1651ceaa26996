"""The R interface of rpart: printing, generics, bad input, limits, progress and Ctrl-C."""

import _thread
import io
import sys
import threading
import time

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError, datasets
from pysml._core import progress
from pysml.r import base, fitted, predict, residuals, rpart, stats, summary

IRIS, SEATS = datasets.load("iris"), datasets.load("Carseats")
SEATS["Price"] = SEATS.Price.mask(np.arange(len(SEATS)) % 6 == 0)
FORMULAS = {
    "anova": "Sales ~ Price + ShelveLoc + Age + CompPrice",
    "class": "ShelveLoc ~ Price + Sales + US + ordered(Education)",
    "poisson": "cbind(Population, Advertising) ~ Price + US + ShelveLoc + Age",
}


@pytest.fixture(scope="module")
def model():
    return rpart.rpart("Species ~ .", IRIS)


def fit_seats(method, **options):
    base.set_seed(3)
    return rpart.rpart(FORMULAS[method], SEATS, **options)


def evaluate_in_r(r, method, code):
    fit = f"set.seed(3); m <- rpart::rpart({FORMULAS[method]}, d)"
    return r(f"{fit}; {code}", d=SEATS)


@pytest.mark.parametrize("method", FORMULAS)
@pytest.mark.parametrize(
    ("code", "print_model", "first_text"),
    [
        ("print(m)", print, "n="),
        (
            "print(m, minlength = 2, spaces = 1, cp = 0.03, digits = 3)",
            lambda m: rpart.print_rpart(m, 2, 1, 0.03, 3),
            "n=",
        ),
        ("rpart::printcp(m, 3)", lambda m: rpart.printcp(m, 3), "Variables actually"),
        ("summary(m, 0.05, 4)", lambda m: rpart.summary_rpart(m, 0.05, 4), "  n="),
        ("rpart::path.rpart(m, 2:3)", lambda m: rpart.path_rpart(m, [2, 3]), "node number"),
    ],
)
def test_printed_text_equals_r(r, capsys, method, code, print_model, first_text):
    lines = evaluate_in_r(r, method, f"capture.output(invisible({code}))")
    print_model(fit_seats(method))
    actual, expected = capsys.readouterr().out, "\n".join(lines)
    assert (
        actual[actual.index(first_text) :].strip() == expected[expected.index(first_text) :].strip()
    )


@pytest.mark.parametrize("method", FORMULAS)
def test_held_out_predictions_and_the_next_random_number_equal_r(r, method):
    expected = evaluate_in_r(r, method, "c(rpart::xpred.rpart(m), runif(1))")
    held_out = rpart.xpred_rpart(fit_seats(method)).to_numpy().ravel("F")
    assert_allclose(np.append(held_out, base.runif(1)), expected, rtol=1e-10)


def test_survival_exposures_equal_r_in_every_bit(r):
    """Rounding decides between the tied splits of small nodes."""
    formula = "survival::Surv(Sales + 1, Age > 40) ~ Income"
    expected = r(f"unname(rpart::rpart({formula}, d)$y[, 1])", d=SEATS)
    assert_array_equal(rpart.rpart(formula, SEATS).y.iloc[:, 0], expected)


def test_generics_accept_a_tree():
    tree = fit_seats("anova")
    assert_allclose(fitted(tree) + residuals(tree), SEATS.Sales)
    assert_array_equal(predict(tree), tree.frame["yval"].to_numpy()[tree.where])
    assert summary(tree).cptable.equals(tree.cptable)
    assert list(np.ravel(base.class_(tree))) == ["rpart"]
    assert str(stats.formula(tree)) == FORMULAS["anova"]


def test_prediction_types_agree(model):
    probabilities, classes = model.predict(IRIS), model.predict(IRIS, "class")
    assert_allclose(probabilities.sum(axis=1), 1)
    assert probabilities.idxmax(axis=1).tolist() == classes.tolist()
    assert_array_equal(model.predict(IRIS, "vector"), classes.cat.codes + 1)
    assert_array_equal(model.predict(IRIS, "matrix").iloc[:, 4:7], probabilities)
    assert model.to_estimator().predict(IRIS).tolist() == classes.tolist()
    assert model.predict(IRIS[:0]).shape == (0, 3)


def test_pruning_does_not_modify_the_tree():
    tree = fit_seats("class")
    text, predictions = str(tree.summary()), tree.predict(SEATS)
    for root in (rpart.prune(tree, np.inf), rpart.snip_rpart(tree, 1)):
        assert_allclose(root.predict(SEATS[:1]), [SEATS.ShelveLoc.value_counts(True, False)])
    assert str(tree.summary()) == text
    assert_array_equal(tree.predict(SEATS), predictions)


def test_a_fit_does_not_change_with_its_data():
    data = SEATS.copy()
    tree = rpart.rpart("Sales ~ Age + CompPrice", data, "Income", xval=0)
    expected = residuals(tree), rpart.xpred_rpart(tree, SEATS.Education)
    for name in ("Sales", "Age", "Income"):
        data.loc[:99, name] = 1
    assert_array_equal(residuals(tree), expected[0])
    assert_array_equal(rpart.xpred_rpart(tree, SEATS.Education), expected[1])


def test_html_escapes_names_and_levels():
    data = IRIS.rename(columns={"Petal.Length": "<i>"}).assign(
        Species=IRIS.Species.map("<b>{}".format)
    )
    tree = rpart.rpart("Species ~ .", data)
    for html in (tree._repr_html_(), tree.summary()._repr_html_()):
        assert "&lt;i&gt;" in html
        assert "<i>" not in html
        assert "<b>setosa" not in html


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("~ Price", {}, "no response"),
        ("Sales ~ 1", {}, "predictor"),
        ("Sales ~ Prize", {}, "Prize"),
        ("Sales ~ poly(Age, 2)", {}, r"poly\(Age, 2\)"),
        ("I(1 / Advertising) ~ Age", {}, "Infinite"),
        ("Sales ~ I(Age * 2e306)", {}, "threshold would overflow"),
        ("I(Sales + NA) ~ Age", {}, "No rows remain"),
        ("Price ~ Age", {"na_action": stats.na_pass}, "response is missing in 67 rows"),
        ("Sales ~ Price", {"na_action": stats.na_fail}, "Price"),
        ("Sales ~ Age", {"method": "gini"}, "method"),
        ("Sales ~ Age", {"method": "exp"}, "requires a Surv"),
        ("cbind(Sales, Age) ~ US", {"method": "anova"}, "2 columns"),
        ("cbind(Advertising, Age) ~ US", {}, "exposure.*must be positive"),
        ("US ~ Age + offset(Sales)", {}, "does not accept an offset"),
        ("Sales ~ Age", {"weights": np.zeros(400)}, "weights"),
        ("Sales ~ Age", {"weights": [1, 2]}, "weights"),
        ("Sales ~ Age", {"min_split": 3}, "Did you mean 'minsplit'"),
        ("Sales ~ Age", {"cp": np.nan}, "cp must be"),
        ("Sales ~ Age", {"minsplit": -1}, "minsplit must be"),
        ("Sales ~ Age", {"maxdepth": 0}, "maxdepth must be"),
        ("Sales ~ Age", {"usesurrogate": 3}, "usesurrogate must be at most 2"),
        ("Sales ~ Age", {"xval": -2}, "xval must be"),
        ("Sales ~ Age", {"xval": np.full(400, np.nan)}, "xval"),
        ("Sales ~ Age", {"cost": [0]}, "cost"),
        ("Sales ~ Age", {"xval": SEATS.US, "weights": "1 * (US == 'No')"}, "all the weight"),
        ("US ~ Age", {"parms": {"priors": [0.5, 0.5]}}, "element of parms"),
        ("US ~ Age", {"parms": {"prior": {"Yes": 0.3, "No": 0.7}}}, "order of the levels"),
        ("US ~ Age", {"parms": {"loss": [[0, 0], [1, 0]]}}, "row of zeros"),
        ("US ~ Age", {"parms": {"loss": 1 - np.eye(3)}}, "loss has shape"),
    ],
)
def test_invalid_fit_is_rejected(formula, options, message):
    with pytest.raises(InputError, match=message):
        rpart.rpart(formula, SEATS, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.predict(IRIS, "response"), "type"),
        (lambda m: m.predict(IRIS.drop(columns="Petal.Width")), "no column 'Petal.Width'"),
        (lambda m: fit_seats("anova").predict(type="class"), "needs a classification tree"),
        (lambda m: rpart.prune(m, np.nan), "cp must be"),
        (lambda m: rpart.prune(stats.lm("Sales ~ Age", SEATS), 0.1), "model from rpart"),
        (lambda m: rpart.snip_rpart(m, 4), "node number 4"),
        (lambda m: rpart.path_rpart(m, 2.5), "node number 2.5"),
        (lambda m: rpart.xpred_rpart(m, 1), "at least two folds"),
        (lambda m: rpart.xpred_rpart(m, cp=[]), "at least one value"),
    ],
)
def test_invalid_use_of_a_tree_is_rejected(model, call, message):
    with pytest.raises(InputError, match=message):
        call(model)


def test_the_level_limit_applies_only_to_unordered_factors_with_three_classes():
    data = IRIS.assign(id=pd.Categorical(np.arange(150) * 27 // 150))
    with pytest.raises(InputError, match=r"id has 27 levels.*limit is 26"):
        rpart.rpart("Species ~ id", data)
    for formula in ("Species ~ ordered(id)", "Species == 'setosa' ~ id"):
        assert rpart.rpart(formula, data, method="class").cptable["rel error"].iloc[-1] == 0


def test_growth_stops_at_depth_30():
    data = pd.DataFrame({"x": np.arange(100), "y": np.arange(100) % 2})
    tree = rpart.rpart("y ~ x", data, minsplit=2, cp=0, xval=0)
    assert max(map(int, tree.frame.index)).bit_length() == 31
    assert_array_equal(tree.predict(data), tree.predict())


@pytest.mark.slow
@pytest.mark.parametrize("formula", ["y ~ x + z", "cut(y, 3) ~ g + h"])
def test_ctrl_c_stops_a_long_fit(model, formula):
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.random((50_000, 3)), columns=[*"xyz"])
    data = data.assign(g=pd.cut(data.x, 26, labels=False), h=pd.cut(data.z, 26, labels=False))
    data = data.astype({"g": "category", "h": "category"})
    (timer := threading.Timer(0.3, _thread.interrupt_main)).start()
    start_time = time.process_time()
    try:
        with pytest.raises(KeyboardInterrupt):
            rpart.rpart(formula, data, cp=0, xval=500)
    finally:
        timer.cancel()
    assert time.process_time() - start_time < 2.3


def test_a_terminal_shows_progress(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    monkeypatch.setenv("TERM", "xterm")
    fit_seats("anova")
    assert "Growing a tree" in terminal.getvalue()
    assert "Cross-validating" in terminal.getvalue()
