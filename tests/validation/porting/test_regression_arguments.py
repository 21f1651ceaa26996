"""A port of a script that relies on an R defect in a regression passes the explicit argument."""

import pytest
from typer.testing import CliRunner

from pysml_validation.cli import app
from pysml_validation.porting import porter
from pysml_validation.porting.frontend.script import Script

pytestmark = pytest.mark.needs_r

SCRIPT = """\
library(mgcv)
d <- MASS::Boston[1:200, c("medv", "rm", "lstat", "age", "chas", "rad")]
d$stamp <- 1.7e9 + d$age %/% 2
plain <- coef(lm(medv ~ rm, d))
dropped <- coef(lm(medv ~ stamp + rm, d))
guessed <- predict(lm(medv ~ rm + chas, d[d$chas == 0, ]), d)
interval <- predict(lm(medv ~ rm, d, weights = age), d, interval = "prediction")
stopped <- coef(glm(I(rm > 6) ~ rm, binomial, d))
curve <- fitted(loess(medv ~ rm, d, span = 0.5, enp.target = 4))
rates <- predict(gam(rad ~ s(rm, k = 2), poisson, d, offset = log(age)), d)
scale <- gam(medv ~ s(rm), data = d, weights = as.numeric(age > 50), method = "REML")$scale
"""


def test_a_port_passes_each_argument(tmp_path):
    (tmp_path / "script.R").write_text(SCRIPT, "utf-8")
    ported = porter.port_script(Script.read(tmp_path / "script.R"), tmp_path / "port.py", 120)
    assert ported.count_statements()["native"] == ported.count_statements()["statements"]
    assert ported.result.passed, ported.format_text()
    assert 'plain = coef(stats.lm("medv ~ rm", data=d))' in ported.content
    comments = [line[2:].split(":")[0] for line in ported.content.splitlines() if ": R " in line]
    assert sorted(comments) == [
        "allow_nonconvergence=True",
        "clip_k=True",
        "count_zero_weights=True",
        "enp_target=None",
        "include_offset=False",
        'rankdeficient="simple"',
        "tol=1e-07",
        "weights=1",
    ]


def test_check_accounts_for_every_fit(tmp_path):
    dated = """\
d$day <- as.Date("2021-01-01") + 1:200
step <- lm(medv ~ day + I(day > "2021-03-01"), d)
"""
    (tmp_path / "script.R").write_text(SCRIPT + dated, "utf-8")
    result = CliRunner().invoke(app, ["check", str(tmp_path / "script.R"), "--out", str(tmp_path)])
    assert result.exit_code == 0, result.output
    assert "refused" not in result.output
