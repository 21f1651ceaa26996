"""Verification of whole ports, with the further R runs that explain a mismatch."""

import re

import pytest

from pysml_validation.porting.check_command import check_script, run_check
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.verify.python_runner import Port, run_port

pytestmark = pytest.mark.needs_r

IMPORTS = "import numpy as np, pandas as pd\nfrom pysml.r import base, graphics, splines, stats\n"
SESSION = "from pysml import interop; r = interop.RSession()"


def write_script(directory, lines):
    (directory / "script.R").write_text("\n".join(lines))
    return Script.read(directory / "script.R")


def check_statements(directory, statements):
    """Check a port whose `statements` are tuples of R code, Python code and the verdict."""
    r_lines, python_lines, verdicts = zip(*statements, strict=True)
    port = Port(directory / "port.py", IMPORTS + "\n".join(python_lines))
    result = check_script(write_script(directory, r_lines), port, 120)
    states = [row["state"] for row in result.list_statement_rows()]
    assert states == list(verdicts), result.format_text()
    assert result.passed == ("differs" not in verdicts)
    return result


def test_every_difference_is_named(tmp_path):
    result = check_statements(
        tmp_path,
        [
            ("mse <- 2.08", "MSE = 2.08", "differs"),
            ("res <- list(a = 1, b = 2)", "res = {'a': 1}", "differs"),
            ("big <- 1:3e5", "big = np.arange(1, 300001); big[-2] = 0", "differs"),
            ("long <- as.list(1:300)", "long = list(range(1, 301))", "match"),
            ("m <- c(F = 1, M = 2)", "m = pd.Series([1, 2], ['M', 'F'])", "differs"),
            ("test <- t.test(1:3)", "test = None", "differs"),
            ("tests <- list(test)", "tests = [None]", "differs"),
            ("paste('sum', 0.1 + 0.2)", "print(f'sum {0.1 + 0.2}')", "match"),
            ("x <- c(1, 2)", "x = np.array([1, 2]); alias = x; alias[0] = 5", "differs"),
            ("writeLines('significant')", "print('NOT significant')", "differs"),
            ("for (i in 1:150) print(i)", "for k in range(1, 151): print(min(k, 149))", "differs"),
        ],
    )
    names = ["mse is missing", "res$b", "Number 299999 is", "names are F, M", "x differs", "words"]
    assert [name for name in names if name not in result.format_text()] == []
    assert "Index base" not in result.format_text()


def test_canonical_values_match(tmp_path):
    imports = "from pysml._rlang.containers import *"
    check_statements(
        tmp_path,
        [
            ("a <- c(TRUE, NA)", f"{imports}; a = pd.array([True, pd.NA])", "match"),
            ("b <- NA_character_", "b = pd.NA", "match"),
            ("d <- list()", "d = {}", "match"),
            ("e <- NULL", "e = None", "match"),
            ("f <- list(a = 1, 2, a = 'x')", "f = NamedList([1, 2, 'x'], ['a', '', 'a'])", "match"),
            (
                "g <- structure(list(v = 1:2), class = 'k')",
                "g = S3Object({'v': np.arange(1, 3)}, 'k')",
                "match",
            ),
            (
                "h <- as.Date('2020-03-01') + 0:1",
                "h = np.datetime64('2020-03-01') + np.arange(2)",
                "match",
            ),
            ("m <- cbind(u = 1:2, 3)", "m = Matrix([[1, 3], [2, 3]], columns=['u', ''])", "match"),
            (
                "s <- rbind(c('a', 'b'), NA)",
                "s = np.array([['a', 'b'], [None, None]], object)",
                "match",
            ),
            ("n <- table(c(4, 4, 6))", "n = pd.Series([2, 1], ['4', '6'], name='count')", "match"),
            ("o <- n", "o = np.array([2, 1])", "differs"),
            ("p <- list(1:2, 3)", "p = [np.array([1, 2]), 3, 4]", "differs"),
            ("q <- list(a = 1, b = 2)", "q = {'b': 2, 'a': 1}", "differs"),
            ("z <- NULL", "z = 1", "differs"),
            ("w <- function(x) x", "", "not compared"),
            ("l <- list()", "l = []", "match"),
            ("for (i in 1:2000) l[[i]] <- i", "for i in range(2000): l.append(i + 1)", "match"),
            ("for (j in 1:3) NULL", "for j in range(3): pass", "differs"),
            ("last <- j", "last = j + 1", "match"),
        ],
    )


