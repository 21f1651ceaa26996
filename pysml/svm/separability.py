"""Linear separability and the hard-margin SVM, both solved by constraint generation.

Only a few rows determine either solution. Each round solves the problem on a subset of the rows,
then adds the rows that violate their constraints most.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from .._core.errors import InputError
from .._core.interruptible_call import run_interruptibly
from .._core.types import Floats, Ints
from .path import PrecisionError, trace_path

_ROWS_PER_ROUND = 150
_MARGIN_TOLERANCE = 1e-7
_DECOMPOSITIONS_PER_PROGRAM = 20  # approximate run time of one linear program
OVERLAP_MESSAGE = "No separating hyperplane exists: the classes overlap. SVC allows overlap."


class NotSeparableError(InputError):
    """No hyperplane separates the two classes."""


def is_separable(x: Floats, signs: Floats) -> bool:
    """Return whether a hyperplane separates the rows of `x` by `signs`.

    The test is a linear program on rescaled columns, so it does not depend on their units.
    """
    from scipy.optimize import linprog

    ranges = np.ptp(x, axis=0)
    standardized = (x - x.mean(axis=0)) / np.where(ranges > 0, ranges, 1)
    signed_rows = signs[:, None] * np.column_stack([standardized, np.ones(len(x))])

    def solve_subset(rows: Ints) -> Floats:
        objective, upper_bounds = np.zeros(signed_rows.shape[1]), -np.ones(len(rows))
        solve_program = partial(linprog, objective, b_ub=upper_bounds, bounds=(None, None))
        result = run_interruptibly(solve_program, -signed_rows[rows], _DECOMPOSITIONS_PER_PROGRAM)
        if result.x is None:
            raise NotSeparableError
        return signed_rows @ result.x

    try:
        _generate_constraints(signs, solve_subset, minimum_margin=0.5)
    except NotSeparableError:
        return False
    return True


def fit_hard_margin(
    compute_gram: Callable[[Ints], Floats],
    evaluate_expansion: Callable[[Floats], Floats],
    signs: Floats,
) -> tuple[Floats, float]:
    """Return `y * alpha` for each row, and the intercept, of the hard-margin SVM.

    This solution is the end of the regularization path, provided that every slack is zero there.
    `compute_gram` maps row indices to their kernel matrix, and `evaluate_expansion` maps
    coefficients to the expansion's values on all rows.
    """
    coefs, intercept = np.zeros(len(signs)), 0.0

    def solve_subset(rows: Ints) -> Floats:
        nonlocal intercept
        try:
            path = trace_path(compute_gram(rows), signs[rows], 0.0)
        except PrecisionError:
            raise NotSeparableError(
                "No separating hyperplane was found within double precision. The classes "
                "overlap or nearly touch, or the data need scaling. SVC allows overlap."
            ) from None
        last_coefs, intercepts = path.compute_expansions(path.breakpoints[-1:])
        coefs[:], intercept = 0, float(intercepts[0])
        coefs[rows] = last_coefs[0]
        row_margins = signs * (evaluate_expansion(coefs) + intercept)
        if row_margins[rows].min() < 1 - 1e-5:
            raise NotSeparableError(OVERLAP_MESSAGE)
        return row_margins

    _generate_constraints(signs, solve_subset, minimum_margin=1 - _MARGIN_TOLERANCE)
    return coefs, intercept


def _generate_constraints(
    signs: Floats, solve_subset: Callable[[Ints], Floats], minimum_margin: float
) -> None:
    """Call `solve_subset` on growing subsets until no other row is below `minimum_margin`."""
    is_selected = np.zeros(len(signs), dtype=bool)
    for in_class in (signs > 0, signs < 0):
        class_rows = np.flatnonzero(in_class)
        is_selected[class_rows[:: len(class_rows) // _ROWS_PER_ROUND + 1]] = True
    while True:
        row_margins = solve_subset(np.flatnonzero(is_selected))
        violators = np.flatnonzero((row_margins < minimum_margin) & ~is_selected)
        if not len(violators):
            return
        added_count = max(_ROWS_PER_ROUND, int(is_selected.sum()) // 2)
        order = np.argsort(row_margins[violators], kind="stable")
        is_selected[violators[order[:added_count]]] = True
