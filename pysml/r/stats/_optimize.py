"""One-dimensional optimization and root finding, with R's iterates."""

import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._rlang.containers import Named
from ...smoothers.brent import minimize_scalar
from ...smoothers.root_finding import Point, find_root
from .._common.numeric_arguments import read_count, read_flag, read_number, read_numbers

_DEFAULT_TOLERANCE = sys.float_info.epsilon**0.25
_MAX_FLOAT = sys.float_info.max


def optimize(
    f: Callable[..., Any],
    interval: Any = None,
    *values: Any,
    lower: Any = None,
    upper: Any = None,
    maximum: Any = False,
    tol: Any = _DEFAULT_TOLERANCE,
    **named: Any,
) -> dict[str, Any]:
    """Find a local minimum or maximum of a function of one number, by Brent's method.

    Parameters
    ----------
    f : callable
        The objective function. A value of NaN counts as the worst possible one.
    interval : array-like, optional
        The ends of the interval to search.
    *values : object
        Further positional arguments of `f`.
    lower, upper : float, optional
        The ends of the interval, as an alternative to `interval`.
    maximum : bool, default=False
        Whether to maximize.
    tol : float, default=0.0001220703125
        The accuracy of the argument.
    **named : object
        Further keyword arguments of `f`.

    Returns
    -------
    dict
        The argument as "minimum" or "maximum", and the value of `f` as "objective".
    """
    function, sign = _bind_arguments(f, values, named), -1 if read_flag("maximum", maximum) else 1

    def evaluate_objective(x: float) -> float:
        return _clip_to_finite(sign * read_number("The value of f", function(x)))

    bounds, relative_tolerance = _read_bounds(interval, lower, upper), sys.float_info.epsilon**0.5
    x, _ = minimize_scalar(evaluate_objective, *bounds, _read_tolerance(tol), relative_tolerance)
    return {"minimum" if sign > 0 else "maximum": np.float64(x), "objective": function(x)}


def uniroot(
    f: Callable[..., Any],
    interval: Any = None,
    *values: Any,
    lower: Any = None,
    upper: Any = None,
    f_lower: Any = None,
    f_upper: Any = None,
    extendInt: str = "no",
    check_conv: Any = False,
    tol: Any = _DEFAULT_TOLERANCE,
    maxiter: Any = 1000,
    trace: Any = 0,
    **named: Any,
) -> dict[str, Any]:
    """Find a root of a function of one number, by Brent's method.

    Parameters
    ----------
    f : callable
        The function, which must have opposite signs at the ends of the interval.
    interval : array-like, optional
        The ends of the interval to search.
    *values : object
        Further positional arguments of `f`.
    lower, upper : float, optional
        The ends of the interval, as an alternative to `interval`.
    f_lower, f_upper : float, optional
        The values of `f` at the ends, if they are known.
    extendInt : str, default="no"
        Extending the interval is not supported, so the signs must differ for any value.
    check_conv : bool, default=False
        It has no effect: failure to converge is always an error.
    tol : float, default=0.0001220703125
        The accuracy of the root.
    maxiter : int, default=1000
        The maximum number of iterations.
    trace : int, default=0
        It has no effect, because R traces only the extension of the interval.
    **named : object
        Further keyword arguments of `f`.

    Returns
    -------
    dict
        R's components "root", "f.root", "iter", "init.it" and "estim.prec".
    """
    function = _bind_arguments(f, values, named)

    def evaluate_function(x: float) -> float:
        return _clip_to_finite(read_number("The value of f", function(x)))

    left, right = (
        Point(x, read_number("The value of f", function(x) if value is None else value))
        for x, value in zip(_read_bounds(interval, lower, upper), (f_lower, f_upper), strict=True)
    )
    if not np.sign(left.value) * np.sign(right.value) <= 0:
        hint = "" if extendInt == "no" else " extendInt is not supported."
        raise InputError(
            "f must have opposite signs at the ends of the interval, but is "
            f"{left.value:g} and {right.value:g}.{hint}"
        )
    limit = read_count("maxiter", maxiter)
    root = find_root(evaluate_function, left, right, _read_tolerance(tol), limit)
    if root is None:
        raise InputError(f"uniroot did not converge in maxiter={limit} iterations.")
    return {
        "root": np.float64(root.x),
        "f.root": function(root.x),
        "iter": np.int64(root.iteration_count),
        "init.it": np.float64(np.nan),
        "estim.prec": np.float64(root.bracket_width),
    }


def _bind_arguments(
    f: Callable[..., Any], values: tuple[Any, ...], named: dict[str, Any]
) -> Callable[[float], Any]:
    positional = [value for value in values if not isinstance(value, Named)]
    keywords = dict(value for value in values if isinstance(value, Named)) | named
    return lambda x: f(np.float64(x), *positional, **keywords)


def _clip_to_finite(value: float) -> float:
    return _MAX_FLOAT if math.isnan(value) else max(-_MAX_FLOAT, min(value, _MAX_FLOAT))


def _read_tolerance(tol: Any) -> float:
    tolerance = read_number("tol", tol)
    if not 0 < tolerance < math.inf:
        raise InputError(f"tol must be positive and finite, not {tolerance:g}.")
    return tolerance


def _read_bounds(interval: Any, lower: Any, upper: Any) -> tuple[float, float]:
    ends = read_numbers("interval", interval)
    left = float(ends.min(initial=math.inf)) if lower is None else read_number("lower", lower)
    right = float(ends.max(initial=-math.inf)) if upper is None else read_number("upper", upper)
    if not -math.inf < left < right < math.inf:
        raise InputError(f"The interval needs finite ends lower < upper, not {left:g}, {right:g}.")
    return left, right
