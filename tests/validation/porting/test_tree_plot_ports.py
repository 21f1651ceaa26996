"""Scripts that plot trees port natively, except for calls that need R's objects."""

import json

import pytest
from typer.testing import CliRunner

from pysml_validation.cli import app
from pysml_validation.porting.verify.printed_text import parse_text

pytestmark = pytest.mark.needs_r

NATIVE_SCRIPT = """\
library(rpart.plot)
fit <- rpart(ncases ~ agegp + alcgp, esoph, cp = 0.001)
par(mfrow = c(2, 2))
plot(fit, unif = TRUE, main = "Cases")
text(fit, pretty = 0, use.n = TRUE, cex = 0.8)
plotcp(fit)
rpart.plot(fit, type = 4, extra = 101, box.palette = "GnBu", shadow.col = "gray", fallen = FALSE)
prp(fit, digits = 4, roundint = FALSE)
rpart.rules(fit, cover = TRUE)
rules <- rpart.rules(fit, style = "tall")
print(rules)
"""
CALLBACK_SCRIPT = """\
library(rpart.plot)
fit <- rpart(Species ~ ., iris)
par(mfrow = c(1, 2))
rpart.plot(fit)
prp(fit, node.fun = function(x, labs, digits, varlen) paste(labs, x$frame$n))
"""


def port_code(directory, code):
    script, port, summary = (directory / name for name in ("a.R", "a.py", "summary.json"))
    script.write_text(code, "utf-8")
    result = CliRunner().invoke(
        app, ["port", str(script), "-o", str(port), "--summary", str(summary)]
    )
    assert result.exit_code == 0, result.output
    return port.read_text("utf-8"), json.loads(summary.read_text("utf-8"))


def test_tree_plots_and_rules_are_native(tmp_path):
    source, summary = port_code(tmp_path, NATIVE_SCRIPT)
    assert summary["native"] == summary["statements"], source
    assert "graphics.plot(fit, " in source
    assert "uniform=True" in source
    assert "fallen_leaves=False" in source
    assert "intersect_levels=False" in source


def test_a_label_function_moves_its_whole_page_to_r(tmp_path):
    source, _ = port_code(tmp_path, CALLBACK_SCRIPT)
    assert "rpart.plot(fit)" in source
    assert "rpart_plot." not in source


def test_complexity_table_is_native_despite_the_call_that_it_echoes(tmp_path):
    source, summary = port_code(
        tmp_path,
        """library(rpart)
fit <- rpart(Species ~ ., iris[11:140, ], control = rpart.control(cp = 0.001, minsplit = 4))
printcp(fit)
sum(fit$cptable[, "xerror"]) + fit$cptable[2, "CP"]
""",
    )
    assert summary["native"] == summary["statements"], source
    assert 'fit.cptable["xerror"]' in source
    assert 'fit.cptable["CP"].iloc[1]' in source


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Regression tree:\nrpart(data = d[1:9, ], \n    cp = 0.1)\n\nRoot node error: 4", [4]),
        ("Regression tree:\ntree(data = d[1:9, ])\nNumber of terminal nodes:  4", [4]),
        ("Result:\nf(x = 3)\n    4", [3, 4]),
    ],
)
def test_only_an_echoed_call_is_omitted_from_printed_text(text, expected):
    assert parse_text(text, False).numbers.tolist() == expected
