"""Small programs on R's semantics. Each is ported once, and compared with R on four data sets."""

from random import Random

import pytest

from pysml_validation.bridge import RSession
from pysml_validation.porting.fuzzing.data_sets import generate_data_sets
from pysml_validation.porting.fuzzing.evaluator import Case, Evaluator
from pysml_validation.porting.fuzzing.r_runs import trace_program

pytestmark = pytest.mark.needs_r
READ_DATA = 'd <- read.csv("d.csv")'
COUNTER = "n <- 0\ncount <- function() { n <<- n + 1; n }"

# Each line is a top-level statement.
PROGRAMS = {
    "a rounded zero has no sign": """
        cat("a=", round(-0.01 * nrow(d) / 100, 1), "\\n", sep = "")
    """,
    "switch on a value of any type": """
        pick <- function(key) switch(key, a = , b = "early", `NA` = "missing", "other")
        a <- lapply(list("a", "z", NA_character_, NA, 2, 4, 9, TRUE + 2), pick)
        b <- switch(ifelse(d$x[1] > 0, "a", "b"), a = 1, 2)
        first <- function(u, v) u
        e <- first(1, switch(paste0(d$g[1]), a = stop("unused"), 2))
    """,
    "a sum of columns has no names": """
        a <- names(rev(d$x + d$y))
        b <- names(which(d$k * d$k > 1))
        total <- d$x - d$y
        e <- names(sort(total))
    """,
    "integer overflow": """
        p <- 1L
        for (i in 1:40) p <- p + p
        a <- d$z + d$z
        b <- ifelse(nrow(d) > c(0, 100), 1L, 2L) * 2000000000L
        e <- Reduce(function(u, v) u * v, c(50000L, 50000L))
    """,
    "a double from an integer": """
        a <- sapply(list(sum(1:3) + 1, which.max(1:2) + 1), function(v) v * 2000000000L)
    """,
    "integer division by zero": """
        a <- 5L %/% 0L
        b <- d$z %/% (d$k - d$k)
        e <- 1 / (-3L %% -3)
    """,
    "integers as text": """
        n <- length(numeric(100)) * 1000L
        a <- paste(100000L, 1e5, n, c("u", "v"))
        b <- as.character(n)
    """,
    "powers": """
        a <- 1e200^2
        b <- d$y^-pi
        e <- c(-2, 2)^Inf
        g <- exp(1000) / exp(1000) < 1
        h <- c(3, 1)^1e5 - c(3, 1)^1e5 > 0
    """,
    "truncation": """
        a <- as.integer(c(-2.7, -1.5))
        b <- (nrow(d) > 1) + (nrow(d) > 2)
        e <- c(5, 6, 7)[length(list()) - 1]
    """,
    "missing string": """
        s <- as.character(d$s)[100]
        a <- c(s, 1)
        b <- nchar(s)
        e <- switch(s, ab = 1, 2)
        g <- ifelse(d$b[1], "", NA_character_)
        for (t in c("a", NA)) h <- c(t, 2)
    """,
    "empty replacement": """
        x <- numeric(0)
        x[1] <- x[0]
    """,
    "list with NULL components": """
        l <- vector("list", 3)
        for (i in 1:2) l[[i]] <- c(1, 2) * i
        a <- sapply(l, sum)
        k <- list()
        for (i in c(1, 3)) k[[i]] <- c(1, 2)
        b <- k[[2]] * 2
    """,
    "aliases through functions": """
        a <- c(1, 2)
        a[1] <- 3
        l <- lapply(list(a), function(v) v)
        a[1] <- 9
        saved <- NULL
        save_value <- function(v) { saved <<- v; 1 }
        b <- save_value(a)
        a[2] <- 7
        r <- Reduce(function(u, v) a, 1:2)
        for (i in 1:2) r[i] <- 0
    """,
    "order of operands": f"""
        {COUNTER}
        a <- n + if (nrow(d) > 0) {{ count(); 2 }} else 3
        b <- a + {{ a <- 10; a }}
        e <- c(count(), switch(paste0("u", nrow(d) > 0), uTRUE = count(), 0), count())
        g <- rep(count(), count())
        h <- if (NA_real_ > 1 && count() < 0) 1 else 2
        i <- ifelse(TRUE, 1, switch("u", u = count()))
    """,
    "order of a replacement": """
        v <- c(1, 2, 3)
        change <- function() { v[2] <<- 50; 9 }
        v[1] <- change()
        v[sample(3, 1)] <- runif(1)
    """,
    "lazy arguments": """
        make_counter <- function() { k <- 0; function() { k <<- k + 1; k } }
        count <- make_counter()
        choose_second <- function(a, b) if (FALSE) a else b
        a <- choose_second(count(), count() * 10)
        n <- 1
        reset <- function(x) { n <<- 5; x }
        b <- reset(n)
        make_constant <- function(x) function() x
        get_constant <- make_constant(b)
        b <- "later"
        e <- get_constant()
    """,
    "missing argument passed on": """
        f <- function(a, b) if (missing(b)) a else a + b
        g <- function(a, b) f(a, b)
        a <- c(g(1), g(1, 2))
    """,
    "dots": """
        f <- function(...) paste(..., "end")
        a <- f("a", 1)
        g <- function(v, ...) mean(v, ...)
        b <- c(g(d$k, na.rm = TRUE), g(d$k))
        h <- function(...) c(...)
        e <- h(first.name = 1, lambda = 2)
        i <- do.call(sum, list(a = 1:3, b = 2.5))
        j <- do.call(max, as.list(e))
    """,
    "nested loops with one variable": """
        x <- c(1, 2, 3)
        k <- 0
        for (i in 1:3) { for (i in 1:2) k <- k + x[i]; k <- k + x[i] }
    """,
    "stored names": """
        a <- which(c(u = 2, v = 5) > 1)
        l <- list(a = 1)
        l$b <- which(c(u = 2, v = 5) > 1)
        m <- cbind(u = 1:2, v = 3:4, w = 5:6)
        b <- m[1, 2:3]
    """,
    "name of a single value": """
        v <- c(u = 2, w = 5)
        a <- v[2][c("w", "z")]
        b <- v[which.max(v)]
        b[2] <- 1
    """,
    "read-only view": """
        v <- as.numeric(c(a = 1, b = 2.5))
        for (i in seq_along(v)) v[i] <- v[i] + 1
    """,
    "columns as arguments": """
        a <- c(b = mapply(function(u, v) u * v, pmin(d$y, d$z), d$k))
        b <- c(u = d$x + d$y, v = sapply(d$x - d$y, abs))
        e <- transform(d, x = x * switch(paste0("u", nrow(d) > 0), uTRUE = 2, 3))
    """,
    "row names": """
        e <- d[d$k >= 0, ]
        a <- c(u = e$x > 1 & e$y < 1)
        b <- subset(e, !is.na(x) & x > 2)
        g <- rbind(d, d[c(1, 1), ])
        h <- rownames(g)
        i <- rbind(b, b)
        j <- subset(i, k > 1, select = x)
    """,
    "negated subscript that may be positive": """
        a <- data.frame(u = 1:2, v = 3:4)[-(nrow(d) - 100), ]
        b <- a$u + 1L
    """,
    "values of unknown form": """
        a <- transform(d, x = x * Reduce(`+`, 1:2))
        b <- pmax(0, matrix(c(-1, 2), 2, 2))
        h <- is.na(as.character(d$s)[1]) + is.na(if (TRUE) "a" else NA_character_)
        e <- median(c(TRUE, FALSE, TRUE))
        g <- rnorm(2, c(Inf, 0))
    """,
}

