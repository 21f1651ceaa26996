"""`pysml port` and `pysml check`, with R live."""

import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from pysml.r import base
from pysml_validation.porting.check_command import check_script, run_check
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.lowering.registry import RULES, SPECIAL_FORMS
from pysml_validation.porting.lowering.rules import load_rules
from pysml_validation.porting.manual import render_function_page
from pysml_validation.porting.port_command import run_port
from pysml_validation.porting.porter import port_script
from pysml_validation.porting.verify import r_runner
from pysml_validation.porting.verify.python_runner import Port

pytestmark = pytest.mark.needs_r

ROOT = Path(__file__).parents[3]
LECTURES = sorted((ROOT / "r_scripts" / "lectures").glob("*.R*"))
IDIOMS = sorted(Path(__file__).with_name("idioms").glob("*.R"))
# pysml lacks these, so they are delegated. So are the two fits that `do.call(anova)` needs in R.
R_ONLY_IDIOMS = r"^outer.*Vectorize|is.loaded|summary\(list|do.call\(anova|^fits <-"
LAB = """\
library(e1071)
set.seed(7)
d <- read.csv("plants.csv", stringsAsFactors = TRUE)
train <- sample(nrow(d), 20)
x <- scale(as.matrix(d[, 1:2]))
first <- x[train[1], 2]
noise <- rnorm(3)
fit <- svm(x[train, ], d$kind[train], scale = FALSE)
mean(predict(fit, x[-train, ]) != d$kind[-train])
cat("vectors:", fit$tot.nSV, "\\n")
"""
DELEGATING_SCRIPT = """\
set.seed(1)
a <- rsignrank(2, 5) # draws
b <- a + 1
u <- runif(1)
kept <- 2
a <- 5
a + kept
set.seed(2)
runif(1)
fit <- nlme::gls(mpg ~ wt, mtcars)
"""


def write_file(path, text):
    path.write_text(text, "utf-8")
    return path


def write_plants(directory, step):
    rows = (f"{k * step % 17},{k * 5 % 11 / 3},{'ab'[k * step % 17 > 7]}" for k in range(25 + step))
    write_file(directory / "plants.csv", "\n".join(["height,width,kind", *rows]))


def port_code(directory, code, name="script.R", out="port.py"):
    return port_script(Script.read(write_file(directory / name, code)), directory / out, 60)


def generate_statements(random, count):
    """Calls of covered functions that R can parse, with arguments that mostly make no sense."""
    atoms = ("x", "d", "f", "m", "2", "-1", "0.5", '"a"', "NULL", "NA", "TRUE", "", "y ~ x", "sum")
    load_rules()
    excluded_names = ("q", "quit", "setwd", "options", "library", "require")
    names = sorted(n for n in {*RULES, *SPECIAL_FORMS} if "::" not in n and n not in excluded_names)
    yield "x <- c(3, 1, 2); d <- data.frame(x, y = 1:3); f <- factor(x); m <- diag(3)"
    for _ in range(count):
        yield f"`{random.choice(names)}`({', '.join(random.choices(atoms, k=random.randrange(4)))})"


def assert_native(port):
    counts = port.count_statements()
    assert (counts["native"], port.passed) == (counts["statements"], True), port.format_text()


def normalize_port(content, suffix):
    """The code and comments, whatever the formatter's version makes of them."""
    cells = json.loads(content)["cells"] if suffix == ".ipynb" else [{"source": [content]}]
    texts = [(cell.get("cell_type") == "markdown", "".join(cell["source"])) for cell in cells]
    return [
        t if is_prose else (ast.dump(ast.parse(t)), re.findall("# .*", t)) for is_prose, t in texts
    ]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    directory = tmp_path_factory.mktemp("lab")
    write_plants(directory, 3)
    port = port_code(directory, LAB)
    assert_native(port)
    return directory, port.content


