import json

import numpy as np
import pytest
from typer.testing import CliRunner

from pysml import datasets
from pysml_validation.cli import app
from pysml_validation.tracing.r_reading import find_reading_differences, read_table_in_r

pytestmark = pytest.mark.needs_r


@pytest.fixture
def run_compare(tmp_path):
    def invoke_compare(call, data, *options):
        arguments = ["compare", call, "--data", str(data), "--out", str(tmp_path / "out")]
        return CliRunner().invoke(app, [*arguments, *options], catch_exceptions=False)

    return invoke_compare


def read_only_case(tmp_path):
    (case,) = json.loads((tmp_path / "out" / "results.json").read_text())["cases"]
    return case


@pytest.mark.parametrize(
    ("call", "data", "python"),
    [
        ("m <- svm(Sex ~ ., cats, cross = 3)", "cats", 'e1071.svm("Sex ~ .", data=train, cross=3)'),
        ("gam(accel ~ s(times, k = 8))", "MASS::mcycle", "mgcv.gam("),
        ("gam(accel ~ s(times, 4))", "mcycle", "gam.gam("),
        ("smooth.spline(times, accel, df = 5)", "mcycle", 'x = train["times"]'),
    ],
)
def test_bundled_data_match(run_compare, call, data, python):
    result = run_compare(call, data)
    assert result.exit_code == 0
    assert result.output.startswith("match")
    assert python in result.output


def test_printed_python_reproduces_r_and_names_are_escaped(run_compare, cats, tmp_path):
    path, column_name = tmp_path / "cats 1.csv", '<b>stop("x")'
    cats.assign(**{column_name: np.arange(144) % 7}).to_csv(path, sep=";", decimal=",", na_rep="?")
    result = run_compare("lm(Hwt ~ ., weights = Bwt, subset = Bwt > 2)", path, "--na", "?")
    case, scope = read_only_case(tmp_path), {}
    exec(case["python_code"], scope)
    assert result.exit_code == 0
    assert len(scope["m"].coefficients) == 4
    np.testing.assert_allclose(scope["m"].coefficients, case["values"]["coefficients"]["r"])
    page = (tmp_path / "out" / "index.html").read_text()
    assert "&lt;b&gt;stop" in page
    assert "<b>stop" not in page


def test_seed_reaches_both_sides(run_compare, tmp_path):
    errors = []
    for seed in "12":
        assert run_compare("gbm(Hwt ~ ., n.trees = 5)", "cats", "--seed", seed).exit_code == 0
        case, scope = read_only_case(tmp_path), {}
        exec(case["python_code"], scope)
        errors.append(case["values"]["train_error"]["r"])
        np.testing.assert_allclose(scope["m"].train_error, errors[-1])
    assert errors[0] != errors[1]


@pytest.mark.parametrize(
    ("call", "data", "exit_code", "message"),
    [
        ("svn(Sex ~ .)", "cats", 2, "Did you mean 'svm'"),
        ("Sex ~ .", "cats", 2, "not an R call"),
        ("svm(Sex ~ .)", "cat", 2, "Did you mean 'cats'"),
        ("svm(Sex ~ .", "cats", 2, "R cannot read the call"),
        ("svm(Sx ~ .)", "cats", 2, "'Sx' not found"),
        ('gam(Hwt ~ s(Bwt, bs = "gp"))', "cats", 1, "refused"),
    ],
)
def test_call_that_is_not_compared_fails(run_compare, call, data, exit_code, message):
    result = run_compare(call, data)
    assert result.exit_code == exit_code
    assert message in result.output


def test_reader_errors_name_flags(run_compare, tmp_path):
    (tmp_path / "d.csv").write_text("x,y\n1,2\n2,?\n3,5\n")
    result = run_compare("lm(y ~ x)", tmp_path / "d.csv")
    assert result.exit_code == 2
    assert '--na "?"' in result.output


def test_na_as_a_label_has_a_flag(run_compare, tmp_path):
    (tmp_path / "d.csv").write_text("g,y\nEU,2\nNA,3\nNA,5\nEU,1\n")
    result = run_compare("lm(y ~ g)", tmp_path / "d.csv")
    assert result.exit_code == 2
    assert '--na-as-label "g"' in result.output
    assert run_compare("lm(y ~ g)", tmp_path / "d.csv", "--na-as-label", "g").exit_code == 0
    assert len(read_only_case(tmp_path)["values"]["coefficients"]["r"]) == 2


