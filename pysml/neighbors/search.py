"""Exact nearest-neighbour search, for several neighbourhood sizes at once."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._core.errors import InputError
from .._core.jit.decorators import to_jit_array
from .._core.types import Floats, Floats32, Ints
from . import kd_tree, scan

_MAX_BLOCK_SIZE = 1024
_MIN_BLOCK_SIZE = 64  # fewer queries make the matrix product memory-bound
_BOUNDS_PER_BLOCK = 2**18  # fits in the L2 cache
_FLOAT32_ROUNDING = 2.0**-24
_UNDERFLOW_MARGIN = 1e-30
_LANE_MULTIPLE = 32
_MIN_TREE_QUERIES = 200
_TREE_ROWS_PER_ORTHANT = 400  # a k-d tree is faster if the row count exceeds this times 2^p
# Takes a slice of the queries and the output arrays, and returns the number of queries done.
_Selector = Callable[[slice, Floats, Ints, Ints], int]


class NeighborLists(NamedTuple):
    """The neighbours of the consecutive `queries`, concatenated.

    Query i's list starts at `starts[i]` in `rows` and in the squared `distances`, and is sorted by
    distance and then by row. For `ks[j]`, R uses its first `counts[j, i]` entries.
    """

    queries: slice
    starts: Ints
    rows: Ints
    distances: Floats
    counts: Ints


def iterate_neighbors(
    x: Floats, queries: Floats | None, ks: Sequence[int] | Ints
) -> Iterator[NeighborLists]:
    """Yield the neighbours among the rows of `x`, for one block of `queries` at a time.

    Both matrices must be finite. If `queries` is None, each row of `x` is a query that excludes
    itself. The next block overwrites the arrays of the previous one.
    """
    x, sizes = to_jit_array(x, np.float64), to_jit_array(ks, np.int64)
    available_count, max_k = len(x) - (queries is None), int(sizes.max())
    if sizes.min() < 1 or max_k > available_count:
        raise InputError(f"k must be between 1 and the number of rows, {available_count}.")
    excluded_rows = np.arange(len(x)) if queries is None else np.full(len(queries), -1)
    points = x if queries is None else to_jit_array(queries, np.float64)
    if len(points) >= _MIN_TREE_QUERIES and len(x) >= _TREE_ROWS_PER_ORTHANT << x.shape[1]:
        block_size = _MAX_BLOCK_SIZE
        select_rows = _build_tree_selector(x, points, excluded_rows, max_k)
    else:
        block_size = min(max(_BOUNDS_PER_BLOCK // len(x), _MIN_BLOCK_SIZE), _MAX_BLOCK_SIZE)
        select_rows = _build_screening_selector(x, points, excluded_rows, max_k)
    capacity = min(block_size, len(points)) * 2 * max_k + 4 * len(x)
    distances, rows, workspace = np.empty(capacity), np.empty(capacity, np.int64), np.empty(max_k)
    starts, first = np.zeros(block_size + 1, np.int64), 0
    while first < len(points):
        query_count = select_rows(slice(first, first + block_size), distances, rows, starts)
        block = slice(first, first + query_count)
        counts = np.empty((len(sizes), query_count), np.int64)
        scan.count_voters(
            x, points[block], excluded_rows[block], sizes, distances, starts, workspace, counts
        )
        yield NeighborLists(block, starts[: query_count + 1], rows, distances, counts)
        # Many ties fill the arrays early. A smaller block avoids searching for the rest twice.
        first, block_size = block.stop, min(2 * query_count, len(starts) - 1)


def _build_tree_selector(x: Floats, queries: Floats, excluded_rows: Ints, k: int) -> _Selector:
    tree = kd_tree.build_tree(x)
    stack = np.empty(len(tree.nodes), np.int64), np.empty(len(tree.nodes))

    def select_rows(block: slice, *outputs: Any) -> int:
        return kd_tree.select_tree_rows(
            tree, queries[block], excluded_rows[block], k, stack, *outputs
        )

    return select_rows


def _build_screening_selector(x: Floats, queries: Floats, excluded_rows: Ints, k: int) -> _Selector:
    """Build a selector that excludes most rows by one single-precision matrix product."""
    center = x.mean(axis=0)
    centered_rows, centered_queries = x - center, queries - center
    magnitude = max(
        max(rows.max(initial=0), -rows.min(initial=0)) for rows in (centered_rows, centered_queries)
    )
    scale = 1 / max(float(magnitude), 1e-150)
    # Shrinking both squared norms by this factor outweighs all rounding errors.
    shrinkage = 1 - 4 * (x.shape[1] + 6) * _FLOAT32_ROUNDING
    row_norms = shrinkage * _compute_squared_norms(centered_rows, scale)
    offsets = shrinkage * _compute_squared_norms(centered_queries, scale) - _UNDERFLOW_MARGIN
    row_factors = _append_column(centered_rows, -2 * scale, row_norms).T
    query_factors = _append_column(centered_queries, scale, 1.0)
    lanes = np.empty(_LANE_MULTIPLE * (2 * k // _LANE_MULTIPLE + 1), np.float32)

    def select_rows(block: slice, *outputs: Any) -> int:
        screening = query_factors[block] @ row_factors, offsets[block], scale**2, lanes
        return scan.select_screened_rows(
            x, queries[block], excluded_rows[block], k, screening, *outputs
        )

    return select_rows


def _compute_squared_norms(rows: Floats, scale: float) -> Floats:
    return np.einsum("ij,ij->i", rows, rows) * scale**2


def _append_column(rows: Floats, scale: float, column: Floats | float) -> Floats32:
    extended = np.empty((len(rows), rows.shape[1] + 1), np.float32)
    np.multiply(rows, scale, out=extended[:, :-1], casting="same_kind")
    extended[:, -1] = column
    return extended
