"""Compressed text, one column, identifiers, and NA as a label."""

import zipfile

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, datasets
from pysml.r import base, stats


@pytest.fixture
def read_content(tmp_path):
    def read_content(content, file_name="table.csv", **options):
        (tmp_path / file_name).write_text(content, "utf-8")
        return datasets.read(tmp_path / file_name, **options)

    return read_content


def list_values(column):
    return column.to_numpy(object, na_value=None).tolist()


@pytest.mark.parametrize(
    ("connection", "name"),
    [
        ("gzfile", "d.csv.gz"),
        ("bzfile", "d.csv.bz2"),
        ("xzfile", "d.csv.xz"),
        ("zstdfile", "d.csv.zst"),
        ("gzfile", "d.csv"),
    ],
)
def test_compressed_csv_matches_r(r, tmp_path, connection, name):
    path = tmp_path / name
    expected = r(
        f"""write.csv(iris, {connection}(path), row.names = FALSE)
            read.csv(gzfile(path), stringsAsFactors = TRUE)""",
        path=str(path),
    )
    pd.testing.assert_frame_equal(datasets.read(path), expected)
    pd.testing.assert_frame_equal(base.read_csv(path, stringsAsFactors=True), expected)


def test_zip_member_is_selected_and_validated(tmp_path):
    path = tmp_path / "d.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("data/a.csv", "x,y\n1,2\n")
        archive.writestr("__MACOSX/data/._a.csv", "\0")
    assert datasets.read(path).to_dict("list") == {"x": [1], "y": [2]}
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("b.xlsx", "")
    with pytest.raises(InputError, match=r"'data/a.csv', 'b.xlsx'. Choose one with name="):
        datasets.read(path)
    assert datasets.read(path, name="data/a.csv").shape == (1, 2)
    with pytest.raises(InputError, match="Extract it first"):
        datasets.read(path, name="b.xlsx")
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(InputError, match="truncated or damaged zip"):
        datasets.read(path)


@pytest.mark.parametrize(
    ("content", "file_name"),
    [
        ("town\nNew Haven\nSan Diego\nLas Vegas\n", "d.csv"),
        ("town\nNew Haven\n", "d.csv"),
        ("town\nNew Haven\nNew York\nNew Delhi\n", "d.txt"),
        ("home town\nNew Haven\nSan Diego\n", "d.csv"),
        ("home town\nNew Haven\nRome\nSan Diego\n", "d.txt"),
        ("road\nRoute 66\nHighway 1\n", "d.csv"),
        ("address\n12 Main Street\n7 High Road\n", "d.txt"),
        ("time\n2021-01-01 10:00\n2021-01-02 11:00\n", "d.csv"),
    ],
)
@pytest.mark.parametrize("header", [None, 1])
def test_one_column_is_not_split_at_whitespace(r, read_content, content, file_name, header):
    expected = r("read.csv(text = content, check.names = FALSE)", content=content)
    assert read_content(content, file_name, header=header).to_dict("list") == expected.to_dict(
        "list"
    )


@pytest.mark.parametrize(
    ("content", "file_name"),
    [("first last\nAda King\nAlan Kay\n", "d.txt"), ("body mass\n12 kg\n14 lb\n", "d.csv")],
)
def test_ambiguous_column_count_requires_sep(read_content, content, file_name):
    with pytest.raises(InputError, match=r'may be one cell.*sep=","'):
        read_content(content, file_name)
    assert read_content(content, file_name, sep=" ").shape == (2, 2)
    assert read_content(content, file_name, sep=",").shape == (2, 1)


