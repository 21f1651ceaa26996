"""Coursework with the packages tree and randomForest ports natively."""

import pytest

from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.porter import port_script

pytestmark = pytest.mark.needs_r

TREE_SCRIPT = """\
library(tree)
set.seed(4)
fit <- tree(Ozone ~ Temp + Wind, airquality)
length(unique(fit$where))
sum(fit$frame$var == "<leaf>")
fit$frame$yval[fit$where]
rownames(fit$frame)
cv <- cv.tree(fit, K = 4)
pruned <- prune.tree(fit, best = cv$size[which.min(cv$dev)])
plot(pruned, type = c("uniform"))
text(pruned, label = c("n"))
partition.tree(fit, lwd = 2)
gains <- c(0.1, 0.05, 0.01)
errors <- c(NA, 1, 2)
refit <- tree(Ozone ~ Temp, airquality, mindev = gains[which.min(errors)])
for (k in 3:4) print(min(cv.tree(fit, K = k)$dev))
"""
RESPONSE_SCRIPT = """\
library(tree)
logged <- predict(tree(log(mpg) ~ wt, mtcars), mtcars)
probabilities <- predict(tree(factor(am) ~ wt, mtcars), mtcars)
probabilities[3]
scaled <- predict(tree(I(mpg / 2) ~ wt, mtcars), mtcars)
"""
MATRIX_COLUMN_SCRIPT = """\
library(tree)
fit <- tree(Species ~ ., iris)
if (nrow(iris) > 200 * runif(1) + 150) print(fit$frame$yprob)
"""
FOREST_SCRIPT = """\
library(randomForest)
set.seed(4)
rows <- sample(150, 60)
flowers <- iris[, !(names(iris) %in% c("Sepal.Width"))]
fit <- randomForest(Species ~ ., data = flowers, subset = rows, ntree = 5)
varImpPlot(fit)
"""
RUN_TIME_COLUMN_SCRIPT = """\
rows <- 1:20
w <- seq_len(32)
d <- mtcars[, nchar(names(mtcars)) == 3]
coef(lm(mpg ~ cyl, d, subset = rows, weights = w))
d$rows <- d$cyl > 4
coef(lm(mpg ~ cyl, d, subset = rows))
"""
COLUMN_MASK_SCRIPT = """\
d <- head(iris)
a <- d[, names(d) != "Species"]
b <- d[colnames(d) %in% c("Species", "Sepal.Width", "absent")]
e <- d[2:3, -which(names(d) %in% c("Petal.Width", "Species"))]
f <- d[, which(names(d) == "Petal.Width")]
g <- d[names(d) == "Species"]
none <- ncol(d[, -which(names(d) == "absent")])
d[, !names(d) %in% "Species"] <- 0
"""


def port_code(directory, code):
    (path := directory / "script.R").write_text(code, "utf-8")
    port = port_script(Script.read(path), directory / "port.py", 120)
    assert port.passed, port.format_text()
    return port


def port_natively(directory, code):
    port = port_code(directory, code)
    assert not port.translation.delegated_indices, port.content
    return port.content


def test_fields_and_plot_options_of_a_tree_are_native(tmp_path):
    source = port_natively(tmp_path, TREE_SCRIPT)
    assert "best=cv.size[np.argmin(cv.dev)]" in source
    assert "mindev=gains[base.which_min(errors)]" in source


def test_predictions_of_a_transformed_response_are_native(tmp_path):
    port_natively(tmp_path, RESPONSE_SCRIPT)


def test_a_matrix_column_of_the_frame_is_delegated_in_a_branch_that_did_not_run(tmp_path):
    assert "fit$frame$yprob" in port_code(tmp_path, MATRIX_COLUMN_SCRIPT).content


def test_forest_calls_have_no_conversions_and_keep_data_after_the_formula(tmp_path):
    source = port_natively(tmp_path, FOREST_SCRIPT)
    assert 'flowers = iris.drop(columns="Sepal.Width")' in source
    assert '"Species ~ .", data=flowers, ntree=5, subset=rows - 1' in source
    assert "\nrandomforest.varImpPlot(" in source


def test_subset_prefers_a_column_that_is_only_known_at_run_time(tmp_path):
    assert 'd.get("rows", rows)' in port_natively(tmp_path, RUN_TIME_COLUMN_SCRIPT)


def test_tests_of_column_names_become_constant_subscripts(tmp_path):
    source = port_natively(tmp_path, COLUMN_MASK_SCRIPT)
    assert 'a = d.drop(columns="Species")' in source
    assert 'b = d[["Sepal.Width", "Species"]]' in source


def test_a_prompt_between_plots_is_native(tmp_path):
    source = port_natively(tmp_path, 'plot(1:3)\nreadline("Next?")\nprint(" ")\nplot(3:1)\n')
    assert 'base.readline("Next?")' in source
