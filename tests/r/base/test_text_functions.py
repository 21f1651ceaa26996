"""Formatting, string operations and regular expressions, compared with R on edge cases."""

import numpy as np
import pandas as pd
import pytest

from pysml._core.errors import InputError
from pysml.r import base

DOUBLES = (
    "0; 1e5; 123456.789; 99999; -0.00001234; c(1, 1234567.1); c(1.5, NA, -Inf); c(1e-10, 1); 1e15; "
    "c(a = 0.5, b = 2.5); c(1L, -123456L, NA)[1:2]; matrix(c(1, 22.5, 333, 4), 2); 99.996"
)
TEXTS = (
    r"c(a = ' Ab c.d ', b = NA, c = '', d = 'été_1', e = 'aab\\ab-12\n'); "
    "matrix(c('a', 'bb'), 1); 'abc'"
)
PATTERNS = (
    r"'a'; '^a'; 'b*'; '$'; ''; '.'; 'a|ab'; '(a|ab)(c|$)'; '\\.'; '[\\d]'; '[]a]'; '[^a-c]+'; "
    r"'[[:alpha:]]+'; '[[:punct:][:space:]]'; '[^[:alnum:]_-]'; '[[:upper:]]'; '\\w+'; '\\W'; "
    r"'\\s+$'; '\\d{2}'; '(a)(b)?'; 'a.*?b'; '(a)\\1'; '(?<=a)b'; '[\\w.]+'; '[\\S]'; '(?i)AB'; '('"
)


@pytest.fixture
def restore_options():
    previous = base.options()
    yield
    base.options(previous)


def test_paste(assert_calls):
    assert_calls(
        "paste", "-; VECTORS; LISTS; TABLE; 1e5", "-; NULL; c('p', 'q')", collapse="-; '+'"
    )
    assert_calls("paste0", "VECTORS", "1:2")
    assert_calls("toString", "VECTORS; 1:10", width="-; 3; 12")


def test_sprintf(assert_calls):
    formats = (
        "'%d'; '%5d|'; '%-5i|'; '%+05d'; '% d'; '%.3d'; '%x'; '%#X'; '%#o'; '%f'; '%8.2f'; "
        "'%+.0f'; '%08.1f'; '% f'; '%-8e|'; '%G'; '%#.3g'; '%s'; '%6s|%%'; '%-6.2s|'; "
        "'%1$s %1$s'; 'none'"
    )
    assert_calls("sprintf", formats, "VECTORS; 1e5; c(1, NA); NA; 0L; list(1, 2)")
    assert_calls(
        "sprintf", "'%*d'; '%.*f'; '%2$s %1$s'; '%2$*1$d'; c('%d', '%s %s')", "4", "c(7, 8)"
    )


def test_format(assert_calls):
    assert_calls(
        "format", "VECTORS; TABLE", trim="FLAGS", width="-; 6", justify="-; 'right'; 'centre'"
    )
    assert_calls("format", DOUBLES, digits="-; 2; 15", nsmall="-; 2", scientific="-; FLAGS; 3")
    assert_calls("format", DOUBLES, big_mark="','", trim="FLAGS", width="-; 8")
    assert_calls("format", "DATES", "'%d/%m/%y'; '%a %A %b %B %e %j %%'; '%F %U %u'")
    assert base.format(np.pi, 3) == "3.14"
    assert base.format(pd.DataFrame({"a": [1, 2.5]}))["a"].tolist() == ["1.0", "2.5"]


def test_format_of_random_numbers(assert_r):
    rng = np.random.default_rng(3)
    x = rng.normal(size=3000).round(5) * 10.0 ** rng.integers(-12, 18, 3000)
    digits = rng.integers(1, 15, len(x))
    actual = np.array(
        list(map(lambda value, count: base.format(value, digits=count), x, digits)), object
    )
    assert_r("mapply(function(x, d) format(x, digits = d), x, digits)", actual, x=x, digits=digits)


def test_format_c(assert_calls):
    conversions = "-; 'd'; 'f'; 'e'; 'g'; 'fg'"
    assert_calls(
        "formatC", DOUBLES, width="-; 9", digits="-; 3", format=conversions, flag="-; '0'; '-'"
    )
    assert_calls("formatC", DOUBLES, width="-; 12", format="'d'; 'f'", big_mark="','")
    assert_calls("formatC", "STRINGS", width="-; 4; -4")
    assert_calls("prettyNum", f"{DOUBLES}; '12345'", big_mark="-; ','", scientific="-; FALSE")


@pytest.mark.parametrize(
    "function",
    [
        "nchar",
        "nzchar",
        "toupper",
        "tolower",
        "trimws",
        "sQuote",
        "dQuote",
        "shQuote",
        "make.unique",
    ],
)
def test_unary_string_functions(assert_calls, function):
    assert_calls(
        function, f"{TEXTS}; VECTORS; NA; 'ß'; c(\"a'b\", '$c'); c('a', 'a', 'a.1', NA, NA)"
    )


def test_string_operations(assert_calls):
    assert_calls("nchar", TEXTS, "'bytes'; 'width'")
    for function in ("substr", "substring"):
        assert_calls(function, f"{TEXTS}; 12345; NULL", "0; 2; 1:3; NA", "-1; 3; c(2, 100)")
    for function in ("startsWith", "endsWith"):
        assert_calls(function, TEXTS, "''; 'a'; c('c', NA); character(0)")
    assert_calls("trimws", TEXTS, "'left'; 'right'", whitespace="-; '[ a]'")
    assert_calls("strrep", TEXTS, "0; 2; c(1, NA, 3)")
    assert_calls("chartr", "'a-c'; 'ab'", "'X-Z'; 'é'", TEXTS)


