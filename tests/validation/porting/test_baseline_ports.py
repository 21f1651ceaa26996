"""A script that uses MASS, class and KernSmooth is ported without R."""

from pathlib import Path

import pytest

from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.porter import port_script

pytestmark = pytest.mark.needs_r


def test_every_statement_is_native_and_verified(tmp_path):
    script = Script.read(Path(__file__).with_name("baselines.R"))
    port = port_script(script, tmp_path / "port.py", 240)
    counts = port.count_statements()
    assert (counts["native"], port.passed) == (counts["statements"], True), port.format_text()
    assert "shares = nearest.prob" in port.content
    assert port.content.count("match_names=False") == 2  # the argument and its comment


def test_predicted_classes_of_a_numeric_response_are_factors(tmp_path):
    script = Script.read(Path(__file__).with_name("class_labels.R"))
    port = port_script(script, tmp_path / "port.py", 240)
    counts = port.count_statements()
    assert (counts["native"], port.passed) == (counts["statements"], True), port.format_text()
    assert 'class_.knn(d.iloc[:, :2], d.iloc[:, :2], d["label"], 3) == "1"' in port.content
