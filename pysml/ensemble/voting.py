"""The class that a forest predicts: the largest share of the votes, relative to its cutoff."""

import numpy as np

from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.random.mersenne_twister import skip_draws
from .._core.random.random_state import RRandomState, lock_rng
from .._core.types import Array, Floats, Ints
from .random_choice import select_maximum


def select_classes(votes: Ints, cutoffs: Floats, rng: RRandomState) -> Ints:
    """Return the class code for each row of `votes`, or -1 if the row has none.

    Ties are broken at random. As in R, every row advances `rng`, whether it is tied or not.
    """
    classes, cutoffs = np.empty(len(votes), np.int64), to_jit_array(cutoffs, np.float64)
    with lock_rng(rng):
        fill_classes(to_jit_array(votes, np.int64), cutoffs, cutoffs.copy(), rng.state, classes)
    return classes


@jit_entry
def add_votes(nodes: Array, tree_offsets: Ints, leaves: Ints, votes: Ints) -> None:
    """Add the votes of `leaves`, of shape (tree_count, row_count). A negative leaf has none."""
    for tree_index in range(len(leaves)):
        tree, tree_leaves = nodes[tree_offsets[tree_index] :], leaves[tree_index]
        for row in range(len(votes)):
            label = np.uint32(tree[np.uint64(max(tree_leaves[row], 0))].value)
            votes[row, label] += tree_leaves[row] >= 0


@jit_entry
def fill_classes(votes: Ints, cutoffs: Floats, scores: Floats, rng_state: Array, out: Ints) -> None:
    """Fill `out` as `select_classes` does. `scores` is workspace, with one entry per class."""
    has_equal_cutoffs, pending_draw_count = True, 0
    for k in range(len(cutoffs)):
        has_equal_cutoffs &= cutoffs[k] == cutoffs[0]
    for row in range(len(votes)):
        total = max_votes = best_class = draw_count = last_leader = 0
        for k in range(len(cutoffs)):
            count = votes[row, k]
            best_class = max(best_class, k * (count > max_votes))
            last_leader = max(last_leader, k * (count >= max_votes))
            total, draw_count = total + count, draw_count + (count >= max_votes)
            max_votes = max(max_votes, count)
        if has_equal_cutoffs and last_leader == best_class:  # without a tie, no draw has an effect
            out[row], pending_draw_count = best_class, pending_draw_count + draw_count
            continue
        skip_draws(rng_state, pending_draw_count)
        for k in range(len(cutoffs)):
            scores[k] = votes[row, k] / total / cutoffs[k]  # NaN without votes
        out[row], pending_draw_count = select_maximum(scores, rng_state)[0], 0
    skip_draws(rng_state, pending_draw_count)
