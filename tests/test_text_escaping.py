"""Special characters in column names and labels are never evaluated, in fits or in plots."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

from pysml import datasets
from pysml.r import base, e1071, gam, gbm, graphics, mgcv, randomforest, rpart, rpart_plot, stats

SPECIAL_STRINGS = [
    r"$\frac{ in $",
    "<script>alert(1)</script>",
    '"); stop("ran"); ("',
    "a\\b `c` {d} %s",
    "größe + 1",
    "_hidden",
]
MODELS = {
    "svm": lambda x, g, d: e1071.svm(f"{g} ~ {x} + y", d),
    "gbm": lambda x, g, d: gbm.gbm(f"y ~ {x} + {g}", "gaussian", d, n_trees=5),
    "randomForest": lambda x, g, d: randomforest.randomForest(f"y ~ {x} + {g}", d, ntree=5),
    "rpart": lambda x, g, d: rpart.rpart(f"y ~ {x} + {g}", d, cp=0, minsplit=30),
    "lm": lambda x, g, d: stats.lm(f"y ~ {x} * {g}", d),
    "gam": lambda x, g, d: gam.gam(f"y ~ s({x}) + {g}", data=d),
    "mgcv": lambda x, g, d: mgcv.gam(f"y ~ s({x}, by = {g}, k = 4) + {g}", data=d),
}
PLOTS = {
    "svm": lambda model, d: model.plot(d),
    "gbm": lambda model, d: (model.summary(), model.plot(i_var=[0, 1]), model.plot(i_var=1)),
    "randomForest": lambda model, d: (
        randomforest.varImpPlot(model),
        [randomforest.partialPlot(model, d, name) for name in d.columns[:2]],
    ),
    "rpart": lambda model, d: (
        model.text(pretty=0, ax=model.plot()),
        rpart_plot.rpart_plot(model),
        str(rpart_plot.rpart_rules(model)),
    ),
    "lm": lambda model, d: (graphics.plot(d), graphics.barplot(base.table(d.iloc[:, 0]))),
    "gam": lambda model, d: model.plot(),
    "mgcv": lambda model, d: model.plot(all_terms=True),
}


def quote_name(name):
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def load_renamed_cats(text):
    cats = datasets.load("cats")
    cats["Sex"] = cats.Sex.cat.rename_categories([text, f"{text}!"])
    return cats.set_axis([f"{text}?", text, "y"], axis=1)


@pytest.mark.slow
@pytest.mark.filterwarnings("error:No artists", "error:Glyph")
@pytest.mark.parametrize("text", SPECIAL_STRINGS)
@pytest.mark.parametrize("name", MODELS)
def test_special_characters_do_not_affect_fitting_printing_or_plotting(name, text):
    def fit_and_predict(text):
        base.set_seed(1)
        model = MODELS[name](quote_name(text), quote_name(f"{text}?"), load_renamed_cats(text))
        predicted = model.predict(load_renamed_cats(text))
        return model, predicted.cat.codes if name == "svm" else predicted

    model, predicted = fit_and_predict(text)
    pd.testing.assert_series_equal(predicted, fit_and_predict("plain")[1])
    assert str(model)
    assert str(model.summary())
    PLOTS[name](model, load_renamed_cats(text))
    label_texts = []
    for figure in map(pyplot.figure, pyplot.get_fignums()):
        figure.canvas.draw()
        label_texts += [label.get_text() for label in figure.findobj(pyplot.Text)]
    assert any(text in label.replace(r"\$", "$") for label in label_texts)


@pytest.mark.parametrize("text", SPECIAL_STRINGS)
def test_coefficients_and_their_names_match_r(r, text):
    formula, data = f"y ~ {quote_name(text)} + {quote_name(text + '?')}", load_renamed_cats(text)
    expected = r(
        "m <- lm(as.formula(f), d); list(b = unname(coef(m)), n = names(coef(m)))",
        f=formula,
        d=data,
    )
    actual = stats.lm(formula, data).coefficients
    np.testing.assert_allclose(actual, expected["b"], rtol=1e-10)
    assert list(actual.index) == list(expected["n"])


def test_tuning_plot_titles_are_not_parsed_as_mathtext(cats):
    ax = e1071.tune_svm("Sex ~ .", data=cats, cost=[1, 2]).plot(main="$a_$", xlab="$b^$")
    ax.figure.canvas.draw()
    assert (ax.get_title(), ax.get_xlabel()) == (r"\$a_\$", r"\$b^\$")
