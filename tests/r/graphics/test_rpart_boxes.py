"""`rpart_plot`, `prp` and `rpart_rules`. The harness compares their text with R's."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from pysml import InputError, datasets
from pysml._rlang.names import to_python_name
from pysml.r import graphics, rpart, rpart_plot
from pysml.r._common.abbreviation import abbreviate_names

CARSEATS = datasets.load("Carseats")


@pytest.fixture(scope="module")
def models():
    formulas = {"regression": "Sales ~ .", "binary": "US ~ .", "multiclass": "ShelveLoc ~ ."}
    return {name: rpart.rpart(text, CARSEATS, cp=0.04, xval=0) for name, text in formulas.items()}


def get_fill_colors(ax):
    labels = [label for stack in ax.collections[0].stacks for label in stack.list_labels()]
    return np.array([label.fill_color for label in labels if label.fill_color is not None])


def test_every_cosmetic_argument_of_r_is_accepted(r, models):
    names = r("names(formals(rpart.plot::prp))")
    arguments = dict.fromkeys(set(names) - {"x", "...", "node.fun", "split.fun", "FUN"}, 1)
    arguments |= {"varlen": -8, "uniform": 0}
    assert len(arguments) > 100
    for function in (rpart_plot.prp, rpart_plot.rpart_plot):
        ax = function(models["binary"], **{to_python_name(k): v for k, v in arguments.items()})
        ax.figure.draw_without_rendering()


@pytest.mark.parametrize(
    "palette",
    ["auto", "-auto", "Reds", "GnBu", "-RdYlGn", "pink", ["pink", "gray"], ["Reds", 3, 4]],
)
def test_palettes_suit_every_response(models, palette):
    for name, model in models.items():
        if name == "multiclass" or palette != ["Reds", 3, 4]:
            colors = get_fill_colors(rpart_plot.rpart_plot(model, box_palette=palette))
            assert len(colors) == len(model.frame)
            assert len(np.unique(colors, axis=0)) > 1 or palette == "pink"


def test_colors_follow_the_fitted_values(models):
    model = models["regression"]
    order = np.argsort(model.frame.yval.to_numpy())
    for palette, sign in (("Blues", -1), ("-Blues", 1)):
        brightness = get_fill_colors(rpart_plot.rpart_plot(model, box_palette=palette)).sum(axis=1)
        assert (sign * np.diff(brightness[order]) > 0).all()
    colors = get_fill_colors(rpart_plot.rpart_plot(models["binary"]))
    assert list(colors[:, 1] > colors[:, 2]) == list(models["binary"].frame.yval == 2)
    assert not get_fill_colors(rpart_plot.prp(model)).size


def test_plots_take_the_next_panel(models, count_panels, get_texts):
    graphics.par(mfrow=(1, 2))
    first = rpart_plot.rpart_plot(models["multiclass"], main="$5", nn=True, yesno=0)
    second = rpart_plot.rpart_plot(models["multiclass"], legend_x=np.nan, xflip=True)
    assert count_panels() == [2]
    pyplot.gcf().draw_without_rendering()
    assert get_texts(first.get_legend().texts) == ["Bad", "Good", "Medium"]
    assert second.get_legend() is None
    assert set(models["multiclass"].frame.index) < set(get_texts(first.texts))
    assert "yes" in set(get_texts(second.texts)) - set(get_texts(first.texts))
    left, right = (ax.collections[0].diagram for ax in (first, second))
    np.testing.assert_array_equal(left.children, right.children[:, ::-1])
    assert left.split_labels[0].replace(">=", "<") == right.split_labels[0].replace(">=", "<")
    assert left.split_labels[0] != right.split_labels[0]


@pytest.mark.parametrize(
    ("arguments", "pattern"),
    [
        ({"extra": 202}, "extra must be"),
        ({"extra": "all"}, "extra"),
        ({"box_palette": "Bluish"}, "Unknown color"),
        ({"tweak": 0}, "tweak must be greater than 0"),
        ({"fallen_leafs": True}, "fallen_leaves"),
    ],
)
def test_an_invalid_argument_starts_no_panel(models, count_panels, arguments, pattern):
    with pytest.raises(InputError, match=pattern):
        rpart_plot.rpart_plot(models["binary"], **arguments)
    assert count_panels() == []


@pytest.mark.parametrize("seed", range(5))
def test_each_row_meets_exactly_the_rule_of_its_leaf(seed):
    rng = np.random.default_rng(seed)
    grade = pd.Categorical(rng.choice(list("abcdef"), 300), ordered=True)
    data = pd.DataFrame({"grade": grade, "count": rng.integers(-3, 4, 300)})
    data["y"] = rng.normal(size=(6, 7))[grade.codes, data["count"]]
    model = rpart.rpart("y ~ .", data, xval=0)
    rules = rpart_plot.rpart_rules(model)
    for number, cells in rules.iterrows():
        is_met = np.ones(300, bool)
        for condition in " ".join(cells.iloc[2:]).split("&"):
            name, operator, *values = condition.split()
            if name == "grade":
                is_met &= grade.isin(values[::2])
            else:
                lower = -np.inf if operator == "<" else int(values[0])
                upper = np.inf if operator == ">=" else int(values[-1])
                is_met &= data["count"].between(lower, upper, "left").to_numpy()
        assert list(is_met) == list(model.frame.index[np.asarray(model.where)] == number)


def test_rules_reject_an_unknown_predictor_and_escape_html(models):
    with pytest.raises(InputError, match="varorder has 'Weight'"):
        rpart_plot.rpart_rules(models["binary"], varorder="Weight")
    for style in ("wide", "tall"):
        rules = rpart_plot.rpart_rules(models["binary"], style, response_name="<b>")
        assert "&lt;b&gt;" in rules._repr_html_()
        assert "<b>" not in rules._repr_html_()


def test_abbreviations_are_those_of_r(r):
    rng = np.random.default_rng(0)
    names = ["a" + "".join(rng.choice(list("aeibcAB1._ "), rng.integers(12))) for _ in range(300)]
    for length in (1, 3, 4, 7):
        expected = r("unname(abbreviate(names, length))", names=np.array(names), length=length)
        assert abbreviate_names(names, length) == list(expected)
