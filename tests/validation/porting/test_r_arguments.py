"""Where pysml's default avoids an R defect, `port`, `check` and `compare` still account for R."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from pysml import datasets
from pysml._core import scaling
from pysml_validation.cli import app
from pysml_validation.porting import porter
from pysml_validation.porting.frontend.script import Script

pytestmark = pytest.mark.needs_r

SCRIPT = """\
library(e1071)
library(gbm)
d <- MASS::Boston[1:120, c("medv", "rm", "lstat")]
plain <- svm(medv ~ ., d)
d$year <- 2020
größe <- mean(predict(svm(medv ~ ., d), d)) + mean(predict(svm(medv ~ rm, d), d))
fit_error <- function(data) {
  m <- svm(medv ~ ., data, cost = 2)
  mean((fitted(m) - data$medv)^2)
}
errors <- c(fit_error(d), fit_error(d[1:3]))
d$year[1] <- 2021
set.seed(1)
tuning <- tune(svm, medv ~ ., data = d, ranges = list(cost = 1:2), cross = 2)
nu <- svm(Species ~ ., iris, type = "nu-classification", class.weights = c(setosa = 2))
d$count <- round(d$medv)
d$high <- as.numeric(d$medv > 20)
counts <- gbm(count ~ rm + offset(log(lstat)), "poisson", d)
rates <- predict(counts, d, n.trees = 500, type = "response")
for (loss in c("bernoulli", "huberized")) {
  print(gbm(high ~ rm, loss, d)$initF)
}
species <- gbm(Species ~ ., "multinomial", iris, n.trees = 10)
species$train.error
"""


def port_code(directory, code):
    path = directory / "script.R"
    path.write_text(code, "utf-8")
    return porter.port_script(Script.read(path), directory / "port.py", 120)


def run_command(directory, *arguments):
    options = ["--out", str(directory / "out")]
    result = CliRunner().invoke(app, [*map(str, arguments), *options], catch_exceptions=False)
    return result, json.loads((directory / "out" / "results.json").read_text("utf-8"))["cases"]


def test_a_port_passes_each_argument_only_where_it_is_needed(tmp_path):
    ported = port_code(tmp_path, SCRIPT)
    assert ported.count_statements()["native"] == ported.count_statements()["statements"]
    assert "differs" not in {row["state"] for row in ported.result.list_statement_rows()}
    code = " ".join(ported.content.split())
    for expected in [
        'plain = e1071.svm("medv ~ .", data=d) ',
        "# scale=False: R turns off all scaling when a column is constant. größe =",
        'e1071.svm("medv ~ .", data=d, scale=False)',
        'e1071.svm("medv ~ rm", data=d).predict',
        "cost=2, r_scaling=True)",
        "cross=2, r_scaling=True",
        "class_weights=None",
        "clip_n_trees=True, include_offset=False",
        'start="odds"',
        "lagged_errors=True",
    ]:
        assert expected in code


def test_a_port_without_the_argument_is_compared_with_the_corrected_fit(tmp_path, monkeypatch):
    monkeypatch.setattr(porter.Deviations, "add_arguments", lambda self, texts: texts)
    ported = port_code(tmp_path, "\n".join(SCRIPT.splitlines()[:6]))
    assert ported.result.list_statement_rows()[-1]["state"] == "R is off"


def test_check_accounts_for_every_fit(tmp_path):
    (tmp_path / "script.R").write_text(SCRIPT, "utf-8")
    result, cases = run_command(tmp_path, "check", tmp_path / "script.R")
    assert result.exit_code == 0, result.output
    verdicts = {case["line"]: case["verdict"] for case in cases}
    corrected_lines = [line for line, verdict in verdicts.items() if verdict == "R is off"]
    assert corrected_lines == [6, 11, 14, 20, 23]
    assert "start='odds'" in next(case["reason"] for case in cases if case["line"] == 20)


@pytest.fixture
def data_path(tmp_path):
    cats = datasets.load("cats").rename(columns={"Sex": "sex of cat"})
    cats.assign(legs=4.0, rare=1.0 * (np.arange(144) == 0)).to_csv(tmp_path / "d.csv", index=False)
    return tmp_path / "d.csv"


@pytest.mark.parametrize(
    "call",
    [
        'svm(Hwt ~ Bwt + legs, kernel = "polynomial")',
        "svm(Hwt ~ Bwt + `sex of cat`, cross = 3)",
        "svm(Hwt ~ I(Bwt > 3))",
        "svm(cbind(Bwt, legs), Hwt)",
        "tune.svm(Hwt ~ Bwt + rare, cost = 1:2)",
    ],
)
def test_compare_confirms_the_default_with_a_corrected_r_fit(tmp_path, data_path, call):
    result, (case,) = run_command(tmp_path, "compare", call, "--data", data_path)
    assert (result.exit_code, case["verdict"]) == (0, "R is off"), result.output
    assert "r_scaling=True" in case["reason"]
    assert "r_scaling" not in case["python_code"]


def test_compare_fails_if_the_default_is_wrong_too(tmp_path, data_path, monkeypatch):
    original = scaling.Scaling.from_matrix

    def leave_constant_columns(x, columns):
        return original(x, columns & ~scaling.find_constant_columns(x))

    monkeypatch.setattr(scaling.Scaling, "from_matrix", leave_constant_columns)
    call = 'svm(Hwt ~ Bwt + legs, kernel = "polynomial")'
    result, (case,) = run_command(tmp_path, "compare", call, "--data", data_path)
    assert (result.exit_code, case["verdict"]) == (1, "differs")
