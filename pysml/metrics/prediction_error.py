"""The errors of numeric predictions and of class probabilities. Missing values propagate."""

import math

import numpy as np

from .._core.extended_sum import compute_mean
from .._core.types import Floats, Ints

_MIN_PROBABILITY = 1e-15


def compute_root_mean_squared_error(predicted: Floats, observed: Floats) -> float:
    return math.sqrt(compute_mean((predicted - observed) ** 2)) if len(observed) else np.nan


def compute_mean_absolute_error(predicted: Floats, observed: Floats) -> float:
    return compute_mean(np.abs(predicted - observed)) if len(observed) else np.nan


def compute_squared_correlation(predicted: Floats, observed: Floats) -> float:
    """Return the squared Pearson correlation, or NaN if either vector is constant."""
    if len(observed) < 2 or not (np.ptp(predicted) > 0 and np.ptp(observed) > 0):
        return np.nan
    x, y = predicted - compute_mean(predicted), observed - compute_mean(observed)
    return min(float(x @ y / math.sqrt(x @ x) / math.sqrt(y @ y)) ** 2, 1.0)


def compute_log_loss(probabilities: Floats, observed: Ints) -> float:
    """Return the mean negative log probability of the `observed` codes, clipped at 1e-15."""
    if not len(observed):
        return np.nan
    selected = probabilities[np.arange(len(observed)), observed]
    return -compute_mean(np.log(np.clip(selected, _MIN_PROBABILITY, 1 - _MIN_PROBABILITY)))
