"""A random number generator that reproduces R's draws, and its global instance."""

import copy
import functools
import numbers
import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any, TypeVar, cast

import numpy as np

from .. import input_validation
from ..errors import InputError
from ..types import Floats, Ints
from . import block_sampling, mersenne_twister, sampling, variates

_MAX_SEED = 2**31 - 1
_MAX_POOL_SIZE = 10**7  # above this, R redraws duplicates instead of keeping a pool
# R uses Walker's alias method if more than this many of the n probabilities exceed 0.1 / n.
_ALIAS_THRESHOLD = 200
_BLOCK_LENGTH = 512  # The workspaces of one block of draws fit in the L1 cache.
_MAX_RESERVED_DRAWS = 2 * 10**8  # an uninterruptible skip of about 30 ms
Method = TypeVar("Method", bound=Callable[..., Any])
# Compiled functions release the GIL, so every use of the shared state needs this lock.
_shared_lock = threading.RLock()


def _reset_shared_lock() -> None:
    global _shared_lock
    _shared_lock = threading.RLock()


if hasattr(os, "register_at_fork"):  # the thread that holds the lock does not exist in a child
    os.register_at_fork(after_in_child=_reset_shared_lock)


def lock_rng(rng: "RRandomState | None") -> AbstractContextManager[Any]:
    """Return a context manager that locks `rng` if it is the shared generator."""
    return _shared_lock if _shared_rngs and rng is _shared_rngs[0] else nullcontext()


@contextmanager
def reserve_draws(rng: "RRandomState", draw_count: int | None) -> Iterator["RRandomState"]:
    """Yield a generator for the next `draw_count` uniform draws of `rng`.

    The caller must consume all of them. Other threads continue from the state after the reserved
    draws. If `draw_count` is None or large, they block until the `with` block ends.
    """
    with lock_rng(rng) as is_shared:
        if not is_shared or draw_count is None or draw_count > _MAX_RESERVED_DRAWS:
            yield rng
            return
        reserved = copy.deepcopy(rng)
        mersenne_twister.skip_draws(rng.state, draw_count)
    yield reserved


def _synchronize_method(method: Method) -> Method:
    @functools.wraps(method)
    def call_with_lock(self: "RRandomState", *args: Any, **kwargs: Any) -> Any:
        with lock_rng(self):
            return method(self, *args, **kwargs)

    return cast(Method, call_with_lock)


class RRandomState:
    """A generator whose draws equal R's after `set.seed(seed)`.

    `rounding` selects R's `sample.kind = "Rounding"`, the sampler of R before 3.6.
    """

    def __init__(self, seed: int | None = None, rounding: bool = False) -> None:
        self.state = np.empty(625, np.uint32)
        self.rounding = rounding
        self.set_seed(seed)

    @_synchronize_method
    def set_seed(self, seed: int | None) -> None:
        """Initialize the state from `seed`, or from system entropy if `seed` is None."""
        mersenne_twister.seed_state(self.state, secrets.randbits(32) if seed is None else seed)
        if _shared_rngs and self is _shared_rngs[0]:
            _unsaved_rngs.clear()

    def draw_uniform(self, size: int) -> Floats:
        return self._draw_array(mersenne_twister.fill_uniform, size)

    @_synchronize_method
    def draw_normal(self, size: int) -> Floats:
        out, tail_indices = np.empty(size), np.empty(_BLOCK_LENGTH, np.int64)
        variates.fill_normal(self.state, np.empty(3 * _BLOCK_LENGTH), tail_indices, out)
        return out

    def draw_exponential(self, size: int) -> Floats:
        return self._draw_array(variates.fill_exponential, size)

    @_synchronize_method
    def draw_binomial(self, trial_counts: Ints, probabilities: Floats) -> Ints:
        out = np.empty(len(trial_counts), np.int64)
        variates.fill_binomial(self.state, trial_counts, probabilities, out)
        return out

    @_synchronize_method
    def draw_permutation(self, n: int) -> Ints:
        """Draw the permutation of e1071's cross-validation, which differs from R's `sample(n)`."""
        order = np.arange(n)
        sampling.shuffle_indices(self.state, order)
        return order

    @_synchronize_method
    def draw_sample(self, n: int, size: int, replace: bool = False) -> Ints:
        """Draw zero-based indices as R's `sample.int(n, size, replace)` does."""
        out = np.empty(size, np.int64)
        if replace and not self.rounding and 0 < n <= block_sampling.MAX_POPULATION_SIZE:
            block_sampling.fill_indices(self.state, n, np.empty(2 * _BLOCK_LENGTH), out)
        elif replace:
            sampling.draw_with_replacement(self.state, n, self.rounding, out)
        elif n > _MAX_POOL_SIZE and size <= n / 2:
            distinct: dict[int, None] = {}
            while len(distinct) < size:
                distinct |= dict.fromkeys(self.draw_sample(n, size - len(distinct), True).tolist())
            out[:] = list(distinct)
        else:
            sampling.draw_from_pool(self.state, np.arange(n), self.rounding, out)
        return out

    @_synchronize_method
    def draw_weighted_sample(self, weights: Floats, size: int, replace: bool) -> Ints:
        """Draw zero-based indices as R's `sample.int` does with `prob = weights`."""
        n, out = len(weights), np.empty(size, np.int64)
        probabilities, order = weights / np.cumsum(weights)[-1], np.arange(n)
        if replace and np.count_nonzero(n * probabilities > 0.1) > _ALIAS_THRESHOLD:
            thresholds = n * probabilities
            small, large = order[thresholds < 1], order[thresholds >= 1]
            queue = np.concatenate([small, large[::-1]])
            sampling.build_alias_table(thresholds, queue, len(small), order)
            sampling.draw_by_alias(self.state, thresholds, order, self.rounding, out)
            return out
        sampling.heapsort_descending(probabilities, order)
        if replace:
            return order[np.searchsorted(np.cumsum(probabilities)[:-1], self.draw_uniform(size))]
        sampling.draw_weighted_without_replacement(self.state, probabilities, order, out)
        return out

    @_synchronize_method
    def _draw_array(self, fill: Any, size: int) -> Floats:
        out = np.empty(size)
        fill(self.state, out)
        return out


