"""Each test injects one fault and runs the real command."""

import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from pysml.boosting import gradient_boosting
from pysml.r.e1071 import SVM
from pysml.svm.path import RegularizationPath
from pysml_validation.cli import app, validate
from pysml_validation.core import recordings
from pysml_validation.core.case import Workaround
from pysml_validation.core.suite import select_cases
from pysml_validation.packages.e1071.tolerances import SVM as SVM_TOLERANCE

(CATS,) = select_cases("e1071/cats")


@pytest.fixture
def run_validate(tmp_path, monkeypatch):
    def invoke_validate(case=CATS, mode="--recorded"):
        monkeypatch.setattr(validate, "select_cases", lambda pattern: [case])
        result = CliRunner().invoke(
            app, ["validate", mode, "--out", str(tmp_path)], catch_exceptions=False
        )
        (entry,) = json.loads((tmp_path / "results.json").read_text("utf-8"))["cases"]
        return result.exit_code, entry

    return invoke_validate


def inject_fault(monkeypatch, field, change):
    original = SVM.__init__

    def init_with_fault(self, *arguments):
        original(self, *arguments)
        setattr(self, field, change(getattr(self, field)))

    monkeypatch.setattr(SVM, "__init__", init_with_fault)


def perturb_one_entry(value):
    return lambda coefs: coefs + np.where(np.arange(len(coefs)) == 3, value, 0)[:, None]


def test_without_a_fault_the_run_passes(run_validate):
    exit_code, entry = run_validate()
    assert (exit_code, entry["verdict"], entry["source"]) == (0, "match", "recorded")


@pytest.mark.parametrize("mode", ["--recorded", pytest.param("--live", marks=pytest.mark.needs_r)])
@pytest.mark.parametrize(
    ("field", "change"),
    [
        pytest.param("coefs", np.negative, id="flipped sign"),
        pytest.param("index", lambda index: index - 1, id="index off by one"),
        pytest.param("coefs", perturb_one_entry(10 * SVM_TOLERANCE.limit), id="ten tolerances"),
        pytest.param("coefs", perturb_one_entry(np.nan), id="NaN"),
        pytest.param("rho", lambda rho: None, id="missing quantity"),
    ],
)
def test_a_wrong_field_fails_the_run(run_validate, monkeypatch, field, change, mode):
    inject_fault(monkeypatch, field, change)
    exit_code, entry = run_validate(mode=mode)
    assert (exit_code, entry["verdict"]) == (1, "differs")
    assert [row["name"] for row in entry["quantities"] if not row["passed"]] == [field]


def test_a_dropped_row_fails_the_run(run_validate, monkeypatch):
    original = SVM.predict
    monkeypatch.setattr(
        SVM, "predict", lambda self, new, **options: original(self, new[:-1], **options)
    )
    exit_code, entry = run_validate()
    assert (exit_code, entry["verdict"]) == (1, "differs")
    assert "predictions" in entry["reason"]


def test_unexpected_exception_is_an_error(run_validate, monkeypatch):
    inject_fault(monkeypatch, "rho", lambda rho: 1 / 0)
    exit_code, entry = run_validate()
    assert (exit_code, entry["verdict"]) == (1, "error")


@pytest.mark.parametrize(
    "change",
    [
        {"call": "svm(Sex ~ ., data = train, cost = 1)"},
        {"seed": 2},
        {"data": CATS.data.add_step("", "train = train.assign(Hwt=train.Hwt + 1e-13)")},
    ],
    ids=["call", "seed", "data"],
)
def test_a_stale_recording_fails_the_run(run_validate, change):
    exit_code, entry = run_validate(replace(CATS, **change))
    assert (exit_code, entry["verdict"]) == (1, "error")
    assert "stale" in entry["reason"]


@pytest.mark.parametrize("content", [None, b"", gzip.compress(b"{", mtime=0)[:-3]])
def test_a_missing_or_damaged_recording_fails_the_run(run_validate, monkeypatch, tmp_path, content):
    if content is not None:
        (tmp_path / "recording").write_bytes(content)
    monkeypatch.setattr(recordings, "get_recording_path", lambda case: tmp_path / "recording")
    exit_code, entry = run_validate()
    assert (exit_code, entry["verdict"]) == (1, "error")


@pytest.mark.needs_r
def test_r_is_off_requires_a_matching_workaround(run_validate):
    (case,) = select_cases("e1071/predict-matches-names")
    exit_code, entry = run_validate(
        replace(case, workaround=Workaround("a claim", case.call)), "--live"
    )
    assert (exit_code, entry["verdict"]) == (1, "differs")


def test_undocumented_rejection_fails_the_run(run_validate):
    (case,) = select_cases("e1071/unknown-argument")
    exit_code, entry = run_validate(replace(case, rejection_reason=None))
    assert (exit_code, entry["verdict"]) == (1, "differs")


@pytest.mark.parametrize("name", ["svmpath/r-fails-cats", "svmpath/r-fails-cats-unscaled"])
def test_suboptimal_path_is_not_attributed_to_r(run_validate, monkeypatch, name):
    original = RegularizationPath.interpolate_solution
    monkeypatch.setattr(
        RegularizationPath,
        "interpolate_solution",
        lambda path, lambdas: original(path, lambdas * (1 + 1e-5)),
    )
    exit_code, entry = run_validate(*select_cases(name))
    assert (exit_code, entry["verdict"]) == (1, "differs")
    assert "duality gap" in entry["reason"]


def test_a_gbm_mismatch_names_the_first_split_that_differs(run_validate, monkeypatch):
    (case,) = select_cases("gbm/gaussian-boston")
    run_batch = gradient_boosting._Booster.run_batch

    def run_with_fault(*arguments):
        ensemble, curves = run_batch(*arguments)
        ensemble.get_tree(6)["threshold"][0] += 0.01
        return ensemble, curves

    monkeypatch.setattr(gradient_boosting._Booster, "run_batch", run_with_fault)
    exit_code, entry = run_validate(case)
    (table,) = (t for t in entry["tables"] if "first split" in t["title"])
    expected, actual = table["rows"]
    assert (exit_code, expected[1:3], actual[4]) == (1, [7, 0], pytest.approx(expected[4] + 0.01))
