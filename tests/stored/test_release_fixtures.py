"""Pickles and result files of earlier releases remain compatible with this version.

The fixture `0.1.0` never changes. `stored_objects.py` writes those of later releases.
"""

import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from pysml_validation.cli import app

DIRECTORY = Path(__file__).parent


def compute_outputs(model, arguments):
    predicted = model.predict(*arguments)
    numbers = predicted.cat.codes if predicted.dtype == "category" else predicted
    return np.asarray(numbers, float), str(model)


def run_validation(directory):
    CliRunner().invoke(app, ["validate", "stats/lm", "--recorded", "--out", str(directory)])
    results = json.loads((directory / "results.json").read_text("utf-8"))
    return {"fields": sorted(results), "case fields": sorted(results["cases"][0])}, results


@pytest.mark.xfail(
    pd.__version__ < "3", reason="The fixture holds strings of pandas 3.", raises=TypeError
)
@pytest.mark.parametrize("directory", sorted(DIRECTORY.glob("[0-9]*")), ids=lambda path: path.name)
def test_pickled_models_reproduce_their_predictions_and_text(directory):
    saved = pickle.loads(gzip.decompress((directory / "models.pickle.gz").read_bytes()))
    assert len(saved) > 30
    for model, arguments, (numbers, text) in saved:
        actual_numbers, actual_text = compute_outputs(model, arguments)
        np.testing.assert_allclose(actual_numbers, numbers, rtol=1e-9, atol=1e-12)
        assert actual_text == text


def test_results_contain_every_field_of_their_format_version(tmp_path):
    fields, results = run_validation(tmp_path)
    expected_fields = json.loads(
        (DIRECTORY / f"results-{results['format_version']}.json").read_text("utf-8")
    )
    assert {part: set(names) - set(fields[part]) for part, names in expected_fields.items()} == {
        "fields": set(),
        "case fields": set(),
    }
