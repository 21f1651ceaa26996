"""Class statistics and Bayes' rule, which both kinds of discriminant analysis use."""

from collections.abc import Iterator

import numpy as np

from .._core.errors import InputError
from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.types import Floats, Ints

_BLOCK_SIZE = 2**14


@jit_entry
def _subtract_means(x: Floats, codes: Ints, counts: Ints, means: Floats, residuals: Floats) -> None:
    """Add each class's mean of `x` to `means`, which starts at zero, and set the `residuals`."""
    for row in range(len(x)):
        values, sums = x[row], means[codes[row]]
        for column in range(len(values)):
            sums[column] += values[column]
    for code in range(len(means)):
        for column in range(x.shape[1]):
            means[code, column] /= counts[code]
    for row in range(len(x)):
        values, mean, differences = x[row], means[codes[row]], residuals[row]
        for column in range(len(values)):
            differences[column] = values[column] - mean[column]


def center_by_class(x: Floats, codes: Ints) -> tuple[Ints, Floats, Floats]:
    """Return the row count and the mean of each class, and each row minus the mean of its class."""
    codes = to_jit_array(codes, np.int64)
    counts = np.bincount(codes)
    if not counts.all():
        raise InputError(f"The class with code {counts.argmin()} has no rows.")
    x = to_jit_array(x, np.float64)
    means, corrections = np.zeros((2, len(counts), x.shape[1]))
    residuals = np.empty(x.shape)
    _subtract_means(x, codes, counts, means, residuals)
    # The second pass makes the residuals of a constant column exactly zero.
    _subtract_means(residuals, codes, counts, corrections, residuals)
    return counts, means + corrections, residuals


def iterate_blocks(x: Floats) -> Iterator[slice]:
    """Yield ranges of the rows of `x` whose intermediate results stay in the cache."""
    step = _BLOCK_SIZE // x.shape[1] + 1
    return (slice(start, start + step) for start in range(0, len(x), step))


def apply_bayes_rule(log_densities: Floats, prior: Floats) -> Floats:
    """Convert `log_densities`, with one row per class, to posteriors with one column per class."""
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = log_densities + np.log(prior)[:, None]
        weights -= np.fmax.reduce(weights, axis=0)
        np.exp(weights, out=weights)
        weights /= weights.sum(axis=0)
    return weights.T
