"""The estimate of a Gaussian kernel's `sigma` from distances (Caputo and others, 2002)."""

import numpy as np

from ..._core import extended_sum
from ..._core.errors import InputError
from ..._core.random.random_state import RRandomState, lock_rng
from ..._core.types import Floats

_PROBABILITIES = np.array([0.9, 0.5, 0.1])


def estimate_sigma_range(x: Floats, rng: RRandomState, fraction: float = 0.5) -> Floats:
    """Return the inverses of the 90%, 50% and 10% quantiles of nonzero squared distances.

    The distances are those of `fraction * len(x)` random pairs of rows.
    """
    pair_count = int(fraction * len(x))
    with lock_rng(rng):
        first = rng.draw_sample(len(x), pair_count, replace=True)
        second = rng.draw_sample(len(x), pair_count, replace=True)
    differences = x[first] - x[second]
    distances = extended_sum.compute_column_sums((differences * differences).T)
    distances = np.sort(distances[distances != 0])
    if not len(distances):
        raise InputError(
            f"sigma cannot be estimated, because none of the {pair_count} sampled pairs of rows "
            "has a positive distance. Specify sigma, or pass more distinct rows."
        )
    # The interpolation is R's, because `np.quantile` differs in the last bit.
    weights, ranks = np.modf(1 + (len(distances) - 1) * _PROBABILITIES)
    indices = ranks.astype(np.int64) - 1
    lower, upper = distances[indices], distances[indices + (weights > 0)]
    return 1 / np.where(lower == upper, lower, (1 - weights) * lower + weights * upper)


def estimate_sigma(x: Floats, rng: RRandomState) -> float:
    """Return the midpoint of `estimate_sigma_range`, which `kpar="automatic"` selects."""
    return extended_sum.compute_mean(estimate_sigma_range(x, rng)[::2])
