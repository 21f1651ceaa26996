"""The cases of R's random number generation. Each also compares the next uniform draw."""

from ...adapters.values import build_value_adapter
from ...core.case import Case
from ...core.case_data import CaseData
from ...core.tolerances import EXACT, ROUNDING

_EXACT = build_value_adapter("Random numbers", "base", EXACT)
_COMPUTED = build_value_adapter("Random numbers", "base", ROUNDING)

_DRAWS = {
    "sample-permutation": "sample(10)",
    "sample-half": "sample(506, 253)",
    "sample-with-replacement": "sample(100000, 200, replace = TRUE)",
    "sample-items": 'sample(c("a", "b", "c", "d"), 3)',
    "sample-huge": "sample(20000000, 6000)",
    "sample-tied-prob": "sample(4, 50, TRUE, c(0.25, 0.25, 0.25, 0.25))",
    "sample-prob-without-replacement": "sample(12, 9, prob = (1:12) %% 3 + 1)",
    "sample-many-probs": "sample(300, 500, TRUE, prob = (1:300) %% 7 + 1)",
    "runif": "runif(700)",
    "runif-recycled": "runif(9, c(0, 2, -1), 2)",
    "rbinom-inversion": "rbinom(300, c(1, 10, 0, 40), c(0.3, 0.9, 1))",
    "rbinom-rejection": "rbinom(3000, c(100, 5000, 1000000), c(0.4, 0.85))",
}

CASES = [
    *(
        Case(f"base/{name}", _EXACT, CaseData(), call, seed)
        for seed, (name, call) in enumerate(_DRAWS.items(), 1)
    ),
    Case("base/sample-before-3.6", _EXACT, CaseData(), "sample(506, 253)", sample_kind="Rounding"),
    Case("base/rnorm", _COMPUTED, CaseData(), "rnorm(1000)"),
    Case("base/rnorm-recycled", _COMPUTED, CaseData(), "rnorm(12, c(0, 10), c(1, 0, 3))", seed=-5),
    Case("base/rexp", _COMPUTED, CaseData(), "rexp(1000, c(1, 0.3))"),
]
