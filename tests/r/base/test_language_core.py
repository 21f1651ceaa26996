"""Operators, subscripts and attributes agree exactly with R on every combination of operands."""

import copy
import warnings
from itertools import product

import numpy as np
import pandas as pd
import pytest

from pysml import InputError, interop
from pysml._rlang.atomic import to_atomic
from pysml.r import base

ERROR = "<error>"
EVALUATE_ALL = """
lapply(codes, function(code) {
  tryCatch(suppressWarnings(eval(str2lang(code), new.env())), error = function(error) "<error>")
})
"""
NUMBERS = [
    "2",
    "3L",
    "TRUE",
    "NA",
    "NULL",
    "numeric(0)",
    "c(-1.5, 0, NA)",
    "1:6",
    "c(TRUE, NA, FALSE)",
    "c(a = 1, b = 2, c = 4)",
    "c(z = 2L)",
]
STRINGS = ['"b"', 'c("a", NA, "B")', 'c(x = "2", y = "10")', "character(0)"]
FACTORS = [
    'factor(c("b", NA, "a"), c("b", "a", "z"))',
    'ordered(c("a", "b", "z"), c("b", "a", "z"))',
]
DATES = ['as.Date(c("2020-01-31", NA, "2021-03-01"))']
MATRICES = [
    "matrix(1:6, 3)",
    'matrix(c(1, NA, 3, 4, 5, 6), 3, dimnames = list(c("a", "b", "c"), c("a", "v")))',
    'matrix(letters[1:6], 2, dimnames = list(NULL, c("a", "b", "c")))',
    "matrix(c(TRUE, NA, FALSE, TRUE), 2)",
    "matrix(2)",
]
TABLES = ['table(g = c("a", "b", "b", "c"))', 'table(g = c("a", "b", "c"), h = c("a", "v", "v"))']
LISTS = [
    "list()",
    'list(1, "b", 1:3)',
    "list(a = 1, bc = list(d = 2, 3), c = NULL)",
    "list(a = 1, 2, a = 3)",
    'structure(list(a = 1, b = 2), class = "point")',
]
FRAMES = [
    "data.frame(a = c(1.5, NA, 3), b = 4:6)",
    'data.frame(a = 1:3, b = c("x", NA, "b"), c = factor(c("a", "b", "a")),'
    ' row.names = c("a", "bb", "c"))',
    "data.frame(a = c(2, 4, 6))[c(3, 1), , drop = FALSE]",
]
SUBSCRIPTS = [
    *["", "1", "2L", "0", "-1", "2.9", "4", "9", "-9", "NA", "NA_real_", "NULL", "TRUE", "FALSE"],
    *[
        "c(2, 1, 2)",
        "c(0, 1, NA)",
        "c(-1, 0, -2)",
        "c(-1, 1)",
        "c(TRUE, FALSE)",
        "c(TRUE, NA, FALSE)",
    ],
    *[
        "c(FALSE, TRUE, FALSE, TRUE)",
        '"a"',
        '"b"',
        'c("c", "a")',
        'c("q", "a", "q")',
        'factor("k")',
    ],
]
AXIS_SUBSCRIPTS = ["", "1", "-1", "4", "0", "2:1", "c(1, 1, NA)", "c(TRUE, FALSE)", '"a"', '"b"']
MATRIX_SUBSCRIPTS = [
    "cbind(c(1, 2, NA, 0), c(2, 1, 1, 1))",
    "cbind(9, 1)",
    'cbind("b", "a")',
    "matrix(c(TRUE, FALSE, NA), 3, 2)",
]
VECTORS = NUMBERS + STRINGS + FACTORS + DATES
VALUES = VECTORS + MATRICES + TABLES + LISTS + FRAMES
OPERANDS = [*NUMBERS, *STRINGS[:2], *MATRICES[:2], *TABLES]
SPECIAL_NUMBERS = [
    "0",
    "1",
    "-1",
    "2",
    "-2.5",
    "0.1",
    "Inf",
    "-Inf",
    "NA_real_",
    "1e20",
    "7L",
    "0L",
    "-3L",
    "123456.789",
    "c(1, 0.3, -8, 1e18)",
]
TARGETS = ["NULL", "c(-1.5, 0, NA)", "c(a = 1, b = 2, c = 4)", STRINGS[1], FACTORS[0]]
REPLACEMENTS = ["9", "c(7L, 8L)", '"a"', "NULL"]
OPERATORS = {
    "+": base.add,
    "-": base.subtract,
    "*": base.multiply,
    "/": base.divide,
    "^": base.power,
    "%%": base.modulo,
    "%/%": base.floor_divide,
    "==": base.equal,
    "!=": base.not_equal,
    "<": base.less,
    "<=": base.less_equal,
    ">": base.greater,
    ">=": base.greater_equal,
    "&": base.logical_and,
    "|": base.logical_or,
    "%*%": base.matmul,
}
UNARY_FUNCTIONS = """
is.null is.na is.finite is.infinite anyNA is.numeric is.integer is.double is.character is.logical
is.factor is.ordered is.list is.vector is.atomic is.matrix is.array is.data.frame is.function class
typeof mode names dimnames colnames dim nrow ncol NROW NCOL length lengths unlist as.list
isTRUE isFALSE
"""


