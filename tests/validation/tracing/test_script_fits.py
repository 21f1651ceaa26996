from dataclasses import replace

import numpy as np
import pytest

from pysml.linear import irls
from pysml_validation.bridge import RSession
from pysml_validation.tracing.evaluation import evaluate_fit
from pysml_validation.tracing.script_fits import replay_fits
from pysml_validation.tracing.traced_fit import fetch_fits

pytestmark = pytest.mark.needs_r

SETUP = """suppressMessages({library(e1071); library(MASS); library(splines)}); set.seed(1)
x <- matrix(rnorm(180), 60); y <- rnorm(60); i <- 3
fit <- function(d, k = 2) lm(Hwt ~ poly(Bwt, k), d)"""
RUN = """
line <- 0
if (tracing) trace_fits(function() line)
output <- capture.output(for (line in seq_along(lines)) {
  for (code in parse(text = lines[line])) print(try(eval(code, globalenv()), silent = TRUE))
})
c(sub("0x[0-9a-f]+", "", output), format(runif(1), digits = 17), search())"""
# Each line of a script, with the number of its fits.
MATCHES = {
    'svm(Sex ~ ., cats, cos = 10, C = 3, kernel = "poly")': 1,
    "svm(Sex ~ ., data = cats[sample(144, 100), ], cross = 3, prob = TRUE)": 1,
    "svm(as.matrix(iris[1:4]), iris$Species, cost = runif(1), gamma = runif(1))": 1,
    "svm(Ozone ~ ., airquality, subset = Solar.R > 50, na.action = na.exclude)": 1,
    "svm(Sex ~ ., cats, class.weights = c(F = 2, M = 1), scale = c(TRUE, FALSE))": 1,
    "tune(svm, Sex ~ ., data = cats, gamma = 1:2, ranges = list(cost = 1:2))": 1,
    "tune.svm(iris[1:4], iris$Species, cost = 1:2, tunecontrol = tune.control(cross = 3))": 1,
    "for (k in 1:3) lm(medv ~ poly(lstat, k), Boston, sample(506, 200), weights = age)": 3,
    "for (k in 1:3) print(lm(y ~ x[, k] + rnorm(60)))": 3,
    "lm(y ~ x)": 1,
    "lm(Hwt ~ C(Sex, contr.sum), cats)": 1,
    "lm(Hwt ~ . + rnorm(144), cats)": 1,
    "lm(cats$Hwt ~ cats$Bwt, offset = cats$Bwt^2)": 1,
    "lm(r ~ Bwt, transform(cats, r = resid(lm(Hwt ~ Sex))))": 2,
    "lapply(list(cats, cats[-1, ]), fit)": 2,
    'do.call("glm", list("Hwt ~ Bwt", data = cats))': 1,
    'attach(cats); glm(Sex ~ bs(Bwt, knots = quantile(Bwt, .5)), binomial("probit"), maxit = 9)': 1,
    'loess(Hwt ~ Bwt, span = 0.5, surface = "direct")': 1,
    "smooth.spline(Bwt, Hwt, df = 4)": 1,
    'ksmooth(Bwt, Hwt, "n", 0.4)': 1,
    "g <- gbm::gbm(medv ~ . - age, data = Boston, n.tr = 20); gbm::gbm.perf(g, FALSE)": 1,
    "gbm::gbm.more(g, 5)": 1,
    'gbm::gbm.fit(x, y, distribution = "gaussian", n.trees = 5, verbose = FALSE)': 1,
    "mgcv::gam(Sex ~ s(Bwt), binomial, cats)": 1,
    'mgcv::gam(accel ~ s(times, k = i + 5), data = mcycle, method = "REML")': 1,
    "suppressMessages(library(gam)); gam(Hwt ~ s(Bwt, 3) + Sex)": 1,
    'RNGkind(sample.kind = "Rounding"); tune(svm, Sex ~ ., data = cats)': 1,
}
MISMATCHES = {
    'mgcv::gam(Hwt ~ s(Bwt, Sex, bs = "fs"))': ("refused", "'fs'"),
    "glm(Hwt ~ Bwt, quasipoisson)": ("refused", "quasipoisson"),
    "tune(lm, Hwt ~ Bwt, data = cats)": ("refused", "tuning of svm"),
    "smooth.spline(Boston$crim, Boston$nox, cv = TRUE)": ("R is off", "lose digits"),
    "smooth.spline(Boston$lstat, Boston$nox, df = 4, all.knots = TRUE)": (
        "R is off",
        "silently misses",
    ),
    "svm(Sex ~ ., transform(cats, Sex = as.character(Sex)))": ("R declines", "R raises an error"),
    "svm(~ Ozone + Temp, airquality)": ("R declines", "NA in a formula"),
    'gbm::gbm(medv ~ rm + nox, "gaussian", Boston, age, n.trees = 9, cv.folds = 2, n.cores = 1)': (
        "R is off",
        "not their weights",
    ),
    'gbm::gbm(medv ~ rm + dis, "gaussian", Boston, var.m = c(1, -1), inter = 6, n.tr = 20)': (
        "R is off",
        "constraint",
    ),
}
# R's own coefficients are off by about the tolerance here, more or less with each processor.
SEPARATED = "glm(I(Purchase == 'Yes') ~ ., binomial, ISLR::Caravan[1:1000, ])"
LINES = [SETUP, *MATCHES, *MISMATCHES, SEPARATED]


