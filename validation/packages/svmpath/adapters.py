"""The quantities of `svmpath`, and their tolerances."""

from typing import Any

import numpy as np

from ...adapters.values import to_array
from ...core.case import Case, ModelAdapter, Tolerances, Variables
from ...core.comparison import AUXILIARY, Quantities
from ...core.perturbations import ROUNDING_PERTURBATIONS
from ...core.tolerances import EXACT
from .invariants import (
    average_duplicates,
    count_ties_as_errors,
    find_first_duplicates,
    mark_tied_classes,
)
from .problem import BREAKPOINT_ROW_COUNT, LAMBDA_MIN, LAMBDAS
from .reference import compute_reference
from .report import build_grid, build_path_report
from .tolerances import PATH

UNREPORTED_QUANTITIES = ("grid", "alpha", "at_breakpoints")


def extract_svmpath(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the quantities of a path. Its steps are the first, and those above `LAMBDA_MIN`."""
    new, steps = variables.get("new", m.x), slice(max(np.sum(m.lambda_ > LAMBDA_MIN), 1))
    first_duplicates = find_first_duplicates(m.x, m.y)
    moves: list[list[str]] = [[] for _ in m.lambda_]
    for step, *move in zip(m.Step, first_duplicates[m.Obs_step], m.Movefrom, m.Moveto, strict=True):
        moves[step - 1].append(" ".join(map(str, move)))
    solution = m.predict(lambda_=LAMBDAS, type="alpha")
    predictions = to_array(m.predict(new, LAMBDAS))
    return {name: getattr(m, name)[steps] for name in ("alpha0", "SumEps", "Size_Elbow")} | {
        "lambda": m.lambda_[steps],
        "alpha": average_duplicates(m.alpha[:, steps], first_duplicates),
        "Error": count_ties_as_errors(m.Error, m.y[:, None] * to_array(m.predict()))[steps],
        "moves": [*map(", ".join, moves[steps])],
        "at_breakpoints": to_array(m.predict(new[:BREAKPOINT_ROW_COUNT]))[:, steps],
        "predictions": predictions,
        "classes": mark_tied_classes(to_array(m.predict(new, LAMBDAS, type="class")), predictions),
        "squared_norm": m.predict(lambda_=LAMBDAS, type="margin") ** -2,
        "beta": to_array(m.coef().beta)[:, steps] if m.linear else None,
        "grid": to_array(m.predict(variables["grid"], LAMBDAS)) if is_detailed else None,
        AUXILIARY: {"alpha": solution.alpha, "alpha0": solution.alpha0, "lambda": LAMBDAS},
    }


def get_tolerances(case: Case, variables: Variables) -> Tolerances:
    """Return the tolerance of each quantity that every path must give."""
    names = ["lambda", "alpha", "alpha0", "SumEps", "squared_norm", "at_breakpoints", "predictions"]
    exact = dict.fromkeys(("Error", "Size_Elbow", "moves", "classes"), EXACT)
    return exact | dict.fromkeys(names, PATH)


def build_path_adapter(title: str) -> ModelAdapter:
    """Return the adapter for `svmpath`, for the group of cases `title`."""
    return ModelAdapter(
        title,
        "svmpath",
        "svmpath",
        extract_svmpath,
        get_tolerances,
        build_path_report,
        lambda case, variables: {"grid": build_grid(case, variables).build_points(variables)},
        compute_reference=compute_reference,
        default_tolerance=PATH,
        perturbations=ROUNDING_PERTURBATIONS,
        unreported_quantities=UNREPORTED_QUANTITIES,
    )
