import json
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from pysml.interop import _installation
from pysml_validation.cli import validate
from pysml_validation.core.recordings import read_recording, record_case
from pysml_validation.core.suite import select_cases

ROOT = Path(__file__).parents[3]


@pytest.fixture
def without_r(monkeypatch):
    monkeypatch.delenv("R_HOME", raising=False)
    monkeypatch.setattr(_installation, "get_search_path", lambda: "")


@pytest.mark.slow
def test_full_report_has_no_external_resources(run_command, tmp_path):
    assert run_command("validate", "--recorded", "--out", tmp_path).exit_code == 0
    page = (tmp_path / "index.html").read_text("utf-8")
    targets = set(re.findall(r'(?:src|href)="([^"?]*)', page))
    anchors = {f"#{name}" for name in re.findall(r' id="([^"]*)"', page)}
    assert {target for target in targets if not target.startswith("data:")} <= anchors
    cats = json.loads((tmp_path / "results.json").read_text("utf-8"))["cases"][0]
    tables = {table["title"]: table["rows"] for table in cats["tables"]}
    assert [row[1] for row in tables["Support vectors"]] == [84, 0, 0]
    assert tables["Misclassified rows"][0][1:3] == ["28 of 144 (19.4%)"] * 2
    assert [row[2] for row in tables["Why scikit-learn differs"]] == [
        "45 of 144",
        "0 of 144",
        "0 of 144",
    ]


@pytest.mark.needs_r
def test_report_escapes_labels(run_command, tmp_path, monkeypatch):
    (cats,) = select_cases("e1071/cats")
    rename = (
        'train = new = test = train.assign(Sex=train.Sex.cat.rename_categories(["<b>$x^", "$"]))'
    )
    monkeypatch.setattr(
        validate,
        "select_cases",
        lambda pattern: [replace(cats, data=cats.data.add_step("", rename))],
    )
    assert run_command("validate", "--live", "--out", tmp_path).exit_code == 0
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "&lt;b&gt;$x^" in page
    assert "<b>$x^" not in page


@pytest.mark.usefixtures("without_r")
def test_validate_reports_its_fallback_to_recordings(run_command, tmp_path):
    result = run_command("validate", "base/runif", "--out", tmp_path)
    assert result.exit_code == 0
    assert "recorded R results. R is not on PATH" in result.output
    assert "<b>recorded</b>" in (tmp_path / "index.html").read_text("utf-8")


@pytest.mark.usefixtures("without_r")
@pytest.mark.slow
def test_commands_that_need_r_fail_without_it(run_command, tmp_path):
    for arguments in (
        ["validate", "base/runif", "--live", "--out", tmp_path],
        ["record", "base/runif"],
        ["doctor"],
    ):
        result = run_command(*arguments)
        assert result.exit_code == 1
        assert "R is not on PATH" in result.output


@pytest.mark.needs_r
def test_doctor_accepts_a_working_installation(run_command):
    result = run_command("doctor")
    assert result.exit_code == 0
    assert re.search(r"e1071 +1\.", result.output)


def test_exit_code_is_1_without_cases_and_2_for_invalid_input(run_command, tmp_path):
    assert run_command("validate", "no-such-case", "--out", tmp_path).exit_code == 1
    (tmp_path / "file").touch()
    assert run_command("validate", "--out", tmp_path / "file" / "directory").exit_code == 2
    assert run_command("validate", "--no-such-option").exit_code == 2


def test_recording_round_trips_with_its_versions(r_session, tmp_path):
    (case,) = select_cases("e1071/cats")
    record_case(r_session, case, tmp_path / "recording")
    recorded = read_recording(case, case.build_variables(), tmp_path / "recording")
    assert set(recorded.versions) == {"R", "e1071"}
    assert recorded.result.quantities["rho"] == pytest.approx(0.6149905750)


@pytest.mark.slow
def test_wheel_contains_every_source_file(tmp_path):
    destinations = {
        "pysml": "pysml",
        "validation": "pysml_validation",
        "r_scripts": "pysml_validation/r_scripts",
    }
    for directory in destinations:
        shutil.copytree(
            ROOT / directory, tmp_path / directory, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    expected = {
        f"{destination}/{path.relative_to(tmp_path / directory).as_posix()}"
        for directory, destination in destinations.items()
        for path in (tmp_path / directory).rglob("*.*")
    }
    build = [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "--no-build-isolation", "."]
    subprocess.run(build, cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert expected - set(wheel.namelist()) == set()