@pytest.fixture
def r_file(r, tmp_path):
    """A workspace whose table has columns that a reader can get wrong."""
    path = tmp_path / "study.RData"
    r(
        """set.seed(1)
           d <- data.frame(y = rnorm(36), code = c("01", "1", "NA"), flag = runif(36) < 0.5,
                           g = gl(3, 12), day = .Date(18000 + runif(36) * 99), id = 1:36,
                           time = .POSIXct(runif(36) * 1e6, "Asia/Tokyo"))
           d$flag[2] <- NA
           contrasts(d$g) <- contr.sum(3)
           words <- as.integer(rbind(sample(1e9, 36), 1))
           d$n <- structure(readBin(writeBin(words, raw()), "double", 36), class = "integer64")
           d$score <- structure(c(99, runif(35)), na_values = 99, class = "haven_labelled_spss")
           study <- list(train = d, other = cars)
           model <- glm(y ~ 1, data = d)
           save(study, model, file = path)""",
        path=str(path),
    )
    return path


@pytest.mark.parametrize(
    ("call", "options"),
    [
        ("lm(y ~ .)", []),
        ("lm(y ~ code + id)", ["--na", "NA", "--na", "7", "--factors", "flag"]),
        ("svm(y ~ code + flag + n)", []),
    ],
)
def test_r_file_matches_and_printed_python_reproduces_r(
    run_compare, r_file, tmp_path, call, options
):
    result = run_compare(call, r_file, "--name", "study$train", *options)
    case, scope = read_only_case(tmp_path), {}
    assert result.exit_code == 0, result.output
    exec(case["python_code"], scope)
    if call.startswith("lm"):
        assert result.output.startswith("match")
        np.testing.assert_allclose(scope["m"].coefficients, case["values"]["coefficients"]["r"])
    else:
        np.testing.assert_allclose(scope["m"].fitted, case["values"]["fitted"]["r"])


@pytest.mark.parametrize(
    ("code", "options"),
    [
        ("mtcars", {}),
        ("state.x77", {"factors": ["Area", "Frost"]}),
        ("Titanic[, , 1, 1]", {}),
        ("data.frame(k = c('a', 'b'), x = c(1e5, -9))", {"row_names": True, "factors": ["x"]}),
        ("data.frame(a = c('NA', 'u'), b = factor('NA'))", {"na": ["NA"], "na_as_label": ["a"]}),
        ("data.frame(x = rawToChar(as.raw(c(99, 233))))", {"encoding": "latin-1"}),
    ],
)
def test_r_applies_the_readers_options_itself(r, r_session, tmp_path, code, options):
    path = tmp_path / "d.rds"
    r(f"saveRDS({code}, path, version = 2)", path=str(path))
    description = read_table_in_r(r_session, path, options)
    assert find_reading_differences(datasets.read(path, **options), description) == []


def drop_attribute(frame, name):
    del frame.attrs[name]
    return frame


MISREADS = {
    "the levels of 'code'": lambda d: d.assign(
        code=d.code.astype(str).replace("01", "1").astype("category")
    ),
    "the values of 'code'": lambda d: d.assign(code=d.code.mask(d.code == "NA")),
    "the type of 'flag'": lambda d: d.assign(flag=d.flag.astype(float)),
    "the values of 'n'": lambda d: d.assign(n=d.n + 1),
    "the values of 'score'": lambda d: d.assign(score=d.score.fillna(99)),
    "the time zone of 'time'": lambda d: d.assign(time=d.time.dt.tz_convert("UTC")),
    "the values of 'day'": lambda d: drop_attribute(d, "units"),
    "the contrasts of 'g'": lambda d: drop_attribute(d, "contrasts"),
    "the column names": lambda d: d.rename(columns={"id": "V1"}),
    "the number of rows": lambda d: d.iloc[1:],
    "the row names": lambda d: d.set_axis(d.index + 1),
}


@pytest.mark.parametrize("difference", MISREADS)
def test_each_reading_difference_is_detected(r_session, r_file, difference):
    description = read_table_in_r(r_session, r_file, {"name": "study$train"})
    frame = datasets.read(r_file, name="study$train")
    assert find_reading_differences(frame, description) == []
    assert difference in find_reading_differences(MISREADS[difference](frame), description)


@pytest.mark.parametrize("difference", ["the levels of 'code'", "the values of 'n'"])
def test_reading_difference_fails_the_comparison(run_compare, r_file, monkeypatch, difference):
    read = datasets.read
    monkeypatch.setattr(datasets, "read", lambda *a, **k: MISREADS[difference](read(*a, **k)))
    result = run_compare("lm(y ~ code + flag + g)", r_file, "--name", "study$train")
    assert result.exit_code == 1
    assert result.output.startswith("differs")
    assert difference in result.output
