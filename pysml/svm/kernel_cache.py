"""A least-recently-used cache of kernel matrix rows, computed on demand as float32.

The solver permutes its variables when it shrinks the active set. Cached rows use the solver's
order: swaps are logged, and are applied to a row only when it is next accessed.
"""

from typing import NamedTuple

import numpy as np

from .._core.dataframes import is_sparse
from .._core.jit.decorators import jit_entry, jit_helper, jit_inline
from .._core.jit.simd_scalar import allocate_aligned, pad_length
from .._core.jit.simd_vector import LANE_COUNT
from .._core.types import Array, Floats, Floats32, Ints, Matrix
from .feature_storage import (
    BATCH_SIZE,
    PackedPoints,
    RowMatrix,
    add_scaled,
    convert_products_to_distances,
    fill_batch_products,
    fill_inner_products,
    fill_sparse_products,
    pack_points,
    to_row_matrix,
)
from .kernels import PRECOMPUTED, RADIAL, Kernel, evaluate_kernel, fill_rounded_kernel_values

_BLOCK_SIZE = 512  # points per block, chosen to fit in the L1 cache
_MIN_SLOTS = 2  # an iteration uses two rows simultaneously
_BATCH_THRESHOLD = 2**13  # a panel with more entries than this exceeds the L1 cache
# Indices into `RowCache.counters`.
_CLOCK, _SWAP_COUNT, _IS_IN_ORDER, _FILLED_COUNT = range(4)


class RowSource(NamedTuple):
    """The inputs and work buffers for computing kernel rows.

    `rows` holds all training points. `panel` holds, in packed form, the points that form the
    columns of a kernel row.
    """

    kernel: Kernel
    rows: RowMatrix
    squared_norms: Floats
    panel: PackedPoints
    panel_points: Ints  # indices of the points in `panel`
    panel_indices: Ints  # per variable, the index of its point in `panel`
    batch: Ints
    arguments: Floats
    values: Floats
    rounded_values: Floats32


class RowCache(NamedTuple):
    """Cached kernel rows, one per slot, and the log of variable swaps."""

    rows: Floats32
    point_indices: Ints  # per variable, the index of its point
    slot_by_point: Ints  # -1 if the point's row is not cached
    point_by_slot: Ints  # -1 if the slot is empty
    last_used: Ints
    applied_swap_counts: Ints
    swaps: Array  # two 32-bit indices per unsigned entry, which makes replaying them cheap
    counters: Ints


