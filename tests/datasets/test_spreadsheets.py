"""A sheet's cells keep their types, and a cell without a value is never silently missing."""

import datetime
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pysml import InputError, datasets
from pysml.r import stats

DATE = datetime.date(2021, 6, 1)


@pytest.fixture
def write_workbook(tmp_path):
    """Write `cells` as the column x of a workbook, beside a column of row numbers."""

    def write_workbook(cells, replacements=()):
        workbook, original, path = openpyxl.Workbook(), tmp_path / "in.xlsx", tmp_path / "d.xlsx"
        workbook.calculation.fullCalcOnLoad = False
        for row in [("y", "x"), *enumerate(cells)]:
            workbook.active.append(row)
        workbook.save(original)
        with zipfile.ZipFile(original) as source, zipfile.ZipFile(path, "w") as target:
            for name in source.namelist():
                content = source.read(name).replace(b"<v />", b"<v/>").replace(b"<v></v>", b"<v/>")
                for old, new in replacements:
                    content = content.replace(old, new)
                target.writestr(name, content)
        return path

    return write_workbook


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["01", "1", "2"], {}, ["01", "1", "2"]),
        (["NA", "EU", None], {}, ["NA", "EU", None]),
        (["NA", "EU"], {"na": "NA"}, [None, "EU"]),
        (["TRUE", "FALSE"], {}, ["TRUE", "FALSE"]),
        ([True, None, "NA", False], {}, [True, None, None, False]),
        ([1.5, "NA", "2", 3], {}, [1.5, None, 2, 3]),
        ([1, "a", "b", "NA", "c"], {}, ["1", "a", "b", "NA", "c"]),
        ([1, "01"], {"factors": "x"}, ["1", "01"]),
        ([1.5, "01"], {"decimal": "."}, [1.5, 1]),
        ([1.5, "2,5", "1.200"], {"decimal": ",", "thousands": "."}, [1.5, 2.5, 1200]),
        (["1.5", "NA", "2"], {"decimal": "."}, [1.5, None, 2]),
        (["12345678901234567890", "12345678901234567891"], {}, None),
        ([1, "#N/A"], {"na": "#N/A"}, [1, None]),
        ([DATE, None, "NA"], {}, [pd.Timestamp(DATE), None, None]),
        ([datetime.datetime(2021, 6, 1, 10, 30)], {}, [pd.Timestamp("2021-06-01 10:30")]),
        (
            [datetime.time(1, 30), datetime.timedelta(hours=30)],
            {},
            [pd.Timedelta(minutes=90), pd.Timedelta(hours=30)],
        ),
    ],
)
def test_cells_retain_their_types(write_workbook, cells, options, expected):
    column = datasets.read(write_workbook(cells), **options)["x"]
    assert [None if pd.isna(value) else value for value in column] == (expected or cells)


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        ([1, "#DIV/0!"], {}, r"'x' has the error #DIV/0! on line 3.*na=\"#DIV/0!\""),
        (["a", "b", "#N/A"], {"factors": "x"}, "error #N/A on line 4"),
        ([1, "=A2*2"], {}, r"formula =A2\*2 on line 3.*no computed value"),
        (["=A2", "=A3"], {}, "formula =A2 on line 2"),
        ([1, 2, "01"], {}, "also the text '01' on line 4"),
        ([1, 2, "1.234"], {}, r"also the text '1.234'.*decimal="),
        ([1, 2, "?"], {}, r"contains numbers, but also '\?'"),
        ([DATE, "2021-06-02"], {}, "contains dates, but also '2021-06-02' on line 3"),
        ([12345678901234567890, 12345678901234567891], {}, "identifiers may have merged"),
    ],
)
def test_ambiguous_cells_are_rejected(write_workbook, cells, options, message):
    with pytest.raises(InputError, match=message):
        datasets.read(write_workbook(cells), **options)


def test_computed_formulas_are_read_as_values(write_workbook):
    replacements = [
        (b"<f>A3+4</f><v/>", b"<f>A3+4</f><v>5</v>"),
        (b"<f>A2</f><v/>", b"<f>A2</f><v>0</v>"),
        (b'><f>""</f><v/>', b' t="str"><f>""</f><v></v>'),
    ]
    column = datasets.read(write_workbook(["=A2", "=A3+4", '=""'], replacements))["x"]
    np.testing.assert_array_equal(column, [0, 5, np.nan])


def test_placeholder_zeros_are_rejected(write_workbook):
    replacements = [(b"<v/>", b"<v>0</v>"), (b'fullCalcOnLoad="0"', b'fullCalcOnLoad="1"')]
    with pytest.raises(InputError, match="no computed value"):
        datasets.read(write_workbook(["=A2+1", "=A3+1"], replacements))


def test_numbers_stored_as_text_are_not_fitted_as_levels(write_workbook):
    path = write_workbook([f"{k / 4}" for k in range(20)])
    with pytest.raises(InputError, match="'x' is text that looks like numbers"):
        stats.lm("y ~ x", datasets.read(path))
    assert stats.lm("y ~ x", datasets.read(path, decimal=".")).coefficients["x"] == pytest.approx(4)


@pytest.mark.parametrize(
    ("attributes", "text", "message"),
    [
        ("", "", r"formula =1/0 on line 3"),
        ('office:value-type="string" office:string-value="" calcext:value-type="error"',
         "<text:p>#DIV/0!</text:p>", "error #DIV/0! on line 3"),
    ],
)  # fmt: skip
def test_ods_cells_without_a_value_are_rejected(tmp_path, attributes, text, message):
    prefix = "urn:oasis:names:tc:opendocument:xmlns"
    namespaces = " ".join(f'xmlns:{n}="{prefix}:{n}:1.0"' for n in ("office", "table", "text"))
    namespaces += (
        ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    )
    label = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="1"{}/>'
    formula = f'<table:table-cell table:formula="of:=1/0" {attributes}>{text}</table:table-cell>'
    rows = [
        label.format("y") + label.format("x"),
        number.format(' table:number-columns-repeated="2"'),
        number.format("") + formula,
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "d.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="s">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    with pytest.raises(InputError, match=message):
        datasets.read(tmp_path / "d.ods")
