"""The HTML display of SVMs, their summaries and tuning results."""

import pytest

from pysml.r import e1071

MARKUP, ESCAPED_MARKUP = "<b>&x", "&lt;b&gt;&amp;x"


def test_model_and_summary_escape_column_names_and_levels(cats):
    x = cats[["Bwt", "Hwt"]].rename(columns={"Bwt": MARKUP})
    y = cats.Sex.cat.rename_categories({"F": "<i>F"})
    model = e1071.svm(x, y, kernel="linear", cross=3)
    for html in (model._repr_html_(), model.summary()._repr_html_()):
        assert f"<th>{ESCAPED_MARKUP}</th>" in html
        assert "<th>&lt;i&gt;F</th>" in html
        assert "<b>" not in html
        assert f"<th>Support vectors</th><td>{model.tot_nSV}</td>" in html
        assert "gamma" not in html
    assert "Fold 3" in model.summary()._repr_html_()
    assert "Fold" not in model._repr_html_()


def test_class_table_follows_order_of_first_appearance(iris):
    model = e1071.svm("Species ~ .", data=iris.iloc[::-1])
    html = "".join(model._repr_html_().split())
    assert f"<th>virginica</th><td>{model.nSV[0]}</td>" in html
    assert "<th>gamma</th><td>0.25</td>" in html


@pytest.mark.parametrize(
    ("formula", "score_label"), [("Hwt ~ Bwt", "Mean squared error"), ("~ Bwt", "Accuracy (%)")]
)
def test_summary_without_classes_shows_fold_scores(cats, formula, score_label):
    html = e1071.svm(formula, data=cats, cross=2, fitted=False).summary()._repr_html_()
    assert score_label in html
    assert "Classes" not in html


def test_tuning_result_escapes_parameter_names(cats):
    def fit_svm(formula, data, subset=None, **options):
        return e1071.svm(formula, data=data, subset=subset, cost=options[MARKUP])

    result = e1071.tune(fit_svm, "Sex ~ .", data=cats, ranges={MARKUP: [1, 2]})
    for html in (result._repr_html_(), result.summary()._repr_html_()):
        assert ESCAPED_MARKUP in html
        assert "<b>" not in html
    assert "dispersion" in result.summary()._repr_html_()
    assert "dispersion" not in result._repr_html_()


def test_error_estimate_without_ranges_omits_placeholder_parameter(cats):
    html = e1071.tune("svm", "Sex ~ .", data=cats).summary()._repr_html_()
    assert "10-fold cross validation" in html
    assert "dummyparameter" not in html
