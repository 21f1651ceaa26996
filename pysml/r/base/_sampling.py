"""Seeding of the global random number generator, and random sampling."""

import math
from dataclasses import replace as replace_fields
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.random.random_state import get_shared_rng, lock_rng, validate_seed
from ..._core.types import Floats, Ints
from ..._rlang.atomic import TABLE_SERIES_NAME, to_atomic
from ..._rlang.containers import is_data_frame, is_list
from ..._rlang.vector_tools import (
    get_length,
    is_scalar,
    take_elements,
    to_flag,
    to_number,
    to_numeric_vector,
)
from .._common.arguments import reject_unknown_arguments
from ._rounding import round
from ._vectors import convert_scalar_sequence


@reject_unknown_arguments
def set_seed(
    seed: int | None,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """Seed the global random number generator, so that it produces the same values as R's.

    The generator is shared by `pysml.r` and by estimators with `random_state=None`.

    Parameters
    ----------
    seed : int or None
        The seed, at most 2**31 - 1 in absolute value. None seeds from system entropy.
    kind : {"default", "Mersenne-Twister"}, optional
        The uniform generator. Only R's default is available.
    normal_kind : {"default", "Inversion"}, optional
        The normal generator. Only R's default is available.
    sample_kind : {"default", "Rejection", "Rounding"}, optional
        The method of drawing integers. "Rounding" reproduces R before version 3.6. The setting
        persists until another call changes it.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.set_seed(1)
    >>> base.runif(3).round(4)
    array([0.2655, 0.3721, 0.5729])
    """
    input_validation.match_option("kind", kind or "default", ("default", "Mersenne-Twister"))
    input_validation.match_option("normal_kind", normal_kind or "default", ("default", "Inversion"))
    seed, rng = None if seed is None else validate_seed("seed", seed), get_shared_rng()
    with lock_rng(rng):
        if sample_kind is not None:
            kinds = ("default", "Rejection", "Rounding")
            rng.rounding = (
                input_validation.match_option("sample_kind", sample_kind, kinds) == "Rounding"
            )
        rng.set_seed(seed)


@reject_unknown_arguments
def sample(
    x: Any,
    size: float | None = None,
    replace: bool = False,
    prob: Any = None,
    *,
    keep_list: bool = False,
) -> Any:
    """Draw a random sample or permutation, equal to R's for the same seed.

    Parameters
    ----------
    x : array-like, range, int, list or pandas.DataFrame
        The population. A single number n >= 1 means the integers 1 to n. Pass `range(n)` for
        the same draws as 0-based indices. As in R, the elements of a data frame are its columns.
    size : int, optional
        The sample size. The default is the population size, which gives a permutation if
        `replace` is False.
    replace : bool, default=False
        Whether to sample with replacement.
    prob : array-like, optional
        A non-negative weight for each element, which need not sum to 1. By default all elements
        are equally likely.
    keep_list : bool, default=False
        Whether a list of scalars is an R list, which gives a list, instead of a vector.

    Returns
    -------
    object
        The sampled elements, with their names. A Series or Categorical keeps its type.

    Raises
    ------
    InputError
        If the population is too small for `size`.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.set_seed(1)
    >>> base.sample(10, 4)
    array([9, 4, 7, 1])
    """
    if isinstance(x, range):
        return x.start + (sample_int(len(x), size, replace, prob) - 1) * x.step
    length = get_length(x)
    if length == 1 and not (is_list(x) or isinstance(x, tuple) or is_data_frame(x)):
        vector = to_atomic(x)
        if vector.type in ("integer", "double") and 1 <= vector.values[0] < math.inf:
            return sample_int(vector.values[0], size, replace, prob)
    indices = sample_int(length, size, replace, prob) - 1
    if isinstance(x, pd.Series) and x.name != TABLE_SERIES_NAME:
        return x.iloc[indices]
    return take_elements(x if keep_list else convert_scalar_sequence(x), indices)


@reject_unknown_arguments
def sample_int(
    n: float, size: float | None = None, replace: bool = False, prob: Any = None
) -> Ints:
    """Draw a random sample of the integers 1 to `n`, equal to R's for the same seed.

    Parameters
    ----------
    n : int
        The population size.
    size : int, optional
        The sample size. The default is the population size, which gives a permutation if
        `replace` is False.
    replace : bool, default=False
        Whether to sample with replacement.
    prob : array-like, optional
        A non-negative weight for each element, which need not sum to 1. By default all elements
        are equally likely.

    Returns
    -------
    ndarray of int
        The sampled integers.

    Raises
    ------
    InputError
        If the population is too small for `size`, or `prob` is invalid.
    """
    population_size = input_validation.validate_integer("n", n, maximum=4.5e15)
    sample_size = (
        population_size
        if size is None
        else input_validation.validate_integer("size", size, maximum=2**31)
    )
    replace = to_flag("replace", replace)
    weights = None if prob is None else _validate_probabilities(prob, population_size)
    eligible_count = population_size if weights is None else np.count_nonzero(weights)
    if sample_size > eligible_count and not (replace and eligible_count):
        raise InputError(
            f"Cannot draw {sample_size} from {eligible_count} items"
            f"{' of positive probability' if prob is not None else ''} with replace={replace}."
        )
    if weights is None:
        return get_shared_rng().draw_sample(population_size, sample_size, replace) + 1
    return get_shared_rng().draw_weighted_sample(weights, sample_size, replace) + 1


def _validate_probabilities(prob: Any, population_size: int) -> Floats:
    weights = np.ravel(input_validation.to_float_array("prob", prob))
    if len(weights) != population_size:
        raise InputError(f"prob has {len(weights)} values for {population_size} items.")
    return input_validation.validate_weights("prob", weights, population_size)


@reject_unknown_arguments
def jitter(x: Any, factor: float = 1, amount: float | None = None) -> Any:
    """Add uniform noise to numbers, to separate tied points in a plot.

    Parameters
    ----------
    x : array-like
        The numbers.
    factor : float, default=1
        A multiplier for the noise, used if `amount` is None or 0.
    amount : float, optional
        The maximum absolute noise. The default is `factor / 5` times the smallest difference
        between distinct values, and 0 means `factor / 50` times the range of `x`.

    Returns
    -------
    float, ndarray, pandas.Series or Matrix
        The perturbed numbers, with the names and dimensions of `x`.
    """
    if not get_length(x):
        return x
    vector = to_numeric_vector("x", x)
    finite_values = vector.values[np.isfinite(vector.values)]
    if not len(finite_values):
        raise InputError("x must have at least one finite value.")
    factor = to_number("factor", factor)
    value_range = np.ptp(finite_values) or abs(finite_values[0]) or 1.0
    if amount is None:
        distinct_values = np.unique(round(finite_values, 3 - np.floor(np.log10(value_range))))
        min_difference = (
            np.diff(distinct_values).min()
            if len(distinct_values) > 1
            else (distinct_values[0] or value_range) / 10
        )
        limit = factor / 5 * abs(min_difference)
    else:
        limit = to_number("amount", amount) or factor * (value_range / 50)
    if limit < 0:
        raise InputError(f"factor and amount must not be negative, but give a noise of {limit:g}.")
    noise = 2 * limit * get_shared_rng().draw_uniform(len(vector)) - limit if limit else 0
    values = vector.values + noise
    return replace_fields(vector, type="double", values=values).to_python(is_scalar(x))
