"""Idioms of course scripts that need no R, or need it for fewer statements."""

import pytest

from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.porter import port_script

pytestmark = pytest.mark.needs_r

NATIVE_SCRIPT = """\
Sys.setenv(LANG = "en")
set.seed(1)
women <- data.frame(x = rnorm(9), y = runif(9, 2, 3))
tree <- c(a = 3, b = NA, c = 1, d = 3)
class <- factor(c("u", "v", "u"))
sort(tree[-2], index.return = TRUE)
indices <- sort(c(women$x, 0), decreasing = TRUE, index = TRUE)$ix
sort(c(3, NA, 1), index.return = TRUE)$ix
relevel(class, "v", "u")
as.matrix(women, nrow = 9)
cut(women$y, 2, levels = 1:2)
if (!exists("count")) count <- 3
c(exists("tree"), exists("undefined"), exists("lm"))
fit <- lm(y ~ x, women)
with(fit, sum(residuals^2) / df.residual)
with(summary(fit), c(r.squared, sigma))
sapply(list(a = fit, b = lm(y ~ 1, women)), function(model) summary(model)$sigma)
as.data.frame(sqrt(1:3))
distances <- dist(women)
c(mean(distances), max(distances), length(distances), cor(distances, dist(women$x)))
settings <- list(rate = 2, count = 5)
with(settings, rate * count + tree)
accumulate_draws <- function(y) {
  total <- numeric(length(y))
  for (t in 2:length(y)) total[t] <- rnorm(1, total[t - 1] + y[t], 2) + runif(1, -1, count)
  total
}
accumulate_draws(fit$residuals[order(women$x) > 2])
stripchart(len ~ supp, data = ToothGrowth, method = "jitter", vertical = TRUE, col = 2:3)
stripchart(list(a = c(1, NA, 1), b = 2:5), method = "jitter", pch = 19)
stripchart(Ozone ~ Month, airquality, method = "jitter")
stripchart(c(1, 1, 2), method = "stack")
runif(1)
qqplot(women$x, c(tree, 7), main = "Q-Q")
filled.contour(volcano, color.palette = terrain.colors, main = "Heights")
as.numeric(Sys.Date() - as.Date("2020-01-01")) > 0
length(c(mean, sd))
barplot(1:3, names.arg = "all")
c(.Machine$double.eps, .Machine$double.xmin, .Machine$double.xmax)
.Machine$integer.max
warnings()
"""
# Each line with the comment "R" must run in R, and no other. pysml lacks `sunflowerplot`.
FIGURE_SCRIPT = """\
old <- par(mfrow = c(1, 2))
plot(1:3); plot(3:1)
par(old)
par(mfrow = c(2, 1))
plot(1:3); plot(3:1)
par(mfrow = c(1, 1), las = 1) # R
old <- par(mar = c(2, 2, 1, 1)) # R
sunflowerplot(1:3, 1:3) # R
par(old)
par(mfrow = c(1, 2))
plot(1:3)
"""


def port_code(directory, code):
    (path := directory / "script.R").write_text(code)
    port = port_script(Script.read(path), directory / "port.py", 600)
    assert (port.passed, port.fallback_reasons) == (True, {}), port.format_text()
    statements = port.result.run.program.statements
    return port, sorted(statements[k].first_line for k in port.translation.delegated_indices)


def test_idioms_are_native(tmp_path):
    port, delegated_lines = port_code(tmp_path, NATIVE_SCRIPT)
    assert delegated_lines == []
    assert not any("women" in name or "Machine" in name for name in port.translation.files)
    assert "\ntree = " in port.content
    assert "\nclass_ = " in port.content
    assert "from pysml.r import base, graphics, stats\n" in port.content
    # An element with its name would be a Series, whose arithmetic is a hundred times slower.
    assert "base.get_items(y.to_numpy(), t)" in port.content


def test_a_polynomial_of_high_degree_is_ill_conditioned_in_r(tmp_path):
    code = "x <- 1:30 / 30\nfit <- lm(cos(40 * x) ~ poly(x, 21))\nfitted(fit)\n"
    port, delegated_lines = port_code(tmp_path, code)
    assert delegated_lines == []
    assert "line 2: lm: ill-conditioned" in port.format_text()


def test_r_receives_only_the_settings_of_its_figures(tmp_path):
    lines = enumerate(FIGURE_SCRIPT.splitlines(), 1)
    expected = [number for number, line in lines if line.endswith("# R")]
    assert port_code(tmp_path, FIGURE_SCRIPT)[1] == expected