def describe(value):
    """Return the type, elements and attributes of `value` as plain, comparable data."""
    if value is None or value is ...:
        return value
    if isinstance(value, dict):
        return getattr(value, "r_class", "dict"), [(k, describe(v)) for k, v in value.items()]
    if isinstance(value, list):
        return "list", getattr(value, "names", None), list(map(describe, value))
    if isinstance(value, base.Matrix):
        axes = [None if isinstance(a, pd.RangeIndex) else describe_axis(a) for a in value.axes]
        return type(value).__name__, axes, describe(value.to_numpy())
    if isinstance(value, pd.DataFrame):
        columns = [(name, describe(column.values)) for name, column in value.items()]
        return type(value).__name__, describe_axis(value.index), columns
    if isinstance(value, pd.Series):
        return "Series", value.name, describe_axis(value.index), describe(value.values)
    if isinstance(value, pd.Categorical):
        return "factor", list(value.categories), value.ordered, value.codes.tolist()
    if value is pd.NA:
        return "O", (1,), [None]
    array = np.atleast_1d(np.asarray(value, object if isinstance(value, str) else None))
    return (
        array.dtype.kind,
        array.shape,
        [None if pd.isna(v) else v for v in array.ravel().tolist()],
    )


def describe_axis(axis):
    labels = (axis + 1).astype(str) if axis.dtype.kind == "i" else axis
    return axis.name, [None if pd.isna(label) else label for label in labels]


@pytest.fixture
def assert_grid(interop_session):
    """Compare `function` with R's `template` on all combinations, in one call to R.

    The operands are R code, with "" for an empty subscript. Where R fails, `function` must raise
    `InputError`, unless `check_errors` is False.
    """

    def compare(template, function, *operand_lists, check_errors=True):
        combinations = list(product(*operand_lists))
        codes = sorted({code for codes in operand_lists for code in codes} - {""})
        calls = [template.format(*combination) for combination in combinations]
        results = interop_session.evaluate(EVALUATE_ALL, codes=np.array(codes + calls, object))
        results = list(map(convert_handle, results))
        operands = dict(zip(codes, results, strict=False)) | {"": ...}
        originals = copy.deepcopy(operands)
        mismatches, comparison_count = [], 0
        for combination, call, expected in zip(
            combinations, calls, results[len(codes) :], strict=True
        ):
            try:
                with warnings.catch_warnings(action="error"):
                    actual = function(*(operands[code] for code in combination))
            except (InputError, base.ScriptError):
                actual = ERROR
            is_error = isinstance(expected, str) and expected == ERROR
            if isinstance(expected, interop.RObject) or (is_error and not check_errors):
                continue
            comparison_count += not is_error
            if describe(actual) != describe(expected):
                mismatches.append(f"{call}: {describe(actual)} != R's {describe(expected)}")
        assert not mismatches, "\n".join([f"{len(mismatches)} mismatches:", *mismatches[:8]])
        assert comparison_count >= len(calls) / 10
        assert describe(operands) == describe(originals)

    def convert_handle(value):
        if isinstance(value, interop.RObject) and value.r_class == ("point",):
            fields = interop.apply_function("unclass", value)
            return base.S3Object(fields, "point") if isinstance(fields, dict) else value
        return value

    return compare


