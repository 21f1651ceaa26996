"""`plot`, `text` and `plotcp` of an rpart model."""

import numpy as np
import pytest

from pysml import InputError, datasets
from pysml.r import base, graphics, rpart

CARSEATS = datasets.load("Carseats")
MODELS = {
    "anova": "I(Sales * 1e4) ~ ShelveLoc + I(Price * 200)",
    "class": "ShelveLoc ~ Sales + Price + US",
    "poisson": "Advertising ~ ShelveLoc + US + Population",
}
TEXT_OPTIONS = [
    {},
    {"pretty": 0, "use_n": True, "all": True},
    {"pretty": True, "use_n": True, "digits": 2},
    {"minlength": 3, "splits": False},
    {"minlength": 3, "fancy": True},
]
R_LABELS = """fit <- rpart::rpart(as.formula(formula), d, method = method, cp = 0.02)
drawn <- NULL
pdf(NULL)
plot(fit)
names(options) <- sub("_", ".", names(options))
do.call(text, c(list(fit, FUN = function(x, y, labels, ...) drawn <<- c(drawn, labels)), options))
dev.off()
gsub(" +(\\n|$)", "\\\\1", drawn[!is.na(drawn)])"""


@pytest.fixture(scope="module")
def model():
    base.set_seed(1)
    return rpart.rpart("Sales ~ .", CARSEATS, cp=0.03)


@pytest.mark.parametrize("method", MODELS)
def test_text_draws_the_labels_of_r(r, method):
    fit = rpart.rpart(MODELS[method], CARSEATS, method=method, cp=0.02)
    ax = fit.plot()
    for options in TEXT_OPTIONS:
        expected = r(
            R_LABELS,
            formula=MODELS[method],
            d=CARSEATS,
            method=method,
            options={"cex": 1} | options,
        )
        assert sorted(text.get_text() for text in fit.text(**options).texts) == sorted(expected)
        assert len(ax.texts) > 2


def test_branch_lengths_are_those_of_r(r, model):
    expected = r(
        "pdf(NULL); y <- plot(rpart::rpart(Sales ~ ., d, cp = 0.03))$y; dev.off(); y", d=CARSEATS
    )
    heights = model.plot().collections[0].diagram.heights
    np.testing.assert_allclose(
        heights / heights.min(), (expected - expected[0]) / -np.ptp(expected)
    )
    assert model.plot(uniform=True).collections[0].diagram.heights is None


def test_text_labels_the_current_panel(model, render_last_panel):
    graphics.par(mfrow=(1, 2))
    graphics.plot(model, main="first", branch_lty=2)
    graphics.plot(model, uniform=True, margin=0.1)
    graphics.text(model, pretty=0, cex=0.5, col=2, xpd=True)
    first, second = render_last_panel().figure.axes
    assert (first.get_title(), len(first.texts)) == ("first", 0)
    root = second.texts[0]
    assert (root.get_text(), root.get_color()) == ("ShelveLoc=Bad,Medium", "#DF536BFF")
    assert root.get_fontsize() == 5


def test_text_rejects_invalid_calls(model):
    with pytest.raises(InputError, match="no current plot"):
        graphics.text(model)
    graphics.plot(rpart.prune(model, 0.1))
    with pytest.raises(InputError, match="another tree"):
        graphics.text(model)
    with pytest.raises(InputError, match=r"no argument 'prety'.*pretty"):
        graphics.text(model, prety=0)


def test_a_tree_without_splits_shows_its_value(model, render_last_panel, get_texts):
    root = rpart.prune(model, 1)
    graphics.plot(root)
    graphics.text(root, use_n=True)
    assert get_texts(render_last_panel().texts) == ["7.496\nn=400"]


def test_plotcp_shows_the_complexity_table(model, render_last_panel, get_texts):
    rpart.plotcp(model, upper="splits", main="cp", ylim=(0, 2))
    ax, table = render_last_panel(), model.cptable
    curve, threshold = ax.lines
    np.testing.assert_array_equal(curve.get_ydata(), table.xerror)
    best = table.loc[table.xerror.idxmin()]
    assert threshold.get_ydata()[0] == best.xerror + best.xstd
    assert get_texts(ax.get_xticklabels())[:2] == ["Inf", "0.16"]
    assert get_texts(ax.child_axes[0].get_xticklabels())[:2] == ["0", "1"]
    assert (ax.get_title(), ax.get_ylim()) == ("cp", (0, 2))
    plain = rpart.plotcp(model, minline=False, upper="none")
    assert (len(plain.lines), plain.child_axes) == (1, [])
    with pytest.raises(InputError, match="xval"):
        rpart.plotcp(rpart.rpart("Sales ~ Price", CARSEATS, xval=0))
