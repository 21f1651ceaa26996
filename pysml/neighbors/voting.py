"""Class votes and response means of the nearest neighbours, with R's treatment of ties."""

from collections.abc import Sequence

import numpy as np

from .._core.jit.decorators import to_jit_array
from .._core.random.random_state import RRandomState, lock_rng
from .._core.types import Floats, Ints
from . import tally
from .search import iterate_neighbors


def count_votes(
    x: Floats, codes: Ints, class_count: int, queries: Floats | None, ks: Sequence[int]
) -> Ints:
    """Count each class among the k nearest rows of `x` and their ties, for each k of `ks`.

    The result has shape (len(ks), len(queries), class_count). `queries=None` leaves one out.
    """
    codes = to_jit_array(codes, np.int64)
    votes = np.zeros((len(ks), len(x if queries is None else queries), class_count), np.int64)
    for lists in iterate_neighbors(x, queries, ks):
        tally.add_votes(codes, lists.starts, lists.rows, lists.counts, lists.queries.start, votes)
    return votes


def average_responses(x: Floats, y: Floats, queries: Floats | None, ks: Sequence[int]) -> Floats:
    """Average `y` over the neighbours of `count_votes`. The shape is (len(ks), len(queries))."""
    y = to_jit_array(y, np.float64)
    means = np.empty((len(ks), len(x if queries is None else queries)))
    for lists in iterate_neighbors(x, queries, ks):
        tally.fill_means(y, lists.starts, lists.rows, lists.counts, lists.queries.start, means)
    return means


def select_winners(votes: Ints, k: int, min_votes: int, rng: RRandomState) -> tuple[Ints, Floats]:
    """Return the winning class of each row of `votes`, and its proportion of the votes.

    Ties are broken with `rng`. The class is -1 if it has more than `k - min_votes` dissenters.
    """
    winners, proportions = np.empty(len(votes), np.int64), np.empty(len(votes))
    with lock_rng(rng):
        tally.fill_winners(
            to_jit_array(votes, np.int64), k, min_votes, rng.state, winners, proportions
        )
    return winners, proportions


def classify_by_exact_count(
    x: Floats,
    codes: Ints,
    class_count: int,
    queries: Floats | None,
    k: int,
    min_votes: int,
    rng: RRandomState,
) -> tuple[Ints, Floats]:
    """Return the result of `select_winners` for exactly `k` voters, sampled among tied rows."""
    codes, query_count = to_jit_array(codes, np.int64), len(x if queries is None else queries)
    winners, proportions = np.empty(query_count, np.int64), np.empty(query_count)
    workspaces = np.empty(2 * k, np.int64), np.empty(class_count, np.int64)
    with lock_rng(rng):
        for block, starts, rows, distances, counts in iterate_neighbors(x, queries, [k]):
            tally.fill_sampled_winners(
                codes,
                (starts, rows, distances, counts[0]),
                k,
                min_votes,
                rng.state,
                workspaces,
                winners[block],
                proportions[block],
            )
    return winners, proportions


def classify_by_nearest(
    x: Floats, codes: Ints, class_count: int, queries: Floats, rng: RRandomState
) -> Ints:
    """Classify each query by its nearest row, with the tie rule of R's `knn1`."""
    x, queries = to_jit_array(x, np.float64), to_jit_array(queries, np.float64)
    codes, winners = to_jit_array(codes, np.int64), np.empty(len(queries), np.int64)
    votes = np.empty(class_count, np.int64)
    with lock_rng(rng):
        for block, starts, rows, distances, _ in iterate_neighbors(x, queries, [min(2, len(x))]):
            tally.fill_nearest_classes(
                x,
                codes,
                queries[block],
                (starts, rows, distances),
                rng.state,
                votes,
                winners[block],
            )
    return winners
