"""`pysml port DIRECTORY`, with R live."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from pysml_validation.porting.course.agreement import build_shared_code, run_caller
from pysml_validation.porting.course.file_porter import FileJob
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.verify.local_modules import read_imported_modules

pytestmark = pytest.mark.needs_r

PYSML = [sys.executable, "-c", "from pysml_validation.cli import app; app()"]
TABLE = "x,y\n1,2\n2,4.5\n3,6\n"
COURSE = {
    "R/my utils.R": """\
library(stats)
source("../R/core.R")
# The mean squared error.
mse <- function(y, fit) mean(square(y - fit)) + tolerance
show_third <- function(x) print(x / 3)
never <- function(z) z + 1
""",
    "R/core.R": "tolerance <- 1e-3\nsquare <- function(x) x * x\n",
    "R/setup.R": """\
cat("ready\\n")
scaled <- function(x) x * factor_
twice <- function(x) 2 * scaled(x)
label <- function(x) deparse(substitute(x))
limit <- 1
half <- function(x) x / 2
stopifnot(factor_ > 0)
""",
    "labs/é 1.R": """\
source("../R/my utils.R")
d <- readLines(file.path("..", "data", paste0("d", ".csv")))
mse(c(1, 2, 3, 4), c(1, 2))
show_third(c(a = 1, b = 2))
2 + nrow(women)
""",
    "labs/random.R": """\
factor_ <- 2
source("../R/my utils.R")
source("../R/setup.R")
limit <- 5
mse(3, 1) + twice(half(limit))
writeLines("a", "results/a.txt")
""",
    "labs/random.Rmd": """\
