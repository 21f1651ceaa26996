"""Scripts that use kernlab port natively, and the types that pysml lacks run in R."""

import json

import pytest

pytestmark = pytest.mark.needs_r

NATIVE_SCRIPT = """\
library(kernlab)
set.seed(1)
rows <- sample(150, 100)
train <- iris[rows, ]
test <- iris[-rows, ]
fit <- ksvm(Species ~ ., data = train, C = 5, cross = 3, prob.model = TRUE)
fit
pred <- predict(fit, test)
table(pred, test$Species)
mean(pred == test$Species)
head(predict(fit, test, type = "probabilities"))
votes <- predict(fit, test, type = "votes")
decisions <- predict(fit, newdata = test, type = "decision")
alpha(fit)[[1]]
coef(fit)[[2]]
fit@coef[[1]]
sv <- train[fit@alphaindex[[1L]], 1:2]
train[SVindex(fit), 1]
c(b(fit), fit@b, obj(fit), nSV(fit), error(fit), cross(fit))
kernelf(fit)
sigma <- kernelf(fit)@kpar$sigma
kpar(kernelf(fit))$sigma
param(fit)$C
lev(fit)
type(fit)
class(fit)
prob.model(fit)[[1]]$A
scaling(fit)$x.scale$`scaled:center`
table(fitted(fit))
ymatrix(fit)
range <- sigest(Species ~ ., data = train, frac = 1)
range
x <- as.matrix(iris[51:150, 3:4])
y <- factor(iris$Species[51:150])
linear <- ksvm(x, y, type = "C-svc", kernel = "vanilladot", C = 10, scaled = FALSE)
w <- colSums(coef(linear)[[1]] * xmatrix(linear)[[1]])
w
plot(linear, data = x)
poly <- ksvm(x = x, y = y, kernel = "polydot", kpar = list(degree = 2),
             class.weights = c(versicolor = 2, virginica = 1))
poly
k <- rbfdot(sigma = 0.5)
K <- kernelMatrix(k, x)
dim(K)
gram <- ksvm(K, y, shrinking = FALSE)
kept <- seq(1, 100, 2)
half <- ksvm(as.kernelMatrix(K[kept, kept]), y[kept], shrinking = FALSE)
predict(half, as.kernelMatrix(K[-kept, kept][, SVindex(half), drop = FALSE]))
svr <- ksvm(mpg ~ wt + hp, data = mtcars, epsilon = 0.2, kpar = list(sigma = range[2]))
estimates <- predict(svr, mtcars)
sqrt(mean((estimates - mtcars$mpg)^2))
head(fitted(svr))
straight <- ksvm(mpg ~ wt, mtcars, kernel = vanilladot())
head(predict(straight, mtcars))
ozone <- ksvm(Ozone ~ ., data = airquality, type = "nu-svr")
length(predict(ozone, airquality))
novelty <- ksvm(x, type = "one-svc", kernel = k, nu = 0.1)
sum(predict(novelty, x))
signs <- ifelse(y == "virginica", 1, -1)
numeric_fit <- ksvm(x, signs, type = "C-svc")
table(predict(numeric_fit, x), signs)
unused <- ksvm(Species ~ ., data = iris[51:150, ])
table(predict(unused, iris[51:150, ]))
line <- lm(mpg ~ wt, mtcars)
head(predict(line)); coef(line); head(fitted(line))
plot(mtcars$wt, mtcars$mpg)
errors <- sapply(c(0.1, 1), function(cost) cross(ksvm(x, y, C = cost, cross = 5)))
errors
"""
DELEGATED_SCRIPT = """\
library(kernlab)
bounded <- ksvm(mpg ~ wt, data = mtcars, type = "eps-bsvr", kpar = list(sigma = 1))
nSV(bounded)
"""


def port_script(run_command, directory, script):
    source, output, summary = (directory / name for name in ("a.R", "a.py", "summary.json"))
    source.write_text(script, "utf-8")
    result = run_command("port", str(source), "-o", str(output), "--summary", str(summary))
    assert result.exit_code == 0, result.output
    return output.read_text("utf-8"), json.loads(summary.read_text("utf-8"))


@pytest.mark.slow
def test_fits_predictions_and_slots_are_native(run_command, tmp_path):
    code, summary = port_script(run_command, tmp_path, NATIVE_SCRIPT)
    assert summary["native"] == summary["statements"], code
    assert 'np.mean(pred == test["Species"])' in code
    assert "kernlab.fitted(svr, r_fitted=True)" in code


@pytest.mark.slow
def test_another_type_runs_in_r(run_command, tmp_path):
    code, _ = port_script(run_command, tmp_path, DELEGATED_SCRIPT)
    assert "r.evaluate(" in code
    assert "kernlab.ksvm" not in code
