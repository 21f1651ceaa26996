"""Dense double-precision kernel matrices, for the methods that need every entry."""

import numpy as np

from .._core.errors import InputError
from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.jit.simd_scalar import allocate_aligned
from .._core.progress import track_progress
from .._core.types import Floats
from .decision import compute_kernel_sums
from .feature_storage import BATCH_SIZE, fill_inner_products, fill_squared_distances, pack_points
from .kernels import LINEAR, PRECOMPUTED, RADIAL, Kernel, fill_kernel_values

MAX_ROWS = 20_000
_TILE_COLUMNS = 512
_ENTRIES_PER_BLOCK = 2**20
_OPERATIONS_PER_INTERRUPT_CHECK = 10**9  # a fraction of a second


def compute_kernel_matrix(kernel: Kernel, x: Floats, z: Floats) -> Floats:
    """Return the matrix of `K(x[i], z[j])`.

    Equal rows give identical entries, so the matrix is exactly symmetric if `x` equals `z`.
    """
    if len(x) * len(z) > MAX_ROWS**2:
        raise InputError(
            f"A kernel matrix of {len(x):,} by {len(z):,} exceeds the limit of "
            f"{MAX_ROWS:,} squared. SVC and SVR do not store the kernel matrix."
        )
    values, queries = (
        allocate_aligned((len(x), len(z)), allocate=np.empty),
        to_jit_array(x, np.float64),
    )
    # The second term accounts for the operating system zeroing each row's memory on first write.
    block_rows = (
        _OPERATIONS_PER_INTERRUPT_CHECK // (_TILE_COLUMNS * (20 + x.shape[1]) + 100 * len(z)) + 1
    )
    with track_progress("Computing the kernel") as report:
        for start in range(0, len(z), _TILE_COLUMNS):
            points = pack_points(z[start : start + _TILE_COLUMNS])
            packs, workspace = (
                points.features.dense,
                allocate_aligned((2, len(points.squared_norms))),
            )
            for rows in (
                slice(offset, offset + block_rows) for offset in range(0, len(x), block_rows)
            ):
                if not _fill_columns(kernel, queries[rows], packs, start, workspace, values[rows]):
                    raise InputError(
                        "The kernel values overflow or are missing. Check and scale the data."
                    )
                report(start / len(z))
    return values


@jit_entry
def _fill_columns(
    kernel: Kernel, x: Floats, packs: Floats, start: int, workspace: Floats, out: Floats
) -> bool:
    """Fill the columns of `out` from index `start`, and return whether all values are finite."""
    arguments, values, nonfinite_count = workspace[0], workspace[1], 0
    for i in range(len(x)):
        if kernel.kind == RADIAL:
            fill_squared_distances(x[i], packs, arguments)
        else:
            fill_inner_products(x[i], packs, arguments)
        fill_kernel_values(kernel, arguments, values)
        row = out[i, start : start + len(values)]
        for t in range(len(row)):
            row[t] = values[t]
            nonfinite_count += not abs(row[t]) < np.inf
    return nonfinite_count == 0


def validate_kernel_matrix(gram: Floats) -> None:
    """Raise `InputError` unless `gram` is symmetric and positive semi-definite.

    Otherwise the problem is not convex, and a small duality gap does not imply optimality.
    """
    from .._core.blocked_cholesky import factorize_cholesky  # scipy.linalg is slow to import

    tolerance = 1e-6 * max(float(np.abs(gram.diagonal()).max()), np.finfo(float).tiny)
    if np.abs(gram - gram.T).max() > tolerance:
        raise InputError("The kernel matrix is not symmetric.")
    try:
        factorize_cholesky(gram + np.diag(np.full(len(gram), tolerance)))
    except np.linalg.LinAlgError:
        raise InputError("The kernel matrix is not positive semi-definite.") from None


def evaluate_expansions(kernel: Kernel, vectors: Floats, coefs: Floats, x: Floats) -> Floats:
    """Return `K(x, vectors) @ coefs.T`, one column per row of `coefs`."""
    support = np.flatnonzero(coefs.any(axis=0))
    if not (len(support) and x.shape[0]):
        return np.zeros((x.shape[0], len(coefs)))
    if kernel.kind == PRECOMPUTED:
        return x @ coefs.T
    if kernel.kind == LINEAR:
        return x @ (vectors.T @ coefs.T)
    vectors, coefs = vectors[support], coefs[:, support].T
    if coefs.shape[1] <= BATCH_SIZE:
        return compute_kernel_sums(kernel, vectors, coefs, np.indices(coefs.shape)[1], x)
    block_rows = _ENTRIES_PER_BLOCK // len(support) + 1
    blocks = (x[start : start + block_rows] for start in range(0, x.shape[0], block_rows))
    return np.concatenate(
        [compute_kernel_matrix(kernel, block, vectors) @ coefs for block in blocks]
    )
