"""Evaluation of scipy's distributions with R's recycling, attributes and edge values."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Bools, Floats
from .._common.numeric_arguments import read_flag, read_numeric_vector, recycle_values
from ._distribution_table import (
    FISHER_F,
    LOGISTIC,
    NORMAL,
    STUDENT_T,
    UNIFORM,
    Distribution,
    is_near_integer,
)

_COUNT_TOLERANCE = 1e-7  # a quantile this far below an integer counts as that integer
_PROBABILITY_TOLERANCE = 8 * np.finfo(float).eps  # so that a quantile inverts a rounded probability
_MIN_T_PROBABILITY = 1e-20  # far below this, scipy's t quantile can be wrong, even in sign
_LOG_HALF = math.log(0.5)
_UNDERFLOW_MESSAGE = "log_p is not supported for a probability of this distribution below 1e-308."


class _Parameterized(NamedTuple):
    """A scipy distribution and its arguments. Freezing it would take a millisecond."""

    scipy_distribution: Any
    arguments: tuple[Any, ...]

    def call(self, method: str, *values: Any) -> Any:
        return getattr(self.scipy_distribution, method)(*values, *self.arguments)


@cache
def _import_scipy(submodule: str) -> Any:
    return import_module(f"scipy.{submodule}")


def compute_density(distribution: Distribution, arguments: tuple[Any, ...], log: Any) -> Any:
    """Evaluate R's d function. `arguments` are `x` and the parameters."""
    is_log = read_flag("log", log)
    if distribution is NORMAL and _are_location_scale_scalars(arguments):
        x, mean, sd = map(float, arguments)
        exponent, divisor = -0.5 * ((x - mean) / sd) * ((x - mean) / sd), math.sqrt(math.tau) * sd
        return np.float64(exponent - math.log(divisor) if is_log else math.exp(exponent) / divisor)

    def compute_regular(x: Floats, model: _Parameterized) -> Floats:
        method, is_possible = "pdf", np.isfinite(x)
        if distribution.is_discrete:
            method, is_possible, x = "pmf", is_near_integer(x) & (x >= 0), np.rint(x)
        values = model.call("log" * is_log + method, np.where(is_possible, x, 0))
        if distribution is FISHER_F:  # R's formula for df1 below 2 is undefined at infinity
            return np.where(
                is_possible,
                values,
                np.where((x > 0) & (model.arguments[0] < 2), np.nan, -np.inf if is_log else 0),
            )
        return np.where(is_possible, values, -np.inf if is_log else 0)

    def compute_degenerate(x: Floats, point: Floats) -> Floats:
        if distribution is UNIFORM:
            return np.full(len(x), np.nan)
        values = np.where(x == point, 1.0 if distribution.is_discrete else np.inf, 0)
        return np.log(values) if is_log else values

    return _evaluate(distribution, arguments, compute_regular, compute_degenerate)


def compute_probability(
    distribution: Distribution, arguments: tuple[Any, ...], lower_tail: Any, log_p: Any
) -> Any:
    """Evaluate R's p function. `arguments` are `q` and the parameters."""
    is_lower, is_log = read_flag("lower_tail", lower_tail), read_flag("log_p", log_p)
    if distribution in (NORMAL, LOGISTIC) and _are_location_scale_scalars(arguments):
        q, location, scale = map(float, arguments)
        name = "log_" * is_log + ("ndtr" if distribution is NORMAL else "expit")
        deviate = (q - location) / scale
        return getattr(_import_scipy("special"), name)(deviate if is_lower else -deviate)
    tail, other_tail = ("cdf", "sf") if is_lower else ("sf", "cdf")

    def compute_regular(q: Floats, model: _Parameterized) -> Floats:
        if distribution.is_discrete:
            q = np.where(q < 0, -1, np.floor(q + _COUNT_TOLERANCE))
        if not is_log:
            return model.call(tail, q)
        complement = model.call(other_tail, q)
        values = np.where(complement < 0.5, np.log1p(-complement), model.call(f"log{tail}", q))
        lower, upper = model.call("support")
        if (np.isinf(values) & (q > lower - distribution.is_discrete) & (q < upper)).any():
            raise InputError(_UNDERFLOW_MESSAGE)
        return values

    def compute_degenerate(q: Floats, point: Floats) -> Floats:
        # R's gamma distribution of shape 0 is the limit of distributions without mass at 0.
        is_reached = q > point if distribution.scipy_name in ("gamma", "chi2") else q >= point
        values = (is_reached == is_lower).astype(float)
        return np.log(values) if is_log else values

    return _evaluate(distribution, arguments, compute_regular, compute_degenerate)


