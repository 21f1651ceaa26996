"""The cubic smoothing spline in 80-digit arithmetic, independent of pysml's solver.

It solves the normal equations, which lose many digits but have enough to spare. The arrays hold
`Decimal` objects, and a symmetric banded matrix stores its entry (k, k + j) at [k, j].
"""

from dataclasses import dataclass
from decimal import Decimal, localcontext
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from pysml._core.types import Floats, Ints

_DIGIT_COUNT = 80
_ORDER = 4
_ONE_THIRD = Decimal("0.333")  # R's penalty is defined with this truncated value.
_ENDPOINT_OFFSET = 1e-11  # R evaluates the leverage of the last x this far inside [0, 1].
_INDEX_PAIRS = list(combinations_with_replacement(range(_ORDER), 2))


@dataclass(frozen=True)
class ExactFit:
    """The spline at one lambda, with a residual, a leverage and its complement per distinct x."""

    coefficients: Any
    residuals: Floats
    leverages: Floats
    complements: Floats


class ExactSpline:
    """The problem for the distinct `x` in [0, 1], their mean `y` and their total `weights`."""

    def __init__(self, knots: Floats, x: Floats, y: Floats, weights: Floats) -> None:
        self._knots, self._y, self._weights = knots, _to_decimal(y), _to_decimal(weights)
        with localcontext(prec=_DIGIT_COUNT):
            self._starts, self._basis = self._evaluate_basis(x)
            self._offset_basis = self._evaluate_basis(np.array([1 - _ENDPOINT_OFFSET]))[1]
            weighted = self._weights * self._basis
            self._gram = self._sum_products(self._starts, weighted, self._basis)
            self._right_side = np.zeros(len(self._gram), object)
            for j in range(_ORDER):
                np.add.at(self._right_side, self._starts + j, weighted[j] * self._y)
            self._penalty = self._build_penalty()

    def solve_at_lambda(self, lambda_: float, uses_endpoint_offset: bool) -> ExactFit:
        """Fit the spline. With `uses_endpoint_offset`, the last leverage is defined as in R."""
        with localcontext(prec=_DIGIT_COUNT):
            matrix = self._gram + Decimal(lambda_) * self._penalty
            coefficients, inverse = _solve_banded(matrix, self._right_side)
            residuals = self._y - _combine_basis(coefficients, self._starts, self._basis)
            basis = self._basis.copy()
            if uses_endpoint_offset:
                basis[:, -1:] = self._offset_basis
            leverages = self._weights * sum(
                (1 + (i < j)) * basis[i] * basis[j] * inverse[self._starts + i, j - i]
                for i, j in _INDEX_PAIRS
            )
            rounded = (values.astype(float) for values in (residuals, leverages, 1 - leverages))
            return ExactFit(coefficients, *rounded)

    def evaluate_curve(self, fit: ExactFit, x: Floats, derivative: int) -> Floats:
        """Evaluate a derivative of the spline, which continues linearly outside [0, 1]."""
        inner_x = np.clip(x, 0, 1)

        def evaluate_inside(order: int) -> Floats:
            with localcontext(prec=_DIGIT_COUNT):
                values = _combine_basis(fit.coefficients, *self._evaluate_basis(inner_x, order))
            return values.astype(float)

        values = evaluate_inside(derivative)
        if derivative == 0:
            return values + (x - inner_x) * evaluate_inside(1)
        return values if derivative == 1 else np.where((x < 0) | (x > 1), 0, values)

    def _evaluate_basis(
        self, x: Floats, derivative: int = 0, starts: Ints | None = None
    ) -> tuple[Ints, Any]:
        """Return the index of the first of the four B-splines at each x, and their values."""
        if starts is None:
            starts = np.searchsorted(self._knots[_ORDER:-_ORDER], x, "right")
        knots, points = _to_decimal(self._knots), _to_decimal(x)
        values = np.ones((1, len(x)), object)
        for degree in range(1, _ORDER):
            indices = starts + np.arange(_ORDER - degree, _ORDER)[:, None]
            lower, upper = knots[indices], knots[indices + degree]
            is_differentiated = degree >= _ORDER - derivative
            ratios, values = values / (upper - lower), np.zeros((degree + 1, len(x)), object)
            values[1:] += ratios * (degree if is_differentiated else points - lower)
            values[:-1] += ratios * (-degree if is_differentiated else upper - points)
        return starts, values

    def _build_penalty(self) -> Any:
        """Integrate the products of second derivatives, which are linear between two knots."""
        breaks = self._knots[_ORDER - 1 : 1 - _ORDER]
        starts, widths = np.arange(len(breaks) - 1), np.diff(_to_decimal(breaks))
        left, right = (self._evaluate_basis(x, 2, starts)[1] for x in (breaks[:-1], breaks[1:]))
        change = right - left
        return self._sum_products(starts, widths * left, left + change / 2) + self._sum_products(
            starts, widths * change, left / 2 + _ONE_THIRD * change
        )

    def _sum_products(self, starts: Ints, first: Any, second: Any) -> Any:
        band = np.zeros((len(self._knots) - _ORDER, _ORDER), object)
        for i, j in _INDEX_PAIRS:
            np.add.at(band[:, j - i], starts + i, first[i] * second[j])
        return band


def _to_decimal(values: Floats) -> Any:
    return np.array([*map(Decimal, values.tolist())], object)


def _combine_basis(coefficients: Any, starts: Ints, basis: Any) -> Any:
    return (coefficients[starts + np.arange(_ORDER)[:, None]] * basis).sum(axis=0)


def _solve_banded(matrix: Any, right_side: Any) -> tuple[Any, Any]:
    """Return the solution, and the band of the inverse, by Gaussian elimination."""
    size, offsets = len(matrix), range(1, _ORDER)
    upper = np.pad(matrix, ((0, _ORDER), (0, 0)), "edge").tolist()
    solution = [*right_side, *[0] * _ORDER]
    for k, row in enumerate(upper[:size]):
        for i in offsets:
            multiplier = row[i] / row[0]
            solution[k + i] -= multiplier * solution[k]
            for j in range(i, _ORDER):
                upper[k + i][j - i] -= multiplier * row[j]
    inverse: list[list[Any]] = [[0] * _ORDER for _ in upper]
    for k in reversed(range(size)):
        row = upper[k]
        solution[k] = (solution[k] - sum(row[i] * solution[k + i] for i in offsets)) / row[0]
        for j in reversed(range(_ORDER)):
            total = sum(row[i] * inverse[k + min(i, j)][abs(i - j)] for i in offsets)
            inverse[k][j] = ((j == 0) - total) / row[0]
    return np.array(solution, object), np.array(inverse, object)
