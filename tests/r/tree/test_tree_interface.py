"""The fields, arguments and plots of the interface of R's tree package."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal

from pysml import InputError, datasets
from pysml.r import base, fitted, graphics, residuals, stats, tree

SEATS, IRIS = datasets.load("Carseats"), datasets.load("iris")


@pytest.fixture(scope="module")
def regression():
    return tree.tree("Sales ~ .", SEATS)


@pytest.fixture(scope="module")
def classification():
    return tree.tree("Species ~ .", IRIS)


def list_texts(ax):
    ax.figure.canvas.draw()
    return [text.get_text() for text in ax.figure.findobj(pyplot.Text) if text.get_text()]


def test_fields_describe_the_fitted_rows():
    data = SEATS.set_axis([f"store {k}" for k in range(400)])
    model = tree.tree("Sales ~ Price + ShelveLoc", data, "Age", "Income > 50", x=True, model=True)
    rows = data[data.Income > 50]
    pd.testing.assert_series_equal(model.y, rows.Sales, check_names=False)
    assert_array_equal(model.weights, rows.Age)
    assert_array_equal(model.x.ShelveLoc, rows.ShelveLoc.cat.codes + 1)
    assert list(model.model) == ["Sales", "Price", "ShelveLoc", "(weights)"]
    assert_array_equal(model.frame["yval"].iloc[model.where], fitted(model))
    assert_allclose(fitted(model) + residuals(model), rows.Sales)
    assert stats.deviance(model) == pytest.approx(rows.Age @ residuals(model) ** 2)
    assert model.xlevels == {"Price": None, "ShelveLoc": ["Bad", "Good", "Medium"]}
    assert stats.formula(model) == "Sales ~ Price + ShelveLoc"
    assert base.class_(model) == "tree"


def test_a_tree_without_y_and_weights_can_be_pruned(regression):
    model = tree.tree("Sales ~ .", SEATS, y=False, wts=False)
    assert model.y is model.weights is tree.prune_tree(model, best=3).y is None
    assert_array_equal(tree.prune_tree(model).dev, tree.prune_tree(regression).dev)


def test_changing_a_result_leaves_the_model_intact():
    model = tree.tree("Sales ~ .", SEATS)
    expected = (str(model), str(model.summary()), str(tree.prune_tree(model)))
    for values in (model.where, model.y, model.weights, model.predict(type="where")):
        values[:] = 0
    model.frame.loc[:, "dev"] = 0.0
    assert (str(model), str(model.summary()), str(tree.prune_tree(model))) == expected


def test_an_unknown_level_stops_at_its_split_or_takes_both_sides(regression):
    row = SEATS.iloc[[0]]
    unknown = row.assign(ShelveLoc="Top")
    assert regression.predict(unknown).item() == pytest.approx(SEATS.Sales.mean())
    bad, good = (regression.predict(row.assign(ShelveLoc=name)).item() for name in ("Bad", "Good"))
    only_root_split = tree.snip_tree(regression, [2, 3])
    assert only_root_split.predict(unknown, split=True).item() == pytest.approx(SEATS.Sales.mean())
    assert bad < regression.predict(unknown, split=True).item() < good


def test_no_rows_give_no_predictions(classification):
    assert classification.predict(IRIS[:0]).shape == (0, 3)
    assert classification.predict(IRIS[:0], type="class").empty


def test_a_root_is_a_tree(classification):
    root = tree.prune_tree(classification, best=1)
    assert str(root).endswith("1) root 150 329.6 setosa ( 0.3333 0.3333 0.3333 ) *")
    assert tree.prune_tree(root).size.tolist() == tree.cv_tree(root).size.tolist() == [1]
    assert list_texts(root.text(ax=root.plot())) == ["setosa"]


def test_cross_validation_uses_repeated_rows():
    rows = np.r_[:400, :100]
    models = tree.tree("Sales ~ .", SEATS, subset=rows), tree.tree("Sales ~ .", SEATS.iloc[rows])
    assert_array_equal(*(tree.cv_tree(model, rows % 5).dev for model in models))


def test_unavailable_subtrees_give_a_warning(classification):
    with pytest.warns(UserWarning, match="best is 7, but the tree has 6 leaves"):
        assert tree.prune_tree(classification, best=7) is classification
    with pytest.warns(UserWarning, match="not in the tree: 2, 99"):
        assert tree.snip_tree(classification, [2, 99, 3]).frame.index.tolist() == list("123")


@pytest.mark.parametrize("options", [{"pretty": None}, {"pretty": 1, "spaces": 1, "digits": 2}])
def test_print_options_match_r(r, regression, options):
    arguments = ", ".join(f"{name} = {value or 'NULL'}" for name, value in options.items())
    expected = r(f"capture.output(print(tree::tree(Sales ~ ., d), {arguments}))", d=SEATS)
    assert regression.format(**options).splitlines() == list(expected)


def test_estimators_predict_as_the_models_do(regression):
    assert_array_equal(regression.to_estimator().predict(SEATS), regression.predict(SEATS))
    data = IRIS.assign(Species=IRIS.Species.cat.reorder_categories(IRIS.Species.unique()[::-1]))
    model = tree.tree("Species ~ .", data)
    estimator = model.to_estimator()
    assert_array_equal(estimator.predict(data), model.predict(data, type="class"))
    assert_array_equal(estimator.predict_proba(data), model.predict(data)[estimator.classes_])


def test_html_escapes_names_and_levels():
    data = pd.DataFrame({"<i>": ["<b>", "c"] * 10, "y": ["<u>", "v"] * 10, "z": 1})
    model = tree.tree("y ~ .", data)
    for item in (model, model.summary()):
        html = item._repr_html_()
        assert "&lt;i&gt;" in html
        assert not any(tag in html for tag in ("<i>", "<b>", "<u>"))


def test_text_labels_left_branches_and_leaves(regression):
    model = tree.prune_tree(regression, best=3)
    graphics.plot(model)
    graphics.text(model, pretty=0)
    expected = {"ShelveLoc: Bad,Medium", "Price < 105.5", "8.189", "6.019", "10.21"}
    assert set(list_texts(pyplot.gca())) == expected
    labels = list_texts(model.text(splits=False, label="n", all=True, ax=model.plot("uniform")))
    assert sorted(labels) == ["108", "207", "315", "400", "85"]


def test_sequence_plot_shows_the_losses(regression):
    sequence = tree.prune_tree(regression)
    ax = sequence.plot(order="decreasing")
    assert sorted(ax.lines[0].get_ydata()) == sorted(sequence.dev)
    assert ax.xaxis_inverted()


def test_each_partition_label_lies_in_its_own_region():
    model = tree.tree("Sales ~ Price + Age", SEATS)
    ax = tree.partition_tree(model, ordvars=["Age", "Price"], lwd=3)
    assert [list(lines.get_linewidth()) for lines in ax.collections] == [[3]]
    centers = pd.DataFrame([text.get_position() for text in ax.texts], columns=["Age", "Price"])
    assert len(centers) == model.summary().size
    assert_allclose([float(text.get_text()) for text in ax.texts], model.predict(centers), 5e-3)


def test_partition_of_one_predictor_is_a_step_function():
    model = tree.tree("Sales ~ Price", SEATS)
    x, y = tree.partition_tree(model).lines[0].get_data()
    assert_array_equal(model.predict({"Price": (x[::2] + x[1::2]) / 2}), y[::2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: tree.tree("Sales ~ .", SEATS, split="entropy"), "split"),
        (lambda m: tree.tree("Sales ~ .", SEATS, min_size=3), "Did you mean 'minsize'"),
        (lambda m: tree.tree("Sales ~ .", SEATS, control={"mindv": 0}), "Did you mean 'mindev'"),
        (lambda m: tree.tree("Sales ~ .", SEATS, mindev=np.nan), "mindev must be one finite"),
        (lambda m: tree.tree("~ Price", SEATS), "has no response"),
        (lambda m: tree.tree("I(1 / Advertising) ~ Price", SEATS), "Infinite"),
        (lambda m: tree.tree("I(Sales + NA) ~ Price", SEATS, na_action="pass"), "missing response"),
        (lambda m: tree.tree("Sales ~ Age", SEATS).predict(type="class"), "classification tree"),
        (lambda m: m.predict(IRIS.drop(columns="Petal.Width")), "no column 'Petal.Width'"),
        (lambda m: tree.prune_tree(m, newdata=IRIS.iloc[:, :4]), "the response Species"),
        (lambda m: tree.prune_tree(m, newdata=IRIS.assign(Species="rose")), "new level 'rose'"),
        (lambda m: tree.prune_tree(m, nwts=np.ones(150)), "requires newdata"),
        (lambda m: tree.prune_tree(m, k=[1, np.nan]), "no missing value"),
        (lambda m: tree.prune_misclass(m, loss=np.eye(2)), r"shape \(3, 3\)"),
        (lambda m: tree.prune_tree(tree.prune_tree(m)), "Expected a model from tree"),
        (lambda m: tree.cv_tree(m, K=1), "K must be at least 2"),
        (lambda m: tree.cv_tree(m, [1, 2]), "the tree has 150 rows"),
        (lambda m: tree.cv_tree(m, np.ones(150)), "one fold"),
        (lambda m: tree.cv_tree(m, FUN=len), "FUN must be"),
        (lambda m: tree.partition_tree(m), "one or two numeric predictors"),
        (lambda m: m.text(label="size"), "label"),
    ],
)
def test_invalid_input_is_rejected(classification, call, message):
    with pytest.raises(InputError, match=message):
        call(classification)
