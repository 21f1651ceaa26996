"""Linear, constant and spline interpolation, and the empirical distribution function."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Array, Floats
from ..._rlang.atomic import MAX_INTEGER
from ..._rlang.containers import is_data_frame
from ..._rlang.vector_tools import compute_extended_mean
from .._common.numeric_arguments import (
    read_count,
    read_number,
    read_numbers,
)


def approxfun(
    x: Any,
    y: Any = None,
    method: str = "linear",
    yleft: Any = None,
    yright: Any = None,
    rule: Any = 1,
    f: Any = 0,
    ties: Any = "mean",
) -> Callable[[Any], Any]:
    """Build a function that interpolates points linearly or by steps.

    Parameters
    ----------
    x : array-like or dict
        The abscissas. Without `y`: two columns, a dict with "x" and "y", or the ordinates.
    y : array-like, optional
        The ordinates. Points with a missing coordinate are dropped.
    method : {"linear", "constant"}, default="linear"
        The type of interpolation.
    yleft, yright : float, optional
        The values below and above the range of `x`. They override `rule`.
    rule : int or pair of int, default=1
        For each side of that range, 1 gives NaN and 2 the nearest ordinate.
    f : float, default=0
        For "constant", the weight of the ordinate to the right.
    ties : callable or str, default="mean"
        The function that combines the ordinates of equal abscissas, or "ordered" to keep them all.

    Returns
    -------
    callable
        The interpolating function.
    """
    return _build_interpolator(*_read_points(x, y, ties), method, yleft, yright, rule, f)


def approx(
    x: Any,
    y: Any = None,
    xout: Any = None,
    method: str = "linear",
    n: Any = 50,
    yleft: Any = None,
    yright: Any = None,
    rule: Any = 1,
    f: Any = 0,
    ties: Any = "mean",
) -> dict[str, Any]:
    """Interpolate points linearly or by steps.

    Parameters
    ----------
    x : array-like or dict
        The abscissas, as for `approxfun`.
    y : array-like, optional
        The ordinates.
    xout : array-like, optional
        The abscissas at which to interpolate.
    method : {"linear", "constant"}, default="linear"
        The type of interpolation.
    n : int, default=50
        Without `xout`, the number of equally spaced abscissas over the range of `x`.
    yleft, yright : float, optional
        The values below and above the range of `x`. They override `rule`.
    rule : int or pair of int, default=1
        For each side of that range, 1 gives NaN and 2 the nearest ordinate.
    f : float, default=0
        For "constant", the weight of the ordinate to the right.
    ties : callable or str, default="mean"
        The treatment of equal abscissas, as for `approxfun`.

    Returns
    -------
    dict
        The interpolated points, as "x" and "y".
    """
    knots, ordinates = _read_points(x, y, ties)
    interpolate = _build_interpolator(knots, ordinates, method, yleft, yright, rule, f)
    xout = _build_grid(knots[0], knots[-1], n) if xout is None else xout
    return {"x": xout, "y": interpolate(xout)}


def splinefun(x: Any, y: Any = None, method: str = "fmm", ties: Any = "mean") -> Callable[..., Any]:
    """Build an interpolating cubic spline.

    Parameters
    ----------
    x : array-like or dict
        The abscissas, as for `approxfun`.
    y : array-like, optional
        The ordinates.
    method : {"fmm", "natural"}, default="fmm"
        The end conditions: those of a cubic through the four outermost points, or zero curvature.
    ties : callable or str, default="mean"
        The treatment of equal abscissas, as for `approxfun`.

    Returns
    -------
    callable
        The function ``spline(x, deriv=0)``, which evaluates a derivative of order 0 to 3.
    """
    return _build_spline(*_read_points(x, y, ties), method)


def spline(
    x: Any,
    y: Any = None,
    n: Any = None,
    method: str = "fmm",
    xmin: Any = None,
    xmax: Any = None,
    xout: Any = None,
    ties: Any = "mean",
) -> dict[str, Any]:
    """Interpolate points with a cubic spline.

    Parameters
    ----------
    x : array-like or dict
        The abscissas, as for `approxfun`.
    y : array-like, optional
        The ordinates.
    n : int, optional
        Without `xout`, the number of equally spaced abscissas. By default, 3 per distinct point.
    method : {"fmm", "natural"}, default="fmm"
        The end conditions, as for `splinefun`.
    xmin, xmax : float, optional
        The range of those abscissas. By default, that of `x`.
    xout : array-like, optional
        The abscissas at which to interpolate.
    ties : callable or str, default="mean"
        The treatment of equal abscissas, as for `approxfun`.

    Returns
    -------
    dict
        The interpolated points, as "x" and "y".
    """
    knots, ordinates = _read_points(x, y, ties)
    if xout is None:
        start = knots[0] if xmin is None else read_number("xmin", xmin)
        stop = knots[-1] if xmax is None else read_number("xmax", xmax)
        xout = _build_grid(start, stop, 3 * len(knots) if n is None else n)
    else:
        xout = read_numbers("xout", xout)
    return {"x": xout, "y": _build_spline(knots, ordinates, method)(xout)}


def ecdf(x: Any) -> Callable[[Any], Any]:
    """Build the empirical distribution function of a sample.

    Parameters
    ----------
    x : array-like
        The sample. Missing values are dropped.

    Returns
    -------
    callable
        The function that gives the proportion of the sample that does not exceed its argument.
    """
    values = read_numbers("x", x)
    knots, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if not len(knots):
        raise InputError("x must have at least one value that is not missing.")
    return _build_interpolator(knots, np.cumsum(counts) / counts.sum(), "constant", 0, 1, 1, 0)


def _build_grid(start: float, stop: float, n: Any) -> Array:
    if not (point_count := read_count("n", np.ceil(read_number("n", n)))):
        raise InputError("n must be at least 1.")
    grid = np.linspace(start, stop, point_count)
    is_integer = (grid == np.rint(grid)) & (np.abs(grid) <= MAX_INTEGER)
    return grid.astype(np.int64) if is_integer.all() else grid  # the type of R's seq


def _split_coordinates(x: Any) -> tuple[Any, Any]:
    if isinstance(x, Mapping):
        if not {"x", "y"} <= x.keys():
            raise InputError('Without y, a dict x must have the keys "x" and "y".')
        return x["x"], x["y"]
    if np.ndim(x) == 2 and np.shape(x)[1] > 1:
        frame = pd.DataFrame(x)
        return frame.iloc[:, 0], frame.iloc[:, 1]
    ordinates = read_numbers("x", x.iloc[:, 0] if is_data_frame(x) else x)
    return np.arange(1.0, len(ordinates) + 1), ordinates


def _read_points(x: Any, y: Any, ties: Any) -> tuple[Floats, Floats]:
    """Return the complete points in ascending order, with `ties` combined."""
    x, y = _split_coordinates(x) if y is None else (x, y)
    x, y = read_numbers("x", x), read_numbers("y", y)
    if len(x) != len(y):
        raise InputError(f"x has {len(x)} values, but y has {len(y)}.")
    is_complete = ~(np.isnan(x) | np.isnan(y))
    if not is_complete.any():
        raise InputError("x and y have no point without a missing coordinate.")
    x, y = x[is_complete], y[is_complete]
    if (
        not callable(ties)
        and input_validation.match_option("ties", ties, ("mean", "ordered")) != "mean"
    ):
        if (x[1:] < x[:-1]).any():
            raise InputError('x must be in ascending order for ties="ordered".')
        return x, y
    order = np.argsort(x, kind="stable")
    knots, starts, counts = np.unique(x[order], return_index=True, return_counts=True)
    if len(knots) == len(x):
        return knots, y[order]
    if callable(ties):
        groups = np.split(y[order], starts[1:])
        return knots, np.array([read_number("The value of ties", ties(group)) for group in groups])
    ordinates = y[order][starts]
    for index in np.flatnonzero(counts > 1):
        rows = order[starts[index] : starts[index] + counts[index]]
        ordinates[index] = compute_extended_mean(y[rows])
    return knots, ordinates


def _build_interpolator(
    knots: Floats, ordinates: Floats, method: str, yleft: Any, yright: Any, rule: Any, f: Any
) -> Callable[[Any], Any]:
    is_linear = input_validation.match_option("method", method, ("linear", "constant")) == "linear"
    rules, weight = read_numbers("rule", rule), read_number("f", f)
    if is_linear and len(knots) < 2:
        raise InputError("Linear interpolation needs at least two distinct points.")
    if len(rules) not in (1, 2) or not (is_linear or 0 <= weight <= 1):
        raise InputError("rule must have one or two values, and f must lie between 0 and 1.")
    below, above = np.where(rules[[0, -1]] == 1, np.nan, ordinates[[0, -1]])
    below = below if yleft is None else read_number("yleft", yleft)
    above = above if yright is None else read_number("yright", yright)

    def interpolate(v: Any) -> Any:
        x = read_numbers("v", v)
        left = np.maximum(np.searchsorted(knots, x, side="right") - 1, 0)
        right = np.minimum(left + 1, len(knots) - 1)
        start, stop = ordinates[left], ordinates[right]
        with np.errstate(all="ignore"):
            if is_linear:
                inner = start + (stop - start) * ((x - knots[left]) / (knots[right] - knots[left]))
            else:
                inner = (start * (1 - weight) if weight < 1 else 0) + (
                    stop * weight if weight else 0
                )
        conditions = [np.isnan(x), x < knots[0], x > knots[-1], x == knots[left]]
        values = np.select(conditions, [np.nan, below, above, start], inner)
        return values[0] if np.isscalar(v) else values

    return interpolate


def _build_spline(knots: Floats, ordinates: Floats, method: str) -> Callable[..., Any]:
    from ...smoothers.interpolation import compute_spline_coefficients, evaluate_spline

    is_natural = input_validation.match_option("method", method, ("fmm", "natural")) == "natural"
    if not (np.isfinite([knots, ordinates]).all() and np.diff(knots).all()):
        raise InputError("A spline needs finite points with distinct values of x.")
    coefficients = compute_spline_coefficients(knots, ordinates, is_natural)

    def interpolate(x: Any, deriv: Any = 0) -> Any:
        if (order := read_count("deriv", deriv)) > 3:
            raise InputError(f"deriv must be between 0 and 3, not {order}.")
        values = evaluate_spline(knots, coefficients, read_numbers("x", x), is_natural, order)
        return values[0] if np.isscalar(x) else values

    return interpolate
