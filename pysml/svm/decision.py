"""Evaluation of kernel expansions on new data, in tiles of rows.

Each kernel value is added directly to its output sums, so the matrix of kernel values between the
rows and the support vectors is never allocated.
"""

from typing import NamedTuple

import numpy as np

from .._core.dataframes import is_sparse, to_csr
from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.jit.simd_scalar import allocate_aligned, pad_length
from .._core.parallel import iterate_tasks
from .._core.progress import track_progress
from .._core.types import Floats, Ints, Matrix
from .feature_storage import (
    BATCH_SIZE,
    PackedPoints,
    RowMatrix,
    add_scaled,
    convert_products_to_distances,
    drop_empty_columns,
    fill_batch_products,
    fill_feature,
    fill_sparse_products,
    fill_squared_distances,
    pack_points,
    to_row_matrix,
)
from .kernels import PRECOMPUTED, RADIAL, Kernel, fill_kernel_values

_DENSE_TILE_ROWS = 256
_SPARSE_TILE_ROWS = 8192
_MAX_SUMS_PER_TILE, _MAX_SUMS_PER_TASK = 2**16, 2**20
_OPERATIONS_PER_TASK = 2e7  # about one millisecond
# If gamma times a squared norm exceeds this value, computing distances from norms and inner
# products has a cancellation error above 1e-12.
_CANCELLATION_THRESHOLD = 2e3


class _ExpansionTerms(NamedTuple):
    vectors: RowMatrix
    squared_norms: Floats
    coefs: Floats
    output_indices: Ints
    uses_differences: bool  # compute squared distances from coordinate differences


def compute_kernel_sums(
    kernel: Kernel,
    vectors: Matrix,
    coefs: Floats,
    output_indices: Ints,
    x: Matrix,
    n_jobs: int | None = None,
) -> Floats:
    """Return the sums of `coef * K(vector, row)` for each row of `x`.

    The term with the coefficient `coefs[v, c]` is added to the output column `output_indices[v,
    c]`. For a precomputed kernel, `x` has one column per vector.
    """
    if is_sparse(vectors) or is_sparse(x):
        vectors, x = drop_empty_columns(to_csr(vectors), to_csr(x))
    squared_norms = pack_points(vectors).squared_norms
    has_cancellation = (
        kernel.kind == RADIAL
        and kernel.gamma * squared_norms.max(initial=0) > _CANCELLATION_THRESHOLD
    )
    terms = _ExpansionTerms(
        to_row_matrix(vectors),
        squared_norms,
        to_jit_array(coefs, np.float64),
        to_jit_array(output_indices, np.int64),
        uses_differences=bool(has_cancellation) and not is_sparse(x),
    )
    row_count, output_count = x.shape[0], int(output_indices.max(initial=0)) + 1
    tile_rows = _SPARSE_TILE_ROWS if is_sparse(x) else _DENSE_TILE_ROWS
    tile_rows = min(
        tile_rows, pad_length(_MAX_SUMS_PER_TILE // output_count + 1), pad_length(max(row_count, 1))
    )
    entries_per_row = x.nnz / max(row_count, 1) if is_sparse(x) else vectors.shape[1]
    operations_per_row = len(coefs) * (20 + entries_per_row)
    max_task_rows = min(
        _OPERATIONS_PER_TASK / (operations_per_row + 1), _MAX_SUMS_PER_TASK / output_count
    )
    task_rows = tile_rows * max(int(max_task_rows / tile_rows), 1)

    def sum_task_rows(start: int) -> Floats:
        rows = x[start : start + task_rows]
        out = np.empty((rows.shape[0], output_count))
        batch = np.empty(BATCH_SIZE, np.int64)
        workspace = allocate_aligned((BATCH_SIZE + 1 + output_count, tile_rows))
        for offset in range(0, len(out), tile_rows):
            points = pack_points(rows[offset : offset + tile_rows])
            _sum_tile(kernel, terms, points, batch, workspace, out[offset : offset + tile_rows])
        return out

    if 0 < row_count <= task_rows:
        return sum_task_rows(0)
    values, starts = np.empty((row_count, output_count)), range(0, row_count, task_rows)
    with track_progress("Predicting") as report:
        results = iterate_tasks(sum_task_rows, starts, n_jobs)
        for start, task_values in zip(starts, results, strict=True):
            values[start : start + task_rows] = task_values
            report(start / row_count)
    return values


@jit_entry
def _sum_tile(
    kernel: Kernel,
    terms: _ExpansionTerms,
    points: PackedPoints,
    batch: Ints,
    workspace: Floats,
    out: Floats,
) -> None:
    """Write the kernel sums of one tile of `points` to `out`.

    The rows of `workspace` hold `BATCH_SIZE` kernel arguments, the kernel values, and the running
    total of each output.
    """
    padded_count, features, vectors = len(points.squared_norms), points.features, terms.vectors
    is_dense, values = len(vectors.indptr) == 0, workspace[BATCH_SIZE, :padded_count]
    totals = workspace[BATCH_SIZE + 1 :]
    for total in totals:
        total[:] = 0.0
    for batch_start in range(0, len(terms.coefs), BATCH_SIZE):
        batch_size = min(BATCH_SIZE, len(terms.coefs) - batch_start)
        is_batched = is_dense and not terms.uses_differences and kernel.kind != PRECOMPUTED
        if is_batched:
            for batch_index in range(batch_size):
                batch[batch_index] = batch_start + batch_index
            fill_batch_products(vectors.dense, batch[:batch_size], features.dense, workspace)
        for vector in range(batch_start, batch_start + batch_size):
            arguments = workspace[vector - batch_start, :padded_count]
            if kernel.kind == PRECOMPUTED:
                fill_feature(vector, features.dense, arguments)
            elif not is_dense:
                fill_sparse_products(vectors, vector, features, arguments)
            elif terms.uses_differences:
                fill_squared_distances(vectors.dense[vector], features.dense, arguments)
            if kernel.kind == RADIAL and not terms.uses_differences:
                convert_products_to_distances(
                    terms.squared_norms[vector], points.squared_norms, arguments
                )
            fill_kernel_values(kernel, arguments, values)
            for column in range(terms.coefs.shape[1]):
                total = totals[terms.output_indices[vector, column], :padded_count]
                add_scaled(total, terms.coefs[vector, column], values)
    for t in range(len(out)):
        for column in range(len(totals)):
            out[t, column] = totals[column, t]
