"""Verification of a port with another seed and on perturbed data."""

import io

import pandas as pd
import pytest

from pysml_validation.porting.check_command import check_script
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.verify.data_perturbation import perturb_table
from pysml_validation.porting.verify.python_runner import Port
from pysml_validation.porting.verify.variation import Variation

TABLE = pd.DataFrame({"id": range(20), "x": range(20, 40), "y": range(40, 60)})
READ = ("d <- read.csv('d.csv')", "d = pd.read_csv('d.csv')")


def verify_statements(directory, statements):
    r_lines, python_lines = zip(*statements, strict=True)
    TABLE.to_csv(directory / "d.csv", index=False)
    (path := directory / "script.R").write_text("\n".join(r_lines))
    imports = "import pandas as pd; from pysml import InputError; from pysml.r import base"
    script, port = Script.read(path), Port(directory / "p.py", "\n".join([imports, *python_lines]))
    result = check_script(script, port, 120)
    assert result.passed, result.format_text()
    with Variation(script, result, 120) as variation:
        return variation.verify_port(result, port, range(2, len(statements) + 2))


@pytest.mark.needs_r
def test_variation_finds_ports_that_fit_only_the_original_inputs(tmp_path):
    statements = [
        ("u <- runif(1)", "u = base.runif(1)"),
        ("set.seed(1)", "base.set_seed(1)"),
        ("v <- sample(10, 1)", "v = base.sample(10, 1)"),
        ("copied <- round(u, 2)", "copied = 0.27"),
        READ,
        ("count <- nrow(d)", "count = 20"),
        ("total <- sum(d)", "total = d.sum().sum()"),
        ("stopifnot(!anyNA(d))", "assert not d.isna().any().any()"),
        ("later <- nrow(d)", "later = 20"),
    ]
    result = verify_statements(tmp_path, statements)
    assert result.list_root_differences() == [3, 5, 6]
    assert not result.passed
    assert "before line 8, where R raises an error" in result.format_text()


@pytest.mark.needs_r
def test_refusal_is_reported_and_passes(tmp_path):
    refusal = ("n <- nrow(d)", "n = 20 if len(d) == 20 else exec('raise InputError(\"Too few.\")')")
    result = verify_statements(tmp_path, [READ, refusal])
    assert result.passed
    assert "pysml refuses it: Too few." in result.remark


@pytest.mark.needs_r
def test_script_without_inputs_has_no_variation(tmp_path):
    statements = [("set.seed(3)", "base.set_seed(3)"), ("x <- 1", "x = 1")]
    assert verify_statements(tmp_path, statements) is None


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_perturbed_table_keeps_its_columns(separator, line_end):
    table = TABLE.assign(text='a, "b";\nc')
    text = perturb_table(table.to_csv(sep=separator, index=False, lineterminator=line_end))
    actual = pd.read_csv(io.StringIO(text), sep=separator).set_index("id")
    assert len(actual) == 18
    assert not actual.index.is_monotonic_increasing
    assert actual.isna().sum().sum() == 3
    assert (actual.isna() | (actual == table.set_index("id").loc[actual.index])).all().all()
