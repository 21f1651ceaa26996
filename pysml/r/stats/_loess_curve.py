"""The loess curve of a scatter plot."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.input_validation import validate_integer
from ..._core.types import Floats
from ..._rlang.vector_tools import to_numeric_vector
from ._loess import loess


def loess_smooth(
    x: Any,
    y: Any,
    span: float = 2 / 3,
    degree: int = 1,
    family: str = "symmetric",
    evaluation: int = 50,
) -> dict[str, Floats]:
    """Evaluate a local regression at equally spaced points.

    Parameters
    ----------
    x, y : array-like
        The coordinates. Incomplete pairs are dropped.
    span : float, default=0.6666667
        The fraction of the points in each neighbourhood.
    degree : int, default=1
        The degree of the local polynomials.
    family : {"symmetric", "gaussian"}, default="symmetric"
        Whether the fit is robust, or by least squares.
    evaluation : int, default=50
        The number of points.

    Returns
    -------
    dict
        The coordinates "x" and "y" of the curve.
    """
    data = pd.DataFrame(
        {"x": to_numeric_vector("x", x).values, "y": to_numeric_vector("y", y).values}
    ).dropna()
    fit = loess("y ~ x", data, span=span, degree=degree, family=family)
    grid = np.linspace(
        data["x"].min(), data["x"].max(), validate_integer("evaluation", evaluation, 1)
    )
    return {"x": grid, "y": fit.predict({"x": grid}).to_numpy(copy=True)}