![](../img/a%20b.png)
```{r}
sum(women$height) + dsignrank(1, 5) + nlme::fdHess(1, sin)$mean
```
""",
    "labs/<b>.R": "x <- (",
    "labs/results/.keep": "",
    "data/d.csv": TABLE,
    "data/unused.csv": TABLE,
    "img/a b.png": "",
    "renv/activate.R": "stop()",
    ".hidden/a.R": "stop()",
}


def write_course(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, "utf-8")
    return directory


def list_files(directory):
    return {p.relative_to(directory).as_posix() for p in directory.rglob("*") if p.is_file()}


def run_command(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), capture_output=True, text=True, **options)


def read_entries(output):
    return {
        item["path"]: item for item in json.loads((output / "results.json").read_text())["files"]
    }


@pytest.fixture(scope="module")
def ported_course(tmp_path_factory):
    """The output is written inside the course, and then moved away before the course is deleted."""
    directory = tmp_path_factory.mktemp("ported")
    course, summary = write_course(directory / "course", COURSE), directory / "summary.json"
    options = "--jobs", 2, "--summary", summary
    process = run_command(*PYSML, "port", course, "-o", course / "out", *options)
    output = (course / "out").rename(directory / "out")
    assert list_files(course) == COURSE.keys()
    shutil.rmtree(course)
    return process, output


def test_each_file_has_a_verdict(ported_course):
    process, output = ported_course
    entries = read_entries(output)
    assert {path: entry["verdict"] for path, entry in entries.items()} == {
        **dict.fromkeys(("R/core.R", "R/my utils.R"), "module"),
        **dict.fromkeys(("labs/é 1.R", "labs/random.R", "labs/random.Rmd"), "passed"),
        "R/setup.R": "included",
        "labs/<b>.R": "error",
    }
    assert (process.returncode, process.stderr) == (1, "")
    assert "[7/7]" in process.stdout
    assert "unexpected end of input" in entries["labs/<b>.R"]["message"]
    assert "<b>.R" not in (output / "index.html").read_text("utf-8")
    summary = json.loads((output.parent / "summary.json").read_text())
    assert summary["native"] == sum(entry["counts"]["native"] for entry in entries.values())


def test_the_output_has_only_what_the_ports_need(ported_course):
    assert list_files(ported_course[1]) == {
        *(".pysml-port", "index.html", "results.json", "requirements.txt"),
        *("R/core.py", "R/my_utils.py", "R/setup.py", "R/setup_script.py"),
        *("labs/é 1.py", "labs/random_R.py", "labs/random.ipynb", "data/d.csv", "img/a b.png"),
        "package_data/datasets-women.rds",
    }


def test_ports_run_without_the_course(ported_course):
    labs = ported_course[1] / "labs"
    first, second = (
        run_command(sys.executable, "-B", name, cwd=labs, check=True).stdout.split()
        for name in ("é 1.py", "random_R.py")
    )
    assert (float(first[0]), float(first[-1])) == (pytest.approx(2.001), 17)
    assert (second[0], float(second[1])) == ("ready", pytest.approx(14.001))
    (labs / "results/a.txt").unlink()


def test_helpers_are_imported_or_have_a_reason(ported_course):
    output = ported_course[1]
    code, module = ((output / name).read_text() for name in ("labs/random_R.py", "R/my_utils.py"))
    assert "from my_utils import mse" in code
    assert "def mse" not in code
    assert "label" not in code
    assert "# The mean squared error.\ndef mse" in module
    assert "def never" in module
    assert read_imported_modules(code, output / "labs").keys() == {
        f"../R/{name}.py" for name in ("core", "my_utils", "setup")
    }
    entries = read_entries(output)
    assert not entries["labs/é 1.R"]["inlined"]
    assert {item["code"]: item["reason"] for item in entries["labs/random.R"]["inlined"]} == {
        "scaled": "it uses the script's variable factor_",
        "twice": "it uses scaled, which is inlined",
        "limit": "its name is assigned more than once",
        **dict.fromkeys(
            ('cat("ready\\n")', "stopifnot(factor_ > 0)"), "it runs at each call of source"
        ),
    }


def test_the_report_names_what_needs_r(ported_course):
    output = ported_course[1]
    entry = read_entries(output)["labs/random.Rmd"]
    assert (entry["r_packages"], entry["native_share"]) == (["nlme"], 0)
    assert "nlme::fdHess has no native translation" in entry["statements"][0]["reasons"]
    requirements = (output / "requirements.txt").read_text()
    assert requirements.startswith("pysml-r[r]>=")
    assert 'install.packages(c("nlme"))' in requirements


@pytest.fixture(params=[8, 120], ids=["short TMPDIR", "TMPDIR too long for a socket"])
def temporary_directory(request):
    with tempfile.TemporaryDirectory(prefix="t" * request.param) as directory:
        yield Path(directory)


def test_a_crash_and_an_interrupt_keep_the_other_files(tmp_path, temporary_directory, wait_until):
    files = {
        "labs/b.R": "tools::pskill(Sys.getpid(), tools::SIGKILL)",
        "labs/c.R": 'length(readLines("../data/d.csv")) + dsignrank(1, 5)',
        "labs/d.R": "repeat {}",
        "data/d.csv": TABLE,
    }
    course, output = write_course(tmp_path / "course", files), tmp_path / "out"
    options = "--native-only", "--format", "ipynb"
    with subprocess.Popen(
        [*PYSML, "port", course / "labs", "-o", output, *options],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        env=os.environ | {"TMPDIR": str(temporary_directory)},
    ) as process:
        try:
            lines = [process.stdout.readline() for _ in range(2)]
            assert lines[0].startswith("[1/3] b.R: error. R stopped"), lines
            children = psutil.Process(process.pid).children
            wait_until(lambda: any(map(is_r_process, children(recursive=True))))
            descendants = children(recursive=True)
            os.killpg(process.pid, signal.SIGINT)
            remainder = process.communicate(timeout=60)[0]
        finally:
            process.kill()
    assert (process.returncode, "Traceback" in remainder) == (130, False)
    verdicts = [entry["verdict"] for entry in read_entries(output).values()]
    assert verdicts == ["error", "incomplete", "interrupted"]
    assert {"labs/c.ipynb", "data/d.csv"} <= list_files(output)
    wait_until(lambda: not any(map(is_running, descendants)))
    assert not list(temporary_directory.glob("pysml-*"))


def is_r_process(process):
    try:
        return any(argument.endswith("_worker.py") for argument in process.cmdline())
    except psutil.NoSuchProcess:
        return False


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_wrong_module_is_not_imported(tmp_path):
    code = f'source("h.R")\nhalf(3)\nfile.exists(c(paste0(".", "Renviron"), "{tmp_path}/h.R"))'
    files = {"a.R": code, "h.R": "half <- function(x) x / 2", ".Renviron": ""}
    script, helper = write_course(tmp_path, files) / "a.R", tmp_path / "h.R"
    runs = [run_caller(Script.read(script), 120)]
    shared = build_shared_code(runs, {helper: tmp_path / "h.py"})
    module = shared.modules[helper]
    shared.modules[helper] = replace(module, content=module.content.replace("/ 2", "/ 3"))
    result = FileJob(script, tmp_path, tmp_path / "a.py", tmp_path, tmp_path, shared, 120, False)()
    assert (result.verdict, result.imported_helpers) == ("passed", [])
    assert result.inlined[0].reason == "the port fails its verification with the module"
    assert b"def half" in result.generated_files[tmp_path / "a.py"]
    assert tmp_path / ".Renviron" not in result.needed_paths
    assert result.warnings == [f"The port uses the absolute path {helper}."]