@pytest.mark.parametrize("path", LECTURES, ids=lambda path: path.name)
def test_each_example_is_the_current_port_of_its_lecture_and_passes_check(path):
    script, (example,) = Script.read(path), (ROOT / "examples").glob(f"{path.stem}.*")
    port = port_script(script, example, 120)
    assert_native(port)
    assert normalize_port(port.content, example.suffix) == normalize_port(
        example.read_text("utf-8"), example.suffix
    )
    assert all(finding.python for finding in port.result.findings)
    if example.suffix == ".ipynb":  # `port_script` verifies a notebook's code as a script.
        result = check_script(script, Port.read(example), 120)
        assert result.passed, result.format_text()


@pytest.mark.parametrize(("value", "is_named"), [(2, True), (1, False)])
def test_another_version_is_named_for_a_difference(tmp_path, monkeypatch, value, is_named):
    monkeypatch.setattr(
        r_runner, "get_r_versions", lambda session, named: dict.fromkeys(named, "0.1")
    )
    script = Script.read(write_file(tmp_path / "script.R", "library(e1071)\nx <- 1\n"))
    text = check_script(
        script, Port.read(write_file(tmp_path / "port.py", f"x = {value}\n")), 60
    ).format_text()
    assert ("This is e1071 0.1; pysml follows e1071" in text) == is_named


def test_without_svmpath_its_lecture_uses_the_recording(monkeypatch):
    monkeypatch.setattr(r_runner, "get_r_versions", lambda session, packages: {})
    script, port = (
        Script.read(next(p for p in LECTURES if "path" in p.name)),
        Port.read(ROOT / "examples" / "05_svm_path.py"),
    )
    result = check_script(script, port, 60)
    assert result.passed
    assert "recording" in result.format_text()
    assert not check_script(
        script, Port(port.path, port.code.replace("lambda_=1)", "lambda_=9)")), 60
    ).passed


@pytest.mark.parametrize(
    ("name", "expected_text"),
    [("10_backfitting.py", b"Analysis of Deviance"), ("15_tidyverse.ipynb", b"Confusion Matrix")],
)
def test_an_example_runs_where_r_is_absent(name, expected_text):
    code = f"import sys; sys.modules['rpy2'] = None\n{Port.read(ROOT / 'examples' / name).code}"
    environment = os.environ | {"PATH": "", "R_HOME": "", "MPLBACKEND": "Agg"}
    ended = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT / "examples", env=environment, capture_output=True
    )
    assert (ended.returncode, expected_text in ended.stdout) == (0, True)


def test_the_manual_lists_the_table():
    assert (ROOT / "docs" / "r-to-python.md").read_text("utf-8") == render_function_page()


@pytest.mark.parametrize("path", IDIOMS, ids=lambda path: path.name)
def test_idioms_port_and_follow_another_seed(path, tmp_path):
    port = port_script(Script.read(path), tmp_path / "port.py", 120)
    assert port.passed, port.format_text()
    statements = port.result.run.program.statements
    delegated = [statements[index].source for index in sorted(port.translation.delegated_indices)]
    assert [source for source in delegated if not re.search(R_ONLY_IDIOMS, source)] == []
    assert all(finding.python or finding.exemption for finding in port.result.findings)
    assert (port.variation is not None) == ("set.seed" in path.read_text("utf-8"))


