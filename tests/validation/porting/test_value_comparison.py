"""The comparison of one value of a script with the port's, without R."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pysml._rlang.containers import Matrix, NamedList
from pysml_validation.core.tolerances import PORT
from pysml_validation.core.verdict import Evidence, select_verdict
from pysml_validation.porting.verify.array_pairs import pair_arrays
from pysml_validation.porting.verify.findings import Event, Finding
from pysml_validation.porting.verify.mismatch_diagnosis import diagnose_mismatch
from pysml_validation.porting.verify.python_snapshots import take_snapshot
from pysml_validation.porting.verify.snapshots import PrintedOutput, Step
from pysml_validation.porting.verify.units import OperandScale, Provenance, list_shifted_columns
from pysml_validation.porting.verify.value_comparison import (
    PerturbedItems,
    compare_pairs,
)

CURVE = np.sin(np.arange(1, 41))


def get_verdict(expected, actual, data=(), samples=(), magnitude=0):
    expected, actual = (
        item if isinstance(item, PrintedOutput) else take_snapshot(item)
        for item in (expected, actual)
    )
    shifted_columns = tuple(list_shifted_columns(take_snapshot(data)))
    provenance = Provenance(tolerance=PORT, shifted_columns=shifted_columns)
    perturbed = PerturbedItems([*map(take_snapshot, samples)], OperandScale(magnitude))
    comparisons = compare_pairs(pair_arrays(expected, actual), provenance, perturbed)
    return select_verdict(Evidence(comparisons))


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-5, 0), (1, 1e5), (1e9, 0), (1, -1e5)])
@pytest.mark.parametrize("index", [slice(None), 3])
@pytest.mark.parametrize(("error", "verdict"), [(1e-8, "match"), (1e-5, "differs")])
def test_verdict_does_not_depend_on_scale_or_shift(scale, shift, index, error, verdict):
    data = CURVE * scale + shift
    assert get_verdict(data[index], data[index] + error * scale, data) == verdict


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (7e-34, 0.0),
        ([0.5, 3e-9, 4e-12], [0.5, 3e-9, 1e-30]),
        ([3.1, 4e5], [3.101, 4e5]),
        (0.0, 1e-20),
        (10**9, 10**9 + 1),
        ([1.5, np.nan], [1.5, 0]),
        ({"a": 1, "b": 2}, {"a": 1}),
        (pd.Series([1, 2], ["F", "M"]), pd.Series([1, 2], ["M", "F"])),
        (pd.Series([1, 2], ["4", "6"]), pd.Series([1, 2], [6, 4])),
        (pd.DataFrame({"a": [1, 2], "b": 3}), pd.DataFrame({"a": [1, 2], "c": 3})),
        (pd.Series([1, 2], ["F", "M"]), np.array([1, 2])),
        (pd.Series([1, 2], ["F", "M"]), pd.Series([1, 2], ["f", "m"])),
        (pd.Series([1, 2], ["F", "M"]), pd.Series([1, 2], [1, 2])),
        (pd.Series([1, 2], ["4", "6"]), pd.Series([1, 2], ["3", "5"])),
        (pd.Series([1, 2], ["(0,1]", "(1,2]"]), pd.Series([1, 2], ["[0,1)", "[1,2)"])),
        (Matrix([[1, 2]], ["a"], ["x", "y"]), Matrix([[1, 2]], ["b"], ["x", "y"])),
        (Matrix(np.eye(2), columns=["x", "y"]), np.eye(2)),
        (
            pd.DataFrame({"g": pd.Categorical(["a"], ["a", "b"]), "x": 1}),
            pd.DataFrame({"g": pd.Categorical(["a"]), "x": 1}),
        ),
        (pd.array([True, pd.NA]), pd.array([True, False])),
        (pd.NA, "NA"),
        (None, 0),
        ([], [1]),
        ({"a": None, "b": 1}, {"a": 1, "b": 1}),
        (NamedList([1, 2], ["a", "a"]), NamedList([1, 2], ["a", ""])),
        (np.datetime64("2020-01-01"), np.datetime64("2020-01-02")),
        (np.array([1j]), np.array([2j])),
        ([np.ones(2)] * 300, [np.ones(2)] * 299 + [np.zeros(2)]),
    ],
)
def test_wrong_value_differs(expected, actual):
    assert get_verdict(expected, expected) == "match"
    assert get_verdict(expected, actual) == "differs"


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (pd.Series([1, 2], ["3", "7"]), np.array([1, 2])),
        (pd.Series([1, 2], ["3", "7"]), pd.Series([1, 2], [2, 6])),
        (pd.Series([1], ["50%"]), 1),
        (np.array([1, 2]), pd.Series([1, 2], ["a", "b"])),
        (np.array([None], object), pd.NA),
        (np.array([1, np.nan]), np.array([True, pd.NA], object)),
        ([], {}),
        ([1, 2], [np.array([1]), np.int64(2)]),
    ],
)
def test_equivalent_forms_match(expected, actual):
    assert get_verdict(expected, actual) == "match"


@pytest.mark.parametrize(
    ("expected", "actual", "sample", "verdict"),
    [
        (1e-17, -3e-16, 4e-17, "match"),
        (0.0, 2e-16, 1e-17, "match"),
        (1e-17, 1e-9, 4e-17, "differs"),
        (7e-34, 1e-20, 7.0000001e-34, "differs"),
        (0.5, 0.5005, 0.5001, "ill-conditioned"),
        (0.5, 0.502, 0.5001, "differs"),
        (0.5, 0.7, 0.9, "differs"),
        ([0.5, 0.3], [0.5005, 0.3001], [0.5001, 0.3], "differs"),
    ],
)
def test_only_measured_movement_excuses_a_difference(expected, actual, sample, verdict):
    assert get_verdict(expected, actual) == "differs"
    assert get_verdict(expected, actual, samples=[sample], magnitude=1) == verdict


@pytest.mark.parametrize(
    ("expected", "actual", "verdict"),
    [
        ("significant: TRUE n = 144", "Significant True n=144", "match"),
        ("significant n = 144", "NOT significant n = 144", "differs"),
        ("p < 0.05", "p > 0.05", "differs"),
        ("share 0.26", "share 0.3", "differs"),
        ("share 0.3", "share 0.26", "differs"),
        ("share 0.2612345", "share 0.261", "match"),
        ("share 0.2612345", "share 0.26123451234", "match"),
        ("p 7e-34", "p 0.000", "differs"),
    ],
)
def test_printed_messages(expected, actual, verdict):
    assert get_verdict(PrintedOutput(expected), PrintedOutput(actual)) == verdict


@pytest.mark.parametrize(
    ("source", "expected", "actual", "has_hint"),
    [
        ("x[2]", CURVE[1], CURVE[2], True),
        ("x[2]", CURVE[1], 0.123, False),
        ("x[1:5]", CURVE[:5], CURVE[:4], True),
        ("x[1:5]", CURVE[:5], CURVE[9:13], False),
        ("which.max(x)", 33, 32, True),
        ("fit$tot.nSV", 33, 32, False),
        ("fitted(m)[1:5]", CURVE[:5] + 1e5, CURVE[:5] * 1.01 + 1e5, False),
    ],
)
def test_index_base_is_named_only_with_evidence(source, expected, actual, has_hint):
    assignment, step = Step(1, "", {"x": take_snapshot(CURVE)}), Step(2, source)
    r = Event(1, step, "v", take_snapshot(expected))
    finding = replace(Finding(r), python=r._replace(item=take_snapshot(actual)))
    (pair,) = pair_arrays(r.item, finding.python.item)
    assert ("Index base" in diagnose_mismatch(finding, pair, [assignment, step], [])) == has_hint
