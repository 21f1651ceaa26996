"""The code that the report shows runs in a fresh R or Python. PYSML_ALL_CASES=1 tests all."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from pysml.r import base
from pysml_validation.bridge import RSession, get_search_path
from pysml_validation.core.package_spec import list_optional_packages, list_specs
from pysml_validation.core.r_runner import run_r
from pysml_validation.core.r_sources import collect_definitions
from pysml_validation.core.suite import list_package_cases
from pysml_validation.core.versions import get_r_versions

pytestmark = pytest.mark.slow

# Each script runs in a fork of the new process, which is as fresh as the process and starts sooner.
# The package is loaded beforehand to save time, but only a script can attach it.
RUN_R_SCRIPTS = r"""invisible(loadNamespace("<package>"))
for (path in commandArgs(TRUE)) {
  run_script <- function() tryCatch({ source(path); TRUE }, error = conditionMessage)
  job <- parallel::mcparallel(run_script(), silent = TRUE)
  writeLines(gsub("\n", " ", toString(parallel::mccollect(job)[[1]])))
}"""
CHECKED_SCRIPT = """library(e1071)
set.seed(3)
rows <- MASS::cats[sample(144, 60), ]
validated <- svm(Hwt ~ Bwt, rows, cross = 5)
names(rows)[1] <- "the sex"
misnamed <- svm(Hwt ~ ., rows)
"""
RUN_PYTHON_SCRIPTS = "import runpy, sys; [runpy.run_path(path) for path in sys.argv[1:]]"


@pytest.fixture(scope="module")
def r_session():
    """A separate R session, because a package that another test attached can hide an error."""
    with RSession() as session:
        yield session


def select_sample(cases, get_key):
    """Return one case for each value of `get_key`."""
    if os.environ.get("PYSML_ALL_CASES"):
        return cases
    return list({get_key(case): case for case in cases}.values())


def list_used_definitions(case):
    code = case.workaround.code if case.workaround else case.call
    return bool(case.workaround), *collect_definitions(code)[:1]


def write_scripts(scripts, directory, suffix):
    paths = [directory / f"script_{index}{suffix}" for index in range(len(scripts))]
    for path, script in zip(paths, scripts, strict=True):
        path.write_text(script, "utf-8")
    return paths


def run_vanilla_r(path, *arguments):
    command = [shutil.which("Rscript", path=get_search_path()), "--vanilla", path, *arguments]
    return subprocess.check_output(command, cwd=path.parent, text=True)


def is_shown_error(session, case, part, message):
    """Return whether the harness gets the same error for the call, which the report then shows."""
    expected = run_r(session, case, case.build_variables())["answer"].get("stopped")
    return part == "answer" and expected is not None and message.split()[:3] == expected.split()[:3]


@pytest.mark.needs_r
@pytest.mark.parametrize("name", [spec.name for spec in list_specs()])
def test_r_code_runs_in_a_vanilla_process(r_session, tmp_path, name):
    if name in list_optional_packages() and name not in get_r_versions(r_session, [name]):
        pytest.skip(f"The optional R package {name} is not installed.")
    cases = select_sample(list_package_cases(name), list_used_definitions)
    scripts = [(case, "answer", case.format_r_code()) for case in cases]
    scripts += [(c, "workaround", c.format_workaround_code()) for c in cases if c.workaround]
    driver = RUN_R_SCRIPTS.replace("<package>", cases[0].adapter.package)
    paths = write_scripts([driver, *(code for *_, code in scripts)], tmp_path, ".R")
    outcomes = run_vanilla_r(*paths).splitlines()
    unexpected_errors = [
        f"{case.name}, {part}: {outcome}"
        for (case, part, _), outcome in zip(scripts, outcomes, strict=True)
        if outcome != "TRUE" and not is_shown_error(r_session, case, part, outcome)
    ]
    assert unexpected_errors == []


def test_python_code_runs_in_a_fresh_process(tmp_path):
    cases = [case for spec in list_specs() for case in list_package_cases(spec.name)]
    accepted = [case for case in cases if not case.expected_error]
    sample = select_sample(accepted, lambda case: case.name.partition("/")[0])
    paths = write_scripts([case.format_python_code() for case in sample], tmp_path, ".py")
    subprocess.run([sys.executable, "-c", RUN_PYTHON_SCRIPTS, *paths], cwd=tmp_path, check=True)


@pytest.mark.needs_r
def test_code_of_a_checked_script_reproduces_its_fits(run_command, tmp_path):
    (script,) = write_scripts([CHECKED_SCRIPT], tmp_path, ".R")
    output_directory, scope = tmp_path / 'a "report"', {}
    assert run_command("check", script, "--out", output_directory).exit_code == 0
    first, second = json.loads((output_directory / "results.json").read_text("utf-8"))["cases"]
    exec(first["python_code"], scope)
    assert base.runif(1) == first["values"]["next_runif"]["r"]
    r_scripts = [f"{first['r_code']}\ncat(m$MSE)", second["workaround_code"]]
    errors, printed_model = map(run_vanilla_r, write_scripts(r_scripts, tmp_path, ".R"))
    np.testing.assert_allclose([*map(float, errors.split())], scope["m"].MSE, 1e-6)
    assert "Number of Support Vectors" in printed_model
