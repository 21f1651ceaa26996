"""Tables in R files retain their column types, and models fitted to them match R."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pysml import InputError, datasets
from pysml.r import base, e1071, stats

RESPONSE = "d <- data.frame(y = c(1.3, 4.1, 5.2, 8.8, 9.9, 12.6, 13.1, 17.4, 18.2))"
INTEGER64 = """structure(readBin(writeBin(as.integer(c({})), raw(), endian = "little"),
                         "double", 9, endian = "little"), class = "integer64")"""


@pytest.fixture
def write_r_file(r, tmp_path):
    """Run R code that writes to `path`, and return the path."""

    def write_r_file(code, name="d.rds"):
        r(f"{code}; NULL", path=str(tmp_path / name))
        return tmp_path / name

    return write_r_file


@pytest.fixture
def read_column(write_r_file):
    def read_column(code, **options):
        path = write_r_file(
            f"x <- {code}; d <- data.frame(k = seq_along(x)); d$x <- x; saveRDS(d, path)"
        )
        return datasets.read(path, **options)["x"]

    return read_column


PREDICTORS = {
    "digit codes": 'd$x <- rep(c("01", "1", "2"), 3)',
    "twelve digit codes": 'd <- d[rep(1:9, 4), , drop = FALSE]; d$x <- sprintf("%02d", 1:12)',
    "NA as a label": 'd$x <- rep(c("NA", "EU", "AS"), 3)',
    "NA as a level": 'd$x <- addNA(factor(rep(c("a", NA, "b"), 3)))',
    "integer with NA": "d$x <- c(1:8, NA)",
    "difftime": 'd$x <- as.difftime((1:9)^2, units = "weeks")',
    "contrast matrix": "d$x <- gl(3, 3); contrasts(d$x) <- contr.sum(3)",
    "contrast name": 'd$x <- gl(3, 3); contrasts(d$x) <- "contr.helmert"',
    "sparse contrasts": "d$x <- gl(3, 3); contrasts(d$x) <- contr.sum(3, sparse = TRUE)",
    "Date": 'd$x <- as.Date("2021-06-01") + (1:9)^2',
    "fractional Date": 'd$x <- as.Date("2021-06-01") + (1:9)^2 / 7',
    "distant Date": "d$x <- .Date(1e6 * (1:9)^2)",
    "POSIXct at midnight": 'd$x <- as.POSIXct("2021-06-01", "UTC") + 86400 * (1:9)^2',
}


@pytest.mark.parametrize("code", PREDICTORS.values(), ids=PREDICTORS)
def test_lm_coefficients_match_r(r, write_r_file, code):
    path = write_r_file(f"{RESPONSE}; {code}; saveRDS(d, path)")
    expected = r(
        """d <- readRDS(path)
           if (isS4(attr(d$x, "contrasts"))) contrasts(d$x) <- as.matrix(contrasts(d$x))
           b <- coef(lm(y ~ x, d)); list(values = b, names = names(b))""",
        path=str(path),
    )
    coefficients = stats.lm("y ~ x", datasets.read(path)).coefficients
    assert list(coefficients.index) == expected["names"].tolist()
    assert_allclose(coefficients, expected["values"], rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize("read", [datasets.read, base.readRDS])
def test_logical_with_na_is_expanded_by_svm(r, write_r_file, read):
    path = write_r_file(f"{RESPONSE}; d$x <- 1:9; d$flag <- c(NA, 1:8 %% 3 == 0); saveRDS(d, path)")
    expected = r("fitted(e1071::svm(y ~ x + flag, readRDS(path)))", path=str(path))
    assert_allclose(e1071.svm("y ~ x + flag", data=read(path)).fitted, expected, rtol=1e-8)
    assert datasets.read(path)["flag"].dtype == "boolean"


def test_spss_missing_codes_are_missing(r, write_r_file):
    path = write_r_file(
        f"""{RESPONSE}
            d$x <- structure(c(1:6, 99, -1, -8), labels = c(refused = 99), na_values = 99,
                             na_range = c(-9, -1), class = "haven_labelled_spss")
            saveRDS(d, path)"""
    )
    frame = datasets.read(path)
    expected = r(f"{RESPONSE}; coef(lm(d$y[1:6] ~ seq(6)))")
    assert_allclose(stats.lm("y ~ x", frame).coefficients, expected, rtol=1e-8)
    assert frame.attrs["value_labels"] == {"x": {"refused": 99}}


def test_integer64_is_exact(read_column):
    words = "3e9 - 2^32, 0, -5, -1, 0, NA, 1, 2^21, 0, 2^21"  # The low word precedes the high one.
    column = read_column(INTEGER64.format(words))
    expected = pd.array([3 * 10**9, -5, None, 2**53 + 1, 2**53], "Int64")
    pd.testing.assert_extension_array_equal(column.array, expected)
    assert read_column(INTEGER64.format(words), factors="x").nunique() == 4
    assert read_column(INTEGER64.format(words), na=-5).dropna().nunique() == 3


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('as.POSIXct("2021-06-01 10:00", "Asia/Tokyo")', "2021-06-01T10:00:00+09:00"),
        (".POSIXct(0.25)", "1970-01-01T00:00:00.250000+00:00"),
        ('.POSIXct(0, "UTC+2")', "1969-12-31T22:00:00-02:00"),
        ('.POSIXct(0, "No/Where")', "1970-01-01T00:00:00+00:00"),
        ('strptime("2021-06-02 11:30", "%F %R", "Europe/Paris")', "2021-06-02T11:30:00+02:00"),
        ('{x <- as.POSIXlt("2021-01-31", "UTC"); x$mon <- 13L; x}', "2022-03-03T00:00:00+00:00"),
        ('as.Date("9999-12-31")', "9999-12-31T00:00:00"),
        (".Date(1.5)", "1970-01-02T12:00:00"),
        (".Date(Inf)", "NaT"),
    ],
)
def test_times_retain_their_value_and_zone(read_column, code, expected):
    assert read_column(code).iloc[0].isoformat() == expected


def test_infinite_time_does_not_affect_the_others(read_column):
    column = read_column('as.POSIXct("2021-06-01", "UTC") + c(0, Inf)')
    assert column.tolist() == [pd.Timestamp("2021-06-01", tz="UTC"), pd.NaT]


def test_date_outside_the_datetime_range_is_read_as_a_number(read_column):
    assert read_column(".Date(c(1, 1e300))").tolist() == [1, 1e300]


def test_difftime_records_its_units(write_r_file):
    path = write_r_file('saveRDS(data.frame(x = as.difftime(90, units = "mins")), path)')
    frame = datasets.read(path)
    assert (frame["x"].tolist(), frame.attrs) == ([90], {"units": {"x": "mins"}})


@pytest.mark.parametrize("read", [datasets.read, base.readRDS])
def test_matrix_retains_its_dimnames(write_r_file, read):
    frame = read(write_r_file("saveRDS(cbind(dose = c(a = 1, b = 2), yield = 3:4), path)"))
    assert frame.to_dict() == {"dose": {"a": 1, "b": 2}, "yield": {"a": 3, "b": 4}}


def test_nested_columns_are_named_as_r_prints_them(r, write_r_file):
    path = write_r_file(
        """d <- data.frame(a = 1:2); d$m <- cbind(u = 1:2, v = 3:4); d$n <- diag(2)
           d$f <- data.frame(p = 5:6, q = 7:8); d$l <- list(1:2, "z"); saveRDS(d, path)"""
    )
    frame = datasets.read(path)
    header = r("capture.output(readRDS(path))[1]", path=str(path)).item()
    assert list(frame) == header.split()
    assert [element.tolist() for element in frame["l"]] == [[1, 2], ["z"]]


def test_frame_without_rows_or_columns_retains_its_shape(write_r_file):
    frame = datasets.read(write_r_file("d <- iris[0, ]; d$s <- character(); saveRDS(d, path)"))
    assert (frame.shape, len(frame["Species"].cat.categories)) == ((0, 6), 3)
    assert datasets.read(write_r_file("saveRDS(iris[0], path)")).shape == (150, 0)


def test_many_numbers_stored_as_text_are_not_fitted_as_levels(write_r_file):
    path = write_r_file("saveRDS(data.frame(y = 1:20, x = as.character(1:20 / 4)), path)")
    assert datasets.read(path)["x"].tolist()[:2] == ["0.25", "0.5"]
    with pytest.raises(InputError, match="'x' is text that looks like numbers"):
        stats.lm("y ~ x", datasets.read(path))
    assert datasets.read(path, factors="x")["x"].dtype == "category"


def test_undeclared_non_utf8_strings_require_an_encoding(write_r_file):
    path = write_r_file("saveRDS(data.frame(x = rawToChar(as.raw(c(99, 233)))), path, version = 2)")
    with pytest.raises(InputError, match=r"b'c\\xe9' is not UTF-8 text.*encoding="):
        datasets.read(path)
    assert datasets.read(path, encoding="cp1252")["x"].tolist() == ["cé"]


def test_recorded_native_encoding_is_used(r, write_r_file):
    path = write_r_file("saveRDS(data.frame(x = rawToChar(as.raw(233))), path, compress = FALSE)")
    path.write_bytes(path.read_bytes().replace(b"\x05UTF-8", b"\x06CP1251"))
    expected = r("readRDS(path)$x", path=str(path)).tolist()
    assert datasets.read(path)["x"].tolist() == expected == ["й"]


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("save(d, file = path)", ".RData"),
        ("save(d, file = path)", "misnamed.rds"),
        ("saveRDS(d, path)", "misnamed.RData"),
        ("saveRDS(d, path, ascii = TRUE)", "no_suffix"),
        ("study <- list(train = d, seed = 1); save(study, file = path)", "w.RData"),
        ("m <- glm(y ~ 1, data = d); save(d, m, file = path, compress = 'xz')", "w.RData"),
        ("m <- mgcv::gam(y ~ 1, data = d); s <- list(d = d); save(s, m, file = path)", "w.rda"),
    ],
)
def test_single_table_is_selected_by_default(r, write_r_file, code, name):
    path = write_r_file(f"{RESPONSE}; {code}", name)
    assert datasets.read(path)["y"].tolist() == r(f"{RESPONSE}; d$y").tolist()


def test_tables_in_lists_are_named_by_their_path(write_r_file):
    path = write_r_file(
        "s <- list(train = cars, folds = list(iris, 1)); save(s, file = path)", "w.RData"
    )
    with pytest.raises(InputError, match=r"'s\$train', 's\$folds\[\[1\]\]'. Choose one with name="):
        datasets.read(path)
    assert datasets.read(path, name="s$folds[[1]]").shape == (150, 5)


def test_removing_a_level_drops_the_contrast_matrix(write_r_file):
    path = write_r_file(
        "d <- data.frame(g = gl(3, 2)); contrasts(d$g) <- contr.sum(3); saveRDS(d, path)"
    )
    stored = {"levels": ["1", "2", "3"], "names": None, "matrix": [[1, 0], [0, 1], [-1, -1]]}
    assert datasets.read(path).attrs["contrasts"] == {"g": stored}
    assert datasets.read(path, na="3").attrs["contrasts"] == {}


def test_read_rds_preserves_names_and_omits_functions(write_r_file):
    values = base.readRDS(
        write_r_file("saveRDS(list(v = c(a = 1, b = NA), f = sum, n = c(NA, 1L)), path)")
    )
    pd.testing.assert_series_equal(values["v"], pd.Series({"a": 1, "b": np.nan}))
    np.testing.assert_array_equal(values["n"], [np.nan, 1])
    assert values["f"] is None
