"""R's rejection sampler for many indices at once, without unpredictable branches."""

from ..jit.decorators import jit_entry
from ..types import Array, Floats, Ints
from .mersenne_twister import fill_uniform

MAX_POPULATION_SIZE = 2**31  # A larger one takes three uniform draws for each candidate.


@jit_entry
def fill_indices(state: Array, n: int, workspace: Floats, out: Ints) -> None:
    """Fill `out` with the draws of `sampling.draw_index` without rounding.

    `workspace` has at least two elements.
    """
    mask = 0
    while mask < n - 1:
        mask = 2 * mask + 1
    draws_per_candidate = 1 if mask < 2**15 else 2
    filled_count = 0
    while filled_count < len(out):
        # No more candidates are drawn than indices are missing, so the stream stays R's.
        block = out[filled_count : filled_count + len(workspace) // draws_per_candidate]
        fill_uniform(state, workspace[: len(block) * draws_per_candidate])
        if draws_per_candidate == 1:
            for k in range(len(block)):
                block[k] = int(65536 * workspace[k]) & mask
        else:
            for k in range(len(block)):
                high, low = int(65536 * workspace[2 * k]), int(65536 * workspace[2 * k + 1])
                block[k] = (high << 16 | low) & mask
        accepted_count = 0
        for candidate in block:
            block[accepted_count] = candidate
            accepted_count += candidate < n
        filled_count += accepted_count
