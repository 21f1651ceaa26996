"""Conversion of the numeric arguments of distributions, interpolators and optimizers."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.types import Floats
from ..._rlang.atomic import MAX_INTEGER, Atomic, to_atomic


def read_numeric_vector(name: str, value: Any) -> Atomic:
    """Return the normal form of the argument `name`, which must be numeric or logical."""
    vector = to_atomic(value)
    if vector.type not in ("logical", "integer", "double"):
        raise InputError(f"{name} must be numeric, not of the type {vector.type}.")
    return vector


def read_numbers(name: str, value: Any) -> Floats:
    """Return the elements of the argument `name` in column-major order."""
    if isinstance(value, (float, int)):
        return np.array([value], float)
    if isinstance(value, (list, tuple)) and value and np.ndim(value[0]):
        value = np.asarray(value)
    return read_numeric_vector(name, value).values


def read_number(name: str, value: Any) -> float:
    """Return the only element of the argument `name`."""
    if isinstance(value, (float, int)):
        return float(value)
    values = read_numbers(name, value)
    if len(values) != 1:
        raise InputError(f"{name} must be one number, but has length {len(values)}.")
    return float(values[0])


def read_flag(name: str, value: Any) -> bool:
    """Return the logical argument `name`, which may also be a number."""
    number = read_number(name, value)
    if np.isnan(number):
        raise InputError(f"{name} must be True or False, not NA.")
    return number != 0


def read_count(name: str, value: Any) -> int:
    """Return the argument `name` as a nonnegative integer. As in R, a fraction is truncated."""
    number = read_number(name, value)
    if not 0 <= number <= MAX_INTEGER:
        raise InputError(f"{name} must be at least 0 and at most {MAX_INTEGER}, not {number:g}.")
    return int(number)


def recycle_values(values: Floats, length: int) -> Floats:
    """Return a new array that repeats `values` to `length`. No values give NaN."""
    if len(values) <= 1:
        return np.full(length, values[0] if len(values) else np.nan)
    return np.tile(values, -(-length // len(values)))[:length]


def recycle_parameters(n: Any, /, **parameters: Any) -> list[Floats]:
    """Repeat each of `parameters` to length `n`. As in R, a vector `n` specifies its length."""
    size = 1 if isinstance(n, (float, int)) else np.size(n)
    length = read_count("n", n) if size == 1 else size
    return [recycle_values(read_numbers(name, value), length) for name, value in parameters.items()]


def resolve_gamma_scale(rate: Any, scale: Any) -> Any:
    """Return the scale of a gamma distribution, from `scale` if it is given or else from `rate`."""
    if scale is not None:
        if np.any(read_numbers("rate", rate) != 1):
            raise InputError("Pass either rate or scale, but not both.")
        return scale
    rates = read_numeric_vector("rate", rate)
    with np.errstate(divide="ignore"):
        scales = Atomic("double", 1 / rates.values, rates.dim, rates.axes)
    return scales.to_python(as_scalar=np.isscalar(rate))


def validate_prob_or_mu(prob: Any, mu: Any) -> None:
    """Raise an InputError unless exactly one of `prob` and `mu` is given."""
    if (prob is None) == (mu is None):
        raise InputError("Pass either prob or mu, but not both.")
