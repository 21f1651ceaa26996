"""The evidence that R's path is wrong."""

import numpy as np

from ...core.comparison import AUXILIARY, Quantities
from ...core.tolerances import OPTIMALITY, ROUNDING
from .optimality import (
    compute_bound_violations,
    compute_margin_violations,
    compute_objectives,
    compute_relative_gaps,
)
from .problem import LAMBDAS, PathProblem, Solutions


def read_predicted_solutions(quantities: Quantities) -> Solutions:
    """Return the decision functions with which one side predicts at `LAMBDAS`."""
    solution = quantities[AUXILIARY]
    ratio = LAMBDAS / solution["lambda"]  # Below its last step, R returns the last solution.
    return Solutions(LAMBDAS, solution["alpha"] * ratio, solution["alpha0"] * ratio)


@np.errstate(all="ignore")
def diagnose_r_defect(
    problem: PathProblem, r: Quantities, optimum: Solutions, step_count: int
) -> str | None:
    """Describe why R's result `r` is wrong, or return None if nothing shows that it is.

    `optimum` is the certified path, of which the call requests `step_count` steps.
    """
    if not r:
        return "R raises an error, although the problem has a solution for every lambda."
    solutions = Solutions(r["lambda"], r["alpha"], r["alpha0"]).insert_midpoints()
    alpha, lambdas = solutions.alpha, solutions.lambdas
    if not (np.diff(r["lambda"], append=0) < -ROUNDING.limit * np.abs(r["lambda"])).all():
        return "R repeats a breakpoint, or its values of lambda are not positive and decreasing."
    r_objectives = compute_objectives(problem, read_predicted_solutions(r))
    objectives = compute_objectives(problem, optimum.interpolate(LAMBDAS))
    violations = np.maximum(np.abs(alpha - alpha.clip(0, 1)).max(axis=0), np.abs(problem.y @ alpha))
    for subject, penalties, values in (
        ("its objective exceeds the minimum by a fraction", LAMBDAS, r_objectives / objectives - 1),
        ("its alphas violate their constraints by", lambdas, violations),
        (
            "a row off the margin has an alpha / lambda that is wrong by",
            lambdas,
            compute_bound_violations(problem, solutions),
        ),
        ("its relative duality gap is", lambdas, compute_relative_gaps(problem, solutions)),
        (
            "a row of its elbow is off the margin by",
            lambdas,
            compute_margin_violations(problem, solutions),
        ),
    ):
        if not values[index := values.argmax()] <= OPTIMALITY.limit:
            return (
                f"R's path is not optimal: at lambda {penalties[index]:g} {subject} "
                f"{values[index]:.2g}."
            )
    if len(r["lambda"]) == 3 * len(problem.y) and step_count > len(r["lambda"]):
        return "R stops after its default of 3n moves, before the path ends."
    # The sum constraint fixes the alpha of a single row, so the path has no breakpoint there.
    for index in np.flatnonzero(r["Size_Elbow"] == 1)[:1]:
        return (
            f"R's path has false breakpoints: at step {index + 1} its inexact alphas leave a "
            "single row in the elbow."
        )
    return None
