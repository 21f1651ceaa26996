"""The printed text and the HTML of a `gam` and its summaries."""

import re

import pytest

from pysml.r import mgcv, stats


def remove_smooth_p_values(text):
    """Remove the p-values of smooths: R's are accurate to 2e-5 only, which changes the layout."""
    truncated = re.sub(r"(?m)^((?:s|te)\(.*?\) +\S+ +\S+ +\S+).*", r"\1", text)
    return re.sub(r" +p-value", " p-value", truncated).strip()


@pytest.mark.parametrize(
    ("formula", "family", "method"),
    [
        (
            "Sales ~ s(Price) + s(Population) + s(Income) + s(Education, k = 5) + ShelveLoc + US",
            "gaussian",
            "GCV.Cp",
        ),
        ("Urban ~ s(Sales) + te(Price, Age) + ShelveLoc", "binomial", "REML"),
        ("Education ~ Price + US", "poisson", "GCV.Cp"),
        ("Sales ~ Price + s(Price)", "gaussian", "ML"),
    ],
)
def test_printed_text_matches_r(r, carseats, formula, family, method):
    model = mgcv.gam(formula, family, carseats, method=method)
    r_fit = f'm <- mgcv::gam({formula}, {family}, d, method = "{method}")'
    results = {"m": model, "summary(m)": model.summary(), "anova(m)": stats.anova(model)}
    for call, result in results.items():
        expected = r(f"{r_fit}; capture_print({call}, '^Family')", d=carseats)[0]
        assert remove_smooth_p_values(str(result)) == remove_smooth_p_values(expected)


@pytest.mark.parametrize(
    "get_result",
    [lambda model: model, mgcv.GAM.summary, stats.anova, mgcv.gam_check],
    ids=["model", "summary", "anova", "check"],
)
def test_html_escapes_column_names(carseats, get_result):
    data = carseats.rename(columns={"Price": "<b>&x", "Age": "<i>z"})
    html = get_result(mgcv.gam("Sales ~ s(`<b>&x`) + `<i>z`", data=data))._repr_html_()
    assert "<th>s(`&lt;b&gt;&amp;x`)</th>" in html
    assert "&lt;i&gt;z" in html
    assert "<b>" not in html
    assert "<i>" not in html


def test_html_omits_the_smooth_table_of_a_parametric_model(carseats):
    model = mgcv.gam("Sales ~ Price", data=carseats)
    for result in (model, model.summary()):
        html = result._repr_html_()
        assert "<th>Price</th>" in html
        assert "smooth terms" not in html.lower()
