"""Squared Mahalanobis distances of many rows."""

import numpy as np

from .types import Floats

_ENTRIES_PER_BLOCK = 2**14  # keeps the temporary arrays of one block in the L2 cache


def compute_squared_distances(x: Floats, means: Floats, whitenings: Floats) -> Floats:
    """Return the squared norms of the rows of `(x - means[k]) @ whitenings[k]`, as the row k."""
    distances = np.empty((len(means), len(x)))
    block_length = max(_ENTRIES_PER_BLOCK // x.shape[1], 128)
    for start in range(0, len(x), block_length):
        # numpy's loops are fastest along the long axis, which is that of the rows.
        columns = np.ascontiguousarray(x[start : start + block_length].T)
        for mean, whitening, row in zip(means, whitenings, distances, strict=True):
            whitened = whitening.T @ (columns - mean[:, None])
            np.einsum("ij,ij->j", whitened, whitened, out=row[start : start + block_length])
    return distances