@pytest.mark.parametrize("symbol", ["+", "%%", "==", "<", "&", "%*%"])
def test_operators_recycle_and_propagate_attributes(assert_grid, symbol):
    assert_grid(f"({{}}) {symbol} ({{}})", OPERATORS[symbol], OPERANDS, OPERANDS)


@pytest.mark.parametrize("symbol", OPERATORS)
def test_operators_on_special_numbers(assert_grid, symbol):
    assert_grid(f"({{}}) {symbol} ({{}})", OPERATORS[symbol], SPECIAL_NUMBERS, SPECIAL_NUMBERS)


@pytest.mark.parametrize("symbol", ["^", "%%", "%/%"])
def test_rounding_of_operators_on_random_numbers(assert_grid, symbol):
    numbers = ["{set.seed(1); rnorm(500) * 10^sample(-20:20, 500, TRUE)}"]
    assert_grid(f"({{}}) {symbol} ({{}})", OPERATORS[symbol], numbers, ["0.1", "3", "-7.3"])


@pytest.mark.parametrize("symbol", ["+", "==", "<", "&"])
def test_operators_on_factors_and_data_frames(assert_grid, symbol):
    others = ["2", '"a"', "c(p = 1, q = 2, r = NA)", MATRICES[1]]
    for operand in [*FACTORS, FRAMES[0]]:
        assert_grid(f"({{}}) {symbol} ({{}})", OPERATORS[symbol], [operand], [operand, *others])
        assert_grid(f"({{}}) {symbol} ({{}})", OPERATORS[symbol], others, [operand])


def test_operators_on_dates(assert_grid):
    assert_grid("({}) + ({})", base.add, [*DATES, "1"], [*DATES, "1"])
    assert_grid("({}) > ({})", base.greater, DATES, ["18300", '"2020-02-01"', *DATES])


def test_integer_operators_overflow_to_na(assert_grid):
    integers = ["2L", "2147483647L", "c(-2147483647L, NA, 50000L)", "NA_integer_"]
    assert_grid("({}) + ({})", base.integer_add, integers[:3], integers)
    assert_grid("({}) - ({})", base.integer_subtract, integers[:3], integers)
    assert_grid("({}) * ({})", base.integer_multiply, integers[:3], [*integers, "1.5", "1e10"])


def test_unary_operators_and_sequences(assert_grid):
    operands = [code for code in OPERANDS if code != "NULL"] + FRAMES[:1]
    assert_grid("-({})", base.negate, operands)
    assert_grid("!({})", base.logical_not, operands)
    bounds = ["1", "0", "-2.5", "3L", "NA", "0.1", "2.1", "0.3 / 0.1", "NULL"]
    assert_grid("({}):({})", base.colon, bounds, bounds)


def test_conditions(assert_grid):
    values = ["TRUE", "FALSE", "NA", "0", "2L", "c(a = TRUE)", "c(TRUE, TRUE)", "NULL"]
    assert_grid("{} && {}", lambda a, b: base.scalar_and(a, lambda: b), values, values)
    assert_grid("{} || {}", lambda a, b: base.scalar_or(a, lambda: b), values, values)
    assert_grid("if ({}) TRUE else FALSE", base.as_condition, [*values, '"T"', '"a"'])
    tests = ["TRUE", "NA", "c(a = TRUE, b = NA, c = FALSE)", MATRICES[3], "logical(0)"]
    choices = ["1L", '"a"', FACTORS[0], "c(1.5, 2)", "NULL"]
    assert_grid("ifelse({}, {}, {})", base.ifelse, tests, choices, ["NA", "0", STRINGS[1]])


