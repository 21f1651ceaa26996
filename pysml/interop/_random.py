"""Synchronization of pysml's shared random number generator with R's `.Random.seed`."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from .._core.random.random_state import RRandomState, get_shared_rng, lock_rng
from .._core.types import Array

# The first element of `.Random.seed` for the Mersenne Twister with inversion, by sample kind.
_ROUNDING_CODE, _REJECTION_CODE = 403, 10403
_SEEDING_MULTIPLIER, _SEEDING_STEP_COUNT = 69069, 52


class SeedSynchronizer:
    """Shares the generator's state with one R process, unless R uses another kind of generator."""

    def __init__(self) -> None:
        self._is_shared = True

    def export_seed(self) -> Array:
        """Return `.Random.seed`, or else one number for `set.seed`, or else an empty array."""
        rng = get_shared_rng()
        with lock_rng(rng):
            if self._is_shared:
                code = _ROUNDING_CODE if rng.rounding else _REJECTION_CODE
                # R stores the index of the next word first, and pysml stores it last.
                words = (np.array([code], np.uint32), rng.state[-1:], rng.state[:-1])
                return np.concatenate(words).view(np.int32)
            seed = _recover_seed(rng)
            if seed is None:
                return np.zeros(0, np.int32)
            rng.draw_uniform(1)  # Otherwise the next call would seed R again.
            return np.array([seed], np.uint32).view(np.int32)

    def import_seed(self, seed: Array) -> bool:
        """Adopt R's `.Random.seed`. Return whether R has just left the shared kind of generator."""
        was_shared = self._is_shared
        self._is_shared = len(seed) == 626 and seed[0] in (_ROUNDING_CODE, _REJECTION_CODE)
        rng = get_shared_rng()
        with lock_rng(rng):
            if self._is_shared:
                words = seed.astype(np.uint32)
                rng.state[:-1], rng.state[-1] = words[2:], words[1]
                rng.rounding = bool(seed[0] == _ROUNDING_CODE)
            elif was_shared:
                rng.draw_uniform(1)  # An earlier `set_seed` must not seed the new generator.
        return was_shared and not self._is_shared

    @contextmanager
    def preserve_state(self) -> Iterator[None]:
        """Restore the state of the shared generator when the block ends."""
        rng = get_shared_rng()
        saved = (rng.state.copy(), rng.rounding, self._is_shared)
        try:
            yield
        finally:
            with lock_rng(rng):
                rng.state[:], rng.rounding, self._is_shared = saved


def _recover_seed(rng: RRandomState) -> int | None:
    """Return the seed modulo 2^32 if nothing has been drawn from `rng` since it was seeded."""
    seed, inverse = int(rng.state[0]), pow(_SEEDING_MULTIPLIER, -1, 2**32)
    for _ in range(_SEEDING_STEP_COUNT):
        seed = (seed - 1) * inverse % 2**32
    return seed if np.array_equal(RRandomState(seed).state, rng.state) else None
