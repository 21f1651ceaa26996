"""Compiled samplers that draw indices in the same order as R's `sample`."""

from ..jit.decorators import jit_entry, jit_helper
from ..types import Array, Floats, Ints
from .mersenne_twister import draw_uniform


@jit_helper
def draw_index(state: Array, n: int, rounding: bool) -> int:
    """Draw an index below `n`, by rounding (R before 3.6) or by rejection of random bits."""
    if rounding and n >= 2**31:  # one uniform has too few bits
        high_bits = int(2**25 * draw_uniform(state))
        return int(n * ((high_bits + draw_uniform(state)) / 2**25))
    if rounding:
        return int(n * draw_uniform(state))
    bit_count = 0
    while (1 << bit_count) < n:
        bit_count += 1
    while True:
        candidate = 0
        for _ in range(bit_count // 16 + 1):
            candidate = (candidate << 16) | int(65536 * draw_uniform(state))
        candidate &= (1 << bit_count) - 1
        if candidate < n:
            return candidate


@jit_entry
def draw_with_replacement(state: Array, n: int, rounding: bool, out: Ints) -> None:
    for k in range(len(out)):
        out[k] = draw_index(state, n, rounding)


@jit_entry
def draw_from_pool(state: Array, pool: Ints, rounding: bool, out: Ints) -> None:
    """Sample `pool` without replacement into `out`, overwriting `pool`."""
    for k in range(len(out)):
        remaining_count = len(pool) - k
        index = draw_index(state, remaining_count, rounding)
        out[k] = pool[index]
        pool[index] = pool[remaining_count - 1]


@jit_entry
def shuffle_indices(state: Array, order: Ints) -> None:
    """Shuffle `order` in place by the forward Fisher-Yates algorithm, with the rounding sampler."""
    for k in range(len(order)):
        other = k + draw_index(state, len(order) - k, True)
        order[k], order[other] = order[other], order[k]


@jit_helper
def _sift_down(probabilities: Floats, order: Ints, parent: int, heap_size: int) -> None:
    while 2 * parent + 1 < heap_size:
        child = 2 * parent + 1
        if child + 1 < heap_size and probabilities[child + 1] < probabilities[child]:
            child += 1
        if probabilities[parent] <= probabilities[child]:
            return
        probabilities[parent], probabilities[child] = probabilities[child], probabilities[parent]
        order[parent], order[child] = order[child], order[parent]
        parent = child


@jit_entry
def heapsort_descending(probabilities: Floats, order: Ints) -> None:
    """Sort `probabilities` in descending order in place, and permute `order` with them.

    The algorithm must be heapsort, because the order of ties determines which index is drawn.
    """
    for parent in range(len(probabilities) // 2 - 1, -1, -1):
        _sift_down(probabilities, order, parent, len(probabilities))
    for last in range(len(probabilities) - 1, 0, -1):
        probabilities[0], probabilities[last] = probabilities[last], probabilities[0]
        order[0], order[last] = order[last], order[0]
        _sift_down(probabilities, order, 0, last)


@jit_entry
def draw_weighted_without_replacement(
    state: Array, probabilities: Floats, order: Ints, out: Ints
) -> None:
    """Sample `order` with `probabilities` into `out`, overwriting both inputs."""
    total = 1.0
    for k in range(len(out)):
        last = len(probabilities) - k - 1
        target = total * draw_uniform(state)
        index, cumulative = 0, probabilities[0]
        while index < last and cumulative < target:
            index += 1
            cumulative += probabilities[index]
        out[k] = order[index]
        total -= probabilities[index]
        for j in range(index, last):
            probabilities[j], order[j] = probabilities[j + 1], order[j + 1]


@jit_entry
def build_alias_table(thresholds: Floats, queue: Ints, first_large_index: int, alias: Ints) -> None:
    """Build Walker's alias table, filling each threshold below 1 from a donor of at least 1.

    `queue` lists the entries below 1 and then the others, so a donor that falls below 1 is already
    in the queue.
    """
    donor = first_large_index
    for k in range(len(queue) - 1):
        if donor == 0 or donor == len(queue):
            return
        alias[queue[k]] = queue[donor]
        thresholds[queue[donor]] += thresholds[queue[k]] - 1
        if thresholds[queue[donor]] < 1:
            donor += 1


@jit_entry
def draw_by_alias(state: Array, thresholds: Floats, alias: Ints, rounding: bool, out: Ints) -> None:
    """Sample with replacement from the table of `build_alias_table` into `out`."""
    for k in range(len(out)):
        if rounding:  # one uniform determines both the column and the threshold test
            point = draw_uniform(state) * len(thresholds)
            column = int(point)
        else:
            column = draw_index(state, len(thresholds), rounding)
            point = column + draw_uniform(state)
        out[k] = column if point < thresholds[column] + column else alias[column]