# The statements, and R's value of the variable `result`.
KNOWN_RESULTS = [
    ("x <- c(1, 2, 3)\ny <- x\ny[1] <- 100\nresult <- x", [1, 2, 3]),
    ("x <- c(1, 2)\nf <- function(v) { v[2] <- 0; sum(v) }\nresult <- c(f(x), x)", [1, 1, 2]),
    (f"{COUNTER}\nresult <- c(count(), count(), n)", [1, 2, 2]),
    ("l <- list(alpha = 1, b = 2)\nk <- l\nk$b <- 5\nresult <- c(l$al, l$b)", [1, 2]),
    ("m <- matrix(1:6, 2)\nk <- m\nk[1, 1] <- 0.5\nresult <- m[1, ]", [1, 3, 5]),
    ("result <- round(c(0.5, 1.5, 2.5, 0.15, 2.675), c(0, 0, 0, 1, 2))", [0, 2, 2, 0.1, 2.67]),
    ("result <- c(2^62 * 4, 2000000000 + 2000000000, (-7) %/% 2)", [2**64, 4e9, -4]),
    ("p <- 1\nfor (i in 1:25) p <- p * i\nresult <- c(p > 1e25, (4:5)^30 > 2^61)", [1, 0, 1]),
    ('result <- as.integer(factor(c("10", "2", "33")))', [1, 2, 3]),
    ("x <- c(1, 2, 3)\nresult <- c(x[0], x[5], x[1:0])", [None, 1]),
    ("result <- sapply(1:3, function(i) c(i, i^2))", [1, 1, 2, 4, 3, 9]),
    ("result <- order(c(2, 1, 2, 1), decreasing = TRUE)", [1, 3, 2, 4]),
    ('result <- c(sort(c("b", "A", "a", "B")), max(c("a", "B")))', ["a", "A", "b", "B", "B"]),
    ("result <- 1:6 + 1:2", [2, 4, 4, 6, 6, 8]),
    ("result <- 1:3\nresult[2] <- 2.5\nresult[5] <- 9", [1, 2.5, 3, None, 9]),
    (
        "x <- c(1, 2)\nl <- list()\nfor (i in 1:2) { x[i] <- x[i] * 2; l[[i]] <- x }\n"
        "result <- unlist(l)",
        [2, 2, 2, 4],
    ),
    ("f <- function(a, b = a * 2) { a <- 10; b }\nresult <- f(1)", [20]),
    ('result <- c("a" < "B", nchar("é") == 1, identical(1L, 1))', [1, 1, 0]),
    ("result <- c(isTRUE(all.equal(1, 1 + 1e-6)), identical(c(a = 1), c(b = 1)))", [0, 0]),
    ("e <- data.frame(a = 1:3)\ng <- e\ng$a[2] <- 50L\nresult <- e$a", [1, 2, 3]),
]

