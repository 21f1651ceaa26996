"""One run in R gives the program, the trace and the steps, and does not change what runs."""

from pathlib import Path

import numpy as np
import pytest

from pysml import InputError
from pysml._rlang.syntax import Name, deparse
from pysml.io.compression import read_decompressed
from pysml.io.r_file import parse_r_file
from pysml.r import base, stats
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.frontend.trace import Description
from pysml_validation.porting.verify import r_runner
from pysml_validation.porting.verify.r_runner import Rerun, open_script_session, run_in_r

pytestmark = pytest.mark.needs_r
LECTURES = Path(__file__).parents[4] / "r_scripts" / "lectures"


def run_code(directory, code, name="script.R", files=None, timeout_seconds=120, **options):
    for file_name, text in {name: code, **(files or {})}.items():
        (directory / file_name).write_text(text, "utf-8")
    script = Script.read(directory / name)
    with open_script_session(script, timeout_seconds) as session:
        return run_in_r(session, script, **options)


def index_by_source(run, items):
    return dict(zip((item.source for item in run.program.statements), items, strict=True))


def summarize_outputs(step):
    """Return "value", "incidental" or "text" with the text of each output."""
    return [
        ("value" if item.value else "incidental" if item.is_incidental else "text", item.text)
        for item in step.outputs
    ]


def test_printing_is_unchanged_and_recorded_in_order(tmp_path):
    expected = {
        '{cat("a"); str(1); print(2); writeLines("b")}': [
            *(("text", "a"), ("incidental", " num 1\n"), ("value", "[1] 2"), ("text", "b\n"))
        ],
        'cat({str(1); "a"}, file = stdout())': [("incidental", " num 1\n"), ("text", "a")],
        "x <- sapply(1:2, print)": [("value", "[1] 1"), ("value", "[1] 2")],
        'capture.output(print(1), cat("a"))': [("value", '[1] "[1] 1" "a"    ')],
        "print.own <- function(x) cat(deparse(substitute(x)))": [],
        'y <- structure(1, class = "own")': [],
        "print(y)": [("value", "y")],
        'cat("print.own" %in% methods(print))': [("text", "TRUE")],
        'setClass("S", representation(x = "numeric"))': [],
        'setMethod("show", "S", function(object) cat("<S>"))': [],
        'new("S")': [("value", "<S>")],
        'sink("log.txt")': [],
        "sink.number()": [],
        "{sink(); sink(); closeAllConnections()}": [],
        'cat(readLines("log.txt"))': [("text", "[1] 1")],
        "library(Matrix)": [],
        "print(3)": [("value", "[1] 3")],
        "detach()": [],
        'cat(search()[2], exists("Matrix"))': [("text", "package:stats FALSE")],
        'delayedAssign("lazy", cat("forced"))': [],
        "z <- lazy": [("text", "forced")],
        'install.packages("absent")': [],
        "{View(cars); help(lm); windows(); x11(); dev.off(); invisible(dev.off())}": [],
        '{dir.create("inner"); setwd("inner"); cat(basename(getwd()))}': [("text", "inner")],
        "rm(list = ls(all.names = TRUE))": [],
        'detach("package:stats")': [],
        "4": [("value", "[1] 4")],
        'quit("no")': [],
        "5": [],
    }
    run = run_code(tmp_path, "\n".join(expected))
    assert run.failed_steps == []
    assert index_by_source(run, map(summarize_outputs, run.steps)) == expected
    assert not run.trace.statements[-1].has_run


TRACED_CODE = """
x <- c(a = 1, b = NA, c = -2)
set_y <- function(value = mad(1)) y <<- value
set_y(factor("u"))
library(gam)
cars$speed <- MASS::cats$Bwt[1:50]
cars
data(Auto, package = "ISLR")
d <- lapply("d.csv", read.csv)
attach(d[[1]])
runif(1)
source(file.path(getwd(), "outer.R"))
stop("message")
par(mfrow = c(1, 2))
plot(1)
abline(h = 1)
for (i in 1:4) plot(i)
lattice::xyplot(1 ~ 1)
grid::grid.text("a")
nlme::gls(dist ~ speed, cars)
"""


