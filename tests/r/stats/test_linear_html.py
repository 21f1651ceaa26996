"""The HTML display of `lm` and `glm` models, their summaries and their ANOVA tables."""

import pytest

from pysml.r import stats


@pytest.fixture(params=[stats.lm, stats.glm])
def model(request, cats):
    return request.param("Hwt ~ `<b>&x` + Sex", data=cats.rename(columns={"Bwt": "<b>&x"}))


@pytest.mark.parametrize(
    "select_result",
    [lambda model: model, lambda model: model.summary(), stats.anova],
    ids=["model", "summary", "anova"],
)
def test_html_escapes_column_names(model, select_result):
    html = select_result(model)._repr_html_()
    assert "&lt;b&gt;&amp;x`</th>" in html
    assert "<b>" not in html


def test_html_contains_the_estimates(model):
    for result in (model, model.summary()):
        assert f"<td>{model.coefficients['SexM']:.5g}</td>" in result._repr_html_()


def test_comparison_html_lists_the_formulas(cats):
    html = stats.anova(stats.lm("Hwt ~ 1", cats), stats.lm("Hwt ~ Bwt", cats))._repr_html_()
    assert "<strong>Analysis of Variance Table</strong>" in html
    assert "<th>Model 2</th><td>Hwt ~ Bwt</td>" in html


def test_summary_html_of_an_intercept_only_model_omits_the_f_test(cats):
    assert "F statistic" not in stats.lm("Hwt ~ 1", cats).summary()._repr_html_()