def test_r_objects_and_their_output_are_compared(tmp_path):
    def delegate(name, code, wrong_code=None):
        verdict = "differs" if wrong_code else "match"
        return f"{name} <- {code}", f"{name} = r.evaluate({wrong_code or code!r})", verdict

    def run(code, verdict="match", wrong_code=None):
        return code, f"r.run({wrong_code or code!r}, fit=fit)", verdict

    fit, s4 = "MASS::rlm(dist ~ speed, cars{})", "new('Point', x = {})"
    definition = "invisible(setClass('Point', representation(x = 'numeric')))"
    check_statements(
        tmp_path,
        [
            (definition, f"{SESSION}; r.run({definition!r})", "no value"),
            delegate("fit", fit.format("")),
            delegate("tuned", fit.format(""), fit.format(", k = 0.5")),
            delegate("point", s4.format(1)),
            delegate("moved", s4.format(1), s4.format(2)),
            delegate("test", "t.test(cars$dist)"),
            delegate("series", "ts(1:5, start = 2000)"),
            delegate("shifted", "ts(1:5, start = 2000)", "ts(1:5, start = 2001)"),
            delegate("fits", "list(fit = MASS::rlm(dist ~ speed, cars), n = 1)"),
            ("fit", "print(fit)", "match"),
            ("t.test(cars$speed)", "print(test)", "differs"),
            run("for (k in 1:3) { cat('k is', k, ''); print(head(cars, k)); print(k / 7) }"),
            run("summary(cars)"),
            run("print(summary(fit))"),
            run("summary(iris)", "differs", "summary(iris[-1, ])"),
            ("str(cars)", "", "not compared"),
            ("print(summary(tuned))", "", "differs"),
        ],
    )


def test_only_run_dependent_values_are_exempt(tmp_path):
    result = check_statements(
        tmp_path,
        [
            ("start <- Sys.time()", "start = 0", "not compared"),
            ("path <- tempfile()", "path = 'other'", "not compared"),
            ("seconds <- round(system.time(1)[[3]])", "seconds = 5", "not compared"),
            ("cat(3, 'fits in', seconds, 's')", "print(3, 'fits in', 5, 's')", "not compared"),
            ("cat(4, 'rows in', seconds, 's')", "print(9, 'rows in', 5, 's')", "differs"),
            ("both <- list(seconds = seconds, n = 1)", "both = dict(seconds=5, n=2)", "differs"),
            ("fixed <- as.POSIXct('2020-01-01', 'UTC')", "fixed = 0", "differs"),
        ],
    )
    assert "do not reproduce): path (line 2), seconds (line 3)" in result.format_text()


def test_written_files_are_compared(tmp_path):
    def write(name, text):
        return f"open({name!r}, 'w').write({text!r})"

    result = check_statements(
        tmp_path,
        [
            ("writeLines(c('a', 'b'), 'same.txt')", write("same.txt", "a\nb\n"), "match"),
            ("writeLines('a', 'absent.txt')", "", "differs"),
            ("write.csv(1, 'header.csv')", write("header.csv", ',0\n"1",1\n'), "differs"),
            (
                "write.csv(1 / 3, 'close.csv')",
                write("close.csv", '"","x"\n"1",0.333333333333334\n'),
                "match",
            ),
            ("write.csv(1 / 3, 'far.csv')", write("far.csv", '"","x"\n"1",0.3333\n'), "differs"),
            ("saveRDS(1, 'value.rds')", write("value.rds", "any"), "match"),
        ],
    )
    assert result.list_root_differences() == [1, 2, 4]
    assert [path.name for path in tmp_path.iterdir()] == ["script.R"]


@pytest.mark.parametrize("last_line", ["graphics.hist([1, 2])", ""])
def test_missing_figure_fails(tmp_path, last_line):
    script = write_script(tmp_path, ["plot(1:3)", "plot(lm(dist ~ speed, cars), 1:2)", "hist(1:2)"])
    lines = [SESSION, "graphics.plot([1, 2, 3])", "r.run('plot(lm(dist ~ speed, cars), 1:2)')"]
    code = "\n".join([IMPORTS, *lines, last_line, "r.show(); graphics.show()"])
    (port_path := tmp_path / "port.py").write_text(code)
    assert run_check(script.path, port_path, tmp_path, 120) == (not last_line)
    page = (tmp_path / "index.html").read_text("utf-8")
    figures = re.findall(r'alt="Figure . of line (.) in (\w+)', page)
    assert [line for line, side in figures if side == "R"] == list("1223")
    assert [line for line, side in figures if side == "Python"] == list(
        "122" + "3" * bool(last_line)
    )


def test_root_differences_exclude_their_consequences(tmp_path):
    result = check_statements(
        tmp_path,
        [
            ("a <- 1", "a = 2", "differs"),
            ("f <- function() a + 1", "f = lambda: a + 1", "not compared"),
            ("b <- f()", "b = f()", "differs"),
            ("d <- 'x'", "d = 'y'", "differs"),
            ("invisible(runif(2))", "base.runif(1)", "no value"),
            ("u <- runif(1)", "u = base.runif(1)", "differs"),
            ("set.seed(2)", "base.set_seed(2)", "no value"),
            ("v <- runif(1)", "v = 2 * base.runif(1)", "differs"),
        ],
    )
    assert result.list_root_differences() == [0, 3, 4, 7]


def test_skipped_chunks_and_expected_errors_are_no_failures(tmp_path):
    chunks = {
        "r": "x <- 1",
        "r, eval=FALSE": "x <- 2",
        "r, error=TRUE": "stop('no')",
        "r last": "x",
    }
    text = "".join(f"```{{{header}}}\n{code}\n```\n" for header, code in chunks.items())
    (path := tmp_path / "script.Rmd").write_text(text)
    result = check_script(Script.read(path), Port(tmp_path / "port.py", "x = 1\nprint(x)"), 120)
    assert result.passed, result.format_text()


