"""Operations on the rows and columns of a matrix port natively, in plain forms where exact."""

import pytest

from pysml_validation.porting import porter
from pysml_validation.porting.frontend.script import Script

pytestmark = pytest.mark.needs_r

SCRIPT = """\
set.seed(1)
x <- matrix(runif(24), 6, 4)
row_means <- apply(x, 1, mean)
column_sds <- apply(x, 2, sd)
largest <- apply(x, 1, which.max)
holes <- x
holes[2, 3] <- NA
skipped <- apply(holes, 1, which.max)
maxima <- apply(holes, 2, max)
named <- as.matrix(mtcars[1:5, 1:3])
medians <- apply(named, 2, median)
spans <- apply(named, 1, function(row) max(row) - min(row)) * 2
sum <- function(values) 7
shadowed <- apply(x, 1, sum)
distances <- as.matrix(dist(holes))
city_block <- as.matrix(dist(named, method = "manhattan"))
largest_gap <- as.matrix(dist(c(a = 1, b = Inf, c = Inf, d = NA), "maximum"))
cells <- which(holes > 0.7, arr.ind = TRUE)
named_cells <- which(named > 20, arr.ind = TRUE)
no_cells <- which(named > 1e6, arr.ind = TRUE)
positions <- which(c(a = TRUE, b = FALSE), arr.ind = TRUE)
solution <- qr.solve(x, runif(6))
solutions <- qr.solve(named, named[, 1:2] + 1)
inverse <- qr.solve(named[c(1, 3, 5), ])
before <- named
named[, 2] <- named[, 2] + (mtcars$am[1:5] == 1)
x[2, ] <- x[2, ] / c(2, NA, 0, 4)
classes <- levels(iris$Species)
for (k in 1:length(classes)) print(classes[k])
two <- droplevels(iris[1:100, ])
remaining <- levels(two$Species)[3]
dropped <- levels(iris$Species[1:100, drop = TRUE])[3]
"""


def test_margins_port_natively_and_match_r(tmp_path):
    (path := tmp_path / "margins.R").write_text(SCRIPT)
    ported = porter.port_script(Script.read(path), tmp_path / "port.py", 120)
    assert ported.passed, ported.format_text()
    assert "interop" not in ported.content
    assert "row_means = np.mean(x, axis=1)" in ported.content
    assert "largest = np.argmax(x, axis=1) + 1" in ported.content
    assert "print(classes[k])" in ported.content
