"""Scripts that evaluate classifiers, resample and simulate are ported without R."""

import pytest

from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.porter import port_script

pytestmark = pytest.mark.needs_r

CURVES = """\
library(ROCR)
library(pROC)
cats <- MASS::cats
p <- predict(glm(Sex ~ Bwt + Hwt, binomial, cats), type = "response")
plot_curve <- function(score, truth, ...) {
  perf <- performance(prediction(score, truth), "tpr", "fpr")
  plot(perf, ...)
}
plot_curve(p, cats$Sex, main = "Training data")
plot_curve(cats$Hwt, cats$Sex, add = TRUE, col = "red")
abline(0, 1, lty = 2)
pred <- prediction(p, cats$Sex)
perf <- performance(pred, measure = "tpr", x.measure = "fpr")
perf
plot(perf, colorize = TRUE, print.cutoffs.at = seq(0.2, 0.8, 0.2), text.adj = c(-0.2, 1.7))
area <- performance(pred, "auc")
area@y.values[[1]]
as.numeric(area@y.values)
unlist(slot(area, "y.values"))
attr(area, "y.values")[[1]]
attributes(area)$y.name
accuracy <- performance(pred, "acc")
best <- which.max(accuracy@y.values[[1]])
cat("cutoff", accuracy@x.values[[1]][best], pred@tp[[1]][best], pred@n.pos[[1]], "\\n")
runs <- prediction(list(p, cats$Hwt), list(cats$Sex, cats$Sex), label.ordering = c("F", "M"))
plot(performance(runs, "tpr", "fpr"), avg = "vertical", spread.estimate = "boxplot")
curve <- roc(response = cats$Sex, predictor = p, levels = c("F", "M"), ci = TRUE)
curve
auc(curve)
class(auc(curve))
cat("AUC", auc(curve), round(curve$auc, 2), "\\n")
paste("AUC:", round(auc(cats$Sex, p), 3))
ci.auc(curve)
ci(curve, of = "auc", conf.level = 0.9)[c(1, 3)]
coords(curve, "best", ret = c("threshold", "accuracy"))
coords(curve, 0.5, transpose = FALSE)$sensitivity
heart <- roc(Sex ~ Hwt, cats)
body <- roc(cats, Sex, Bwt, percent = TRUE)
auc(Sex ~ Bwt, data = cats, partial.auc = c(1, 0.8))
plot(curve, legacy.axes = TRUE, print.thres = 0.5, print.auc = TRUE)
lines(heart, col = "blue")
plot.roc(cats$Sex, cats$Bwt, add = TRUE, lty = 2)
roc.test(curve, heart)
roc.test(curve, heart)$p.value
c(var(heart), var(cats$Bwt), cov(cats$Bwt, cats$Hwt))
set.seed(3)
ci.auc(heart, method = "bootstrap", boot.n = 50)
runif(1)
"""
RESAMPLING = """\
library(boot)
library(mlbench)
cats <- MASS::cats
set.seed(1)
errors <- rep(0, 3)
for (d in 1:3) {
  fit <- glm(Hwt ~ poly(Bwt, d), data = cats)
  errors[d] <- cv.glm(cats, fit, K = 3)$delta[1]
}
errors
cost <- function(r, pi = 0) mean(abs(r - pi) > 0.5)
result <- cv.glm(cats, glm(Sex ~ Hwt, binomial, cats), cost, K = 3)
result$delta
slopes <- function(data, index) coef(lm(Hwt ~ Bwt, data = data, subset = index))
b <- boot(cats, slopes, 6)
b
boot.ci(b, index = 2, type = c("norm", "basic", "perc"))
moments <- boot(cats$Hwt, function(x, i) c(mean(x[i]), var(x[i]) / length(i)), R = 200)
boot.ci(moments)
boot.ci(moments, conf = 0.9, type = "perc")$percent[4:5]
trimmed <- function(x, i, trim) mean(x[i], trim = trim) + runif(1)
sd(boot(cats$Bwt, trimmed, 20, strata = cats$Sex, trim = 0.1)$t[, 1])
x <- mvtnorm::rmvnorm(30, c(0, 1), matrix(c(2, 1, 1, 2), 2))
sum(mvtnorm::dmvnorm(x, log = TRUE))
spirals <- mlbench.spirals(50, cycles = 2, sd = 0.05)
plot(spirals)
d <- as.data.frame(spirals)
table(d$classes, spirals$x[, 1] > 0)
smiley <- data.frame(mlbench.smiley(30))
cuboids <- mlbench.cuboids(23)
friedman <- mlbench.friedman1(20)
coef(lm(y ~ x.4, as.data.frame(friedman)))
runif(1)
"""


@pytest.mark.parametrize(
    ("script", "expected_code"),
    [(CURVES, "area.y_values[0]"), (RESAMPLING, "exact_size=False")],
    ids=["curves", "resampling"],
)
def test_script_is_native_and_verified(tmp_path, script, expected_code):
    (path := tmp_path / "script.R").write_text(script)
    port = port_script(Script.read(path), tmp_path / "port.py", 240)
    counts = port.count_statements()
    assert (counts["native"], port.passed) == (counts["statements"], True), port.format_text()
    assert expected_code in port.content
