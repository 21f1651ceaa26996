"""Memory layouts and loops for inner products and distances between a query and many points.

Every sum iterates over the features in order, as in e1071. The loops are vectorized across points,
so no sum is reordered.
"""

from typing import NamedTuple

import numpy as np

from .._core.dataframes import is_sparse
from .._core.jit.decorators import jit_entry, jit_helper, to_jit_array
from .._core.jit.simd_scalar import allocate_aligned, pad_length
from .._core.jit.simd_vector import LANE_COUNT, broadcast_scalar, load_vector, store_vector
from .._core.types import Array, Floats, Ints, Matrix

BATCH_SIZE = 4


class RowMatrix(NamedTuple):
    """A row-major matrix: dense, or in CSR format with an empty `dense`.

    Using one type for both formats means that each function is compiled only once.
    """

    dense: Floats
    indptr: Ints
    indices: Ints
    values: Floats


class PackedPoints(NamedTuple):
    """Points in feature-major order, with their squared norms.

    For sparse points, `features` has one row per feature. Dense points are grouped into packs of
    `LANE_COUNT` points. Each is one row of `features.dense`, ordered by feature, so it is read
    sequentially while its sums stay in registers.
    """

    features: RowMatrix
    squared_norms: Floats


_EMPTY_INTS, _EMPTY_FLOATS, _EMPTY_MATRIX = np.empty(0, np.int64), np.empty(0), np.empty((0, 0))


def to_row_matrix(x: Matrix) -> RowMatrix:
    if not is_sparse(x):
        return RowMatrix(to_jit_array(x, np.float64), _EMPTY_INTS, _EMPTY_INTS, _EMPTY_FLOATS)
    rows = x.tocsr()
    return RowMatrix(
        _EMPTY_MATRIX,
        to_jit_array(rows.indptr, np.int64),
        to_jit_array(rows.indices, np.int64),
        to_jit_array(rows.data, np.float64),
    )


def pack_points(x: Matrix) -> PackedPoints:
    """Pack the rows of `x`. Dense points are zero-padded to a multiple of the SIMD width."""
    row_count, column_count = x.shape
    if is_sparse(x):
        features = to_row_matrix(x.T)
    else:
        packs = allocate_aligned((pad_length(row_count) // LANE_COUNT, column_count * LANE_COUNT))
        _fill_packs(to_jit_array(x, np.float64), packs)
        features = RowMatrix(packs, _EMPTY_INTS, _EMPTY_INTS, _EMPTY_FLOATS)
    squared_norms = np.zeros(pad_length(row_count))
    _fill_squared_norms(features, squared_norms)
    return PackedPoints(features, squared_norms)


def drop_empty_columns(*matrices: Matrix) -> list[Matrix]:
    """Drop the columns that are empty in all sparse `matrices`, if columns outnumber entries.

    Time and memory then depend on the number of stored entries instead of the number of columns.
    """
    from scipy.sparse import csr_array

    if matrices[0].shape[1] <= sum(x.nnz for x in matrices):
        return list(matrices)
    used_columns = np.unique(np.concatenate([[0], *(x.indices for x in matrices)]))
    return [
        csr_array(
            (x.data, np.searchsorted(used_columns, x.indices), x.indptr),
            (x.shape[0], len(used_columns)),
        )
        for x in matrices
    ]


@jit_entry
def _fill_packs(x: Floats, packs: Floats) -> None:
    for t in range(len(x)):
        point, pack = x[t], packs[t // LANE_COUNT, t % LANE_COUNT :]
        for feature in range(len(point)):
            pack[feature * LANE_COUNT] = point[feature]


@jit_entry
def _fill_squared_norms(features: RowMatrix, squared_norms: Floats) -> None:
    for entry in range(len(features.values)):
        squared_norms[features.indices[entry]] += features.values[entry] * features.values[entry]
    for pack_index in range(len(features.dense)):
        pack, total = features.dense[pack_index], broadcast_scalar(0.0)
        for offset in range(0, len(pack), LANE_COUNT):
            total = total + load_vector(pack, offset) * load_vector(pack, offset)
        store_vector(squared_norms, pack_index * LANE_COUNT, total)


@jit_helper
def fill_feature(feature: int, packs: Floats, out: Floats) -> None:
    for pack_index in range(len(packs)):
        store_vector(
            out, pack_index * LANE_COUNT, load_vector(packs[pack_index], feature * LANE_COUNT)
        )


@jit_helper
def fill_inner_products(query: Floats, packs: Floats, out: Floats) -> None:
    for pack_index in range(len(packs)):
        pack, total = packs[pack_index], broadcast_scalar(0.0)
        for feature in range(len(query)):
            total = total + query[feature] * load_vector(pack, feature * LANE_COUNT)
        store_vector(out, pack_index * LANE_COUNT, total)


@jit_helper
def fill_batch_products(queries: Floats, batch: Ints, packs: Floats, out: Floats) -> None:
    """Apply `fill_inner_products` to several queries in one pass over `packs`.

    Memory bandwidth is the bottleneck. Queries are processed in pairs, because the sums of two
    queries fill the registers of a processor without AVX-512.
    """
    for pack_index in range(len(packs)):
        pack = packs[pack_index]
        for first in range(0, len(batch), 2):
            second = min(first + 1, len(batch) - 1)
            query, other_query = queries[batch[first]], queries[batch[second]]
            total = other_total = broadcast_scalar(0.0)
            for feature in range(len(query)):
                values = load_vector(pack, feature * LANE_COUNT)
                total = total + query[feature] * values
                other_total = other_total + other_query[feature] * values
            store_vector(out[first], pack_index * LANE_COUNT, total)
            store_vector(out[second], pack_index * LANE_COUNT, other_total)


@jit_helper
def add_scaled(total: Floats, factor: float, values: Array) -> None:
    for t in range(len(total)):
        total[t] += factor * values[t]


@jit_helper
def fill_squared_distances(query: Floats, packs: Floats, out: Floats) -> None:
    """Compute squared distances from coordinate differences, which avoids cancellation."""
    for pack_index in range(len(packs)):
        pack, total = packs[pack_index], broadcast_scalar(0.0)
        for feature in range(len(query)):
            differences = load_vector(pack, feature * LANE_COUNT) - query[feature]
            total = total + differences * differences
        store_vector(out, pack_index * LANE_COUNT, total)


@jit_helper
def fill_sparse_products(rows: RowMatrix, row: int, features: RowMatrix, out: Floats) -> None:
    out[:] = 0.0
    for entry in range(rows.indptr[row], rows.indptr[row + 1]):
        feature, value = rows.indices[entry], rows.values[entry]
        points = features.indices[features.indptr[feature] : features.indptr[feature + 1]]
        values = features.values[features.indptr[feature] :]
        for k in range(len(points)):
            out[np.uint64(points[k])] += value * values[k]


@jit_helper
def convert_products_to_distances(
    query_squared_norm: float, squared_norms: Floats, products: Floats
) -> None:
    for t in range(len(products)):
        products[t] = query_squared_norm + squared_norms[t] - 2 * products[t]
