"""Isolation of a script and its port from the user's files."""

import subprocess
import time
from pathlib import Path

import pytest

from pysml_validation.porting.check_command import check_script
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.verify import verifier, workspace
from pysml_validation.porting.verify.python_runner import Port, run_port

FILES = {"data/x.csv": "v\n1\n2\n", "code/notes.txt": "mine\n", ".here": ""}


@pytest.fixture
def project(tmp_path):
    for name, text in FILES.items():
        (path := tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    yield tmp_path / "project"
    assert {name: (tmp_path / "project" / name).read_text() for name in FILES} == FILES


@pytest.fixture
def bubblewrap(project):
    if problem := workspace.diagnose_isolation(project):
        pytest.skip(problem)


@pytest.fixture
def no_bubblewrap(monkeypatch):
    for module in (workspace, verifier):
        monkeypatch.setattr(module, "diagnose_isolation", lambda _: "bubblewrap is not installed")


def check_code(project, r_code, python_code):
    (path := project / "code" / "script.R").write_text(r_code)
    return check_script(Script.read(path), Port(path.with_name("port.py"), python_code), 120)


@pytest.mark.needs_r
@pytest.mark.usefixtures("bubblewrap")
def test_writes_by_absolute_path_are_discarded(project):
    (outside := project.parent / "outside.txt").write_text("mine")
    r_code = f"""
        total <- sum(read.csv(file.path(getwd(), "../data/x.csv"))$v)
        directory <- getwd()
        local({{connection <- file("{outside}"); open(connection, "w"); close(connection)}})
        system("rm {project}/code/notes.txt")
        is_present <- file.exists("notes.txt")"""
    python_code = f"""
import os, shutil, pandas as pd
from pysml import interop
total = pd.read_csv("{project}/data/x.csv").v.sum()
directory = os.getcwd()
shutil.rmtree("{project}/data")
interop.RSession().run("unlink(path)", path="{project}/code/notes.txt")
is_present = os.path.exists("notes.txt")"""
    result = check_code(project, r_code, python_code)
    assert result.passed, result.format_text()
    assert outside.read_text() == "mine"


@pytest.mark.usefixtures("bubblewrap")
def test_other_directories_are_read_only(project):
    with workspace.open_workspace(project / "code") as opened:
        command = [*opened.launcher, "test", "-w", str(Path.home())]
        assert subprocess.run(command).returncode == 1


@pytest.mark.usefixtures("bubblewrap")
def test_numba_cache_is_effective(project):
    code = """
from pysml._core.random import mersenne_twister
from pysml.r import base
base.runif(1)
miss_count = len(mersenne_twister.fill_uniform.stats.cache_misses)"""
    port = Port(project / "port.py", code)
    steps = [run_port(port, project, 120) for _ in range(2)][-1]
    assert steps[-1].variables["miss_count"].numbers == [0]


@pytest.mark.parametrize("mode", ["bubblewrap", "no_bubblewrap"])
def test_files_replace_the_originals(project, mode, request):
    request.getfixturevalue(mode)
    files = {str(project / "data/x.csv"): b"new ", "sub/y.csv": b"added "}
    with workspace.open_workspace(project / "code", files) as opened:
        code = "cat ../data/x.csv sub/y.csv notes.txt && rm -r ../data notes.txt"
        output = subprocess.check_output([*opened.launcher, "sh", "-c", code], cwd=opened.directory)
    assert output == b"new added mine\n"


@pytest.mark.needs_r
@pytest.mark.usefixtures("no_bubblewrap")
def test_copy_has_parent_data_and_is_announced(project):
    r_code = 'total <- sum(read.csv("../data/x.csv")$v)\nwriteLines("new", "notes.txt")'
    python_code = (
        'total = len(open("../data/x.csv").readlines())\nopen("notes.txt", "w").write("?")'
    )
    result = check_code(project, r_code, python_code)
    assert [row["state"] for row in result.list_statement_rows()] == ["match", "differs"]
    assert "absolute path are not protected" in result.format_text()


@pytest.mark.usefixtures("bubblewrap")
def test_a_file_that_another_program_keeps_writing_is_not_output(project):
    with workspace.open_workspace(project / "code") as opened:
        time.sleep(0.05)  # A file system's clock lags.
        (project / "code" / "server.log").write_text("first\nsecond\n")
        files = {"server.log": (opened.creation_ns, b"first\n"), "notes.txt": (1, b"new\n")}
        assert opened.select_own_files(files) == {"notes.txt": b"new\n"}