@pytest.mark.parametrize("function", ["sub", "gsub"])
def test_replacement(assert_calls, function):
    assert_calls(function, PATTERNS, r"'-'; '<\\1\\\\\\0>'; '\\U\\1x\\E\\1'", TEXTS, perl="FLAGS")
    assert_calls(
        function,
        "'.'; 'A'",
        r"'\\1'; NA",
        f"{TEXTS}; FACTORS; 1.5; NULL",
        fixed="FLAGS",
        ignore_case="FLAGS",
    )
    assert_calls(
        function,
        r"'\\b'; '\\b(\\w)'; '\\<a'; 'b\\>'; '\\ba'",
        r"'[\\1]'",
        "'aab ab a'",
        perl="FLAGS",
        may_reject=True,
    )


def test_search_and_split(assert_calls):
    assert_calls("grepl", PATTERNS, TEXTS, perl="FLAGS", ignore_case="FLAGS")
    assert_calls(
        "grep", "'a'; 'u'", f"{TEXTS}; FACTORS; NULL; c(a = 1)", value="FLAGS", invert="FLAGS"
    )
    assert_calls("strsplit", TEXTS, f"{PATTERNS}; ' '; NULL; NA; c('b', ' ')", perl="TRUE")
    assert_calls("strsplit", "c(' Ab c.d ', 'aab-12', '')", PATTERNS)
    assert_calls("strsplit", TEXTS, PATTERNS, may_reject=True)
    assert_calls("strsplit", TEXTS, "'.'; 'ab'; ''", fixed="TRUE")


@pytest.mark.parametrize(
    "pattern", [r"\p{L}", r"\Qa\E", r"a\Kb", "(?<n>a)", "[[:word2:]]", "a{,2}"]
)
def test_unsupported_syntax_is_rejected(pattern):
    with pytest.raises(InputError, match="unsupported regular expression"):
        base.grepl(pattern, "a", perl=True)


def test_ambiguous_posix_patterns_are_rejected():
    with pytest.raises(InputError, match="lazy quantifier"):
        base.sub("c*?[a-]*", "", "ac")
    with pytest.raises(InputError, match="capture groups"):
        base.sub("(c*|[a-])?a?", r"\1", "ac")
    with pytest.raises(InputError, match="word boundary"):
        base.gsub(r"\ba", "", "aab")


def test_dates(assert_calls):
    texts = "c('2020-02-29', '2021-02-29', NA, '2020-1-5 10:00', ''); c(a = '2020/03/04'); 'x'; NA"
    assert_calls("as.Date", f"{texts}; factor('2001-01-01'); DATES; c(0, NA, 18262); character(0)")
    assert_calls("as.Date", "c(0, 366)", origin="'1899-12-30'")
    texts = (
        "c('03/04/21', '3/4/1999', '13/12/68', '31/4/20', '20200131', '5 march 2020', "
        "'5 Mar 2020', '2020-366', '2020-03')"
    )
    formats = "'%m/%d/%y'; '%d/%m/%Y'; '%Y%m%d'; '%d %B %Y'; '%Y-%j'; '%Y-%m'"
    assert_calls("as.Date", texts, formats)
    assert_calls("as.Date", "c('1/2/68', '1/2/69')", "'%m/%d/%y'")
    for function in ("weekdays", "months"):
        assert_calls(function, "DATES", "FLAGS")


def test_constants(assert_r):
    for name in ("letters", "LETTERS", "month.name", "month.abb"):
        assert_r(name, getattr(base, name.replace(".", "_")))


def test_deparse_round_trips(interop_session, assert_r):
    codes = [
        "NULL", "NA", "c(0.1 + 0.2, NA, -Inf, 1e300, 25)", "c(a = 1, `b c` = 2, 3)", "numeric(0)",
        r"c('a\"\\\n', NA)", "c(TRUE, NA)", "factor(c('b', NA), c('b', 'a'))",
        "as.Date('2020-01-01')",
        "list(a = 1, b = c('x', 'y'))", "matrix(c(1, 2), 1, dimnames = list(NULL, c('a', 'b')))",
    ]  # fmt: skip
    for code in codes:
        source = base.deparse(interop_session.evaluate(code))
        assert_r(f"identical({source}, {code})", True)
    assert base.deparse([25, 40]) == "c(25, 40)"


def test_options_apply_where_r_honors_them(restore_options, capsys):
    previous = base.options(digits=3, scipen=5)
    base.cat(np.pi, 1e7)
    assert capsys.readouterr().out == "3.14 10000000"
    assert base.paste(1e7, np.pi) == "10000000 3.14159265358979"
    assert (base.format(np.pi), base.getOption("digits")) == ("3.14", 3)
    assert base.options(previous) == {"digits": 3, "scipen": 5}
    assert base.as_character(1e7) == "1e+07"
    with pytest.raises(InputError, match="between 1 and 22"):
        base.options(digits=23)
    with pytest.raises(InputError, match="'warn' is not supported"):
        base.options({"warn": -1})
