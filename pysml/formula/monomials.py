"""Factorization of each design column into the vectors whose product it is.

Rounding the square of a timestamp to float64 loses its quadratic component. Its factors are exact.
"""

import itertools
from typing import Any

import numpy as np

from .._core.dataframes import Table
from .._core.types import Floats
from .._rlang.syntax import Call, Constant, Node
from .design import Design
from .evaluate import evaluate_operand
from .values import Value

_MAX_POWER = 20


def factorize_columns(
    design: Design, variables: dict[int, Value], table: Table, rows: Any
) -> list[list[Floats]]:
    """List the factors of each design column. `variables` has the values for `rows` of `table`."""
    predictors = design.predictors
    table = predictors.apply_time_scales(table)

    def factorize_variable(variable: int, uses_contrasts: bool) -> list[list[Floats]]:
        value = variables[variable]
        columns = list(design.encode_variable(variable, value, uses_contrasts).T)
        if (exponents := predictors.get_exponents(variable)) is not None:
            return factorize_monomials(columns, exponents)
        nodes = _split_product(predictors.terms.variables[variable])
        if len(nodes) == 1 or not isinstance(value, np.ndarray):
            return [[column] for column in columns]
        return [
            [evaluate_operand(node, table, predictors.transform_states)[rows] for node in nodes]
        ]

    factors: list[list[Floats]] = [[]] if design.intercept else []
    for term in design.coding:
        blocks = [factorize_variable(*part) for part in reversed(term)]
        factors += [list(itertools.chain(*parts)) for parts in itertools.product(*blocks)]
    return factors


def factorize_monomials(columns: list[Floats], exponents: list[list[int]]) -> list[list[Floats]]:
    """List the factors of each monomial. `columns` must include the monomials of degree 1."""
    bases = {powers.index(1): columns[j] for j, powers in enumerate(exponents) if sum(powers) == 1}
    return [[bases[k] for k in bases for _ in range(powers[k])] for powers in exponents]


def _split_product(node: Node) -> list[Node]:
    match node:
        case Call("I" | "(", (inner,)):
            return _split_product(inner)
        case Call("*", (left, right)):
            return _split_product(left) + _split_product(right)
        case Call("/", (left, Constant() as divisor)):
            return [*_split_product(left), Call.from_arguments("/", Constant(1.0), divisor)]
        case Call("^", (base, Constant(float(power)))) if power in range(1, _MAX_POWER + 1):
            factors = _split_product(base)
            return factors * int(power) if len(factors) * power <= _MAX_POWER else [node]
    return [node]
