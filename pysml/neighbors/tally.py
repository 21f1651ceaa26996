"""Compiled voting over lists of neighbours. Ties consume R's random stream in R's order."""

import numpy as np

from .._core.jit.decorators import jit_entry, jit_helper
from .._core.random.mersenne_twister import draw_uniform
from .._core.types import Array, Floats, Ints
from .scan import TIE_TOLERANCE, compute_distance

# If the second distance exceeds the first by this factor, no chain of ties includes the first.
_SAFE_GAP = 1 + 3 * TIE_TOLERANCE


@jit_entry
def add_votes(
    codes: Ints, starts: Ints, rows: Ints, counts: Ints, first_query: int, votes: Ints
) -> None:
    for index in range(len(counts)):
        for query in range(counts.shape[1]):
            for row in rows[starts[query] : starts[query] + counts[index, query]]:
                votes[index, first_query + query, codes[row]] += 1


@jit_entry
def fill_means(
    y: Floats, starts: Ints, rows: Ints, counts: Ints, first_query: int, means: Floats
) -> None:
    for index in range(len(counts)):
        for query in range(counts.shape[1]):
            total = 0.0
            for row in rows[starts[query] : starts[query] + counts[index, query]]:
                total += y[row]
            means[index, first_query + query] = total / counts[index, query]


@jit_helper
def _draw_maximum(
    votes: Ints, first_code: int, best_code: int, best_count: int, min_votes: int, state: Array
) -> tuple[int, int]:
    """Return the class with most votes and their count, from `best_code` and `first_code` on.

    Every class that equals the maximum so far consumes one draw, even if a later one exceeds it.
    """
    tie_count = 1
    for code in range(first_code, len(votes)):
        if votes[code] > best_count:
            best_code, best_count, tie_count = code, votes[code], 1
        elif min_votes <= votes[code] == best_count:
            tie_count += 1
            if tie_count * draw_uniform(state) < 1:
                best_code = code
    return best_code, best_count


@jit_helper
def _draw_winner(votes: Ints, k: int, min_votes: int, state: Array) -> tuple[int, float]:
    voter_count = int(votes.sum())
    losing_count = voter_count - (k - min_votes) - 1 if min_votes > 0 else 0
    winner, best_count = _draw_maximum(votes, 0, -1, losing_count, min_votes, state)
    return winner, best_count / voter_count


@jit_entry
def fill_winners(
    votes: Ints, k: int, min_votes: int, state: Array, winners: Ints, proportions: Floats
) -> None:
    for query in range(len(votes)):
        winners[query], proportions[query] = _draw_winner(votes[query], k, min_votes, state)


@jit_helper
def _sample_voters(rows: Ints, distances: Floats, k: int, state: Array, voters: Ints) -> None:
    """Put `k` of `rows` into `voters`, by reservoir sampling among ties with the k-th distance."""
    closer_count = 0
    while distances[closer_count] < distances[k - 1] * (1 - TIE_TOLERANCE):
        closer_count += 1
    for index in range(k):
        voters[index] = rows[index]
    open_count = k - closer_count
    if open_count == 1:  # R keeps the first of the tied rows
        return
    for index in range(k, len(rows)):
        if (index + 1 - closer_count) * draw_uniform(state) < open_count:
            # R shifts the slot by `closer_count`, and so loses a row that lands beyond k.
            voters[2 * closer_count + int(draw_uniform(state) * open_count)] = rows[index]


@jit_entry
def fill_sampled_winners(
    codes: Ints,
    lists: tuple[Ints, Ints, Floats, Ints],
    k: int,
    min_votes: int,
    state: Array,
    workspaces: tuple[Ints, Ints],
    winners: Ints,
    proportions: Floats,
) -> None:
    (starts, rows, distances, counts), (voters, votes) = lists, workspaces
    for query in range(len(counts)):
        start, stop = starts[query], starts[query] + counts[query]
        _sample_voters(rows[start:stop], distances[start:stop], k, state, voters)
        votes[:] = 0
        for row in voters[:k]:
            votes[codes[row]] += 1
        winners[query], proportions[query] = _draw_winner(votes, k, min_votes, state)


@jit_helper
def _count_chained_ties(x: Floats, codes: Ints, queries: Floats, query: int, votes: Ints) -> None:
    """Count the classes of the last chain of rows, in row order, each tied with its predecessor."""
    latest = np.inf
    for row in range(len(x)):
        distance = compute_distance(x, row, queries, query)
        if distance < latest * (1 - TIE_TOLERANCE):
            votes[:] = 0
        if distance <= latest * (1 + TIE_TOLERANCE):
            latest = distance
            votes[codes[row]] += 1


@jit_entry
def fill_nearest_classes(
    x: Floats,
    codes: Ints,
    queries: Floats,
    lists: tuple[Ints, Ints, Floats],
    state: Array,
    votes: Ints,
    winners: Ints,
) -> None:
    starts, rows, distances = lists
    for query in range(len(queries)):
        start = starts[query]
        if len(x) == 1 or distances[start + 1] > distances[start] * _SAFE_GAP:
            winners[query] = codes[rows[start]]
            continue
        _count_chained_ties(x, codes, queries, query, votes)
        if votes.sum() == 1:
            winners[query] = votes.argmax()
        else:
            winners[query] = _draw_maximum(votes, 1, 0, votes[0], 0, state)[0]
