"""R's splines package. `bs` and `ns` also work inside any formula."""

from typing import Any

import numpy as np
import pandas as pd

from .._core import input_validation
from .._core.dataframes import convert_time_columns, find_time_scales
from ..formula import splines
from ..formula.values import MatrixValue
from ._common.arguments import reject_unknown_arguments

__all__ = ["bs", "ns"]


@reject_unknown_arguments
def bs(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    degree: int = 3,
    intercept: bool = False,
    Boundary_knots: Any = None,
) -> pd.DataFrame:
    """Evaluate a B-spline basis.

    Parameters
    ----------
    x : array-like of shape (n,)
        The values of the predictor. Dates and times are converted to numbers.
    df : int, optional
        The number of columns. It gives ``df - degree - intercept`` interior knots at equally
        spaced quantiles of `x`. It is ignored if `knots` is passed.
    knots : array-like, optional
        The interior knots. Without `knots` and `df` there are none, which gives a polynomial.
    degree : int, default=3
        The degree of the polynomial pieces.
    intercept : bool, default=False
        Whether to keep the first basis function, so that the basis spans the constants.
    Boundary_knots : array-like of shape (2,), optional
        The boundary knots. By default, the range of `x`. Beyond them the outermost polynomials are
        extrapolated, with a warning.

    Returns
    -------
    DataFrame
        One row per value of `x`, and one column per basis function. `attrs` holds the "knots" and
        "Boundary_knots".

    Examples
    --------
    >>> from pysml.r import splines
    >>> basis = splines.bs(range(11), df=4)
    >>> basis.shape, basis.attrs["knots"]
    ((11, 4), [5.0])
    """
    return _build_basis_frame(splines.build_bspline_basis, **locals())


@reject_unknown_arguments
def ns(
    x: Any,
    df: int | None = None,
    knots: Any = None,
    intercept: bool = False,
    Boundary_knots: Any = None,
) -> pd.DataFrame:
    """Evaluate a natural cubic spline basis, which is linear beyond the boundary knots.

    Parameters
    ----------
    x : array-like of shape (n,)
        The values of the predictor. Dates and times are converted to numbers.
    df : int, optional
        The number of columns. It gives ``df - 1 - intercept`` interior knots at equally spaced
        quantiles of `x`. It is ignored if `knots` is passed.
    knots : array-like, optional
        The interior knots. Without `knots` and `df` there are none, which gives a straight line.
    intercept : bool, default=False
        Whether to add a column, so that the basis spans the constants.
    Boundary_knots : array-like of shape (2,), optional
        The points at which the second derivative is zero. By default, the range of `x`.

    Returns
    -------
    DataFrame
        One row per value of `x`, and one column per basis function. `attrs` holds the "knots" and
        "Boundary_knots".

    Examples
    --------
    >>> from pysml.r import splines
    >>> basis = splines.ns(range(11), df=4)
    >>> basis.shape, basis.attrs["knots"]
    ((11, 4), [2.5, 5.0, 7.5])
    """
    return _build_basis_frame(splines.build_natural_spline_basis, **locals())


def _build_basis_frame(basis_function: Any, **arguments: Any) -> pd.DataFrame:
    state: dict[str, Any] = {}  # receives the full knot sequence
    scales = find_time_scales(arguments["x"])
    numeric_arguments = {
        name: np.ravel(input_validation.to_float_array(name, convert_time_columns(value, scales)))
        for name, value in arguments.items()
        if value is not None
    }
    basis: MatrixValue = basis_function(state, **numeric_arguments)
    x, multiplicity = arguments["x"], int(arguments.get("degree", 3)) + 1
    frame = pd.DataFrame(
        basis.values, x.index if isinstance(x, pd.Series) else None, list(basis.names)
    )
    frame.attrs["knots"] = state["knots"][multiplicity:-multiplicity].tolist()
    frame.attrs["Boundary_knots"] = state["knots"][[0, -1]].tolist()
    return frame
