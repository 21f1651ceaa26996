"""The cases of `rmvnorm` and `dmvnorm`."""

from ...core.case import Case
from ...core.case_data import use_dataset
from .adapters import DENSITIES, DRAWS, build_draw_adapter

_INVALID = build_draw_adapter("mvtnorm: invalid input")
IRIS = use_dataset("iris").take_every(3).split_rows().to_matrix("Species")
_MISSING = (
    use_dataset("iris")
    .take_every(3)
    .insert_missing("Petal.Width", 7)
    .split_rows()
    .to_matrix("Species")
)
_DRAWS = {
    **{
        method: f'40, colMeans(x), cov(x), method = "{method}"'
        for method in ("eigen", "svd", "chol")
    },
    "names": "20, c(a = 1, b = -2)",
    "by-column": "20, sigma = cov(x), pre0.9_9994 = TRUE",
    "singular": '20, sigma = matrix(c(1, 2, 2, 4), 2), method = "chol"',
}
_DENSITIES = {
    "density": (IRIS, "new, colMeans(x), cov(x)"),
    "log-density": (IRIS, "new, sigma = cov(x), log = TRUE"),
    "one-point": (IRIS, "c(0.5, -1, 2)"),
    "missing": (_MISSING, "x, mean = c(5, 3, 4, 1)"),
}
_INVALID_CALLS = {
    "asymmetric": ("rmvnorm(3, sigma = matrix(c(1, 0.5, 0, 1), 2))", "is not symmetric"),
    "mean-length": ("rmvnorm(3, c(0, 0), cov(x))", "sigma must have the shape"),
    "point-length": ("dmvnorm(c(0, 0), colMeans(x), cov(x))", "x has 2 columns"),
}

CASES = [
    *(Case(f"mvtnorm/{name}", DRAWS, IRIS, f"rmvnorm({code})") for name, code in _DRAWS.items()),
    *(
        Case(f"mvtnorm/{name}", DENSITIES, data, f"dmvnorm({code})")
        for name, (data, code) in _DENSITIES.items()
    ),
    *(
        Case(f"mvtnorm/invalid-{name}", _INVALID, IRIS, call, expected_error=pattern)
        for name, (call, pattern) in _INVALID_CALLS.items()
    ),
]
