"""A fit that was not compared makes a check incomplete."""

import json
import subprocess

import pytest

from pysml_validation.porting.check_command import check_script, run_check
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.verify.python_runner import Port

pytestmark = pytest.mark.needs_r

SETUP = (
    'library(mgcv); library(MASS); library(e1071); source("helpers.R"); m <- lm(mpg ~ ., mtcars)'
)
# Each line of a script, with the function whose fit is not compared.
UNCOMPARED = {
    "b <- bam(Hwt ~ s(Bwt), data = cats)": "bam",
    "invisible(gamm(Hwt ~ s(Bwt), data = cats))": "gamm",
    "for (k in 1:2) nlme::gls(Hwt ~ Bwt, cats)$sigma": "gls",
    "sapply(1:2, function(k) coef(nls(Hwt ~ a * Bwt^k, cats, list(a = 1))))": "nls",
    "lapply(list(Hwt ~ Bwt), lqs, data = cats)": "lqs",
    'do.call("glm.nb", list(Days ~ Sex, quine))$theta': "glm.nb",
    "k <- kernlab::gausspr(Hwt ~ Bwt, cats)": "gausspr",
    "lm.fit(cbind(1, cats$Bwt), cats$Hwt)$rank": "lm.fit",
    "reduced <- step(m, trace = 0)": "step",
    "lm(Hwt ~ predict(ppr(Hwt ~ Bwt, nterms = 1, data = cats)), cats)": "ppr",
    "fit_from_file()": "lm.ridge",
    'library(unseen, lib.loc = "{library}"); fit_center(1:3)': "fit_center",
    "gam(Days ~ Sex, nb(), quine)": "gam",
    "for (sign in c(-1, 1, -1)) try(gam(I(sign * Days) ~ Sex, nb(), quine))": "gam",
}
NOT_FITS = [
    "t.test(Hwt ~ Sex, cats); table(cats$Sex); chisq.test(cats$Sex, cats$Bwt > 3); ecdf(1:3)",
    "density(cats$Hwt); poly(cats$Bwt, 2); binomial(); lattice::xyplot(Hwt ~ Bwt, cats)",
    "anova(m); influence(m); summary.lm(m); predict(m, se.fit = TRUE); setNames(list(m), 'a')",
    "try(nlme::gls(absent ~ .)); try(gam(I(-Days) ~ Sex, nb(), quine))",
    "stopifnot(identical(count_cleanups(), 0))",
]
COMPARED = [
    "update(m, . ~ wt); aov(Hwt ~ Sex, cats); lm(Hwt ~ resid(lm(Bwt ~ Sex)), cats)",
    "svm(Sex ~ ., cats); best.svm(Sex ~ ., data = cats, cost = 1:2)",
    "k <- kernlab::ksvm(Sex ~ ., cats); k <- kernlab::ksvm(cats$Bwt, cats$Hwt, cross = 2)",
    "lapply(list(Sex ~ Bwt), lda, data = cats, CV = TRUE)",
]
LINES = [SETUP, *UNCOMPARED, *NOT_FITS, *COMPARED]
PACKAGE_FILES = {
    "DESCRIPTION": "Package: unseen\nVersion: 1.0\n",
    "NAMESPACE": "export(fit_center, count_cleanups)\nS3method(predict, center)\n",
    "R/center.R": """
        fit_center <- function(x) { on.exit(NULL); structure(list(mean(x)), class = "center") }
        predict.center <- function(object, ...) object[[1]]
        count_cleanups <- function() { on.exit(return(1)); on.exit(); 0 }""",
}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    directory = tmp_path_factory.mktemp("script")
    for name, text in PACKAGE_FILES.items():
        (directory / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / "source" / name).write_text(text)
    (library := directory / "library").mkdir()
    command = [
        "R",
        "CMD",
        "INSTALL",
        "--no-test-load",
        "--no-byte-compile",
        "-l",
        library,
        "source",
    ]
    subprocess.run(command, cwd=directory, check=True, capture_output=True)
    (directory / "helpers.R").write_text("fit_from_file <- function() lm.ridge(mpg ~ ., mtcars)")
    (directory / "script.R").write_text("\n".join(LINES).replace("{library}", library.as_posix()))
    result = check_script(Script.read(directory / "script.R"), None, 120)
    assert not result.run.failed_steps, result.format_text()
    return result


def list_uncompared_functions(result, line):
    fits = [fit for fit in result.uncompared_fits if fit.line == LINES.index(line) + 1]
    return [fit.call.partition("(")[0] for fit in fits]


@pytest.mark.parametrize("line", UNCOMPARED)
def test_uncompared_fit_is_named_with_its_line(result, line):
    assert list_uncompared_functions(result, line) == [UNCOMPARED[line]]
    assert f"line {LINES.index(line) + 1}: {UNCOMPARED[line]}" in result.format_text()


@pytest.mark.parametrize("line", [*NOT_FITS, *COMPARED])
def test_other_calls_are_not_reported(result, line):
    assert list_uncompared_functions(result, line) == []


def test_fit_inside_a_formula_is_compared(result):
    name = f"line {LINES.index(COMPARED[0]) + 1}: lm"
    assert result.replayed.verdict_counts[name] == {"match": 4}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("f <- function() {\n  nls(dist ~ a, cars, list(a = 1))\n}\nf()", "The call is at line 3"),
        ("print(class(try(glm(dist ~ speed, quasipoisson, cars))))", "line 2: glm: refused"),
        ("try(lm(dist ~ speed, cars, weights = -speed))", None),
    ],
)
def test_status_and_report_show_an_incomplete_run(tmp_path, capsys, code, message):
    (script := tmp_path / "script.R").write_text(f"fit <- lm(dist ~ speed, cars)\n{code}")
    is_complete = message is None
    assert run_check(script, None, tmp_path, 60) == (not is_complete)
    assert (message or "R raises an error too") in capsys.readouterr().out
    results = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert results["passed"] == (not results["uncompared_fits"]) == is_complete
    assert is_complete or "incomplete" in (tmp_path / "index.html").read_text("utf-8")


def test_fit_is_no_gap_if_the_port_runs_it_in_r(tmp_path):
    calls = [
        "glm(dist ~ speed, quasipoisson, cars)",
        "nlme::gls(dist ~ speed, cars)",
        "nls(dist ~ a * speed, cars, list(a = 1))",
    ]
    (path := tmp_path / "script.R").write_text("\n".join(f"invisible({call})" for call in calls))
    code = (
        f"from pysml import interop\nr = interop.RSession()\nr.evaluate({'; '.join(calls[:2])!r})"
    )
    result = check_script(Script.read(path), Port(tmp_path / "port.py", code), 120)
    assert [fit.line for fit in result.uncompared_fits] == [3]
    assert "The port runs it in R." in result.format_text()