_shared_rngs: list[RRandomState] = []
# At most one entry: a copy of the shared generator, by the state from which it started.
_unsaved_rngs: dict[bytes, RRandomState] = {}
_thread_state = threading.local()


def get_shared_rng() -> RRandomState:
    """Return the generator that `base.set_seed` seeds. As in R, first use seeds it from entropy."""
    if override := getattr(_thread_state, "rng", None):
        return override
    if not _shared_rngs:
        _shared_rngs.append(RRandomState())  # if two threads race, both use the first entry
    return _shared_rngs[0]


@contextmanager
def override_shared_rng(rng: RRandomState) -> Iterator[None]:
    """Make `rng` the shared generator of the current thread, as in a worker process of R."""
    previous = dict(vars(_thread_state))
    vars(_thread_state).update(rng=rng, unsaved_rngs={})
    try:
        yield
    finally:
        vars(_thread_state).clear()
        vars(_thread_state).update(previous)


@contextmanager
def borrow_unsaved_rng() -> Iterator[RRandomState]:
    """Yield the generator for R's compiled code that draws without updating `.Random.seed`.

    Such draws continue one another until the shared generator is seeded or advanced.
    """
    unsaved_rngs = getattr(_thread_state, "unsaved_rngs", _unsaved_rngs)
    with lock_rng(shared := get_shared_rng()):
        if (key := shared.state.tobytes()) not in unsaved_rngs:
            unsaved_rngs.clear()
            unsaved_rngs[key] = copy.deepcopy(shared)
        yield unsaved_rngs[key]


def validate_seed(name: str, seed: Any) -> int:
    return input_validation.validate_integer(name, seed, minimum=-_MAX_SEED, maximum=_MAX_SEED)


def resolve_rng(random_state: Any) -> RRandomState:
    """Return the generator for `random_state`: the shared one for None, otherwise a new one."""
    if random_state is None:
        return get_shared_rng()
    if isinstance(random_state, numbers.Integral):
        # scikit-learn's seeds reach 2^32 - 1; those beyond R's range wrap to its negative ones.
        seed = input_validation.validate_integer(
            "random_state", random_state, -_MAX_SEED, 2**32 - 1
        )
        return RRandomState(seed)
    if isinstance(random_state, np.random.RandomState):
        return RRandomState(int(random_state.randint(_MAX_SEED)))
    if isinstance(random_state, np.random.Generator):
        return RRandomState(int(random_state.integers(_MAX_SEED)))
    raise InputError(
        f"random_state must be None, an integer or a numpy generator, not {random_state!r}."
    )