def test_extraction_with_one_subscript(assert_grid):
    targets = [*TARGETS, *DATES, *MATRICES[:2], *TABLES, *LISTS[1:], FRAMES[0], "array(1:24, 2:4)"]
    assert_grid("({})[{}]", base.get_items, targets, SUBSCRIPTS + MATRIX_SUBSCRIPTS)
    assert_grid("({})[[{}]]", base.get_element, targets, SUBSCRIPTS, check_errors=False)
    assert_grid("({})${}", base.get_field, VALUES, ['"a"', '"b"', '"q"'])


@pytest.mark.parametrize("target", MATRICES[:3] + TABLES[1:] + FRAMES)
def test_extraction_with_two_subscripts(assert_grid, target):
    assert_grid("({})[{}, {}]", base.get_items, [target], AXIS_SUBSCRIPTS, AXIS_SUBSCRIPTS)
    assert_grid("({})[[{}, {}]]", base.get_element, [target], ["1", "2", '"a"'], ["1", '"a"'])
    assert_grid(
        "({})[{}, {}, drop = {}]",
        lambda x, i, j, drop: base.get_items(x, i, j, drop=drop),
        [target],
        ["", "1", "2:1"],
        ["", "1", "-1"],
        ["TRUE", "FALSE"],
    )


@pytest.mark.parametrize("target", TARGETS + MATRICES[:2] + LISTS[1:] + FRAMES[:2])
def test_replacement_with_one_subscript(assert_grid, target):
    subscripts, values = SUBSCRIPTS + MATRIX_SUBSCRIPTS, REPLACEMENTS
    if target in FRAMES:
        subscripts.remove('c("q", "a", "q")')
    if target not in MATRICES:
        values = [*values, 'list(5, "k")']
    assert_grid(
        "{{x <- {}; x[{}] <- {}; x}}",
        lambda x, i, value: base.set_items(x, i, value=value),
        [target],
        subscripts,
        values,
        check_errors=target in TARGETS + MATRICES,
    )
    assert_grid(
        "{{x <- {}; x[[{}]] <- {}; x}}",
        lambda x, i, value: base.set_element(x, i, value=value),
        [target],
        ["1", "4", "9", "0", '"a"', '"q"'],
        values,
        check_errors=False,
    )


@pytest.mark.parametrize("target", MATRICES[:3] + FRAMES[:2])
def test_replacement_with_two_subscripts(assert_grid, target):
    values = [*REPLACEMENTS, 'list(5, "k")'] if target in FRAMES else REPLACEMENTS
    assert_grid(
        "{{x <- {}; x[{}, {}] <- {}; x}}",
        lambda x, i, j, value: base.set_items(x, i, j, value=value),
        [target],
        AXIS_SUBSCRIPTS,
        AXIS_SUBSCRIPTS,
        values,
        check_errors=target in MATRICES,
    )


def test_replacement_of_fields(assert_grid):
    values = [*REPLACEMENTS, "c(a = 1, b = 2, c = 3)", FACTORS[0]]
    targets = ["NULL", "1:2", *LISTS, *FRAMES]
    assert_grid("{{x <- {}; x${} <- {}; x}}", base.set_field, targets, ['"a"', '"q"'], values)


@pytest.mark.parametrize("name", UNARY_FUNCTIONS.split())
def test_types_and_attributes(assert_grid, name):
    function = getattr(base, "class_" if name == "class" else name.replace(".", "_"))
    assert_grid(name + "({})", function, VALUES)


