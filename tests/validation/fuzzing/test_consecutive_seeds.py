"""Random cases of consecutive seeds. A case that fails must be listed here with its cause."""

import json

import pytest

from pysml_validation.fuzzing.schedule import generate_case

pytestmark = [pytest.mark.needs_r, pytest.mark.slow]

SEEDS = range(1, 9)
CASE_COUNT = 100
# By seed and case index, why the case is not verified.
KNOWN_MISMATCHES = {
    (5, 78): "Rounding decides between two costs, because the unscaled predictor is about 1e-6.",
    (8, 45): "mgcv's search ends at another edf than R's. The cause is not traced.",
}
METHODS = {"svm", "tune", "gbm", "lm", "glm", "gam", "loess", "smooth.spline", "ksmooth"}
METHODS |= {"rpart", "tree", "randomForest"}


@pytest.mark.parametrize("seed", SEEDS)
def test_every_case_passes_unless_it_is_a_known_mismatch(run_command, tmp_path, seed):
    run = run_command("validate", "--random", CASE_COUNT, "--seed", seed, "--out", tmp_path)
    results = json.loads((tmp_path / f"random-{seed}.json").read_text("utf-8"))
    failures = results["failures"]
    assert [item for item in failures if (seed, item["number"]) not in KNOWN_MISMATCHES] == []
    assert run.exit_code == bool(failures)
    assert results["all"]["match"] > CASE_COUNT / 2
    assert set(results["methods"]) >= METHODS | {"mgcv, selected"}


@pytest.mark.parametrize(
    ("seed", "index"),
    [
        pytest.param(*key, marks=pytest.mark.xfail(reason=cause, strict=True))
        for key, cause in KNOWN_MISMATCHES.items()
    ],
)
def test_known_mismatch_passes(evaluator, seed, index):
    assert not evaluator.evaluate_case(generate_case(seed, index)).verdict.is_failure
