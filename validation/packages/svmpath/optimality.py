"""The optimality certificate of an SVM path, which applies to R's solutions and pysml's alike."""

import numpy as np

from pysml._core.types import Floats

from ...core.comparison import Comparison, check_zero
from ...core.tolerances import EXACT, OPTIMALITY, ROUNDING
from .problem import PathProblem, Solutions
from .tolerances import PATH


def _compute_shortfalls(problem: PathProblem, solutions: Solutions) -> Floats:
    """Return 1 - y f for each training row, which is positive inside the margin."""
    return 1 - problem.y[:, None] * problem.compute_decision_values(solutions, problem.gram)


def compute_slack_sums(problem: PathProblem, solutions: Solutions) -> Floats:
    """Return the total hinge loss of each solution."""
    return np.maximum(_compute_shortfalls(problem, solutions), 0).sum(axis=0)


def compute_objectives(problem: PathProblem, solutions: Solutions) -> Floats:
    """Return the total hinge loss plus lambda |w|^2 / 2."""
    penalties = solutions.lambdas * problem.compute_squared_norms(solutions) / 2
    return compute_slack_sums(problem, solutions) + penalties


def _sum_complementarity(alpha: Floats, shortfalls: Floats) -> Floats:
    """Return the primal objective minus the dual one, in a form without cancellation."""
    return (np.maximum(shortfalls, 0) - alpha * shortfalls).sum(axis=0)


def _compute_certain_shortfalls(problem: PathProblem, solutions: Solutions) -> Floats:
    """Return the part of 1 - y f that rounding error cannot explain."""
    shortfalls = _compute_shortfalls(problem, solutions)
    errors = problem.compute_rounding_errors(solutions, problem.gram)
    return shortfalls - np.clip(shortfalls, -errors, errors)


def compute_margin_violations(problem: PathProblem, solutions: Solutions) -> Floats:
    """Return the largest distance from the margin of a row whose alpha requires it to be on it."""
    is_interior = np.minimum(solutions.alpha, 1 - solutions.alpha) > PATH.limit
    return np.abs(_compute_certain_shortfalls(problem, solutions) * is_interior).max(axis=0)


def compute_bound_violations(problem: PathProblem, solutions: Solutions) -> Floats:
    """Return the largest error in alpha / lambda of a row that is clearly off the margin."""
    shortfalls = _compute_certain_shortfalls(problem, solutions)
    errors = np.abs(solutions.alpha - (shortfalls > 0)) * (np.abs(shortfalls) > PATH.limit)
    return np.maximum(errors.max(axis=0) - ROUNDING.limit, 0) / solutions.lambdas


def compute_relative_gaps(problem: PathProblem, solutions: Solutions) -> Floats:
    """Return the part of the duality gap that rounding cannot explain, over the objective.

    The objective of separable classes tends to zero with lambda, but rounding error does not.
    """
    gaps = _sum_complementarity(solutions.alpha, _compute_certain_shortfalls(problem, solutions))
    return gaps / compute_objectives(problem, solutions)


def check_optimality(problem: PathProblem, knots: Solutions, min_lambda: float) -> list[Comparison]:
    """Certify the piecewise linear path through `knots`.

    Along a segment, each row's term of the gap is a product of linear factors, so it is zero
    throughout if it is zero at both ends and midway. The gap per row has no allowance for rounding,
    so a path that rounding error dominates above `min_lambda` fails.
    """
    solutions = knots.insert_midpoints()
    alpha = solutions.alpha
    gaps = _sum_complementarity(alpha, _compute_shortfalls(problem, solutions))
    return [
        check_zero("relative duality gap", compute_relative_gaps(problem, solutions), OPTIMALITY),
        check_zero("duality gap per row", gaps[solutions.lambdas >= min_lambda], PATH, len(alpha)),
        check_zero("alpha outside 0 to 1", np.abs(alpha - np.clip(alpha, 0, 1)).max(axis=0), EXACT),
        check_zero("sum of alpha * y", problem.y @ alpha, OPTIMALITY, alpha.max(axis=0)),
    ]