def test_a_port_follows_another_data_file(lab, tmp_path):
    write_plants(tmp_path, 6)
    result = check_script(
        Script.read(write_file(tmp_path / "script.R", LAB)), Port(tmp_path / "port.py", lab[1]), 60
    )
    assert result.passed
    assert [(fit["line"], fit["verdict"]) for fit in result.replayed.build_entries()] == [
        (8, "match")
    ]


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("[train[0] - 1, 1]", "[train[0], 1]", 6, "Index base: the port has the next"),
        ("base.sample(len(d), 20)", "base.sample(range(len(d)), 20)", 4, "Index base: every value"),
        ("base.scale(", "(", 5, "Scaling"),
        (
            "noise =",
            "base.runif(1)\nnoise =",
            7,
            r"RNG state.*line \d+ of the port: base.runif\(1\)",
        ),
        ("base.rnorm(3)", "__import__('numpy').random.normal(size=3)", 7, "RNG state"),
        ("base.set_seed(7)", 'base.set_seed(7, sample_kind="Rounding")', 4, "R 3.6 sampler"),
        ("base.mean(", "0.01 + base.mean(", 9, "printed output differs"),
        ("fit.tot_nSV", "fit.tot_nSV + 1", 10, "printed output differs"),
    ],
)
def test_an_injected_fault_fails_at_its_line(lab, old, new, line, cause):
    directory, code = lab
    assert old in code
    result = check_script(
        Script.read(directory / "script.R"), Port(directory / "port.py", code.replace(old, new)), 60
    )
    assert not result.passed
    assert result.differences[0].r.step.line == line
    assert re.search(cause, result.format_text())


def test_a_port_by_hand_may_take_other_steps_but_not_other_levels(tmp_path):
    code = 'x.a <- 1:3\nx.a <- x.a / 7\nsum(x.a)\nf <- factor(c("B", "a"))'
    port = (
        "import pandas as pd\nx_a = [k / 7 for k in (1, 2, 3)]\nprint(f'total {sum("
        "x_a):.3f}')\nf = pd.Categorical(['B', 'a'])"
    )
    script = Script.read(write_file(tmp_path / "s.R", code))
    findings = check_script(script, Port(tmp_path / "p.py", port), 60).findings
    assert [finding.verdict for finding in findings] == [None, "match", "match", "differs"]


def test_native_only_omits_what_needs_r_and_all_that_depends_on_it(tmp_path, capsys):
    script, summary = write_file(tmp_path / "s.R", DELEGATING_SCRIPT), tmp_path / "summary.json"
    assert run_port(script, tmp_path / "p.py", False, 60, summary, is_native_only=True) == 1
    assert re.findall("Not translated, (.*)", capsys.readouterr().out) == [
        "line 2: it needs R",
        "line 3: it needs a from line 2",
        "line 4: it needs the random numbers from line 2",
        "line 10: it needs R",
    ]
    assert json.loads(summary.read_text("utf-8")) == {
        **{"statements": 10, "native": 6, "delegated": 0},
        **{"untranslated": 4, "verified": 4, "differing": 0},
    }
    code = (tmp_path / "p.py").read_text("utf-8")
    assert "#     a <- rsignrank(2, 5)" in code
    assert "interop" not in code
    result = check_script(Script.read(script), Port(tmp_path / "p.py", code), 60)
    assert (result.passed, result.differences) == (False, [])
    assert "statements are not translated at line 2, 3, 4, 10" in result.format_text()


def test_summary_counts_delegated_statements(tmp_path):
    script, summary = write_file(tmp_path / "s.R", DELEGATING_SCRIPT), tmp_path / "summary.json"
    assert run_port(script, tmp_path / "p.py", False, 60, summary) == 0
    assert json.loads(summary.read_text("utf-8")) == {
        **{"statements": 10, "native": 8, "delegated": 2},
        **{"untranslated": 0, "verified": 8, "differing": 0},
    }
    assert 'a = r.evaluate("rsignrank(2, 5)")  # draws' in (tmp_path / "p.py").read_text("utf-8")
    assert run_port(script, tmp_path / "q.py", False, 60, script) == 2
    assert script.read_text("utf-8") == DELEGATING_SCRIPT


def test_text_stays_text(tmp_path):
    code = '''# """ coding: rot13 \\\n`a b` <- "'); raise SystemExit #\\n<script>"\n`a b`\n''' + (
        "d <- data.frame(`{x}` = c(1, 3, 4), y = 1:3, check.names = FALSE)\nk <- 1\ncoef("
        "lm(y ~ poly(`{x}`, k), d))"
    )
    assert run_port(write_file(tmp_path / "s.R", code), tmp_path / "p.py", False, 60) == 0
    assert "NOT TRANSLATED" not in (tmp_path / "p.py").read_text("utf-8")
    assert run_check(tmp_path / "s.R", tmp_path / "p.py", tmp_path, 60) == 0
    assert '<script>"' not in (tmp_path / "index.html").read_text("utf-8")