class CachedKernelMatrix:
    """The training points and the cache buffer. `point_indices` is in variable order."""

    def __init__(self, kernel: Kernel, x: Matrix, point_indices: Ints, megabytes: float) -> None:
        self.kernel, self.x, self.variable_count = kernel, x, len(point_indices)
        self.point_count, row_length = x.shape[0], pad_length(self.variable_count)
        self.point_indices = np.zeros(row_length, np.int64)
        self.point_indices[: self.variable_count] = point_indices
        self._rows, self._full_panel = to_row_matrix(x), self._pack_panel(x)
        self._squared_norms = (
            x.diagonal().copy() if kernel.kind == PRECOMPUTED else self._full_panel.squared_norms
        )
        entry_count = min(int(megabytes * 2**20) // 4, self.point_count * row_length)
        self._buffer = allocate_aligned(
            (max(entry_count, _MIN_SLOTS * row_length),), np.float32, np.empty
        )

    def compute_diagonal(self) -> Floats:
        out = np.empty(len(self.point_indices))
        _fill_diagonal(self.kernel, self._squared_norms[self.point_indices], out)
        return out

    def create_cache(self, active_count: int) -> tuple[RowSource, RowCache]:
        """Return an empty cache whose rows cover the first `active_count` variables."""
        row_length = pad_length(active_count)
        panel_points = np.arange(self.point_count)
        panel_indices = self.point_indices.copy()
        panel = self._full_panel
        if active_count < self.variable_count:
            panel_points, panel_indices = np.unique(
                self.point_indices[:row_length], return_inverse=True
            )
            panel = self._pack_panel(self.x[panel_points])
        slot_count = min(len(self._buffer) // row_length, max(self.point_count, _MIN_SLOTS))
        panel_size = len(panel.squared_norms)
        block_size = panel_size if is_sparse(self.x) else min(panel_size, _BLOCK_SIZE)
        batch_size = (
            BATCH_SIZE
            if panel.features.dense.size > _BATCH_THRESHOLD and slot_count > 16 * BATCH_SIZE
            else 1
        )
        workspace = (
            allocate_aligned((batch_size, block_size)),
            allocate_aligned((_BLOCK_SIZE,)),
            allocate_aligned((batch_size, panel_size), np.float32),
        )
        source = RowSource(
            self.kernel,
            self._rows,
            self._squared_norms,
            panel,
            panel_points,
            panel_indices,
            np.zeros(batch_size, np.int64),
            *workspace,
        )
        covered_count = min(row_length, self.variable_count)
        is_in_order = (
            panel_indices[:covered_count] == np.arange(covered_count) % len(panel_points)
        ).all()
        cache = RowCache(
            rows=self._buffer[: slot_count * row_length].reshape(slot_count, row_length),
            point_indices=self.point_indices,
            slot_by_point=np.full(self.point_count, -1),
            point_by_slot=np.full(slot_count, -1),
            last_used=np.zeros(slot_count, np.int64),
            applied_swap_counts=np.zeros(slot_count, np.int64),
            swaps=np.empty(2 * row_length, np.uint64),
            counters=np.array([0, 0, is_in_order, 0]),
        )
        return source, cache

    def _pack_panel(self, x: Matrix) -> PackedPoints:
        return pack_points(x[:, :0] if self.kernel.kind == PRECOMPUTED else x)


@jit_entry
def _fill_diagonal(kernel: Kernel, squared_norms: Floats, out: Floats) -> None:
    for t in range(len(out)):
        out[t] = evaluate_kernel(kernel, 0.0 if kernel.kind == RADIAL else squared_norms[t])


@jit_helper
def load_batch(source: RowSource, cache: RowCache, batch_size: int) -> None:
    """Compute and cache the rows of the first `batch_size` points in `source.batch`."""
    kernel = source.kernel
    features = source.panel.features
    panel_size = source.rounded_values.shape[1]
    first_point, is_dense = source.batch[0], len(source.rows.indptr) == 0
    if not is_dense:
        fill_sparse_products(source.rows, first_point, features, source.arguments[0])
    for start in range(0, panel_size, _BLOCK_SIZE):
        length = min(_BLOCK_SIZE, panel_size - start)
        packs = features.dense[start // LANE_COUNT : (start + length) // LANE_COUNT]
        if kernel.kind == PRECOMPUTED:
            panel_points = source.panel_points[start : start + length]
            for t in range(len(panel_points)):
                source.arguments[0, t] = source.rows.dense[first_point, panel_points[t]]
        elif batch_size > 1:
            fill_batch_products(
                source.rows.dense, source.batch[:batch_size], packs, source.arguments
            )
        elif is_dense:
            fill_inner_products(source.rows.dense[first_point], packs, source.arguments[0])
        for batch_index in range(batch_size):
            arguments = source.arguments[batch_index, 0 if is_dense else start :][:length]
            if kernel.kind == RADIAL:
                squared_norm = source.squared_norms[source.batch[batch_index]]
                convert_products_to_distances(
                    squared_norm, source.panel.squared_norms[start:], arguments
                )
            out = source.rounded_values[batch_index, start : start + length]
            fill_rounded_kernel_values(kernel, arguments, source.values[:length], out)
    for batch_index in range(batch_size):
        row = cache.rows[_claim_oldest_slot(cache, source.batch[batch_index])]
        _reorder_row(source, source.rounded_values[batch_index], cache.counters[_IS_IN_ORDER], row)


@jit_helper
def _reorder_row(source: RowSource, panel_row: Floats32, is_in_order: int, row: Floats32) -> None:
    """Permute `panel_row` into variable order. Before the first swap, a plain copy suffices."""
    if is_in_order:
        for start in range(0, len(row), len(source.panel_points)):
            segment = row[start : start + len(source.panel_points)]
            for t in range(len(segment)):
                segment[t] = panel_row[t]
    else:
        for t in range(len(row)):
            row[t] = panel_row[np.uint64(source.panel_indices[t])]


@jit_inline
def access_row(cache: RowCache, point: int) -> int:
    """Return the slot of the row of `point`, after updating its order and its access time."""
    slot = cache.slot_by_point[point]
    if cache.applied_swap_counts[slot] < cache.counters[_SWAP_COUNT]:
        _apply_pending_swaps(cache, slot)
    cache.counters[_CLOCK] += 1
    cache.last_used[slot] = cache.counters[_CLOCK]
    return slot


@jit_inline
def mark_for_eviction(cache: RowCache, slot: int) -> None:
    """Give `slot` the highest eviction priority after the empty slots."""
    cache.last_used[slot] = 1


@jit_entry
def add_rows(
    source: RowSource, cache: RowCache, points: Ints, factors: Floats, totals: Floats
) -> None:
    """Add `factors[i, c]` times the kernel row of `points[i]` to `totals[c]`, in order of `i`."""
    for index in range(len(points)):
        if cache.slot_by_point[points[index]] < 0:
            batch_size = 0
            for point in points[index : index + 2 * BATCH_SIZE]:
                batch_size = add_to_batch(source.batch, batch_size, cache, point)
            load_batch(source, cache, batch_size)
        row = cache.rows[access_row(cache, points[index])]
        for output in range(len(totals)):
            if factors[index, output] != 0:
                add_scaled(totals[output], factors[index, output], row)


@jit_helper
def add_to_batch(batch: Ints, batch_size: int, cache: RowCache, point: int) -> int:
    """Append `point` unless `batch` is full, contains it, or its row is cached.

    Return the new batch size.
    """
    if batch_size == len(batch) or cache.slot_by_point[point] >= 0:
        return batch_size
    for batched_point in batch[:batch_size]:
        if batched_point == point:
            return batch_size
    batch[batch_size] = point
    return batch_size + 1


@jit_helper
def _claim_oldest_slot(cache: RowCache, point: int) -> int:
    """Assign the least recently used slot to `point`, and return its index."""
    slot, slot_count = cache.counters[_FILLED_COUNT], len(cache.point_by_slot)
    if slot < slot_count:
        cache.counters[_FILLED_COUNT] += 1
    else:
        minimum_key = cache.counters[_CLOCK] * slot_count + slot_count
        # One integer key encodes the access time and the slot, so the minimum vectorizes.
        for candidate in range(slot_count):
            minimum_key = min(minimum_key, cache.last_used[candidate] * slot_count + candidate)
        slot = minimum_key % slot_count
        cache.slot_by_point[cache.point_by_slot[slot]] = -1
    cache.point_by_slot[slot], cache.slot_by_point[point] = point, slot
    cache.counters[_CLOCK] += 1
    cache.last_used[slot] = cache.counters[_CLOCK]
    cache.applied_swap_counts[slot] = cache.counters[_SWAP_COUNT]
    return slot


@jit_helper
def _apply_pending_swaps(cache: RowCache, slot: int) -> None:
    row = cache.rows[slot]
    swaps = cache.swaps[cache.applied_swap_counts[slot] : cache.counters[_SWAP_COUNT]]
    for entry in range(len(swaps)):
        i, j = np.uint32(swaps[entry] >> np.uint64(32)), np.uint32(swaps[entry])
        row[i], row[j] = row[j], row[i]
    cache.applied_swap_counts[slot] = cache.counters[_SWAP_COUNT]


@jit_helper
def swap_variables(panel_indices: Ints, cache: RowCache, i: int, j: int) -> None:
    """Swap variables `i` and `j`, and log the swap for the cached rows."""
    if cache.counters[_SWAP_COUNT] == len(cache.swaps):
        for slot in range(len(cache.point_by_slot)):
            if cache.point_by_slot[slot] >= 0:
                _apply_pending_swaps(cache, slot)
            cache.applied_swap_counts[slot] = 0
        cache.counters[_SWAP_COUNT] = 0
    cache.swaps[cache.counters[_SWAP_COUNT]] = i << 32 | j
    cache.counters[_SWAP_COUNT] += 1
    cache.counters[_IS_IN_ORDER] = 0
    for indices in (panel_indices, cache.point_indices):
        indices[i], indices[j] = indices[j], indices[i]
