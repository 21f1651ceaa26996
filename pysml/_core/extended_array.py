"""Arrays with the arithmetic of x87's long double, which R uses for intermediate results."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import extended_precision as kernels
from .jit.decorators import to_jit_array
from .types import Floats

# Terms that are scaled by this factor cannot overflow in a sum.
_OVERFLOW_SCALE = 2.0**-64


@dataclass(frozen=True)
class ExtendedArray:
    """The exact sums of `high` and `low`. Operators broadcast, and take floats on the right."""

    high: Any
    low: Any = 0.0

    def __add__(self, other: Any) -> "ExtendedArray":
        return self._apply_operation(kernels.ADD, np.add, other)

    def __sub__(self, other: Any) -> "ExtendedArray":
        return self._apply_operation(kernels.SUBTRACT, np.subtract, other)

    def __mul__(self, other: Any) -> "ExtendedArray":
        return self._apply_operation(kernels.MULTIPLY, np.multiply, other)

    def __truediv__(self, other: Any) -> "ExtendedArray":
        return self._apply_operation(kernels.DIVIDE, np.divide, other)

    def to_float(self) -> Any:
        """Round to float64."""
        return np.where(self.low == 0, self.high, self.high + self.low)[()]

    def sum(self) -> "ExtendedArray":
        """Sum each column of a matrix sequentially."""
        ones = np.ones((len(self.high), 1))
        sums = compute_cross_products(ExtendedArray(ones, np.zeros_like(ones)), self)
        return ExtendedArray(sums.high[0], sums.low[0])

    def floor(self) -> "ExtendedArray":
        """Round toward negative infinity."""
        high = np.floor(self.high)
        return ExtendedArray(high, np.where(high == self.high, np.floor(self.low), 0.0))

    def sqrt(self) -> "ExtendedArray":
        """Compute the square roots, by one Newton step from those in float64."""
        with np.errstate(all="ignore"):
            root = np.sqrt(self.high)
            square, error = kernels.multiply_exactly(root, root)
            correction = (((self.high - square) - error) + self.low) / (2 * root)
        return ExtendedArray(root) + np.where(np.isfinite(correction), correction, 0.0)

    def _apply_operation(self, operation: int, ufunc: np.ufunc, other: Any) -> "ExtendedArray":
        other = other if isinstance(other, ExtendedArray) else ExtendedArray(other)
        with np.errstate(all="ignore"):
            approximation = ufunc(self.high, other.high, dtype=float)
        parts = np.empty((4, *approximation.shape))
        parts[0], parts[1], parts[2], parts[3] = self.high, self.low, other.high, other.low
        kernels.apply_operation(operation, parts.reshape(4, approximation.size))
        return _replace_non_finite(parts[0], parts[1], approximation)


def compute_sums(values: Floats) -> ExtendedArray:
    """Sum `values` sequentially along the first axis."""
    shape = values.shape[1:]
    parts = np.zeros((2, int(np.prod(shape))))
    matrix = to_jit_array(values.reshape(len(values), parts.shape[1]), np.float64)
    kernels.sum_columns(matrix, 1, parts[0], parts[1])
    high, low = parts.reshape(2, *shape)
    if np.isfinite(high).all():
        return ExtendedArray(high, low)
    with np.errstate(all="ignore"):
        return _replace_non_finite(high, low, (values * _OVERFLOW_SCALE).sum(0) / _OVERFLOW_SCALE)


def compute_cumulative_sums(values: Floats, initial: Any = None) -> ExtendedArray:
    """Compute the partial sums of the vector `values`, added to the `ExtendedArray` `initial`."""
    start = (0.0, 0.0) if initial is None else (float(initial.high), float(initial.low))
    high, low = np.empty((2, len(values)))
    kernels.accumulate_sums(to_jit_array(values, np.float64), start, high, low)
    if np.isfinite(high).all():
        return ExtendedArray(high, low)
    with np.errstate(all="ignore"):
        approximation = start[0] + np.cumsum(values * _OVERFLOW_SCALE) / _OVERFLOW_SCALE
    return _replace_non_finite(high, low, approximation)


def compute_cumulative_products(values: Floats) -> Floats:
    """Compute the partial products of the vector `values`, which may exceed float64's range."""
    significands, exponents = np.frexp(to_jit_array(values, np.float64))
    exponents = exponents.astype(np.int64)
    products = np.empty(len(values))
    kernels.accumulate_products(significands, exponents, products)
    with np.errstate(all="ignore"):
        special_factors = np.where(np.isfinite(values), np.sign(values), values)
        is_regular = np.isfinite(products) & (products != 0)
        return np.where(is_regular, np.ldexp(products, exponents), np.cumprod(special_factors))


def compute_cross_products(left: ExtendedArray, right: ExtendedArray) -> ExtendedArray:
    """Compute `left.T @ right`, summing over the rows in order."""
    parts = np.zeros((2, left.high.shape[1], right.high.shape[1]))
    a, b = (np.array([factor.high, factor.low], order="C") for factor in (left, right))
    kernels.sum_cross_products(a[0], a[1], b[0], b[1], parts[0], parts[1])
    if np.isfinite(parts[0]).all():
        return ExtendedArray(parts[0], parts[1])
    with np.errstate(all="ignore"):
        return _replace_non_finite(parts[0], parts[1], left.high.T @ right.high)


def _replace_non_finite(high: Floats, low: Floats, approximation: Floats) -> ExtendedArray:
    """The emulation turns infinity into NaN, so use float64's `approximation` there."""
    is_finite = np.isfinite(high) & np.isfinite(low)
    return ExtendedArray(np.where(is_finite, high, approximation), np.where(is_finite, low, 0.0))
