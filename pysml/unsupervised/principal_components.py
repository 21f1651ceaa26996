"""Principal components by the singular value decomposition."""

import numpy as np

from .._core.errors import InputError
from .._core.householder_factor import compress_rows
from .._core.types import Floats


def compute_principal_axes(x: Floats) -> tuple[Floats, Floats]:
    """Return the standard deviations and, as columns, the axes of the standardized rows `x`."""
    if not (x.size and np.isfinite(x).all()):
        raise InputError("x must have rows and columns, and no missing or infinite value.")
    _, singular_values, axes = np.linalg.svd(compress_rows(x), full_matrices=False)
    return singular_values / np.sqrt(max(len(x) - 1, 1)), axes.T