def test_trace(tmp_path):
    files = {"d.csv": "u,v\n1,a\n", "outer.R": "source('inner.R')\nk + 1", "inner.R": "k <- sd(1)"}
    options = {"continues_after_error": True, "figure_directory": tmp_path / "figures"}
    run = run_code(tmp_path, TRACED_CODE, files=files, detects_fits=True, **options)
    x, function, y, library, columns, cars, data, table, attach, draw, source, error, *plots = (
        run.trace.statements
    )
    assert x.variables == {"x": Description(("numeric",), "double", True, 3, (), True, True, -2, 1)}
    assert (x.value, x.is_visible, cars.is_visible) == (x.variables["x"], False, True)
    assert function.function_packages["mad"] == run.trace.function_packages["sd"] == "stats"
    assert {name: item.levels for name, item in y.variables.items()} == {"y": ("u",)}
    assert library.attached_packages == ("gam",)
    assert {key: item.package for key, item in columns.data_sets.items()} == {
        "cars": "datasets",
        "MASS::cats": "MASS",
    }
    assert not cars.data_sets
    (path := tmp_path / "Auto.rds").write_bytes(data.data_sets["Auto"].content)
    assert parse_r_file(read_decompressed(path), path, None).value["mpg"].values[0] == 18
    assert [(item.dim, item.parts["v"].type) for item in table.tables] == [((1, 2), "character")]
    assert attach.attached_names == ("u", "v")
    assert (attach.has_random_draws, draw.has_random_draws) == (False, True)
    inlined = "invisible({\n  invisible({\n    k <- sd(1)\n  })\n  k + 1\n})"
    assert (deparse(run.program.statements[10].node), list(source.variables)) == (inlined, ["k"])
    assert [step.error_message for step in run.failed_steps] == [error.error_message] == ["message"]
    assert [(item.has_drawn, item.starts_page, item.page_count) for item in plots[:-1]] == [
        *((False, False, 0), (True, True, 1), (True, False, 0)),
        *((True, False, 2), (True, True, 1), (True, False, 0)),
    ]
    assert [(index, content[1:4]) for index, content in run.figures] == [
        (index, b"PNG") for index in (13, 15, 15, 16)
    ]
    assert [(fit.line, fit.reason) for fit in run.untraced_fits] == [
        (20, "pysml does not trace nlme::gls.")
    ]


DOCUMENT = """---
params:
  size: 2
  total: !r 1 + 2
---
```{r}
is_enabled <- FALSE
```
`r params$size * params$total`
```{r first}
#| eval: false
"first"
```
```{r, eval=is_enabled}
"conditional"
```
```{r, ref.label="first"}
```
```{r}
<<first>>
```
```{r, child="child.Rmd"}
```
```{r, code=readLines("code.R")}
```
```{r, error=TRUE, eval=-2}
stop("expected")
"second"
knitr::opts_chunk$set(eval = FALSE)
```
```{r}
"default"
```
```{r}
not code
```
```{r, eval=TRUE}
stop("unexpected")
"unreached"
```
"""


def test_document(tmp_path):
    files = {"child.Rmd": "```{r}\n'child'\n```", "code.R": "'code'"}
    run = run_code(tmp_path, DOCUMENT, "script.Rmd", files)
    pairs = zip(run.program.statements, run.trace.statements, strict=True)
    assert [(item.first_line, item.source, trace.has_run) for item, trace in pairs] == [
        (2, "params <- list(size = 2L, total = 1 + 2)", True),
        (7, "is_enabled <- FALSE", True),
        (9, "params$size * params$total", True),
        (12, '"first"', False),
        (15, '"conditional"', False),
        (17, '"first"', True),
        (20, '"first"', True),
        (22, "'child'", True),
        (24, "'code'", True),
        (27, 'stop("expected")', True),
        (28, '"second"', False),
        (29, "knitr::opts_chunk$set(eval = FALSE)", True),
        (32, '"default"', False),
        (38, 'stop("unexpected")', True),
        (39, '"unreached"', False),
    ]
    assert [item.condition for item in run.program.statements if item.condition] == [
        Name("is_enabled")
    ]
    assert (run.trace.statements[2].inline_text, run.steps[2].outputs) == ("6", [])
    assert (len(run.steps), [step.line for step in run.failed_steps]) == (14, [38])


def test_syntax_error_in_a_chunk_that_turns_out_to_run(tmp_path):
    with pytest.raises(InputError, match=r"script\.Rmd:2: unexpected symbol"):
        run_code(tmp_path, "```{r, eval=nchar('a') > 0}\nnot code\n```", "script.Rmd")


def test_missing_knitr_is_named(tmp_path):
    script = Script(tmp_path / "script.Rmd", "text")
    hide_packages = "assign('requireNamespace', function(...) FALSE, as.environment('Autoloads'))"
    with open_script_session(script) as session:
        session.call("evaluate_code", code=f"{hide_packages}; NULL")
        with pytest.raises(InputError, match="R lacks knitr"):
            run_in_r(session, script)


def test_seed_offset(tmp_path):
    code = "x <- runif(1)\nset.seed(3)\ny <- runif(1)"
    first, _, second = run_code(tmp_path, code, rerun=Rerun(seed_offset=100)).steps
    for seed, snapshot in ((100, first.variables["x"]), (102, second.variables["y"])):
        base.set_seed(seed)
        assert np.array_equal(snapshot.numbers, stats.runif(1))


def test_timeout_keeps_the_earlier_steps(tmp_path):
    run = run_code(tmp_path, "x <- 1\nSys.sleep(60)\ny <- 2", timeout_seconds=4)
    assert run.has_crashed
    assert [list(step.variables) for step in run.steps] == [["x"], []]
    assert "did not finish within 4 seconds" in run.failed_steps[0].error_message
    assert [trace.has_run for trace in run.trace.statements] == [True, True, False]


def test_recording_replaces_a_missing_package(monkeypatch):
    monkeypatch.setattr(r_runner, "get_r_versions", lambda session, packages: {})
    script = Script.read(LECTURES / "05_svm_path.R")
    with open_script_session(script) as session:
        run = run_in_r(session, script)
    assert run.is_recorded
    assert len(run.steps) == len(run.program.statements)
    assert run.trace.function_packages["svmpath"] == "svmpath"
