import json
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from pysml.r.stats import _linear_base
from pysml_validation.core.verdict import Verdict
from pysml_validation.fuzzing import shrinking
from pysml_validation.fuzzing.evaluator import CaseEvaluator
from pysml_validation.fuzzing.schedule import generate_case, select_case_indices
from pysml_validation.fuzzing.serialization import load_case, save_case


def test_pattern_selects_the_indices_of_its_methods():
    indices = select_case_indices("stats/*lm", 6)
    assert [generate_case(5, index).function for index in indices] == ["lm", "glm"] * 3
    assert select_case_indices("no such method", 6) == []


def test_case_is_deterministic_and_round_trips_through_its_file(tmp_path):
    for index in range(75):
        save_case(generate_case(3, index), tmp_path / "case.json")
        saved, regenerated = load_case(tmp_path / "case.json"), generate_case(3, index)
        assert (saved.format_call(), saved.seed) == (regenerated.format_call(), regenerated.seed)
        assert saved.seed != generate_case(4, index).seed
        for name in ("train", "new"):
            tables = getattr(saved, name), getattr(regenerated, name)
            pd.testing.assert_frame_equal(*tables, check_index_type=False, check_dtype=False)


@pytest.mark.needs_r
def test_injected_fault_is_found_shrunk_and_rerun(run_command, tmp_path, monkeypatch):
    original = _linear_base.LinearModel.__init__

    def init_with_fault(model, *arguments):
        original(model, *arguments)
        model.coefficients += 1e-6 * (1 + model.coefficients.abs())

    with monkeypatch.context() as patch:
        patch.setattr(_linear_base.LinearModel, "__init__", init_with_fault)
        run = run_command("validate", "stats/lm", "--random", 1, "--seed", 7, "--out", tmp_path)
        assert run.exit_code == 1
        (failure,) = json.loads((tmp_path / "random-7.json").read_text("utf-8"))["failures"]
        shrunk, generated = load_case(Path(failure["file"])), generate_case(7, failure["number"])
        assert (failure["group"], failure["verdict"]) == ("lm", "differs")
        assert len(shrunk.train) <= 4 < len(generated.train)
        assert len(shrunk.train.columns) == 2
        rerun = run_command("validate", "--rerun", failure["file"], "--out", tmp_path)
        assert (rerun.exit_code, "coefficients" in rerun.output) == (1, True)
    assert run_command("validate", "--rerun", failure["file"], "--out", tmp_path).exit_code == 0


@pytest.mark.parametrize(
    "arguments",
    [
        ("--seed", 1),
        ("--random", 5, "--recorded"),
        ("svm", "--rerun", __file__),
        ("--rerun", __file__),
    ],
)
def test_invalid_options_give_exit_code_2(run_command, tmp_path, arguments):
    assert run_command("validate", *arguments, "--out", tmp_path).exit_code == 2


@pytest.mark.needs_r
def test_r_timeout_fails_only_its_case(build_case):
    case = build_case("stats", "lm")
    with CaseEvaluator(timeout_seconds=0.5) as evaluator:
        result = evaluator.evaluate_case(replace(case, arguments={"subset": "repeat {}"}))
        assert (result.verdict, "did not finish" in result.reason) == (Verdict.ERROR, True)
        evaluator.session.timeout_seconds = 60
        assert evaluator.evaluate_case(case).verdict is Verdict.MATCH


def test_rejection_passes_only_if_it_is_documented(build_case, evaluator):
    wide = build_case("stats", "loess", terms=("a",), arguments={"span": "2"})
    assert evaluator.evaluate_case(wide).verdict is Verdict.REFUSED
    unlisted = build_case("stats", "lm", arguments={"singular.ok": "TRUE"})
    assert evaluator.evaluate_case(unlisted).verdict is Verdict.DIFFERS


def test_shrinking_stops_at_its_timeout(build_case, evaluator, monkeypatch):
    case = build_case("stats", "lm", arguments={"singular.ok": "TRUE"})
    result = evaluator.evaluate_case(case)
    assert len(shrinking.shrink_case(case, result, evaluator.evaluate_case).train) < len(case.train)
    monkeypatch.setattr(shrinking, "TIMEOUT_SECONDS", -1)
    assert shrinking.shrink_case(case, result, evaluator.evaluate_case) is case
