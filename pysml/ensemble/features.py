"""The encoding of predictors for forests, and their ranks for the split search."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_inline
from .._core.parallel import stream_on_threads
from .._core.types import Array, Floats, Ints
from ..tree.encoding import FeatureEncoder
from .quicksort import STACK_SIZE, sort_with_indices

_MAX_CACHED_ROWS = 4096


@dataclass(frozen=True)
class ForestEncoding:
    """Adapts the output of `encoder` to R, where an ordered factor is its one-based code."""

    encoder: FeatureEncoder

    @property
    def level_counts(self) -> Ints:
        return self.encoder.level_counts

    def shift_codes(self, x: Floats) -> Floats:
        """Return `x`, of shape (feature_count, row_count), with 1 added to each ordered factor."""
        factors = self.encoder.factors
        is_ordered = [factor is not None and factor.kind == "ordered" for factor in factors]
        return x + np.array(is_ordered)[:, None] if any(is_ordered) else x


class RankedFeatures(NamedTuple):
    """Features with their zero-based `ranks`, both of shape (feature_count, row_count).

    The rank of an unordered factor is its level code. `ranks_by_row` is a transposed copy.
    In `dense_ranks`, ties always share a rank.
    `majority_rows` has a row with the value that most rows of a numeric feature share, or -1.
    """

    x: Floats
    level_counts: Ints
    ranks: Array
    ranks_by_row: Array
    dense_ranks: Array
    distinct_counts: Ints
    majority_rows: Ints


def rank_features(
    x: Floats, level_counts: Ints, max_shared_count: int, n_jobs: int | None
) -> RankedFeatures:
    """Rank `x`. Ties share a rank if the feature has at most `max_shared_count` distinct values.

    Otherwise their ranks are their positions after R's sort.
    """
    ranks, row_count = np.empty(x.shape, np.uint32), x.shape[1]
    dense_ranks, majority_rows = np.empty_like(ranks), np.full(len(x), -1)

    def rank_feature(feature: int) -> int:
        if level_counts[feature]:
            ranks[feature] = dense_ranks[feature] = x[feature]
            return int(level_counts[feature])
        order = np.argsort(x[feature])
        values = x[feature][order]
        sorted_ranks = np.concatenate([[0], np.cumsum(values[1:] > values[:-1])])
        distinct_count = int(sorted_ranks[-1]) + 1
        dense_ranks[feature][order] = sorted_ranks
        ranks[feature] = dense_ranks[feature]
        if np.count_nonzero(values == values[row_count // 2]) > row_count / 2:
            majority_rows[feature] = order[row_count // 2]
        if max_shared_count < distinct_count < row_count:
            order = np.arange(row_count, dtype=np.uint32)
            sort_with_indices(x[feature].copy(), order, np.empty(STACK_SIZE, np.int64))
            ranks[feature][order] = np.arange(row_count)
        return distinct_count

    thread_count = n_jobs if row_count >= 10_000 else 1
    distinct_counts = np.array([*stream_on_threads(rank_feature, range(len(x)), thread_count)])
    return RankedFeatures(
        x, level_counts, ranks, ranks.T.copy(), dense_ranks, distinct_counts, majority_rows
    )


@jit_inline
def prefers_row_layout(features: RankedFeatures, node_size: int) -> bool:
    """Return whether `ranks_by_row` has fewer cache misses than `ranks` for a node.

    The rows of a small node are far apart, but all features of one row share a few cache lines.
    """
    return node_size < min(features.ranks.shape[1] // 16, _MAX_CACHED_ROWS)