NEW_DATA = {
    "first": "z,x,g\n100000,1.5,a\n200000,2.5,b\n300000,3.5,a\n",
    "changed": "z,x,g\n3000000,1.5,a\n200000,NA,b\n4000000,3.5,NA\n",
}
# The expression, and R's value on the changed data.
NEW_DATA_RESULTS = [
    ("sum(as.numeric(d$z)^3)", [9.1008e19]),
    ("mean(d$x > 2, na.rm = TRUE)", [0.5]),
    ('sum(d$g != "a", na.rm = TRUE)', [1]),
    ("nrow(subset(d, x != 1.5))", [1]),
    ("as.integer(cut(d$x, c(0, 3, 10)))", [1, None, 2]),
    ("rank(d$x)", [1, 3, 2]),
    ("sum((function(v) v * 2)(d$z[d$z > 250000]))", [1.4e7]),
]


@pytest.fixture(scope="module")
def evaluator():
    with Evaluator(checks_types=True) as shared_evaluator:
        yield shared_evaluator


@pytest.fixture(scope="module")
def session():
    with RSession() as shared_session:
        yield shared_session


def assert_port_equals_r(evaluator, code, data_sets):
    statements = [READ_DATA, *(line.strip() for line in code.strip().splitlines())]
    outcome = evaluator.evaluate_case(Case(statements, data_sets))
    assert outcome.case.statements == statements
    assert (outcome.failure, outcome.limits) == (None, ()), "\n".join(outcome.port)


def compute_result_in_r(session, directory, code):
    (directory / "d.csv").write_text(NEW_DATA["changed"])
    (states,) = trace_program(session, [READ_DATA, *code.splitlines()], [directory]).runs
    return states[-1].variables["result"].items


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(evaluator, name):
    assert_port_equals_r(evaluator, PROGRAMS[name], generate_data_sets(Random(1)))


@pytest.mark.parametrize(
    ("code", "expected"),
    [*KNOWN_RESULTS, *((f"result <- {code}", value) for code, value in NEW_DATA_RESULTS)],
)
def test_known_result(evaluator, session, tmp_path, code, expected):
    assert compute_result_in_r(session, tmp_path, code) == expected
    assert_port_equals_r(evaluator, code, NEW_DATA)
