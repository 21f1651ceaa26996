"""The value types of formula expressions, and R's operators on them."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from .._core import elementwise
from .._core.dataframes import is_missing
from .._core.errors import InputError
from .._core.factor import Factor, collate_values
from .._core.types import Floats


@dataclass(frozen=True)
class MatrixValue:
    """A matrix-valued variable such as `poly(x, 2)`. `names` are the suffixes of its label."""

    values: Floats
    names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Any) -> "MatrixValue":
        return MatrixValue(self.values[rows], self.names)


# A scalar number, string or boolean is a vector of length one.
Value: TypeAlias = Floats | Factor | MatrixValue


def wrap_constant(value: float | str) -> Value:
    """Convert a Python scalar to a value of length one."""
    if isinstance(value, bool):
        return Factor.from_booleans(np.array([value]))
    if isinstance(value, str):
        return Factor(np.zeros(1, np.int64), (value,), "character")
    return np.array([value], dtype=np.float64)


TRUE, FALSE = wrap_constant(True), wrap_constant(False)


def wrap_matrix(matrix: Floats) -> MatrixValue:
    """Convert `matrix` to a value whose columns are named "1", "2" and so on."""
    return MatrixValue(matrix, tuple(str(k + 1) for k in range(matrix.shape[1])))


def find_missing_rows(value: Value) -> Any:
    """Return a mask of the rows of `value` that have a missing entry."""
    return is_missing(value.values if isinstance(value, MatrixValue) else value)


def to_numeric(value: Value) -> Floats:
    """Convert a numeric, logical or single-column `value` to a float vector."""
    if isinstance(value, MatrixValue):
        if len(value.names) > 1:
            raise InputError("it needs one column of numbers, not a matrix")
        return value.values[:, 0]
    if isinstance(value, Factor):
        if value.kind != "logical":
            raise InputError("it needs numbers, not a factor or text")
        return np.where(value.codes < 0, np.nan, value.codes)
    return value


def to_scalar(value: Value) -> float:
    """Convert a non-missing `value` of length one to a float."""
    if len(value) != 1 or np.isnan(to_numeric(value)[0]):
        raise InputError("an option needs one non-missing value")
    return float(to_numeric(value)[0])


def to_factor(value: Value) -> Factor:
    return value if isinstance(value, Factor) else Factor.from_values(to_numeric(value))


def is_categorical(value: Value) -> bool:
    """Return whether `value` is a factor or a string vector, as opposed to numeric or logical."""
    return isinstance(value, Factor) and value.kind != "logical"


def _apply_arithmetic(operation: Callable[..., Any], *operands: Value) -> Value:
    return operation(*(to_numeric(operand) for operand in operands))


def _apply_unary_or_binary(
    unary: Callable[..., Any], binary: Callable[..., Any], *operands: Value
) -> Value:
    return _apply_arithmetic(unary if len(operands) == 1 else binary, *operands)


def _compare_values(relation: Callable[..., Any], left: Value, right: Value) -> Value:
    missing = find_missing_rows(left) | find_missing_rows(right)
    if not (is_categorical(left) or is_categorical(right)):
        return Factor.from_booleans(relation(to_numeric(left), to_numeric(right)), missing)
    factors = to_factor(left), to_factor(right)
    ordered = [factor for factor in factors if factor.kind == "ordered"]
    reference = Factor(
        factors[0].codes, tuple(collate_values(list({*factors[0].levels, *factors[1].levels})))
    )
    if relation not in (operator.eq, operator.ne):
        if not ordered:
            raise InputError("only ordered factors can be compared with < or >")
        reference = ordered[0]
    ranks = [factor.match_levels(reference, "the comparison").codes for factor in factors]
    return Factor.from_booleans(relation(*ranks), missing)


def _apply_logical_operator(dominant_value: bool, left: Value, right: Value) -> Value:
    """Compute `&` (`dominant_value` False) or `|` (True) in three-valued logic.

    An operand equal to `dominant_value` determines the result even if the other one is missing.
    """
    a, b = to_numeric(left), to_numeric(right)
    is_a_dominant = ((a != 0) == dominant_value) & ~np.isnan(a)
    is_b_dominant = ((b != 0) == dominant_value) & ~np.isnan(b)
    is_determined = is_a_dominant | is_b_dominant
    missing = ~is_determined & (np.isnan(a) | np.isnan(b))
    return Factor.from_booleans(is_determined == dominant_value, missing)


def _negate_logical(value: Value) -> Value:
    return Factor.from_booleans(to_numeric(value) == 0, find_missing_rows(value))


def _evaluate_membership(value: Value, candidates: Value) -> Value:
    if is_categorical(value) or is_categorical(candidates):
        recoded = to_factor(value).recode_categories(to_factor(candidates).categories)
        return Factor.from_booleans(recoded.codes >= 0)
    # Compare as numbers, so that TRUE matches 1.
    matches_missing = find_missing_rows(value) & find_missing_rows(candidates).any()
    is_member = np.isin(to_numeric(value), to_numeric(candidates))
    return Factor.from_booleans(is_member | matches_missing)


def _build_sequence(first: Value, last: Value) -> Value:
    start, stop = to_scalar(first), to_scalar(last)
    if not abs(stop - start) < 1e6:
        raise InputError("a sequence in a formula is limited to a million values")
    return start + np.copysign(np.arange(int(abs(stop - start) + 1e-10) + 1), stop - start)


OPERATORS: dict[str, Callable[..., Value]] = {
    "+": partial(_apply_unary_or_binary, np.positive, np.add),
    "-": partial(_apply_unary_or_binary, np.negative, np.subtract),
    "*": partial(_apply_arithmetic, np.multiply),
    "/": partial(_apply_arithmetic, np.divide),
    "^": partial(_apply_arithmetic, elementwise.compute_power),
    "%%": partial(_apply_arithmetic, np.mod),
    "%/%": partial(_apply_arithmetic, np.floor_divide),
    "==": partial(_compare_values, operator.eq),
    "!=": partial(_compare_values, operator.ne),
    "<": partial(_compare_values, operator.lt),
    "<=": partial(_compare_values, operator.le),
    ">": partial(_compare_values, operator.gt),
    ">=": partial(_compare_values, operator.ge),
    "&": partial(_apply_logical_operator, False),
    "|": partial(_apply_logical_operator, True),
    "!": _negate_logical,
    "%in%": _evaluate_membership,
    ":": _build_sequence,
}
