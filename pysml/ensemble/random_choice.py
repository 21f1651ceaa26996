"""Random choices that consume the same uniform draws as R's randomForest."""

from .._core.jit.decorators import jit_helper, jit_inline
from .._core.random.mersenne_twister import draw_uniform, skip_draws
from .._core.types import Array, Floats


@jit_helper
def draw_to_end(pool: Array, remaining_count: int, rng_state: Array) -> None:
    """Swap a random element of `pool[:remaining_count]` with the last one of that range."""
    index, last = int(draw_uniform(rng_state) * remaining_count), remaining_count - 1
    pool[index], pool[last] = pool[last], pool[index]


@jit_inline
def break_tie(tie_count: int, pending_draw_count: int, rng_state: Array) -> bool:
    """Return whether the latest of `tie_count` equal scores wins, after the pending draws.

    R draws one number for each score that reaches the running maximum, and counts a new maximum as
    two ties. The draw for a new maximum has no effect, so callers count those and skip them later.
    """
    skip_draws(rng_state, pending_draw_count)
    return draw_uniform(rng_state) < 1 / tie_count


@jit_helper
def select_maximum(scores: Floats, rng_state: Array) -> tuple[int, float]:
    """Return the index and value of the maximum of `scores`, or -1 if an initial 0 remains best."""
    best_index, best_score, tie_count, pending_draw_count = -1, 0.0, 1, 0
    for i in range(len(scores)):
        if scores[i] > best_score:
            best_index, best_score, tie_count = i, scores[i], 2
            pending_draw_count += 1
        elif scores[i] == best_score:
            tie_count += 1
            if break_tie(tie_count, pending_draw_count, rng_state):
                best_index = i
            pending_draw_count = 0
    skip_draws(rng_state, pending_draw_count)
    return best_index, best_score