def test_step_has_the_lines_of_its_traceback(tmp_path):
    port = Port(tmp_path / "port.py", "def f():\n    1 / 0\nif True:\n    f()\nx = 1")
    assert [step.error_lines for step in run_port(port, tmp_path, 60)] == [(), (4, 2)]


def test_missing_output_fails(tmp_path):
    check_statements(tmp_path, [("x <- 1", "x = 1", "match"), ("x + 1", "", "differs")])


@pytest.mark.slow
@pytest.mark.parametrize(("scale", "shift"), [(1e-5, 0), (1, 1e5)])
def test_scaled_or_shifted_data(tmp_path, scale, shift):
    error, origin = f"1e-4 * {scale}", f"* {scale} + {shift}"
    check_statements(
        tmp_path,
        [
            ("x <- runif(50)", "x = base.runif(50)", "match"),
            (f"y <- (x + rnorm(50)) {origin}", f"y = (x + base.rnorm(50)) {origin}", "match"),
            ("m <- lm(y ~ x)", "m = stats.lm('y ~ x', {'x': x, 'y': y})", "match"),
            ("noise <- mean(resid(m))", "noise = np.mean(y - m.fitted_values)", "match"),
            ("centered <- sum(y - mean(y))", "centered = np.sum(y - y.mean())", "match"),
            ("a <- mean(resid(m))", f"a = {error}", "differs"),
            ("b <- mean(y)", f"b = y.mean() + {error}", "differs"),
            ("f <- fitted(m)", f"f = m.fitted_values + {error}", "differs"),
            ("p <- coef(summary(m))[1, 4]^9", "p = 1e-200", "differs"),
        ],
    )


@pytest.mark.slow
def test_reference_confirms_only_the_right_values(tmp_path):
    fit = "stats.smooth_spline(x, y, df=2, all_knots=True)"
    result = check_statements(
        tmp_path,
        [
            ("x <- runif(100)", "x = base.runif(100)", "match"),
            ("y <- sin(12 * x) + rnorm(100)", "y = np.sin(12 * x) + base.rnorm(100)", "match"),
            ("m <- smooth.spline(x, y, df = 2, all.knots = TRUE)", f"m = {fit}", "R is off"),
            ("right <- predict(m, 0.1)$y", "right = m.predict(0.1).y", "R is off"),
            ("wrong <- predict(m, 0.1)$y", "wrong = m.predict(0.1).y * 1.001", "differs"),
            ("unrelated <- mean(y)", "unrelated = y.mean() * 1.00001", "differs"),
        ],
    )
    assert "independent reference of the fit at line 3" in result.format_text()


@pytest.mark.slow
def test_perturbation_excuses_only_what_it_moves(tmp_path):
    fit = "stats.smooth_spline(x, y).lambda_"
    check_statements(
        tmp_path,
        [
            ("set.seed(51)", "base.set_seed(51)", "no value"),
            ("x <- 1:100", "x = np.arange(1, 101)", "match"),
            ("y <- 0.05 * x + rnorm(100, sd = 5)", "y = 0.05 * x + base.rnorm(100, 0, 5)", "match"),
            ("right <- smooth.spline(x, y)$lambda", f"right = {fit}", "ill-conditioned"),
            ("wrong <- right", "wrong = right * 1.05", "differs"),
            # It moves between any two runs, which is no evidence of conditioning.
            ("clock <- 1 + as.numeric(Sys.time()) %% 1 / 100", "clock = 1.005", "not compared"),
        ],
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines",
    [
        [
            "library(splines); y <- 125 + rnorm(98, sd = 6); basis <- bs(1:98, df = 98)",
            "predicted <- predict(lm(y ~ basis))",
        ],
        [
            'd <- data.frame(x = runif(200), g = factor(rep(c("a", "b"), c(195, 5))))',
            "d$y <- c(rbinom(195, 1, plogis(sin(6 * d$x[1:195]))), rep(0, 5))",
            'm <- mgcv::gam(y ~ s(x) + g, binomial, d, method = "REML")',
        ],
    ],
    ids=["singular lm", "separated gam"],
)
def test_ill_conditioned_fit_ports(tmp_path, lines):
    from pysml_validation.porting.porter import port_script

    ported = port_script(write_script(tmp_path, lines), tmp_path / "port.py", 120)
    assert ported.result.passed, ported.format_text()


@pytest.mark.slow
def test_corrected_function_confirms_only_the_right_p_value(tmp_path):
    fit = "mgcv::gam(accel ~ s(times), data = MASS::mcycle)"
    port = "mgcv.gam('accel ~ s(times)', data=datasets.load('mcycle'))"
    imports = "from pysml import datasets; from pysml.r import mgcv"
    check_statements(
        tmp_path,
        [
            (
                f"right <- summary({fit})$s.pv",
                f"{imports}; right = {port}.summary().s_pv",
                "R is off",
            ),
            ("wrong <- right", "wrong = right * 1.01", "differs"),
        ],
    )
