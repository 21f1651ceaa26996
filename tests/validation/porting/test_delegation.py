"""Ports that run partly in R. Each script combines several cases, because a port takes seconds."""

import re

import pytest

from pysml._rlang.syntax import Call, Name, deparse
from pysml_validation.core.comparison import are_passing
from pysml_validation.porting import compiler, porter
from pysml_validation.porting.frontend.script import Script
from pysml_validation.porting.lowering import registry, rules
from pysml_validation.porting.lowering.conversions import build_number
from pysml_validation.porting.lowering.facts import ProgramFacts
from pysml_validation.porting.lowering.plan import Plan
from pysml_validation.porting.lowering.r_code import format_node
from pysml_validation.porting.verify.array_pairs import pair_arrays
from pysml_validation.porting.verify.snapshots import PrintedOutput
from pysml_validation.porting.verify.units import Provenance
from pysml_validation.porting.verify.value_comparison import compare_pairs

pytestmark = pytest.mark.needs_r

ATTRIBUTES = """\
library(kernlab)
complete <- na.omit(airquality)
omitted <- attr(complete, "na.action")
basis <- splines::bs(women$height, df = 5)
predict(basis, 60)
scaled <- scale(as.matrix(women))
attributes(scaled)$`scaled:scale`
clusters <- hclust(dist(women), members = rep(1, 15))
heights <- clusters$height * 2
means <- numeric(2)
for (trees in 1:2) means[trees] <- shapiro.test(women[[trees]])$statistic
fitted_weights <- predict(lm(weight ~ height, women))
level <- 2; timed <- local(structure(list(fit.time = as.numeric(Sys.time()), k = 1), class = "x"))
predict.hclust <- function(object, ...) cutree(object, level)
level <- 3
predict(clusters)
for (k in 1:2) { merged <- as.data.frame.table(cor(women)); total <- sum(merged$Freq) }
"""
SETTINGS = """\
library(MASS)
shapiro.test(women$height)
previous <- options(digits = 3)
shapiro.test(women$height)
options(previous)
shapiro.test(women$weight)
share <- 1 / 3; counts <- c(a = 1, b = 2)
save(share, counts, file = "stored.RData")
sink("log.txt")
print(counts)
cat("share", share, "\\n")
sink()
get0("share")
"""
FIGURES = """\
tree <- hclust(dist(women), members = rep(1, 15))
previous <- par(mfrow = c(1, 2))
plot(tree)
hist(women$weight)
par(previous)
heatmap(as.matrix(women))
plot(tree)
limits <- par("usr")
abline(h = 1)
pdf("tree.pdf"); plot(women); plot(tree); dev.off()
plot(women$height, women$weight)
curves <- sapply(1:2, function(power) curve(x^power, 0, 1))
"""
FITS = """\
library(e1071)
fit <- svm(Species ~ ., data = iris)
plot(fit, data = iris, Petal.Width ~ Petal.Length, slice = list(Sepal.Width = 3))
plot(fit, iris, Petal.Width ~ Petal.Length, slice = list(Sepal.Width = 3))
anova(lm(weight ~ 1, women), lm(weight ~ height, women), test = "F")
slopes <- numeric(8)
for (i in 1:8) slopes[i] <- coef(lm(weight ~ height, women[-i, ]))[2]
scores <- local(coef(lm(weight ~ height, women)))
"""
REPORTS = """\
library(gam)
set.seed(3)
d <- data.frame(x = runif(120)); d$y <- sin(6 * d$x) + rnorm(120, sd = 0.3)
mgcv::gam.check(mgcv::gam(y ~ s(x), data = d))
summary(gam(y ~ s(x), data = d))
"""
NATIVE_CALLS = """\
library(mgcv)
label <- expression(alpha^2)
basis <- poly(women$weight, 3)
powers <- poly(women$height, degree = 2, raw = TRUE)
plot(basis[, 2], xlab = label)
plot.gam(gam(weight ~ s(height, k = 4), data = women))
means <- aggregate(len ~ dose, ToothGrowth, mean)
subset(means, dose > 0.5)
"""
EXERCISES = """\
```{r}
knitr::opts_knit$set(root.dir = "..")
```

```{r}
directory <- basename(getwd())
if (knitr::is_html_output()) "html" else "latex"
```

```{r, eval = FALSE}
count <- 3
total <- 2 * count
mean(undefined_values)
```
"""


def write_script(directory, code):
    (path := directory / "script.R").write_text(code, "utf-8")
    return Script.read(path)


def port_code(directory, code):
    """Return a port that passes without any fallback."""
    ported = porter.port_script(write_script(directory, code), directory / "port.py", 120)
    assert ported.passed, ported.format_text()
    assert not ported.fallback_reasons, ported.format_text()
    return ported


def list_delegated_lines(ported):
    statements = ported.result.run.program.statements
    return sorted({statements[k].first_line for k in ported.translation.delegated_indices})


def test_delegated_calls_receive_attributes_and_return_fields(tmp_path):
    ported = port_code(tmp_path, ATTRIBUTES)
    assert list_delegated_lines(ported) == [2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 14, 16, 17]
    assert 'clusters["height"]' in ported.content
    assert '"merged$Freq"' not in ported.content
    assert "do not reproduce" not in ported.format_text()
    assert "; means" not in ported.content
    assert "datasets-trees" not in ported.content


