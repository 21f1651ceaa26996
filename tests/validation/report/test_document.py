"""What a report states about its cases."""

import json

import numpy as np
import pytest

from pysml_validation.core.report_blocks import Code, Table
from pysml_validation.report.document import UncomparedFit, build_case_entry, build_document
from pysml_validation.report.formatting import format_cell, format_difference
from pysml_validation.report.headline import format_headline
from pysml_validation.report.write import write_report

FAILING_NAME = "line 7: <b>100%?"


@pytest.fixture(scope="module")
def entries(results):
    return {name: build_case_entry(result) for name, result in results.items()}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([], "Nothing was compared."),
        (["base/match"], "The case matches R."),
        (["base/match", "base/seeded"], "All 2 cases match R."),
        (["stats/off"], 'The case does not match R: its verdict is "R is off".'),
        ([FAILING_NAME], 'The case fails: its verdict is "differs".'),
        (["base/match", "stats/off", FAILING_NAME], "1 of 3 cases matches R, and 1 fails."),
        (
            ["base/match", "base/seeded", "stats/off", "stats/refused-alone"],
            "2 of 4 cases match R. 2 do not, for the reasons below, and none fails.",
        ),
    ],
)
def test_headline_counts_only_matches_as_matching(entries, names, expected):
    assert format_headline(build_document([entries[name] for name in names], [])) == expected


@pytest.mark.parametrize(
    "options", [{"is_complete": False}, {"uncompared_fits": [UncomparedFit("bam(y ~ x)", "")]}]
)
def test_incomplete_run_does_not_pass(entries, options):
    assert build_document([entries["base/match"]], [])["passed"]
    document = build_document([entries["base/match"]], [], **options)
    assert not document["passed"]
    assert "incomplete" in format_headline(document)


@pytest.mark.parametrize(
    ("name", "labels", "factors"),
    [
        ("stats/off", ["R", "pysml", "reference"], [2, 1, 1]),
        ("base/ill-conditioned", ["R", "pysml", "R, perturbed"], [1 + 1e-6, 1, 1 + 3e-6]),
        (FAILING_NAME, ["R", "pysml"], [-1, 1]),
    ],
)
def test_evidence_has_each_side_at_the_largest_difference(results, entries, name, labels, factors):
    table, last_value = entries[name]["evidence"], results[name].python.quantities["value"][-1]
    assert table["header"][1:] == labels
    assert table["rows"][-1][0] == "value[83]"
    np.testing.assert_allclose(table["rows"][-1][1:], last_value * np.array(factors), rtol=1e-12)


def test_reference_replaces_the_result_that_r_lacks(entries):
    entry = entries["stats/declines"]
    assert entry["evidence"]["rows"][0][1] == "no value"
    assert entry["tables"][0]["header"][1] == "reference"
    assert entry["pictures"][0]["title"].endswith(", against the reference")
    values = entry["values"]["value"]
    assert (values["r"], values["reference"]) == (None, values["pysml"])


def test_quantity_has_its_description_and_unit(entries):
    (row,) = entries["stats/off"]["quantities"]
    assert row["description"] == "The result of the call."
    assert row["unit"] == "in units of 2e-15, its natural unit"


def test_worst_difference_ignores_a_wrong_result_of_r(entries):
    (method,) = build_document([entries["stats/off"]], [])["methods"]
    assert (method["worst"]["against"], method["worst"]["difference"]) == ("reference", 0)


def test_results_file_has_no_figures(entries, tmp_path):
    sign_off = [Code("Python", "m = 1"), Table("Limits", ["limit"], [[-np.inf], [np.nan]])]
    document = build_document([*entries.values()], [], sign_off=sign_off) | {"lectures": []}
    write_report(document, tmp_path)
    written = json.loads((tmp_path / "results.json").read_text("utf-8"))
    assert "lectures" not in written
    assert "pictures" not in written["cases"][0]
    assert written["sign_off"][1]["rows"] == [["-Inf"], [None]]
    assert written["refused_with_r_result"] == 1


def test_numbers_keep_their_sign_and_exponent():
    values = [-1.25e-7, 4.5e-100, 1e20, 120.0]
    assert [*map(format_cell, values)] == ["-1.25e-7", "4.5e-100", "1e20", "120"]
    assert [*map(format_difference, [4.5e-16, 1e-8, 0.5, 0])] == ["4.5e-16", "1e-8", "0.5", "0"]
