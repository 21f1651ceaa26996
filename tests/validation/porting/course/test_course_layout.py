"""The parts of a course's port that need no R: discovery, names, writing and jobs."""

import os
import time
from functools import partial
from pathlib import Path

import pytest

from pysml import InputError
from pysml_validation.porting.course.discovery import discover_course
from pysml_validation.porting.course.jobs import JobFailure, run_jobs
from pysml_validation.porting.course.naming import FileNames, allocate_module_paths
from pysml_validation.porting.course.options import CourseOptions
from pysml_validation.porting.course.output_tree import OutputTree
from pysml_validation.porting.port_command import run_course_port


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


def test_discovery(tmp_path):
    names = ("a.r", "b.QMD", "._a.R", "packrat/x.R", "old/.pysml-port", "old/x.R", "data/x.csv")
    write_files(tmp_path, dict.fromkeys(names, "") | {"R/c.R": 'read.csv("data/x.csv")'})
    (tmp_path / "cycle").symlink_to(tmp_path)
    (tmp_path / "broken.R").symlink_to(tmp_path / "absent")
    course = discover_course(tmp_path)
    assert list(map(course.format_path, course.codes)) == ["R/c.R", "a.r", "b.QMD", "broken.R"]
    assert [path.name for path in course.skipped] == ["cycle", "packrat"]
    assert course.working_directories[tmp_path / "R/c.R"] == course.root == tmp_path


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('read.csv("../x.csv")', "a"),
        ('file.path("..", name)', "a"),
        ('here::here("x.csv")', "."),
        ('# read.csv("../x.csv")\nread.csv("../absent.csv")', "a/labs"),
    ],
)
def test_the_root_contains_the_data(tmp_path, code, expected):
    write_files(tmp_path, {"a/labs/1.R": code, "a/x.csv": "", ".here": ""})
    assert discover_course(tmp_path / "a/labs").root == tmp_path / expected


def test_names_are_distinct_and_hide_no_module(tmp_path):
    write_files(tmp_path, {"Index.html": "", "test.py": ""})
    names, helpers = (
        FileNames("[start](Index.html)"),
        [tmp_path / name for name in ("a/u.R", "b/U.R", "1 class.R")],
    )
    modules = allocate_module_paths({tmp_path / "s.R": helpers}, names)
    assert [modules[path].name for path in helpers] == ["u.py", "U_helper.py", "helper_1_class.py"]
    scripts = ("A.R", "a.R", "a.r", "a.Rmd", "random.R", "numpy.R", "test.R", "u.R")
    stems = [names.allocate_port_path(tmp_path / name, ".py", False).stem for name in scripts]
    assert stems == ["A", "a_R", "a_r_2", "a_Rmd", "random_R", "numpy_R", "test", "u_R"]
    assert names.allocate_port_path(tmp_path / "random.Rmd", ".ipynb", False).stem == "random"
    assert names.allocate_path(tmp_path / "index.html").name == "index_2.html"


@pytest.mark.parametrize(
    ("output", "force", "message"),
    [
        ("course", True, "contains the course"),
        (".", True, "contains the course"),
        ("course/data", True, "holds files of the course"),
        ("course/a.R", True, "is a file"),
        ("a.py", True, "names a file"),
        ("out", False, "pass --force"),
    ],
)
def test_an_output_that_endangers_files_is_rejected(tmp_path, capsys, output, force, message):
    files = {"course/a.R": "1", "course/data/x.csv": "x", "out/a.py": "edited"}
    write_files(tmp_path, files)
    assert run_course_port(tmp_path / "course", CourseOptions(tmp_path / output, force)) == 2
    assert message in capsys.readouterr().err
    paths = (path for path in tmp_path.rglob("*") if path.is_file())
    assert {path.relative_to(tmp_path).as_posix(): path.read_text() for path in paths} == files


def test_a_conflict_writes_nothing(tmp_path):
    write_files(tmp_path, {"out/x.csv": "edited", "mine/a.py": "mine"})
    output, root = tmp_path / "out", Path("/course")
    (output / "linked").symlink_to(tmp_path / "mine")
    files = {root / "a.py": b"port", root / "x.csv": b"data"}
    with pytest.raises(InputError, match="exists with other content"):
        OutputTree(output, root, force=False).write_files(files)
    assert not (output / "a.py").exists()
    (tree := OutputTree(output, root, force=True)).write_files(files)
    assert (output / "x.csv").read_text() == "data"
    with pytest.raises(InputError, match="another port"):
        tree.write_files({root / "x.csv": b"other"})
    with pytest.raises(InputError, match="symbolic link"):
        tree.write_files({root / "linked/a.py": b"port"})


def test_a_job_that_fails_does_not_stop_the_others():
    jobs = {"crash": partial(os._exit, 3), "error": partial(int, "x"), "result": partial(abs, -2)}
    outcomes = dict(run_jobs(jobs, 2, 120))
    assert outcomes["result"] == 2
    assert "ended with 3" in outcomes["crash"].reason
    assert "ValueError" in outcomes["error"].reason
    assert dict(run_jobs({"hang": partial(time.sleep, 600)}, 1, 0.2)) == {
        "hang": JobFailure("Porting it did not finish within 0.2 seconds.")
    }