def test_a_method_in_r_receives_the_variables_that_it_reads(tmp_path):
    code = """\
factor_of <- function() 3
describe <- function(x, ...) UseMethod("describe")
describe.numeric <- function(x, ...) paste(deparse(substitute(x)), factor_of() * x)
describe(2)
"""
    assert port_code(tmp_path, code).count_statements()["verified"] == 1


def test_options_and_sinks_apply_to_both_languages(tmp_path):
    ported = port_code(tmp_path, SETTINGS)
    assert list_delegated_lines(ported) == [2, 3, 4, 5, 6, 9, 10, 11, 12, 13]
    assert "r.run('get0(\"share\")', share=share)" in ported.content


def test_each_page_and_file_is_drawn_in_one_language(tmp_path):
    ported = port_code(tmp_path, FIGURES)
    assert re.findall(r"graphics\.(\w+)\(", ported.content) == ["par", "par", "plot", "show"]
    assert 'r.run("par(previous)")' in ported.content
    assert len(ported.result.port_effects.figures) == len(ported.result.run.figures) == 6


def test_only_the_first_native_fits_of_a_line_are_replayed(tmp_path):
    ported = port_code(tmp_path, FITS)
    assert list_delegated_lines(ported) == [8]
    counts = {name: c.total() for name, c in ported.result.replayed.verdict_counts.items()}
    assert counts == {"line 2: svm": 1, "line 5: lm": 2, "line 7: lm": 3}


def test_reports_of_additive_models_stay_native(tmp_path):
    ported = port_code(tmp_path, REPORTS)
    assert list_delegated_lines(ported) == []
    assert ported.result.list_statement_rows()[-1]["state"] == "R is off"


@pytest.mark.parametrize(
    ("change", "is_equal"),
    [(("7 steps", "8 iterations"), True), (("0.87", "0.57"), False), (("s(x)", "s(z)"), False)],
)
def test_only_the_results_of_gam_check_are_compared(change, is_equal):
    text = "\nMethod: REML\n7 steps\nModel rank =  9 / 9\n\ns(x) 9.00 2.13 1.08 0.87\n"
    expected = PrintedOutput(text, is_incidental=True)
    pairs = pair_arrays(expected, PrintedOutput(text.replace(*change)))
    assert are_passing(compare_pairs(pairs, Provenance())) == is_equal


def test_document_has_knitr_state_and_native_exercises(tmp_path):
    (path := tmp_path / "lab.Rmd").write_text(EXERCISES, "utf-8")
    ported = porter.port_script(Script.read(path), tmp_path / "port.py", 120)
    assert ported.passed, ported.format_text()
    assert "# total = 2 * count\n" in ported.content.replace("2.0", "2")
    assert "# print(base.mean(undefined_values))" in ported.content


def test_repeated_equal_assignments_do_not_shift_the_comparison(tmp_path):
    ported = port_code(tmp_path, "n <- 5\nn <- 5\nn <- 5\nn <- 5\nn <- 7\nn <- 5\n")
    assert ported.count_statements()["verified"] == 3


def test_long_delegated_code_is_wrapped():
    layers = [Call.from_arguments(f"layer_{k}", Name("x" * 30)) for k in range(3)]
    chain = Call.from_arguments("+", Call.from_arguments("+", *layers[:2]), layers[2])
    first, second, third = map(deparse, layers)
    expected = f"print(\n  {first} +\n    {second} +\n    {third}\n)"
    assert format_node(Call.from_arguments("print", chain)) == expected


def test_labels_bases_and_plot_methods_are_native(tmp_path):
    assert list_delegated_lines(port_code(tmp_path, NATIVE_CALLS)) == []


def test_loess_predicts_a_matrix_for_a_grid(tmp_path):
    code = """\
fit <- loess(mpg ~ wt + hp, mtcars)
grid <- expand.grid(wt = 2:4, hp = c(100, 150))
surface <- predict(fit, grid)
"""
    assert port_code(tmp_path, code).result.run.steps[-1].variables["surface"].dim == (3, 2)


def test_script_without_comparable_results_passes(tmp_path):
    assert port_code(tmp_path, "library(MASS)\n").count_statements()["verified"] == 0


def test_exception_in_a_rule_delegates_its_statement(tmp_path, monkeypatch):
    rules.load_rules()
    monkeypatch.setitem(registry.SPECIAL_FORMS, "nchar", lambda context, node: 1 / 0)
    code = 'a <- nchar("ab")\nunused <- function(x) nchar(x)\nb <- a + 1\n'
    ported = porter.port_script(write_script(tmp_path, code), tmp_path / "port.py", 120)
    assert ported.passed, ported.format_text()
    assert list_delegated_lines(ported) == [1, 2]
    assert "line 1: pysml has an internal error, ZeroDivisionError" in ported.format_text()
    run = ported.result.run
    with pytest.raises(ZeroDivisionError):
        compiler.translate_program(ProgramFacts(run.program, run.trace), Plan())


def test_inputs_are_delegated_if_their_last_bits_matter(tmp_path, monkeypatch):
    rules.load_rules()
    inexact = build_number(0.5 + 2**-53)
    monkeypatch.setitem(registry.SPECIAL_FORMS, "sqrt", lambda context, node: inexact)
    code = "x <- sqrt(0.25)\nwords <- numToInts(x)\n"
    ported = porter.port_script(write_script(tmp_path, code), tmp_path / "port.py", 120)
    assert ported.passed, ported.format_text()
    assert ported.fallback_reasons == {0: "line 2 needs R's own value"}
