"""Readers and writers of delimited text."""

import numpy as np
import pytest

from pysml import interop
from pysml._core.errors import InputError
from pysml.r import base

FIELD_POOLS = [
    ["1", "-20", "+3", " 4", "007"],
    ["1", "5 ", "2"],
    ["1.5", "1e3", "-.5", "Inf", "0x1A", "3000000000", "2."],
    ["T", "F", "TRUE", "FALSE"],
    ["true", "false", "True", "F"],
    ["T", " F", "TRUE "],
    ["a", " b ", '"c,d"', '"e""f"', '"g\nh"', "it's", '""', '"NA"', 'x"y z"', "#", "é", '" q "'],
    ['"1"', "2"],
    ["1", "1d2"],
    ["NA"],
]
READER_CASES = [
    ("read.csv(path)", {}),
    ("read.csv(path, header = FALSE, skip = 1)", {"header": False, "skip": 1}),
    ("read.csv(path, strip.white = TRUE, nrows = 3)", {"strip_white": True, "nrows": 3}),
    ("read.csv(path, na.strings = c('', 'a'))", {"na_strings": ["", "a"]}),
    ("read.csv(path, stringsAsFactors = TRUE)", {"stringsAsFactors": True}),
    ("read.csv(path, as.is = 1, check.names = FALSE)", {"as_is": 1, "check_names": False}),
    ("read.csv(path, colClasses = c('factor', NA))", {"colClasses": np.array(["factor", None])}),
    ("read.csv(path, quote = '', comment.char = '#')", {"quote": "", "comment_char": "#"}),
    ("read.csv(path, blank.lines.skip = FALSE)", {"blank_lines_skip": False}),
    ("read.csv(path, row.names = NULL)", {"row_names": False}),
]


def generate_csv(seed):
    rng = np.random.default_rng(seed)
    pools = [FIELD_POOLS[k] for k in rng.integers(len(FIELD_POOLS), size=rng.integers(1, 5))]
    rows = [rng.choice(["a", '"b c"', "", " d", "1", "NA"], len(pools)).tolist()]
    for _ in range(rng.integers(9)):
        row = [rng.choice(["", "NA", " "] if rng.random() < 0.15 else pool) for pool in pools]
        rows.append(row if rng.random() < 0.85 else [*row, "", "9"][: rng.integers(7)])
    return "".join(",".join(row) + ("\r\n" if seed % 2 else "\n") for row in rows)


@pytest.mark.parametrize(("r_code", "options"), READER_CASES)
def test_read_csv_equals_r(assert_r, interop_session, tmp_path, r_code, options):
    path = tmp_path / "data.csv"
    for seed in range(40):
        path.write_bytes((content := generate_csv(seed)).encode())
        try:
            actual = base.read_csv(path, **options)
        except InputError:
            with pytest.raises(interop.RError):
                interop_session.evaluate(r_code, path=str(path), content=content)
        else:
            assert_r(r_code, actual, path=str(path), content=content)


@pytest.mark.parametrize(
    "text",
    [
        'a b\nr1 1 \'x y\'\nr2 2 "p\\"q" # comment\n\n',
        "# title\n  1\t2  it's\n3 4 ''\n",
        "a b\n1 1 2\n5 3 4\n",
    ],
)
def test_read_table_equals_r(assert_r, tmp_path, text):
    (path := tmp_path / "data.txt").write_text(text)
    assert_r("read.table(path)", base.read_table(path), path=str(path))


def test_dialects_and_encodings_equal_r(assert_r, tmp_path):
    (path := tmp_path / "data.csv").write_bytes("é;b;c\n1,5;1.5;2020-01-31\n".encode("latin1"))
    assert_r(
        "read.csv2(path, fileEncoding = 'latin1', colClasses = c(c = 'Date'))",
        base.read_csv2(path, fileEncoding="latin1", colClasses={"c": "Date"}),
        path=str(path),
    )
    with pytest.raises(InputError, match="fileEncoding"):
        base.read_csv2(path)
    text = "\ta\nx\t1\ny\t2"
    assert_r("read.delim(text = s, row.names = 1)", base.read_delim(text=text, row_names=0), s=text)


def test_decimals_have_the_last_bit_of_r(interop_session, tmp_path):
    numbers = np.random.default_rng(1).normal(size=40_000)
    (path := tmp_path / "numbers.csv").write_text("\n".join(["x", *map("{:.7g}".format, numbers)]))
    expected = interop_session.evaluate("read.csv(path)$x", path=str(path))
    np.testing.assert_array_equal(base.read_csv(path)["x"], expected)


def test_column_types_convert_columns():
    types = {"a": float, "b": int, "c": str, "d": bool, "e": int}
    frame = base.read_csv(text="a,b,c,d,e\n1,2,007,T,NA", column_types=types)
    assert [dtype.kind for dtype in frame.dtypes] == list("fiObf")
    assert frame["c"][0] == "007"


@pytest.mark.parametrize(
    ("content", "expected_type", "message"),
    [
        ("a\n1\n?\n", float, r"data\.csv.*'a' must be numeric, but row 2 is '\?'"),
        ("a\nT\n", int, "row 1 is 'T'"),
        ("a\nT\n1\n", bool, "row 2 is '1'"),
        ("b\n1\n", str, "'a' is missing"),
        ("a\n", str, "no rows"),
        ("a\nx\0\n", str, "NUL"),
        ('a\n"x\n', str, "line 2 is not closed"),
    ],
)
def test_violations_name_their_cause(tmp_path, content, expected_type, message):
    (path := tmp_path / "data.csv").write_text(content)
    with pytest.raises(InputError, match=message):
        base.read_csv(path, column_types={"a": expected_type})


@pytest.mark.parametrize("name", ["shuffled", "named", "m", "nm", "nx", "s", "days", "tab"])
@pytest.mark.parametrize(
    ("r_code", "function", "options"),
    [
        ("write.csv(x, path)", base.write_csv, {}),
        (
            "write.csv(x, path, row.names = FALSE, na = '')",
            base.write_csv,
            {"row_names": False, "na": ""},
        ),
        ("write.table(x, path, dec = ',')", base.write_table, {"dec": ","}),
        (
            "write.table(x, path, quote = FALSE, col.names = FALSE)",
            base.write_table,
            {"quote": False, "col_names": False},
        ),
    ],
)
def test_written_bytes_equal_r(
    interop_session, input_sets, tmp_path, name, r_code, function, options
):
    for inputs in input_sets:
        interop_session.evaluate(r_code, x=inputs[name], path=str(tmp_path / "expected"))
        function(inputs[name], tmp_path / "actual", **options)
        assert (tmp_path / "actual").read_bytes() == (tmp_path / "expected").read_bytes()


def test_writers_escape_quotes_on_standard_output(capsys):
    base.write_csv('a"b')
    base.write_table('a"b')
    assert capsys.readouterr().out == '"","x"\n"1","a""b"\n"x"\n"1" "a\\"b"\n'
