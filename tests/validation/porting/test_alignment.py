"""The alignment of a script's outputs and variables with its port's, without R."""

import pytest

from pysml._rlang.syntax import Constant
from pysml_validation.porting.frontend.program import Program, Statement
from pysml_validation.porting.verify import alignment
from pysml_validation.porting.verify.provenance import list_provenances
from pysml_validation.porting.verify.python_snapshots import take_snapshot
from pysml_validation.porting.verify.snapshots import PrintedOutput, Step


def build_steps(statements):
    """Each statement is a list of outputs. A string is plain text, and a number a printed value."""

    def convert_output(item):
        if isinstance(item, PrintedOutput):
            return item
        return PrintedOutput(str(item), None if isinstance(item, str) else take_snapshot(item))

    return [Step(k, "", {}, [*map(convert_output, items)]) for k, items in enumerate(statements, 1)]


def list_verdicts(r_statements, python_statements):
    r_steps = build_steps(r_statements)
    statements = [Statement(Constant(1.0), "", step.line, step.line) for step in r_steps]
    provenances = list_provenances(statements, r_steps, [])
    findings = alignment.align_values(
        Program(statements, []), r_steps, build_steps(python_statements), provenances, ()
    )
    return "".join((finding.verdict or "-")[0] for finding in findings)


def print_string(text):
    return PrintedOutput(text, take_snapshot(text))


@pytest.mark.parametrize(
    ("r", "python", "expected"),
    [
        ([[1], [1], [5]], [[2], [1], [5]], "dmm"),
        ([[1], [2], [3]], [[1], [3]], "mdm"),
        ([[1], [2]], [[9] * 100, [1], [9], [2]], "mm"),
        ([["k 1\nk 2\n"]], [[print_string("k 1"), print_string("k 2")]], "m"),
        ([["k 1\nk 2\n"]], [[print_string("k 1"), print_string("k 3")]], "d"),
        ([["is ", 1, "is ", 2]], [["is [1] 1\nis [1] 2\n"]], "mmmm"),
        ([["is ", 1, "is ", 2]], [["is [1] 1\nis [1] 3\n"]], "mmmd"),
        ([[PrintedOutput("u 1\nv 2", take_snapshot([1, 2]))], [2]], [["a\n1\n2\n"], [2]], "mm"),
        ([["done\n"]], [["iteration 1\niteration 2\ndone\n"]], "m"),
        ([["significant\n"]], [["NOT significant\n"]], "d"),
        ([["significant\n"]], [["significant or not\n"]], "d"),
        ([[1], ["1\n2\n"], [1], [2]], [["1\n"], ["1\n2\n"], ["1\n2\n"]], "mmmm"),
    ],
)
def test_outputs_are_aligned(r, python, expected):
    assert list_verdicts(r, python) == expected


@pytest.mark.parametrize("error_interval", [1, 7])
def test_comparison_count_is_linear(monkeypatch, error_interval):
    calls, compare_pairs = [], alignment.compare_pairs
    monkeypatch.setattr(alignment, "compare_pairs", lambda *a: calls.append(a) or compare_pairs(*a))
    r = [[k] for k in range(1, 1001)]
    python = [[k + 0.5 * (k % error_interval == 0)] for k in range(1, 1001)]
    assert list_verdicts(r, python).count("d") == 1000 // error_interval
    assert len(calls) < 25 * len(r)
