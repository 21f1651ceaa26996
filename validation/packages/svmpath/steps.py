"""The steps of a path, derived from its solutions."""

from dataclasses import dataclass

import numpy as np

from pysml._core.types import Bools

from ...core.tolerances import OPTIMALITY
from .invariants import find_first_duplicates
from .problem import PathProblem, Solutions

_BOUND_TOLERANCE = 1e-9  # An alpha this close to a bound, relative to the largest, may be at it.


@dataclass(frozen=True)
class Step:
    """A breakpoint, the size of the elbow below it, and its moves in the extractors' format."""

    lambda_: float
    elbow_size: int
    moves: str


def derive_elbows(problem: PathProblem, knots: Solutions, reported: Bools) -> Bools:
    """Return whether each row is in the elbow, with a column for each segment between `knots`.

    A row with alpha strictly between 0 and 1 is in it, and a row off the margin is not. A row on
    the margin with alpha at a bound may be in either set, so only there `reported` decides.
    """
    solutions = knots.insert_midpoints()
    values = problem.compute_decision_values(solutions, problem.gram)
    limits = OPTIMALITY.limit + problem.compute_rounding_errors(solutions, problem.gram)
    is_on_margin = (np.abs(values - problem.y[:, None]) <= limits)[:, 1::2]
    alpha = solutions.alpha[:, 1::2]
    is_interior = np.minimum(alpha, 1 - alpha) > _BOUND_TOLERANCE * alpha.max(axis=0)
    return is_interior | (is_on_margin & reported)


def derive_steps(problem: PathProblem, knots: Solutions, elbows: Bools) -> list[Step]:
    """Return a step for each knot at which the elbow changes.

    Alpha is constant until the elbow has rows of both classes, which is therefore the first step.
    By R's convention, the elbow is empty above it.
    """
    y, labels = problem.y, find_first_duplicates(problem.x, problem.y)
    steps: list[Step] = []
    elbow: list[int] = []
    for index, is_in_elbow in enumerate(elbows.T):
        if not steps and len(set(y[is_in_elbow])) < 2:
            continue
        # R lists departures to the right first, and arrivals of the positive class first, except
        # that step 1 starts with the larger class.
        first_sign = -1 if not steps and y.sum() < 0 else 1
        arrivals = [row for row in np.flatnonzero(is_in_elbow).tolist() if row not in elbow]
        arrivals.sort(key=lambda row: y[row] != first_sign)
        sides = np.where(knots.alpha[:, index] > 0.5, "L", "R")
        moves = [
            f"{labels[row]} E {side}"
            for side in "RL"
            for row in elbow
            if not is_in_elbow[row] and sides[row] == side
        ]
        moves += [f"{labels[row]} {sides[row] if elbow else ' '} E" for row in arrivals]
        elbow = [row for row in elbow if is_in_elbow[row]] + arrivals
        if moves:
            steps.append(Step(knots.lambdas[index], len(elbow), ", ".join(moves)))
    return steps
