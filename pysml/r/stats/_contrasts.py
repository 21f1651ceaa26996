"""R's contrast functions, for the `contrasts` argument of a model."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.factor import format_level
from ...formula.contrasts import (
    Contrasts,
    build_helmert_contrasts,
    build_polynomial_contrasts,
    build_sum_contrasts,
    build_treatment_contrasts,
)
from .._common.arguments import reject_unknown_arguments

_MAX_LEVELS = 10_000


def _read_levels(n: Any) -> list[str]:
    if np.size(n) == 1:
        level_count = input_validation.validate_integer("n", np.ravel(n)[0], 2, _MAX_LEVELS)
        return [str(index + 1) for index in range(level_count)]
    input_validation.validate_integer("the number of levels", np.size(n), 2, _MAX_LEVELS)
    return [format_level(level) for level in n]


def _to_frame(contrasts: Contrasts, levels: list[str]) -> pd.DataFrame:
    return pd.DataFrame(contrasts.matrix, levels, contrasts.names and list(contrasts.names))


@reject_unknown_arguments
def contr_treatment(n: Any, base: int = 1) -> pd.DataFrame:
    """Contrast each level with a baseline level.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or the levels.
    base : int, default=1
        The baseline level, counted from 1 as in R's column names.

    Returns
    -------
    DataFrame
        One row per level, and an indicator column for each level except the baseline.
    """
    levels = _read_levels(n)
    base_index = input_validation.validate_integer("base", base, 1, len(levels)) - 1
    return _to_frame(build_treatment_contrasts(levels, base_index), levels)


@reject_unknown_arguments
def contr_SAS(n: Any) -> pd.DataFrame:
    """Contrast each level with the last level.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or the levels.

    Returns
    -------
    DataFrame
        One row per level, and an indicator column for each level except the last.
    """
    return contr_treatment(n, len(_read_levels(n)))


@reject_unknown_arguments
def contr_sum(n: Any) -> pd.DataFrame:
    """Code the levels so that their effects sum to zero.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or the levels.

    Returns
    -------
    DataFrame
        One row per level. Column j has 1 at level j and -1 at the last level.
    """
    levels = _read_levels(n)
    return _to_frame(build_sum_contrasts(levels), levels)


@reject_unknown_arguments
def contr_helmert(n: Any) -> pd.DataFrame:
    """Contrast each level with the mean of the levels before it.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or the levels.

    Returns
    -------
    DataFrame
        One row per level, and a column for each level except the first.
    """
    levels = _read_levels(n)
    return _to_frame(build_helmert_contrasts(levels), levels)


@reject_unknown_arguments
def contr_poly(n: Any, scores: Any = None) -> pd.DataFrame:
    """Code ordered levels by orthonormal polynomials.

    Parameters
    ----------
    n : int or sequence
        The number of levels, or the levels.
    scores : array-like, optional
        A distinct number per level. By default the levels are equally spaced.

    Returns
    -------
    DataFrame
        One row per level, and the columns ".L", ".Q", ".C", "^4" and so on.
    """
    levels = _read_levels(n)
    points = None if scores is None else np.ravel(input_validation.to_float_array("scores", scores))
    if points is not None and not len(points) == len(set(points)) == len(levels):
        raise InputError(f"scores must be {len(levels)} distinct numbers, one per level.")
    return _to_frame(build_polynomial_contrasts(levels, points), levels)
