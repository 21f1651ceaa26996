"""Seeded inputs for differential tests of factors, tables, data frames and matrices."""

import inspect
import os
import warnings

import pytest

from pysml import interop
from pysml._core.errors import InputError

# The seed determines the length. Inputs have missing values if it is odd.
INPUTS = """
set.seed(seed)
n <- c(6, 7, 1, 0, 30, 24, 2, 3)[seed %% 8 + 1]
draw <- function(pool, size = n) {
  result <- pool[sample.int(length(pool), size, TRUE)]
  result[seed %% 2 == 1 & runif(size) < 0.2] <- NA
  result
}
x <- draw(c(-1.5, 0, 2, 10, 1e5, 0.3, 1 / 3, 7.25))
i <- draw(c(1L, 2L, 10L, -3L))
flag <- draw(c(TRUE, FALSE))
s <- draw(c("b", "a", "B", "a b", "10", "9", "ab"))
f <- factor(draw(c("u", "v", "w")), c("w", "unused", "u", "v"))
o <- factor(draw(c("lo", "hi")), c("lo", "mid", "hi"), ordered = TRUE)
nx <- setNames(rnorm(n), sprintf("n%d", seq_len(n)))
m <- matrix(draw(rnorm(20), 3 * n), n, 3)
nm <- matrix(draw(1:9, 3 * n), n, 3, dimnames = list(names(nx), c("p", "q", "r")))
d <- data.frame(x, i, flag, s, f)
e <- data.frame(x = rev(x), i = rev(x), flag = rev(flag), s = rev(f), f = draw(c("u", "z")))
shuffled <- d[sample.int(n), ]
named <- data.frame(x, i, row.names = names(nx))
k <- max(min(n, 4), 1)
a <- matrix(rnorm(k * k), k, dimnames = list(letters[1:k], LETTERS[1:k]))
list(
  x = x, i = i, flag = flag, s = s, f = f, o = o, nx = nx, m = m, nm = nm, d = d, e = e,
  shuffled = shuffled, named = named, a = a, spd = crossprod(a) + diag(k), b = rnorm(k),
  cube = array(rnorm(24), 2:4), days = as.Date("2020-02-27") + i, tab = table(f = f, o = o)
)
"""


@pytest.fixture(scope="session")
def input_sets(interop_session):
    seed_count = int(os.environ.get("PYSML_FRAME_SEEDS", "6"))
    return [interop_session.evaluate(INPUTS, seed=seed) for seed in range(seed_count)]


@pytest.fixture(scope="session")
def compare_with_r(interop_session, assert_r, input_sets):
    """Compare R code with a function whose parameters name inputs, on every input set.

    The function may raise `InputError` only on inputs of length 0, or where R fails or returns a
    value that is not plain data. Where R fails, it may also return a value.
    """

    def compare_on_inputs(r_code, function):
        names, match_count = list(inspect.signature(function).parameters), 0
        for inputs in input_sets if names else input_sets[:1]:
            variables = {name: inputs[name] for name in names}
            try:
                with warnings.catch_warnings(action="error"):
                    actual = function(**variables)
            except InputError as error:
                if not len(inputs["d"]):
                    continue
                actual = error
            try:
                if not isinstance(actual, InputError):
                    assert_r(r_code, actual, **variables)
                    match_count += 1
                    continue
                with warnings.catch_warnings(action="ignore"):
                    expected = interop_session.evaluate(r_code, **variables)
            except interop.RError:
                continue
            assert isinstance(expected, interop.RObject), f"{actual!r}\n{variables}\nR: {expected}"
        assert match_count

    return compare_on_inputs