def run_lines(session, lines, tracing=True):
    variables = {"lines": lines, "tracing": tracing}
    return list(session.call("evaluate_code", code=RUN, variables=variables))


@pytest.fixture(scope="module")
def replayed():
    with RSession() as session:
        output = run_lines(session, LINES)
        return output, replay_fits(session).build_entries()


def get_entry(replayed, line):
    (entry,) = (entry for entry in replayed[1] if entry["line"] == LINES.index(line) + 1)
    return entry


@pytest.mark.parametrize("line", MATCHES)
def test_fits_match(replayed, line):
    entry = get_entry(replayed, line)
    assert (entry["verdict"], entry["fits"]) == ("match", MATCHES[line]), entry["reason"]
    assert len(entry["quantities"]) > 2


@pytest.mark.parametrize("line", MISMATCHES)
def test_other_verdicts_name_their_cause(replayed, line):
    entry, (verdict, cause) = get_entry(replayed, line), MISMATCHES[line]
    assert entry["verdict"] == verdict, entry["reason"]
    assert cause in entry["reason"]


def test_separated_glm_matches_the_refined_r_fit(replayed):
    entry = get_entry(replayed, SEPARATED)
    assert entry["verdict"] == "match" or "`glm` lose digits" in entry["reason"], entry["reason"]
    assert entry["fits"] == 1
    assert len(entry["quantities"]) > 2
    with RSession() as session:
        run_lines(session, [SEPARATED])
        (fit,) = fetch_fits(session)
        actual = evaluate_fit(session, fit, {}).context.python["coefficients"]
        code = f"unname(coef(suppressWarnings({SEPARATED[:-1]}, method = fit_glm_refined))))"
        expected = session.call("evaluate_code", code=code, variables={})
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-9 * np.nanmax(np.abs(expected)))


def test_r_rounding_error_does_not_excuse_a_wrong_glm(monkeypatch):
    with RSession() as session:
        run_lines(session, [f"{SEPARATED[:-1]}, epsilon = 1e-9)"])
        (fit,) = fetch_fits(session)
        assert not evaluate_fit(session, fit, {}).verdict.is_failure
        monkeypatch.setattr(
            irls, "refine_coefficients", lambda solution, *_: solution.coef * (1 + 1e-6)
        )
        assert evaluate_fit(session, fit, {}).verdict == "differs"


def test_entry_shows_the_resolved_call(replayed):
    entry = get_entry(replayed, LINES[1])
    assert entry["name"] == "line 2: svm"
    assert entry["python_code"].endswith('svm("Sex ~ .", data=train, cost=10, kernel="poly")')
    assert "ignores the argument 'C'" in entry["reason"]
    assert "decision_predictions" in [row["name"] for row in entry["quantities"]]


def test_tracing_changes_no_output_draw_or_search_path(replayed):
    with RSession() as session:
        assert run_lines(session, LINES, tracing=False) == replayed[0]


def test_loop_reports_its_worst_fit():
    with RSession() as session:
        run_lines(
            session, ["for (f in c(poisson, quasipoisson, gaussian)) glm(carb ~ wt, f, mtcars)"]
        )
        (entry,) = replay_fits(session).build_entries()
    assert (entry["verdict"], entry["fits"]) == ("refused", 3)
    assert "2 match, 1 refused" in entry["reason"]


def test_other_data_or_another_random_state_differs():
    lines = [
        "set.seed(2); gbm::gbm(mpg ~ wt + hp, 'gaussian', mtcars, n.minobsinnode = 2)",
        "lm(mpg ~ wt, mtcars)",
        "mgcv::gam(mpg ~ s(wt), data = mtcars)",
        "smooth.spline(mtcars$wt, mtcars$mpg)",
    ]
    with RSession() as session:
        run_lines(session, lines)
        boosted, *others, spline = fetch_fits(session)
        changed = [replace(boosted, random_state=None)]
        for fit in others:
            train = fit.inputs["train"]
            perturbed = train.assign(mpg=train["mpg"] + 0.01 * (np.arange(32) == 0))
            changed.append(replace(fit, inputs=fit.inputs | {"train": perturbed}))
        changed.append(replace(spline, call=spline.call.replace(")", ", penalty = 1.1)")))
        verdicts = [evaluate_fit(session, fit, {}).verdict for fit in changed]
    assert verdicts == ["differs"] * 4


def test_unsupported_call_keeps_r_result():
    lines = [
        "mgcv::gam(mpg ~ s(wt), mgcv::scat(), mtcars)",
        "mgcv::gam(I(-carb) ~ s(wt), mgcv::nb(), mtcars)",
    ]
    with RSession() as session:
        run_lines(session, lines)
        fitted, failed = fetch_fits(session)
    assert "lacks the family" in fitted.unsupported_reason
    assert fitted.r_result.error_message is None
    assert len(fitted.r_result.quantities["fitted"]) == 32
    assert failed.r_result.error_message is not None
