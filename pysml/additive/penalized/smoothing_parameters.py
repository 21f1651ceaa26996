"""The fixed smoothing parameters, and the initial values of the free ones.

`squared_norms` is the diagonal of X'WX in mgcv's coordinates.
"""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError, quote_names
from ..._core.types import Floats
from .design import SmoothDesign

_EPS = float(np.finfo(float).eps)


def resolve_fixed_parameters(design: SmoothDesign, sp: Any, squared_norms: Floats) -> Floats:
    """Return one value per penalty, NaN if it is free. A term's `sp` overrides the model's."""
    penalty_count = len(design.penalties)
    if sp is None:
        values = np.full(penalty_count, -1.0)
    else:
        values = np.array(np.ravel(input_validation.to_float_array("sp", sp)))
    if len(values) != penalty_count:
        names = quote_names(design.penalty_names)
        raise InputError(f"sp has {len(values)} values for {penalty_count} penalties: {names}.")
    start = 0
    for smooth in design.smooths:
        term_sp, count = smooth.spec.sp, len(smooth.basis.penalties)
        if term_sp and count:
            if len(term_sp) != count:
                raise InputError(f"{smooth.label} has {len(term_sp)} sp for {count} penalties.")
            values[start : start + count] = term_sp
        start += count
    if not np.isfinite(values).all():
        raise InputError("sp must be finite. Use a negative value to estimate one from the data.")
    for index in np.flatnonzero(values == 0):  # a likelihood needs a finite logarithm
        columns, penalty = design.penalties[index]
        values[index] = squared_norms[columns].sum() / np.linalg.norm(penalty) * _EPS / 10
    return np.where(values < 0, np.nan, values)


def compute_initial_parameters(design: SmoothDesign, squared_norms: Floats) -> Floats:
    """Scale each penalty to its columns, then all by the power of ten that shrinks by about 60%."""
    values, total_diagonal = np.ones(len(design.penalties)), np.zeros(len(squared_norms))
    is_penalized = np.zeros(len(squared_norms), dtype=bool)
    for index, (columns, penalty) in enumerate(design.penalties):
        diagonal = penalty.diagonal()
        is_nonzero = diagonal > _EPS**0.8 * diagonal.max()
        values[index] = squared_norms[columns] @ is_nonzero / (diagonal @ is_nonzero) or 1.0
        total_diagonal[columns] += values[index] * diagonal
        is_penalized[columns] |= is_nonzero
    ratios = (total_diagonal / squared_norms)[is_penalized & (squared_norms > 0)]
    multipliers = 10.0 ** np.arange(-20, 21)
    approximate_edf = (1 / (1 + multipliers[:, None] * ratios)).sum(axis=1)
    # No multiplier is flexible enough if the penalized columns hold only rounding error.
    flexible = multipliers[approximate_edf >= 0.4 * len(ratios)]
    return values * flexible[-1] if len(ratios) and len(flexible) else values
