"""The monomials of degree 1 and 2 in several variables, in the order of R's package gam."""

import numpy as np

from .._core.types import Floats, Ints


def list_quadratic_exponents(variable_count: int) -> list[Ints]:
    """List the exponents of the variables, then of their squares, then of their products."""
    identity, indices = np.eye(variable_count, dtype=np.int64), range(variable_count)
    products = [identity[i] + identity[j] for i in reversed(indices) for j in indices[i + 1 :]]
    return [*identity, *(2 * identity), *products]


def compute_quadratic_monomials(x: Floats) -> Floats:
    exponents = list_quadratic_exponents(x.shape[1])
    return np.column_stack([(x**powers).prod(axis=1) for powers in exponents])


def count_quadratic_variables(monomial_count: int) -> int:
    """Return the number of variables d for which `monomial_count` is d (d + 3) / 2."""
    return round(((9 + 8 * monomial_count) ** 0.5 - 3) / 2)
