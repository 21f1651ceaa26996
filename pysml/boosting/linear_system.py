"""Solution of a small linear system A x = b as x = (inv(U) inv(L)) b, where A = L U.

L is lower triangular, and U upper triangular with a unit diagonal (Crout's form). One array holds
both, and another both inverses. Substitution would be faster, but gbm's results need this
rounding: with substitution, coxph resolves later ties between splits differently from R.
"""

import numpy as np

from .._core.jit.decorators import jit_helper
from .._core.types import Floats


@jit_helper
def solve_by_inversion(matrix: Floats, rhs: Floats, inverses: Floats, out: Floats, n: int) -> None:
    """Solve the leading `n` equations, overwriting `matrix`. A singular system gives zeros."""
    for last in range(n):
        _extend_factors(matrix, last)
        _extend_inverses(matrix, inverses, last)
    for row in range(n):
        out[row] = 0.0
        for column in range(n):
            # Entry of inv(U) inv(L). On and below the diagonal, its first term is 1 * inv(L).
            first_term = inverses[row, column] if column <= row else 0.0
            begin = max(row + 1, column)
            out[row] += (
                _add_products(first_term, inverses, inverses, row, column, begin, n) * rhs[column]
            )
        if not np.isfinite(out[row]):
            out[:n] = 0.0
            return


@jit_helper
def _extend_factors(factors: Floats, last: int) -> None:
    """Extend L and U from the leading `last` rows and columns by one more (bordering).

    The new column of U solves L u = a, and the new row of L solves l U = a'.
    """
    for k in range(last):
        factors[k, last] -= _add_products(0.0, factors, factors, k, last, 0, k)
        factors[k, last] /= factors[k, k]
    for k in range(last + 1):
        factors[last, k] -= _add_products(0.0, factors, factors, last, k, 0, k)


@jit_helper
def _extend_inverses(factors: Floats, inverses: Floats, last: int) -> None:
    """Add row `last` of inv(L), from L inv(L) = I, and that column of inv(U), from inv(U) U = I."""
    pivot = factors[last, last]
    for k in range(last):
        inverses[last, k] = -_add_products(0.0, factors, inverses, last, k, k, last) / pivot
        inverses[k, last] = -_add_products(
            factors[k, last], inverses, factors, k, last, k + 1, last
        )
    inverses[last, last] = 1 / pivot


@jit_helper
def _add_products(
    total: float, left: Floats, right: Floats, row: int, column: int, begin: int, end: int
) -> float:
    """Add terms `begin` to `end` of (left @ right)[row, column] to `total`, in order."""
    for k in range(begin, end):
        total += left[row, k] * right[k, column]
    return total
