"""`datasets.read` detects a file's format, and rejects an ambiguous file with the cause."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, datasets
from pysml.r import base

CSV_TEXT = "dose,count,group\n1.5,10,None\n2.25,NA,b c\n-3,1200,null\n4,7,b c\n"
EXPECTED_FRAME = pd.DataFrame(
    {
        "dose": [1.5, 2.25, -3, 4],
        "count": [10, np.nan, 1200, 7],
        "group": pd.Categorical(["None", "b c", "null", "b c"], ["b c", "None", "null"]),
    }
)
DECIMAL_COMMA_TEXT = CSV_TEXT.replace(",", ";").replace(".", ",")
CSV_LINES = CSV_TEXT.splitlines()


def add_row_numbers(title):
    return "\n".join(
        [f"{title},{CSV_LINES[0]}", *(f"{k},{row}" for k, row in enumerate(CSV_LINES[1:], 1))]
    )


@pytest.fixture
def read_content(tmp_path):
    def read_content(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return datasets.read(path, **options)

    return read_content


FORMAT_VARIANTS = {
    "plain": (CSV_TEXT, {}),
    "semicolons and decimal commas": (DECIMAL_COMMA_TEXT, {}),
    "semicolons and points": (CSV_TEXT.replace(",", ";"), {}),
    "tabs": (CSV_TEXT.replace(",", "\t"), {}),
    "tabs and decimal commas": (DECIMAL_COMMA_TEXT.replace(";", "\t"), {}),
    "bars": (CSV_TEXT.replace(",", "|"), {}),
    "byte-order mark": ("\ufeff" + CSV_TEXT, {}),
    "CRLF": (CSV_TEXT.replace("\n", "\r\n"), {}),
    "CR": (CSV_TEXT.replace("\n", "\r"), {}),
    "empty rows": ("\n" + CSV_TEXT.replace("\n", "\n\n,,\n"), {}),
    "title": ("Trial of 2020\n\n" + CSV_TEXT, {}),
    "padded title": ("Trial of 2020,,\nSecond line,,\n" + CSV_TEXT, {}),
    "title with commas": ("Trial, May, 2020\n" + CSV_TEXT, {"header": 2}),
    "title above decimal commas": ("Trial, May\n" + DECIMAL_COMMA_TEXT, {"header": 2}),
    "whitespace around cells": (CSV_TEXT.replace(",", " , "), {}),
    "trailing separators": (CSV_TEXT.replace("\n", ",\n"), {}),
    "Excel's hint": ("sep=;\n" + DECIMAL_COMMA_TEXT, {}),
    "pandas' index": (EXPECTED_FRAME.to_csv(), {}),
    "row names saved twice": (add_row_numbers("X"), {"row_names": True}),
    "UTF-16": (CSV_TEXT.encode("utf-16"), {"encoding": "utf-16"}),
    "another NA": (CSV_TEXT.replace("NA", "?"), {"na": "?"}),
    "thousands": (DECIMAL_COMMA_TEXT.replace("1200", "1.200"), {"thousands": "."}),
}


@pytest.mark.parametrize(("content", "options"), FORMAT_VARIANTS.values(), ids=FORMAT_VARIANTS)
def test_format_variants_produce_the_same_frame(read_content, content, options):
    pd.testing.assert_frame_equal(read_content(content, **options), EXPECTED_FRAME)


REJECTED_FILES = {
    "non-numeric value": (
        CSV_TEXT.replace("NA", "?"),
        r"'count' contains numbers.*line 3.*na=\"\?\"",
    ),
    "None among numbers": (CSV_TEXT.replace("NA", "None"), "also 'None'"),
    "percent signs": ("a,b\n1,5%\n2,7%\n", "'b' contains numbers.*unit"),
    "decimals or thousands": ("a;b\n1,234;x\n2,500;y\n", 'decimal="," or thousands=","'),
    "points among semicolons": ("a;b\n1.234;x\n2.500;y\n", r'thousands="\."'),
    "one column or two": ("a\n1,5\n2,5\n", 'sep=";"'),
    "no header": ("\n".join(CSV_LINES[1:]), "Line 1 looks like data.*header=False"),
    "no header, all text": ("a,x\nb,y\na,y\n", "header=False"),
    "row names saved twice": (add_row_numbers("X"), "row_names=True"),
    "title with commas": ("Trial, May, final\n" + CSV_TEXT, "Lines 1 and 2.*header=LINE"),
    "title or name": ("g\na,x\nb,y\nc,y\n", "may be a title"),
    "short row": (CSV_TEXT + "1,2\n3,4,x\n", "Line 6 has 2 cells"),
    "total": ("g,a\nx,1\ny,2\nTotal,3\n", "Line 4.*summary"),
    "note": (CSV_TEXT + "Source: us,,\n", "Line 6.*note"),
    "repeated header": (CSV_TEXT + CSV_TEXT, "Line 6 repeats"),
    "duplicate name": ("a,a\n1,2\n", "More than one column"),
    "open quote": ('a,b\n1,"x\n2,y\n', "quote"),
    "Latin-1": ("a,b\n1,é\n".encode("latin-1"), "encoding="),
    "empty": ("", "empty"),
    "only names": ("a,b\n", "no rows"),
}


@pytest.mark.parametrize(("content", "message"), REJECTED_FILES.values(), ids=REJECTED_FILES)
def test_ambiguous_or_invalid_file_is_rejected_with_the_cause(read_content, content, message):
    with pytest.raises(InputError, match=message):
        read_content(content)


def test_options_resolve_ambiguity(read_content):
    assert read_content("a\n1,5\n2,5\n", sep=";", decimal=",")["a"].tolist() == [1.5, 2.5]
    assert read_content("a;b\n1,234;x\n", thousands=",")["a"].tolist() == [1234]
    assert read_content("1,2\n3,4\n", sep=",", header=False).to_dict("list") == {
        "V1": [1, 3],
        "V2": [2, 4],
    }
    assert list(read_content(add_row_numbers("X"), row_names=False)) == ["X", *EXPECTED_FRAME]
    assert list(read_content("a\n10\n2\n5+\n", factors="a")["a"].cat.categories) == [
        "10",
        "2",
        "5+",
    ]
    assert list(read_content("a\n10\n2\n", factors="a")["a"].cat.categories) == [2, 10]


def test_one_column_is_not_split(read_content):
    assert read_content("a\n1.5\n2.5\n")["a"].tolist() == [1.5, 2.5]
    assert read_content("town\nNew York\nSan Jose\nRome\n")["town"].tolist()[0] == "New York"


WRITERS = [
    "write.csv(d, path)",
    "write.csv2(d, path)",
    "write.table(d, path)",
    "write.table(d, path, dec = ',')",
    "write.table(d, path, sep = ',')",
    "write.table(d, path, sep = '\\t', col.names = NA)",
]


@pytest.mark.parametrize("columns", [["dose", "count", "group"], ["dose"], ["group"]])
@pytest.mark.parametrize("writer", WRITERS)
def test_text_files_written_by_r_round_trip(r, tmp_path, writer, columns):
    table = EXPECTED_FRAME.assign(group=pd.Categorical(['a "b"', "c", 'd"', "c"]))[columns]
    table.index = ["p q", "r", "s", "t"]
    r(writer, d=table, path=str(tmp_path / "d.txt"))
    options = {"header": 1} if columns == ["group"] and "table" in writer else {}
    pd.testing.assert_frame_equal(datasets.read(tmp_path / "d.txt", **options), table)


def test_workbook_sheet_is_selected_by_name(tmp_path):
    path = tmp_path / "book.xlsx"
    write_workbook(
        path,
        {
            "one": [["A title"], [], list(EXPECTED_FRAME), *EXPECTED_FRAME.to_numpy()],
            "two": [["a"]],
        },
    )
    pd.testing.assert_frame_equal(datasets.read(path, name="one"), EXPECTED_FRAME)
    with pytest.raises(InputError, match=r"'one', 'two'.*name="):
        datasets.read(path)


def write_workbook(path, sheets):
    """Write a minimal .xlsx file, given the rows of each sheet by name."""

    def format_cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return "<c/>" if np.isnan(value) else f"<c><v>{value}</v></c>"

    namespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationship Id="{}" Type="' + namespace + '/{}" Target="{}"/>'
    sheet_elements = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(link.format(name, "worksheet", f"worksheets/{name}.xml") for name in sheets)
    root = link.format("book", "officeDocument", "xl/workbook.xml")
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{namespace}"><sheets>{sheet_elements}</sheets></workbook>',
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, rows in sheets.items():
            body = "".join(f"<row>{''.join(map(format_cell, row))}</row>" for row in rows)
            book.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{body}</sheetData></worksheet>"
            )


def test_rds_preserves_level_order_and_missing_values(r, tmp_path):
    path = tmp_path / "d.rds"
    r(
        """saveRDS(data.frame(f = factor(c("z", NA), c("z", "é"), ordered = TRUE), i = 1:2,
           n = c(NA, 2L), s = c("NA", NA), day = as.Date("2020-01-02") + 0:1), path)""",
        path=str(path),
    )
    expected = {
        "f": pd.Categorical(["z", None], ["z", "é"], ordered=True),
        "i": [1, 2],
        "n": pd.array([None, 2], "Int64"),
        "s": pd.Categorical(["NA", None]),
    }
    frame = datasets.read(path)
    assert frame.pop("day").dt.strftime("%F").tolist() == ["2020-01-02", "2020-01-03"]
    pd.testing.assert_frame_equal(frame, pd.DataFrame(expected), check_index_type=True)


def test_workspace_table_is_selected_by_name(r, tmp_path):
    path = tmp_path / "w.RData"
    r(
        """cars <- mtcars; m <- matrix(1:6, 2); l <- list(a = 1.5, f = factor("x"))
           bad <- data.frame(v = c("1", "2", "?")); save(cars, m, l, bad, file = path)""",
        path=str(path),
    )
    objects = base.readRDS(path)
    assert objects["m"].tolist() == [[1, 3, 5], [2, 4, 6]]
    assert (objects["l"]["a"].tolist(), list(objects["l"]["f"])) == ([1.5], ["x"])
    assert datasets.read(path, name="cars").loc["Valiant", "mpg"] == 18.1
    with pytest.raises(InputError, match="Choose one with name="):
        datasets.read(path)
    assert datasets.read(path, name="bad")["v"].tolist() == ["1", "2", "?"]
    assert datasets.read(path, name="bad", na="?")["v"].tolist() == ["1", "2", np.nan]


@pytest.mark.parametrize("name", ["d.rds", "d.RData", "d.xlsx"])
def test_content_that_contradicts_the_suffix_is_reported_as_damaged(tmp_path, name):
    (tmp_path / name).write_text(CSV_TEXT)
    with pytest.raises(InputError, match="damaged"):
        datasets.read(tmp_path / name)


@pytest.mark.parametrize(
    ("na", "expected"), [(-999, [0, np.nan, np.nan]), (0, [np.nan, -999, -999])]
)
def test_numeric_na_marker_matches_by_value(read_content, na, expected):
    np.testing.assert_array_equal(
        read_content("a,b\n0,u\n-999,v\n-999.0,u\n", na=na)["a"], expected
    )


def test_na_applies_to_numbers_and_factors_in_r_files(r, tmp_path):
    path = tmp_path / "d.rds"
    r("saveRDS(data.frame(a = c(1, -999), g = factor(c('?', 'u'))), path); 1", path=str(path))
    frame = datasets.read(path, na=["-999", "?"])
    assert frame.isna().to_numpy().tolist() == [[False, True], [True, False]]
    assert list(frame.g.cat.categories) == ["u"]


@pytest.mark.parametrize(
    ("file", "options"),
    [("d.csv", {"name": "a"}), ("d.rds", {"header": False}), ("d.xlsx", {"sep": ";"})],
)
def test_option_for_another_format_is_rejected(tmp_path, file, options):
    (tmp_path / file).write_text(CSV_TEXT)
    with pytest.raises(InputError, match=f"{next(iter(options))}= does not apply"):
        datasets.read(tmp_path / file, **options)
