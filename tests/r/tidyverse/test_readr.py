"""readr's readers and writer equal R's, and reject the files from which R loses data."""

import numpy as np
import pandas as pd
import pytest

from pysml import InputError
from pysml.r import readr, tibble

FIELDS = (
    *("T", "true", "tRue", "1", "01", "0.5", "00.5", "-01", "+1", "1e3", "0x1A", "Inf", "-inf"),
    *("Infinity", "NaN", "1,000", "-1,000.5", ",5", "$1", "1%", "1.", ".5", ".", "-", "1 000"),
    *("2020-01-02", "2020/01/02", "2020-1-2", "20200102", "0", "0,5", "1-2", " 1", " NA", "", "é"),
)
QUOTED_FIELDS = ",".join(f'"{field}"' for field in FIELDS) + "\n"
# The reader, the text, R's further arguments and their Python form.
READINGS = [
    ("read_csv", QUOTED_FIELDS, "col_names = FALSE", {"col_names": False}),
    ("read_csv", "\n\na,b,c\n1,T\n \n,,\nT,1,2.5", "", {}),
    ("read_csv", "a,b\n", "", {}),
    ("read_csv", "\ufeffa,a,,NA, b ,...2,x...7\r\n1,2,3,4,5,6,7\r\n", "", {}),
    ("read_csv", 'a,b\n"x""y",5"\n"q,\nr","r"s\n "q" ,\n', "", {}),
    ("read_csv", "a,b,c\n1,2,3\n", 'c("u", "v")', {"col_names": ["u", "v"]}),
    (
        "read_csv",
        "a,b,c,d,e,f\n1,z,1,x,$3,0\n2,b,0,2,4,0\n",
        'TRUE, "ifldn_"',
        {"col_types": "ifldn_"},
    ),
    (
        "read_csv",
        "a,b,c\n1,z,1\n2,b,2\n",
        'col_types = readr::cols(b = readr::col_factor(c("b", "y")), .default = "c")',
        {"col_types": {"b": ["b", "y"], ".default": "c"}},
    ),
    ("read_csv", '#c\na,b\n1,2#x\n#y\n3,"#"\n', 'comment = "#"', {"comment": "#"}),
    ("read_csv", 't\n\n"x\ny"\na\n1\nx\n', "skip = 3, n_max = 1", {"skip": 3, "n_max": 1}),
    ("read_csv", "a,b,c\n,,NA\n1,x,?\n", 'na = "?"', {"na": "?"}),
    ("read_csv", "a\n1\n\n2\n", "skip_empty_rows = FALSE", {"skip_empty_rows": False}),
    ("read_csv2", "a;b;c\n1,5;1.000,5;0.5\n", "", {}),
    ("read_tsv", "a\tb\n\t\n 1\t\n", "", {}),
    ("read_delim", "a;b\n 1; x\n", '";"', {"delim": ";"}),
    ("read_delim", "a|b\n1|2\n", "", {}),
    ("read_table", 'a b \n 1  "x"\n\n2\tNA \n', "", {}),
    ("read_table", "1 2\n3\n", "FALSE", {"col_names": False}),
    ("read_lines", "t\na\n\nNA\r\nb", "skip = 1, n_max = 3", {"skip": 1, "n_max": 3}),
]


@pytest.mark.needs_r
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("reader", "text", "r_arguments", "options"), READINGS)
def test_reader_equals_r(assert_r, tmp_path, reader, text, r_arguments, options):
    (path := tmp_path / "table.txt").write_bytes(text.encode())
    r_code = f"suppressMessages(readr::{reader}(path, {r_arguments}))"
    assert_r(r_code, getattr(readr, reader)(path, **options), path=str(path))


@pytest.mark.needs_r
def test_parse_number_equals_r(assert_r):
    texts = ["$1,234.5x", "a-3", "-a3", "1e3x", "1.2.3", "a.b5", "1 2", "--4", "1e", "1.5,3", None]
    strings = np.array([*texts, *FIELDS], object)
    assert_r("c(readr::parse_number(x))", readr.parse_number(strings), x=strings)


@pytest.mark.needs_r
def test_write_csv_equals_r(assert_r, tmp_path):
    numbers = np.array([float(f"{m}e{e}") for m in (1, -12, 1234567) for e in range(-14, 17)])
    frame = tibble.tibble(
        x=np.append(numbers, [np.nan, np.inf, 0, 1 / 3]),
        s=np.resize(np.array(["a,b", 'q"', None, "", " x", "a\nb"], object), len(numbers) + 4),
        **{"c, d": True, "f": pd.Categorical(["u"]), "i": np.int64(100_000)},
    )
    readr.write_csv(frame, path := tmp_path / "table.csv")
    assert_r("strsplit(readr::format_csv(x), '\\n')[[1]]", readr.read_lines(path), x=frame)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b\n1,2,3\n", {}, "Line 2 has 3 fields, but line 1 has 2"),
        ('a,b\n1,2\n"x,1\n2,3\n', {}, "A quote in line 3 is not closed"),
        (
            "a\n1\nx\n",
            {"column_types": {"a": float}},
            "'x' of the column 'a' in line 3 is not numeric",
        ),
        ("a;b\n1,5;2\n", {}, "Line 1 contains ';'. Pass that to read_delim"),
        ("sep=,\na,b,c\n", {}, "Line 1 only declares the delimiter. Set skip=1"),
        ("a\n1\n", {"column_types": {"b": float}}, "The column 'b' is missing"),
        ("a\n", {"column_types": {"a": float}}, "no rows"),
    ],
)
def test_invalid_file_is_rejected(text, options, message):
    with pytest.raises(InputError, match=message):
        readr.read_csv(text, **options)


@pytest.mark.parametrize("field", ["12F", "1,5", "2020-02-30"])
def test_field_that_r_misreads_stays_text(field):
    assert readr.read_csv(f'a\n"{field}"\n')["a"].tolist() == [field]


def test_type_is_inferred_from_all_rows():
    fields = ["1"] * 3000
    fields[1] = "x"
    with pytest.warns(UserWarning, match="'x' of the column 'a' in line 3 is not a number"):
        assert readr.read_csv("\n".join(["a", *fields]))["a"].tolist() == fields


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a;b\n1;2\n", {}, "Line 1 contains ';'"),
        ("a,b,\n1,2,\n", {}, "no name for the column '...3'"),
        ("a,b\n1,2\n,\n", {}, "Line 3 only has delimiters"),
        ("a,b\n1,2\n3\n", {}, "Line 3 has fewer than 2 fields"),
        ("a\n1\n2.5\n", {"col_types": "i"}, "'2.5' of the column 'a' in line 3 is NA"),
    ],
)
def test_irregular_file_gives_a_warning(text, options, message):
    with pytest.warns(UserWarning, match=message):
        readr.read_csv(text, **options)


@pytest.mark.filterwarnings("error")
def test_row_names_identifiers_and_labels_give_no_warning():
    readr.read_csv(",id,size\n1,007,small\n2,12,3\n3,15,large\n")