@pytest.mark.parametrize(
    ("name", "targets", "values"),
    [
        ("names", VECTORS + TABLES[:1] + LISTS[:4] + FRAMES[:2], ['c("p", "q")', "1:3"]),
        ("rownames", VALUES, ['c("p", "q", "r")', "3:1", "NULL", "c(1, 2, 3)"]),
        ("colnames", MATRICES + TABLES + FRAMES[:1], ['c("p", "q")']),
        (
            "dimnames",
            MATRICES + TABLES,
            ["NULL", 'list(NULL, c("p", "q"))', "list(u = 1:3, w = 1:2)"],
        ),
        ("dim", NUMBERS + STRINGS + MATRICES, ["NULL", "c(2, 3)", "c(1, 3)"]),
        ("length", VALUES, ["0", "2", "3", "7"]),
        ("is.na", VECTORS + LISTS, ["2", '"a"']),
        ("diag", MATRICES, ["0", "1:2"]),
        (
            "levels",
            FACTORS,
            ['c("p", "q", "p")', "c(1, NA, 3, 4)", 'list(u = c("a", "z"), w = "b")', '"a"'],
        ),
    ],
)
def test_replacement_of_attributes(assert_grid, name, targets, values):
    function = getattr(base, "set_" + name.replace(".", "_"))
    assert_grid(f"`{name}<-`({{}}, {{}})", function, targets, values)


def test_row_names(assert_grid):
    assert_grid("rownames({})", base.rownames, MATRICES + TABLES + LISTS + FRAMES + ["1:3", "NULL"])
    assert base.rownames(pd.Series([1.0, 2.0], [4, 0])).tolist() == ["5", "1"]


def test_names_of_flattened_lists(assert_grid):
    nested = [
        "list(1, b = 2)",
        "list(list(1), c(u = 2, 3))",
        "list(b = list(1, 2), 3)",
        "list(b = NULL, 3)",
    ]
    assert_grid(
        "unlist(list({}, k = {}, list({})))",
        lambda x, y, z: base.unlist(base.make_list(x, base.Named("k", y), [z])),
        ["NULL", "c(a = 1)"],
        VALUES + nested,
        ["2", '"a"'],
    )
    assert_grid("unlist({}, FALSE)", lambda x: base.unlist(x, False), LISTS + FRAMES + nested)
    assert_grid(
        "modifyList({}, {})",
        base.modifyList,
        LISTS[:3],
        [*nested, "list(bc = list(d = 5), a = NULL)"],
    )


def test_equality(assert_grid):
    assert_grid("identical({}, {})", base.identical, VALUES, VALUES)
    numbers = ["1", "1L", "1.1", "c(1, 2)", "c(1, 2.5)", "c(1, NA)", "1 + 1e-9", "0", "1e-9"]
    assert_grid("all.equal({}, {})", base.all_equal, numbers, numbers)


def test_reduce_and_filter(assert_grid):
    sequences, flags = ["c(1, 2, 4)", "list(1:2, 3)", "5"], ["TRUE", "FALSE"]
    assert_grid(
        "Reduce(`-`, {}, right = {}, accumulate = {})",
        lambda x, right, accumulate: base.Reduce(
            base.subtract, x, right=right, accumulate=accumulate
        ),
        [*sequences, "NULL"],
        flags,
        flags,
    )
    assert_grid(
        "Reduce(`-`, {}, 10, {}, {})",
        lambda x, right, accumulate: base.Reduce(base.subtract, x, 10.0, right, accumulate),
        [*sequences, "NULL"],
        flags,
        flags,
    )
    assert_grid(
        "Filter(Negate(anyNA), {})",
        lambda x: base.Filter(base.Negate(base.anyNA), x),
        VECTORS + LISTS + FRAMES,
    )


def test_numbers_convert_to_strings_with_15_digits(assert_grid):
    numbers = [
        "{set.seed(1); rnorm(900) * 10^sample(-20:22, 900, TRUE)}",
        "c(1e5, 1e5 + 1, 1e15, 1e-4, 0.1 + 0.2, 1 - 1e-16, 2^62, 120000, NA, -Inf)",
        "100000L",
    ]
    assert_grid("as.character({})", lambda x: to_atomic(x).coerce("character").to_python(), numbers)
