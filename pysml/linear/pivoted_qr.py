"""The Householder QR decomposition in LINPACK's packed form, with dependent columns last."""

from typing import NamedTuple

import numpy as np

from .._core.types import Floats, Ints


class PackedQR(NamedTuple):
    """R is the upper triangle of `packed`. The reflectors are below it, after `leading_entries`."""

    packed: Floats
    leading_entries: Floats
    pivots: Ints
    rank: int

    def apply_q(self, y: Floats, is_transposed: bool = False) -> Floats:
        """Multiply the matrix `y` by the first `rank` reflections, or by their transpose."""
        result = np.array(y, float)
        for k in range(min(self.rank, len(y) - 1))[:: 1 if is_transposed else -1]:
            reflector = np.append(self.leading_entries[k], self.packed[k + 1 :, k])
            _reflect_columns(reflector, result[k:])
        return result


def decompose_qr(x: Floats, tolerance: float) -> PackedQR:
    """Decompose `x`. A column is dependent if less than `tolerance` of its norm remains."""
    packed, (row_count, column_count) = np.array(x, float, order="F"), x.shape
    norms = np.linalg.norm(packed, axis=0)
    thresholds = tolerance * np.where(norms > 0, norms, 1)
    pivots, leading_entries, rank = np.arange(column_count), np.zeros(column_count), column_count
    for k in range(min(x.shape)):
        while k < rank and np.linalg.norm(packed[k:, k]) < thresholds[pivots[k]]:
            packed[:, k:], pivots[k:] = np.roll(packed[:, k:], -1, 1), np.roll(pivots[k:], -1)
            rank -= 1
        if k == row_count - 1:
            leading_entries[k:] = np.abs(packed[k, k:])
        elif norm := np.linalg.norm(packed[k:, k]):
            signed_norm = -norm if packed[k, k] < 0 else norm
            reflector = packed[k:, k] / signed_norm
            reflector[0] += 1
            _reflect_columns(reflector, packed[k:, k + 1 :])
            packed[k, k], packed[k + 1 :, k] = -signed_norm, reflector[1:]
            leading_entries[k] = reflector[0]
    return PackedQR(packed, leading_entries, pivots, min(rank, row_count))


def _reflect_columns(reflector: Floats, columns: Floats) -> None:
    columns -= np.outer(reflector, reflector @ columns / reflector[0])
