"""`t_test`, `cor_test`, `chisq_test`, `influence` and `loess_smooth` against R."""

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, datasets
from pysml.r import stats

X = np.array([1.2, 3, 2.5, 4, 7, np.nan, -1])
Y = np.array([2, 2.5, 5, 9, 8.1, 1, 0.5])
GROUPS = pd.DataFrame({"value": X, "group": list("abababb")})
COUNTS = np.array([[12.0, 5], [7, 9]])
CALLS = {
    "t.test(x, mu = 1, alternative = 'g')": lambda: stats.t_test(X, mu=1, alternative="g"),
    "t.test(x, mu = 20, alternative = 'l')": lambda: stats.t_test(X, mu=20, alternative="l"),
    # R's own interval for this mu loses six digits, which is the defect stats/t.test-interval.
    "replace(t.test(x, mu = 1e6), 'conf.int', t.test(x)['conf.int'])": lambda: stats.t_test(
        X, mu=1e6
    ),
    "t.test(x, mu = 1e6, alternative = 'l')": lambda: stats.t_test(X, mu=1e6, alternative="l"),
    "x <- x + 1e6; t.test(x, mu = 1e6)": lambda: stats.t_test(X + 1e6, mu=1e6),
    "x <- x + 1e5; t.test(x)": lambda: stats.t_test(X + 1e5),
    "t.test(x, y, conf.level = 0.9)": lambda: stats.t_test(X, Y, conf_level=0.9),
    "t.test(x, y, var.equal = TRUE)": lambda: stats.t_test(X, Y, var_equal=True),
    "t.test(x, y, paired = TRUE)": lambda: stats.t_test(X, Y, paired=True),
    "t.test(value ~ group, groups)": lambda: stats.t_test("value ~ group", GROUPS),
    "cor.test(x, y)": lambda: stats.cor_test(X, Y),
    "cor.test(x, y, 'less')": lambda: stats.cor_test(X, Y, "less"),
    "x <- x[1:3]; y <- y[1:3]; cor.test(x, y)": lambda: stats.cor_test(X[:3], Y[:3]),
    "x <- counts; chisq.test(x)": lambda: stats.chisq_test(COUNTS),
    "x <- counts; chisq.test(x, correct = FALSE)": lambda: stats.chisq_test(COUNTS, correct=False),
    "x <- 4:6; chisq.test(x, p = 1:3 / 6)": lambda: stats.chisq_test(
        [4, 5, 6], p=np.arange(1, 4) / 6
    ),
    "x <- x %/% 2; y <- y > 2; chisq.test(x, y)": lambda: stats.chisq_test(X // 2, Y > 2),
}


@pytest.mark.parametrize("code", CALLS)
def test_fields_and_printed_text_equal_r(interop_session, code):
    program = f"t <- suppressWarnings({{{code}}}); list(lapply(t, as.vector), capture.output(t))"
    fields, lines = interop_session.evaluate(program, x=X, y=Y, groups=GROUPS, counts=COUNTS)
    result = CALLS[code]()
    assert f"{result}\n".splitlines() == list(lines)
    for name in ("statistic", "parameter", "p.value", "estimate", "conf.int", "stderr"):
        actual = getattr(result, name.replace(".", "_"))
        assert (actual is None) == (name not in fields)
        if actual is not None:
            np.testing.assert_allclose(actual, fields[name], rtol=1e-10)
    assert "<table" in result._repr_html_()


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        (lambda: stats.t_test([1]), "at least 2 values"),
        (lambda: stats.t_test([2, 2], [3, 3]), "constant"),
        (lambda: stats.t_test(X, Y[:3], paired=True), "one length"),
        (lambda: stats.t_test("value ~ I(value > 100)", GROUPS), "2 levels"),
        (lambda: stats.cor_test([1, 2], [2, 1]), "3 complete pairs"),
        (lambda: stats.chisq_test([1, -2]), "non-negative"),
        (lambda: stats.chisq_test([1, 2], p=[0.5, 0.6]), "sum 1"),
    ],
)
def test_invalid_input_names_its_cause(compute, message):
    with pytest.raises(InputError, match=message):
        compute()


def test_influence_equals_r(interop_session):
    cats = datasets.load("cats")[::6]
    actual = stats.influence(stats.lm("Hwt ~ Bwt + I(2 * Bwt) + Sex", cats, weights=cats["Bwt"]))
    code = "influence(lm(Hwt ~ Bwt + I(2 * Bwt) + Sex, cats, weights = Bwt))"
    expected = interop_session.evaluate(code, cats=cats)
    assert list(actual) == list(expected)
    for name, values in expected.items():
        np.testing.assert_allclose(actual[name], values, rtol=1e-9)


def test_loess_smooth_equals_r(interop_session):
    mcycle = datasets.load("mcycle")
    expected = interop_session.evaluate("loess.smooth(d$times, d$accel, 0.3)", d=mcycle)
    for name, values in stats.loess_smooth(mcycle["times"], mcycle["accel"], 0.3).items():
        np.testing.assert_allclose(values, expected[name], rtol=1e-9)
