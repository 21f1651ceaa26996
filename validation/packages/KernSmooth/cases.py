"""The recorded cases of KernSmooth."""

from ...core.case import Case
from ...core.case_data import CaseData, use_dataset
from .adapters import build_estimate_adapter

REGRESSION = build_estimate_adapter("KernSmooth: local polynomials")
DENSITY = build_estimate_adapter("KernSmooth: densities")
DEFECTIVE = build_estimate_adapter("KernSmooth: R defects")
_INVALID_INPUT = build_estimate_adapter("KernSmooth: invalid input")


def use_vectors(data: CaseData, x: str, y: str) -> CaseData:
    """Define `x` and `y` as two columns of `data`."""
    return data.add_step(
        f"x <- d${x}\ny <- d${y}", f'x = d["{x}"].to_numpy()\ny = d["{y}"].to_numpy()'
    )


MCYCLE = use_vectors(use_dataset("mcycle"), "times", "accel")
CATS = use_vectors(use_dataset("cats"), "Hwt", "Bwt")
_BOSTON = use_vectors(use_dataset("Boston"), "lstat", "medv")
_GAPS = use_vectors(use_dataset("mcycle").insert_missing("times", 9), "times", "accel")
_VARIABLE_BANDWIDTH = "bandwidth = 2 + (1:50) / 20, gridsize = 50"

_REGRESSION_CALLS = {
    "linear": (MCYCLE, "locpoly(x, y, bandwidth = 2)"),
    "constant": (MCYCLE, "locpoly(x, y, degree = 0, bandwidth = 2)"),
    "cubic": (
        _BOSTON,
        'locpoly(x, y, degree = 3, kernel = "normal", bandwidth = 3, gridsize = 200)',
    ),
    "slope": (MCYCLE, "locpoly(x, y, drv = 1, bandwidth = 3)"),
    "curvature": (MCYCLE, "locpoly(x, y, drv = 2, bandwidth = 4)"),
    "wide-kernel": (MCYCLE, "locpoly(x, y, bandwidth = 500)"),
    "variable-bandwidth": (MCYCLE, f"locpoly(x, y, {_VARIABLE_BANDWIDTH}, bwdisc = 6)"),
    "range": (MCYCLE, "locpoly(x, y, bandwidth = 2, range.x = c(10, 40))"),
    "untruncated": (MCYCLE, "locpoly(x, y, bandwidth = 2, range.x = c(10, 40), truncate = FALSE)"),
    "binned": (CATS, "locpoly(y, x, bandwidth = 0.1, range.x = c(0, 1), binned = TRUE)"),
    "plug-in-fit": (MCYCLE, "locpoly(x, y, bandwidth = dpill(x, y))"),
    "dpill": (MCYCLE, "dpill(x, y)"),
    "dpill-range": (MCYCLE, "dpill(x, y, range.x = c(10, 40))"),
    "dpill-boston": (_BOSTON, "dpill(x, y)"),
    "dpill-options": (_BOSTON, "dpill(x, y, 3, trim = 0.05, proptrun = 0.1, gridsize = 101)"),
}
_DENSITY_CALLS = {
    "polynomial-density": "locpoly(x, bandwidth = 1)",
    "bkde": "bkde(x)",
    "bkde-range": "bkde(x, bandwidth = 3, gridsize = 30, range.x = c(8, 12.05))",
    **{
        f"bkde-{kernel}": f'bkde(x, "{kernel}", canonical = TRUE, bandwidth = 0.7)'
        for kernel in ("box", "epanech", "biweight", "triweight")
    },
    **{f"dpik-level-{n}": f"dpik(x, level = {n}, truncate = FALSE)" for n in (0, 1, 2, 5)},
    "dpik-options": 'dpik(x, "iqr", kernel = "epanech", range.x = c(5, 18))',
}
_INVALID_CALLS = {
    "coarse-grid": (MCYCLE, "locpoly(x, y, bandwidth = 0.01)", "grid is too coarse"),
    "negative-bandwidth": (MCYCLE, "locpoly(x, y, bandwidth = -1)", "must be positive"),
    "bandwidth-length": (MCYCLE, "locpoly(x, y, bandwidth = c(1, 2))", "bandwidth has 2 values"),
    "missing": (_GAPS, "locpoly(x, y, bandwidth = 2)", "Missing values"),
    "constant-sample": (MCYCLE, "dpik(c(1, 1, 1))", "scale estimate is zero"),
}

CASES = [
    *(Case(f"KernSmooth/{name}", REGRESSION, *item) for name, item in _REGRESSION_CALLS.items()),
    *(Case(f"KernSmooth/{name}", DENSITY, CATS, call) for name, call in _DENSITY_CALLS.items()),
    *(
        Case(f"KernSmooth/{name}", _INVALID_INPUT, data, call, expected_error=error)
        for name, (data, call, error) in _INVALID_CALLS.items()
    ),
]