def test_markdown_becomes_a_notebook_and_unbundled_data_are_saved(tmp_path):
    text = (
        "# Cars\n\n```{r}\nmean(mtcars$mpg) # all\n```\nNot run:\n```{r, eval=FALSE}\nstop()\n```\n"
    )
    assert (
        run_port(write_file(tmp_path / "s.Rmd", text), tmp_path / "out" / "n.ipynb", False, 60) == 0
    )
    cells = json.loads((tmp_path / "out" / "n.ipynb").read_text("utf-8"))["cells"]
    assert [cell["cell_type"] for cell in cells] == ["code", "markdown", "code", "markdown"]
    assert "# all" in cells[2]["source"][-1]
    assert (tmp_path / "out" / "datasets-mtcars.rds").exists()
    assert run_check(tmp_path / "s.Rmd", tmp_path / "out" / "n.ipynb", tmp_path / "report", 60) == 0


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        ("x <- 1\nrepeat {}", 1, r"line 2 of s.R: it did not finish within 3 seconds"),
        ("x <- 1\ntools::pskill(Sys.getpid(), 9)", 1, r"line 2 of s.R: The R process died"),
        ("x <- 1\ny <- (2 +", 2, r"s.R:2: unexpected end of input"),
        (
            "install.packages('absent')\nlibrary(absent)",
            1,
            r"line 2 of s.R: there is no package called 'absent'",
        ),
        ("`<-`(1)", 1, "line 1 of s.R: "),
    ],
)
def test_a_script_that_does_not_finish_says_why(tmp_path, capsys, code, status, message):
    script = write_file(tmp_path / "s.R", code)
    for run in (
        lambda: run_check(script, None, tmp_path, 3),
        lambda: run_port(script, tmp_path / "p.py", False, 3),
    ):
        assert run() == status
        assert re.search(message, "".join(capsys.readouterr()))


def test_a_string_that_is_not_utf8_stays_in_r(tmp_path):
    port = port_code(tmp_path, "x <- '\\xff'\nnchar(x, 'bytes')")
    assert port.passed, port.format_text()
    assert port.count_statements()["verified"] == 2


def test_a_port_that_fails_or_hangs_does_not_pass(tmp_path):
    script = Script.read(write_file(tmp_path / "s.R", "x <- 1"))
    for code, message in (
        ("x = 1\n1 / 0", "ZeroDivisionError"),
        ("x = 1\nwhile True: pass", "within 6 seconds"),
    ):
        result = check_script(script, Port(tmp_path / "p.py", code), 6)
        assert not result.passed
        assert re.search(f"Python stops at line 2 of p.py: .*{message}", result.format_text())


def test_an_existing_output_file_is_not_replaced(tmp_path):
    script, output = write_file(tmp_path / "s.R", "x <- 1"), write_file(tmp_path / "p.py", "mine")
    assert run_port(script, output, False, 60) == 2
    assert output.read_text("utf-8") == "mine"


def test_stored_data_keep_their_names_and_types(r, tmp_path):
    r(
        """d <- data.frame(y = c(1, 4, 2, 8, 5), flag = c(NA, 1:4 > 2), day = .Date(1:5 * 3))
           m <- cbind(a = 1:2, b = 3:4); v <- c(p = 1, q = 2); fit <- glm(y ~ day, data = d)
           saveRDS(d, file.path(home, "d.rds")); saveRDS(v, file.path(home, "v.rds"))
           save(m, fit, file = file.path(home, "w.RData"))""",
        home=str(tmp_path),
    )
    script = """d <- readRDS("d.rds")
        b <- coef(lm(y ~ flag + day, d))
        v <- readRDS("v.rds")
        q <- v["q"]
        load("w.RData")
        column <- m[, "b"]
        frost <- state.x77["Ohio", "Frost"]"""
    port = port_code(tmp_path, script)
    assert "NOT TRANSLATED" not in port.content
    assert {finding.verdict for finding in port.result.findings} == {"match"}


