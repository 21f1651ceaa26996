"""Column standardization that reproduces R's `scale` bit for bit."""

from dataclasses import dataclass

import numpy as np

from . import extended_sum
from .errors import InputError
from .types import Bools, Floats

_MIN_SCALE = 1e-150  # below this, squares approach the subnormal range and lose digits
_SAMPLE_ROW_COUNT = 256  # most non-constant columns vary within this many rows


@dataclass(frozen=True)
class Scaling:
    """The center and the divisor of each column; 0 and 1 for columns that are not scaled.

    A constant column has an infinite divisor, which maps it to 0 in the training and in new data.
    """

    center: Floats
    scale: Floats

    @classmethod
    def from_matrix(cls, x: Floats, column_mask: Bools) -> "Scaling":
        """Compute the mean and standard deviation of the columns of `x` in `column_mask`."""
        center, scale = np.zeros(x.shape[1]), np.ones(x.shape[1])
        is_ignored = find_ignored_columns(x, column_mask)
        column_mask = column_mask & ~is_ignored
        if column_mask.any():
            selected = x if column_mask.all() else x[:, column_mask]
            center[column_mask] = extended_sum.compute_column_means(selected)
            with np.errstate(over="ignore"):
                scale[column_mask] = extended_sum.compute_root_mean_squares(
                    selected - center[column_mask]
                )
        if not (np.isfinite(scale) & (scale > _MIN_SCALE)).all():
            raise InputError("A column's values are too large or too small to square. Rescale it.")
        scale[is_ignored] = np.inf
        return cls(center, scale)

    def transform(self, x: Floats) -> Floats:
        centered = x - self.center
        centered /= self.scale
        return centered

    def inverse_transform(self, x: Floats) -> Floats:
        return x * self.scale + self.center


def find_ignored_columns(x: Floats, column_mask: Bools) -> Bools:
    """Return a mask of the constant columns in `column_mask`, which have no effect on a model."""
    return column_mask & find_constant_columns(x) if column_mask.any() else column_mask


def find_constant_columns(x: Floats) -> Bools:
    """Return a mask of the columns of `x` whose values are all equal."""
    is_constant = np.all(x[:_SAMPLE_ROW_COUNT] == x[0], axis=0)
    needs_full_scan = len(x) > _SAMPLE_ROW_COUNT and is_constant.any()
    return np.all(x == x[0], axis=0) if needs_full_scan else is_constant
