"""The rows of each tree. A row costs one uniform draw, whatever R's `sample.kind` is."""

import numpy as np

from .._core.extended_sum import compute_column_sums
from .._core.jit.decorators import jit_entry
from .._core.random.random_state import RRandomState
from .._core.types import Floats, Ints


class RowSampler:
    """Draws `sizes[k]` rows from stratum k, or `sizes[0]` from all rows if `strata` is None."""

    def __init__(
        self,
        row_count: int,
        sizes: list[int],
        strata: Ints | None,
        weights: Floats | None,
        replace: bool,
        rng: RRandomState,
    ) -> None:
        self.rng, self.sample_size, self.is_stratified = rng, sum(sizes), strata is not None
        self._sizes, self._replace = sizes, replace
        self._populations = [
            np.arange(row_count) if strata is None else np.flatnonzero(strata == stratum)
            for stratum in range(len(sizes))
        ]
        self._weight_tables = [
            None if weights is None else _tabulate_weights(weights[rows], replace)
            for rows in self._populations
        ]

    def draw_rows(self) -> Ints:
        if not self.is_stratified:
            return self._draw_indices(0)
        samples = [rows[self._draw_indices(k)] for k, rows in enumerate(self._populations)]
        return np.concatenate(samples)

    def _draw_indices(self, stratum: int) -> Ints:
        uniforms, table = self.rng.draw_uniform(self._sizes[stratum]), self._weight_tables[stratum]
        population_size = len(self._populations[stratum])
        if self._replace and table is None:
            return (uniforms * population_size).astype(np.int64)
        if self._replace and table is not None:
            return np.searchsorted(table, uniforms, side="right")
        indices = np.empty(len(uniforms), np.int64)
        if table is None:
            _draw_from_pool(uniforms, np.arange(population_size), indices)
        else:
            _draw_from_sum_tree(uniforms, table.copy(), indices)
        return indices


def _tabulate_weights(weights: Floats, replace: bool) -> Floats:
    """Return the boundaries between the rows or, without replacement, a binary tree of sums.

    In the tree, entry k is the sum of entries 2k and 2k + 1, and the second half are the rows.
    """
    probabilities = weights / compute_column_sums(weights)
    if replace:
        return np.cumsum(probabilities)[:-1]
    levels = [np.pad(probabilities, (0, 2 ** (len(weights) - 1).bit_length() - len(weights)))]
    while len(levels[-1]) > 1:
        levels.append(levels[-1][::2] + levels[-1][1::2])
    return np.concatenate([[0.0], *reversed(levels)])


@jit_entry
def _draw_from_pool(uniforms: Floats, pool: Ints, out: Ints) -> None:
    for k in range(len(out)):
        remaining_count = len(pool) - k
        index = int(uniforms[k] * remaining_count)
        out[k], pool[index] = pool[index], pool[remaining_count - 1]


@jit_entry
def _draw_from_sum_tree(uniforms: Floats, sums: Floats, out: Ints) -> None:
    """Invert the distribution function of the remaining rows, in logarithmic time per draw."""
    leaf_start = len(sums) // 2
    for k in range(len(out)):
        target, index = uniforms[k] * sums[1], 1
        while index < leaf_start:
            index *= 2
            is_right = (target >= sums[index]) & (sums[index + 1] > 0)
            target -= sums[index] * is_right
            index += is_right
        out[k], sums[index] = index - leaf_start, 0.0
        while index > 1:
            index //= 2
            sums[index] = sums[2 * index] + sums[2 * index + 1]