@pytest.mark.parametrize(
    ("content", "file_name", "expected"),
    [
        ("x y\n1 2\n3 4\n", "d.csv", {"x": [1, 3], "y": [2, 4]}),
        ("g y\na 2\nb 4\n", "d.txt", {"g": ["a", "b"], "y": [2, 4]}),
        ("g\n1 u\n2 v\n", "d.txt", {"g": ["u", "v"]}),
    ],
)
def test_whitespace_separator_is_detected(read_content, content, file_name, expected):
    assert read_content(content, file_name, header=1).to_dict("list") == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12345678901234567890", "12345678901234567891"], None),
        (["9007199254740993", "9007199254740992"], [2**53 + 1, 2**53]),
        (["9007199254740993", "NA", "-9007199254740992"], [2**53 + 1, None, -(2**53)]),
        (["12345678901234567890.0", "12345678901234567891.0"], None),
        (["9007199254740993", "9007199254740992", "0.5"], None),
        (["01", "1", "2"], None),
        (["02134", "10001"], None),
        (['"01"', '"12"'], ["01", "12"]),
        (["01", "12"], [1, 12]),
        (['"1"', '"12"'], [1, 12]),
    ],
)
def test_identifiers_remain_distinct_and_retain_their_digits(read_content, cells, expected):
    content = "id,y\n" + "".join(f"{cell},0.5\n" for cell in cells)
    assert list_values(read_content(content)["id"]) == (expected or cells)
    assert read_content(content, factors="id")["id"].nunique() == len(set(cells) - {"NA"})


def test_many_zero_padded_numbers_are_not_fitted_as_levels(read_content):
    frame = read_content("x,y\n" + "".join(f"{k:03},{k % 3}\n" for k in range(20)))
    assert frame["x"][7] == "007"
    with pytest.raises(InputError, match="'x' is text that looks like numbers"):
        stats.lm("y ~ x", frame)


@pytest.mark.parametrize("writer", ["write.csv", "write.csv2", "write.table"])
def test_r_quoting_distinguishes_the_label_na_from_a_missing_value(r, tmp_path, writer):
    path = tmp_path / "d.txt"
    r(
        f"""{writer}(data.frame(region = c("NA", NA, "EU"), code = c("01", "1", NA),
                                day = .Date(c(NA, 1, 2)), y = c(0.5, NA, 2)), path)""",
        path=str(path),
    )
    frame = datasets.read(path)
    assert list_values(frame["region"]) == ["NA", None, "EU"]
    assert list_values(frame["code"]) == ["01", "1", None]
    assert frame[["day", "y"]].isna().sum().tolist() == [1, 1]
    assert list_values(datasets.read(path, na="NA")["region"]) == [None, None, "EU"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("g,y\nmale,NA\nNA,2\n", ["male", None]),
        ('g,y\n"EU",1\nNA,2\n', ["EU", None]),
        ('g,y\nEU,1\n"NA",2\nNA,3\n', ["EU", "NA", None]),
        ('"g","y"\n"EU","1"\n"NA","2"\n', ["EU", "NA"]),
        ('"g","y"\n"male","NA"\n"NA","2"\n', ["male", None]),
        ("g,y\nTRUE,1\nNA,2\n", [True, None]),
    ],
)
def test_meaning_of_na_is_inferred_from_the_file(read_content, content, expected):
    assert list_values(read_content(content)["g"]) == expected


@pytest.mark.parametrize(
    "content", ["g,y\nEU,1\nNA,2\n", "g,y\nEU,NA\nNA,2\n", "g,y\nEurope,\nNA,2\n"]
)
def test_ambiguous_na_requires_an_option(read_content, content):
    with pytest.raises(InputError, match=r'on line 3.*na="NA".*na_as_label="g"'):
        read_content(content)
    assert read_content(content, na="NA")["g"][1] is np.nan
    assert read_content(content, na_as_label="g")["g"][1] == "NA"
    assert read_content(content, na="NA", na_as_label="g")["g"][1] == "NA"


def test_embedded_quotes_do_not_mark_a_field_as_quoted(read_content):
    frame = read_content('g,y\n"a,""NA"",\nb",1\n5" pipe,2\n"NA",3\n')
    assert frame["g"].tolist() == ['a,"NA",\nb', '5" pipe', "NA"]
    assert {type(level) for level in frame["g"].cat.categories} == {str}


@pytest.mark.parametrize("title", ["Report of May\n\n", "# Exported in May\n# By us\n"])
def test_title_above_a_single_column_requires_header(read_content, title):
    content = f"{title}town\nNew Haven\nRome\n"
    with pytest.raises(InputError, match=r"may be a title.*header=LINE"):
        read_content(content)
    assert read_content(content, header=3).to_dict("list") == {"town": ["New Haven", "Rome"]}
