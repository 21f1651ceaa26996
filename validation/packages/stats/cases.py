"""The cases of package stats."""

from . import formula_cases, linear_cases, multivariate_cases, smoother_cases

CASES = [
    *smoother_cases.CASES,
    *linear_cases.CASES,
    *formula_cases.CASES,
    *multivariate_cases.CASES,
]
