"""The cases of `bs`, `ns` and `cut` in a formula."""

from ...adapters.values import build_value_adapter
from ...core.case import Case
from ...core.case_data import use_dataset
from ..stats.tolerances import SMOOTHERS

_TERMS = build_value_adapter("bs, ns and cut", "splines", SMOOTHERS, compares_names=True)
_WAGE = use_dataset("Wage").take_every(10).insert_missing("year", 9).use_all_rows()
_FORMULAS = {
    "bs": (_WAGE, "bs(age, df = 6) + bs(year) + bs(wage, knots = c(80, 120), degree = 1)"),
    "bs-boundary": (_WAGE, "bs(age, 7, intercept = TRUE, Boundary.knots = c(25, 60))"),
    "ns": (_WAGE, "ns(age, 4) * jobclass + ns(year, 2) + ns(wage)"),
    "ns-boundary": (
        _WAGE,
        "ns(age, knots = c(30, 45), intercept = TRUE, Boundary.knots = c(25, 60))",
    ),
    "ns-moved-knots": (use_dataset("Boston").use_all_rows(), "ns(zn, 4) + bs(zn, 6)"),
    "cut": (_WAGE, "cut(age, 4) + cut(wage, c(0, 100, 100.01, Inf), right = FALSE)"),
    "cut-options": (
        _WAGE,
        'cut(year, c(2003, 2005, 2008), include.lowest = TRUE) + cut(age, 3, c("a", "b", "c"), ordered_result = TRUE) + cut(wage, 5, FALSE)',
    ),
}

CASES = [
    Case(f"splines/{name}", _TERMS, data, f"model.matrix(~{formula}, data = train)")
    for name, (data, formula) in _FORMULAS.items()
]
