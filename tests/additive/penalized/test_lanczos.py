"""The Lanczos eigensolver of the thin plate basis."""

import numpy as np
import pytest

from pysml.additive.penalized.lanczos import compute_leading_eigenpairs


@pytest.mark.parametrize("knot_count", [12, 60, 400])
def test_lanczos_finds_leading_eigenpairs_of_implicit_and_dense_matrices(knot_count):
    knots = np.sort(np.random.default_rng(knot_count).lognormal(size=knot_count))
    matrix = np.abs(knots - knots[:, None]) ** 3 / 12
    spectrum = np.linalg.eigvalsh(matrix)
    expected = np.sort(spectrum[np.abs(spectrum).argsort()[-8:]])[::-1]
    for representation in (knots[None], matrix):
        eigenvalues, eigenvectors = compute_leading_eigenpairs(representation, 8)
        np.testing.assert_allclose(eigenvalues, expected, 1e-7)
        np.testing.assert_allclose(
            eigenvectors @ matrix, eigenvalues[:, None] * eigenvectors, atol=1e-9 * spectrum[-1]
        )
