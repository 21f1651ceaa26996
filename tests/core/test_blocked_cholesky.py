"""The blocked Cholesky factorization of large matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pysml._core import blocked_cholesky


@pytest.mark.parametrize("order", [30, 64, 101])
def test_blocked_cholesky_solves_linear_system(monkeypatch, order):
    for name, value in {
        "_MAX_UNBLOCKED_ROWS": 0,
        "_PANEL_SIZE": 32,
        "_MULTIPLICATIONS_PER_BLOCK": 5e4,
    }.items():
        monkeypatch.setattr(blocked_cholesky, name, value)
    root = np.random.default_rng(order).normal(size=(order, 2 * order))
    matrix, rhs = root @ root.T, root[:, :2]
    assert_allclose(matrix @ blocked_cholesky.solve_in_place(matrix.copy(), rhs), rhs, atol=1e-11)
    matrix[-1, -1] = 0
    with pytest.raises(np.linalg.LinAlgError):
        blocked_cholesky.factorize_cholesky(matrix)
