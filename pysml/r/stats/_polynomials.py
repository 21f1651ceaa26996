"""R's `poly` outside a formula."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ._model_matrix import model_matrix


def poly(x: Any, degree: int = 1, *, raw: bool = False) -> pd.DataFrame:
    """Compute the basis that `poly` has in a formula.

    Parameters
    ----------
    x : array-like of shape (n,)
        Finite numbers.
    degree : int, default=1
        The highest degree.
    raw : bool, default=False
        Whether to return the powers of `x` instead of orthonormal polynomials.

    Returns
    -------
    pandas.DataFrame
        A column for each degree, with the names "1", "2" and so on.
    """
    values = np.asarray(x, float)
    if values.ndim != 1 or not np.isfinite(values).all():
        raise InputError("x must be a vector of finite numbers.")
    degree = input_validation.validate_integer("degree", degree, minimum=1)
    option = ", raw = TRUE" if input_validation.validate_boolean("raw", raw) else ""
    basis = model_matrix(f"~ 0 + poly(x, {degree}{option})", data={"x": values})
    return basis.set_axis([str(power) for power in range(1, degree + 1)], axis="columns")
