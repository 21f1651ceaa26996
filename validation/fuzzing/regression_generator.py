"""The parts of a random call that every regression with a family and a formula shares."""

from typing import Any

from . import data_generator
from .data_generator import GeneratedData
from .generated_case import GeneratedCase
from .rng import CaseRandomGenerator, format_r_string

_LINKS = {
    "gaussian": ("identity", "log", "inverse"),
    "binomial": ("logit", "probit", "cloglog"),
    "poisson": ("log", "sqrt", "identity"),
    "Gamma": ("log", "inverse", "identity"),
}
FAMILIES = tuple(_LINKS)
MOSTLY_GAUSSIAN_FAMILIES = ("gaussian", "gaussian", *FAMILIES)


def draw_additive_data(rng: CaseRandomGenerator) -> GeneratedData:
    """Draw predictors for an additive model."""
    row_count = data_generator.draw_row_count(rng, 50, 150)
    return data_generator.draw_data(
        rng, row_count, rng.draw_integer(1, 3), rng.draw_integer(0, 1), degenerate_probability=0.05
    )


def draw_regression_case(
    rng: CaseRandomGenerator,
    names: tuple[str, str, str],
    data: GeneratedData,
    terms: tuple[str, ...],
    family: str | None,
    options: dict[str, str],
) -> GeneratedCase:
    """Draw the response and other arguments. `names` are the group, package and function."""
    link = family and (
        _LINKS[family][0] if rng.draw_boolean(0.8) else rng.draw_item(_LINKS[family])
    )
    if family:
        options = {"family": f"{family}(link = {format_r_string(str(link))})"} | options
    extra_columns: dict[str, Any] = {}
    response = "y"
    if family == "binomial" and terms != (".",) and rng.draw_boolean(0.3):
        trials = rng.integers(1, 9, size=len(data.signal))
        y = data_generator.draw_binomial_response(rng, data, trials)
        extra_columns["failures"], response = trials - y, "cbind(y, failures)"
    else:
        y = data_generator.insert_missing(rng, _draw_response(rng, data, family, link))
    if "." not in terms and rng.draw_boolean(0.1):
        extra_columns["exposure"] = rng.uniform(1, 1.3, len(data.signal))
        terms = (*terms, "offset(log(exposure))")
    options |= rng.draw_arguments(0.1, {"na.action": rng.draw_item(["na.omit", "na.exclude"])})
    row_arguments = data_generator.draw_row_arguments(rng, data.row_count, "weights", "subset")
    train, new = data.split_rows(rng, y, **extra_columns)
    return GeneratedCase(*names, train, new, "formula", response, terms, options, row_arguments)


def _draw_response(
    rng: CaseRandomGenerator, data: GeneratedData, family: str | None, link: str | None
) -> Any:
    if family == "binomial":
        return data_generator.draw_binomial_response(rng, data)
    if family == "poisson":
        return data_generator.draw_count_response(rng, data)
    if family == "Gamma" or link in ("log", "inverse"):
        return data_generator.draw_positive_response(rng, data)
    return data_generator.draw_continuous_response(rng, data)