def test_loaded_variables_get_their_python_names(r, tmp_path):
    saving = "lambda <- 2; my.d <- data.frame(a = 1:3); save(lambda, my.d, file = path)"
    r(saving, path=str(tmp_path / "stored.RData"))
    port = port_code(tmp_path, 'load("stored.RData")\nlambda * my.d$a')
    assert 'lambda_ = stored["lambda"]' in port.content
    assert [finding.verdict for finding in port.result.findings] == ["match"] * 3


def test_a_sourced_file_is_ported_in_place(tmp_path):
    write_file(tmp_path / "tools.R", "k <- 3\ntimes <- function(x) k * x\nidle <- function(z) z")
    port = port_code(tmp_path, 'source("tools.R") # helpers\ntimes(1:2)')
    assert "def times(x):" in port.content
    assert "def idle(z):" in port.content
    assert (port.result.findings[-1].verdict, port.files) == ("match", {})
    wrong = Port(tmp_path / "port.py", port.content.replace("k = 3", "k = 4"))
    assert (
        check_script(Script.read(tmp_path / "script.R"), wrong, 60).differences[0].r.step.line == 1
    )


def test_mathematical_labels_become_text(tmp_path):
    labels = {
        "expression(hat(f)(x[1]) <= Sigma^2)": "f\u0302(x_1) ≤ Σ²",
        'expression(paste("log ", -lambda))': "log -λ",
        "bquote(beta == .(k / 4))": "β = 0.5",
        'substitute(paste("{df} ", n), list(n = k))': "{df} 2",
    }
    calls = (f"plot(1, main = {call})" for call in labels)
    port = port_code(tmp_path, "\n".join(["k <- 2", *calls]))
    nodes = ast.walk(ast.parse(port.content))
    titles = [node.value for node in nodes if isinstance(node, ast.keyword) and node.arg == "main"]
    variables = {"k": 2, "base": base}
    assert [eval(ast.unparse(title), variables) for title in titles] == list(labels.values())


def test_any_text_gives_a_port_or_a_clear_error(tmp_path, capsys):
    random = Random(1)
    tokens = re.findall(r"[\w.]+|<-|\S|\n", IDIOMS[-1].read_text("utf-8"))
    texts = [LAB[: random.randrange(len(LAB))] for _ in range(2)]
    texts += [
        " ".join(random.choices(tokens, k=20)),
        "".join(map(chr, random.sample(range(999), 50))),
    ]
    for number, text in enumerate([*texts, "\n".join(generate_statements(random, 150))]):
        status = run_port(write_file(tmp_path / "s.R", text), tmp_path / f"{number}.py", False, 60)
        shown = capsys.readouterr()
        assert re.search(r"s\.R", shown.err) if status == 2 else "statements:" in shown.out
    assert "statements:" in shown.out, "the random calls must reach the translator"


def test_a_port_that_stops_is_not_blamed_for_what_r_assigns_later(tmp_path):
    script = Script.read(write_file(tmp_path / "s.R", "x <- 1\ny <- x + 1\nx <- 5"))
    result = check_script(script, Port(tmp_path / "p.py", "x = 1\ny = x[1]\nx = 5"), 60)
    assert (result.passed, result.differences) == (False, [])


@pytest.mark.parametrize(("power", "lines"), [(2, []), (3, [2])])
def test_a_port_by_hand_may_append_where_r_fills_in(tmp_path, power, lines):
    script = Script.read(
        write_file(tmp_path / "s.R", "e <- numeric(3)\nfor (k in 1:3) e[k] <- k^2")
    )
    code = f"e = []\nfor k in (1, 2, 3):\n    e.append(k**{power})"
    result = check_script(script, Port(tmp_path / "p.py", code), 60)
    assert [finding.r.step.line for finding in result.differences] == lines
    assert result.passed == (not lines)