def compute_quantile(
    distribution: Distribution, arguments: tuple[Any, ...], lower_tail: Any, log_p: Any
) -> Any:
    """Evaluate R's q function. `arguments` are `p` and the parameters."""
    is_lower, is_log = read_flag("lower_tail", lower_tail), read_flag("log_p", log_p)
    if distribution is NORMAL and not is_log and _are_location_scale_scalars(arguments):
        deviate = _import_scipy("special").ndtri(float(arguments[0]))
        return arguments[1] + arguments[2] * (deviate if is_lower else -deviate)

    def invert_tail(p: Floats, model: _Parameterized, is_lower: bool) -> Floats:
        if distribution.is_discrete:
            return _search_count(p, model, is_lower)
        if distribution is FISHER_F and not is_lower:  # scipy's isf rounds 1 - p
            return 1 / model.scipy_distribution.ppf(p, *model.arguments[::-1])
        quantiles = model.call("ppf" if is_lower else "isf", p)
        if distribution is STUDENT_T and (is_extreme := (p > 0) & (p < _MIN_T_PROBABILITY)).any():
            recovered = model.call("cdf" if is_lower else "sf", quantiles)
            if not np.allclose(recovered[is_extreme], p[is_extreme], 1e-9, 0):
                raise InputError(f"The t quantile of {p[is_extreme].min():g} is not supported.")
        return quantiles

    def compute_regular(p: Floats, model: _Parameterized) -> Floats:
        if not is_log:
            return invert_tail(p, model, is_lower)
        if distribution is NORMAL:
            deviates = _import_scipy("special").ndtri_exp(p)
            return model.arguments[0] + model.arguments[1] * (deviates if is_lower else -deviates)
        if (np.isfinite(p) & (np.exp(p) < np.finfo(float).tiny)).any():
            raise InputError(_UNDERFLOW_MESSAGE)
        from_complement = invert_tail(-np.expm1(p), model, not is_lower)
        return np.where(p > _LOG_HALF, from_complement, invert_tail(np.exp(p), model, is_lower))

    def compute_degenerate(p: Floats, point: Floats) -> Floats:
        p = np.exp(p) if is_log else p
        is_valid = (p >= 0) & (p <= 1) | (distribution.scipy_name == "nbinom")
        return np.where(is_valid, point, np.nan)

    def apply_bounds(p: Floats, parameters: Floats, result: Floats) -> Floats:
        if distribution.find_bounds is None:
            return result
        ends = (-np.inf, 0) if is_log else (0, 1)
        is_end = [p == end for end in (ends if is_lower else ends[::-1])]
        return np.select(is_end, distribution.find_bounds(*parameters), result)

    return _evaluate(distribution, arguments, compute_regular, compute_degenerate, apply_bounds)


def _are_location_scale_scalars(arguments: tuple[Any, ...]) -> bool:
    """Return whether `arguments` are finite scalars with a positive scale, for the fast paths."""
    are_finite = all(isinstance(item, (float, int)) and math.isfinite(item) for item in arguments)
    return are_finite and arguments[2] > 0


def _evaluate(
    distribution: Distribution,
    arguments: tuple[Any, ...],
    compute_regular: Callable[[Floats, _Parameterized], Floats],
    compute_degenerate: Callable[[Floats, Floats], Floats],
    apply_bounds: Callable[[Floats, Floats, Floats], Floats] | None = None,
) -> Any:
    """Recycle `arguments`, and apply to each element the function for its parameters."""
    vectors = [read_numeric_vector("Each argument", argument) for argument in arguments]
    if not all(map(len, vectors)):
        return np.zeros(0) if len(vectors[0]) else vectors[0].coerce("double").to_python()
    longest = max(vectors, key=len)
    columns = np.array([recycle_values(vector.values, len(longest)) for vector in vectors])
    values, parameters, result = columns[0], columns[1:], np.full(len(longest), np.nan)
    with np.errstate(all="ignore"):
        is_missing = np.isnan(columns).any(axis=0)
        is_regular: Bools = ~is_missing & distribution.is_valid(*parameters)
        if distribution.find_point_mass is not None:
            points = distribution.find_point_mass(*parameters)
            if (is_degenerate := is_regular & ~np.isnan(points)).any():
                degenerate = compute_degenerate(values[is_degenerate], points[is_degenerate])
                result[is_degenerate], is_regular = degenerate, is_regular & ~is_degenerate
        if is_regular.any():
            model = _parameterize(distribution, parameters[:, is_regular])
            result[is_regular] = compute_regular(values[is_regular], model)
        if apply_bounds is not None:
            result = np.where(is_missing, np.nan, apply_bounds(values, parameters, result))
    is_scalar = all(np.ndim(argument) == 0 for argument in arguments)
    return replace(longest, type="double", values=result).to_python(is_scalar)


def _parameterize(distribution: Distribution, parameters: Floats) -> _Parameterized:
    scipy_distribution = getattr(_import_scipy("stats"), distribution.scipy_name)
    model = _Parameterized(scipy_distribution, distribution.convert_parameters(*parameters))
    is_finite = all(np.isfinite(argument).all() for argument in model.arguments)
    if not (is_finite or distribution.allows_infinity) or np.isnan(model.call("support")[0]).any():
        raise InputError(
            f"The limit of the distribution {distribution.scipy_name!r} for a parameter of 0 or "
            "infinity is not supported."
        )
    return model


def _search_count(p: Floats, model: _Parameterized, is_lower: bool) -> Floats:
    """Find by bisection the smallest count whose tail probability reaches `p`."""
    is_interior = (p > 0) & (p < 1)
    target = np.where(is_interior, p, 0.5)

    def is_reached(counts: Floats) -> Bools:
        if is_lower:
            return model.call("cdf", counts) >= target * (1 - _PROBABILITY_TOLERANCE)
        return model.call("sf", counts) <= target * (1 + _PROBABILITY_TOLERANCE)

    below, above = np.full(len(p), -1.0), np.ceil(model.call("mean")) + 1
    while (is_short := ~is_reached(above) & np.isfinite(above)).any():
        below, above = np.where(is_short, above, below), np.where(is_short, 2 * above, above)
    while (is_open := ((middle := np.floor((below + above) / 2)) > below) & (middle < above)).any():
        is_enough = is_reached(middle)
        above = np.where(is_open & is_enough, middle, above)
        below = np.where(is_open & ~is_enough, middle, below)
    conditions = [is_interior, p == (not is_lower), p == is_lower]
    return np.select(conditions, [above, 0, model.call("support")[1]], np.nan)
