"""A script that reads, joins and reshapes tables is ported to pandas without R."""

import shutil
from pathlib import Path

import pytest

from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.porter import port_script

pytestmark = pytest.mark.needs_r


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tables")
    shutil.copytree(Path(__file__).with_name("table_programs"), directory, dirs_exist_ok=True)
    return port_script(Script.read(directory / "tables.R"), directory / "out" / "port.py", 300)


def test_every_statement_is_native_and_equals_r(port):
    counts = port.count_statements()
    assert (counts["native"], port.passed) == (counts["statements"], True), port.format_text()


@pytest.mark.parametrize(
    "code",
    [
        'column_types={"id": float, "group": str,',
        'd.merge(names_table, how="left", on="group").assign(w=lambda df: df["weight"] * 2)',
        'd[d["group"].isin(names_table["group"])]',
        'iris.melt(id_vars="Species", var_name="measure", value_name="size")',
        'base.Tibble({"method": ["mean"], "rmse": [1.0]})',
        "pd.concat([one, ",
        'd.dropna(subset="x")',
    ],
)
def test_port_has_the_pandas_form(port, code):
    assert code in port.content
