"""The penalized Hessian H = X'WX + S of one fit, and traces that involve its derivatives.

H_j and H_jk are derivatives with respect to the log smoothing parameters, and S_j is penalty j
times its smoothing parameter. The matrix arguments `a` and `b` must be symmetric.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..._core.types import Floats
from ...linear.gram_matrix import compute_row_quadratic_forms, compute_weighted_grams
from .irls_weights import WeightDerivatives

# The derivatives of W add a term of order 1 / n to the traces of pairs, which only the criterion's
# Hessian uses. From twice this many rows, that term is estimated from a systematic sample.
_SAMPLE_ROW_COUNT = 10_000


class SampledMatrix(NamedTuple):
    """A model matrix `x`, and a contiguous copy `sample` of every `stride`-th row."""

    x: Floats
    stride: int
    sample: Floats

    @classmethod
    def from_matrix(cls, x: Floats) -> "SampledMatrix":
        stride = max(len(x) // _SAMPLE_ROW_COUNT, 1)
        return cls(x, stride, np.asfortranarray(x[::stride]))


class PenalizedHessian:
    """H for weights that do not depend on the coefficients, so that H_j = S_j.

    `cholesky` is the upper triangular factor of H, `penalty` is the diagonal of S, and
    `penalty_terms[j]` is the diagonal of S_j for each free smoothing parameter.
    """

    def __init__(self, cholesky: Floats, penalty: Floats, penalty_terms: Floats) -> None:
        self.cholesky, self.penalty, self.penalty_terms = cholesky, penalty, penalty_terms

    @cached_property
    def inverse(self) -> Floats:
        cholesky_inverse = lapack.dtrtri(self.cholesky)[0]
        return cholesky_inverse @ cholesky_inverse.T

    @property
    def edf(self) -> float:
        """The effective degrees of freedom of the model, tr(H^-1 X'WX)."""
        return len(self.penalty) - float(self.inverse.diagonal() @ self.penalty)

    def compute_traces(self, a: Floats) -> tuple[Floats, Floats]:
        """Compute tr(A H_j) and tr(A H_jk)."""
        first = self.penalty_terms @ a.diagonal()
        return first, np.diag(first)

    def compute_pair_traces(self, a: Floats, b: Floats) -> Floats:
        """Compute tr(A H_j B H_k)."""
        return self.penalty_terms @ (a * b) @ self.penalty_terms.T

    def compute_penalty_traces(self, a: Floats) -> Floats:
        """Compute tr(A H_j A S_k)."""
        return self.penalty_terms @ (a * a) @ self.penalty_terms.T


class ReweightedHessian(PenalizedHessian):
    """H for weights that depend on the smoothing parameters through the linear predictor.

    `eta_derivatives` has one row per smoothing parameter. `contract_second_derivatives(v)` returns
    the inner products of v with the second derivatives of the coefficients.
    """

    def __init__(
        self,
        hessian: PenalizedHessian,
        matrix: SampledMatrix,
        weight_derivatives: WeightDerivatives,
        eta_derivatives: Floats,
        contract_second_derivatives: Callable[[Floats], Floats],
    ) -> None:
        super().__init__(hessian.cholesky, hessian.penalty, hessian.penalty_terms)
        self._x, self._weight_derivatives = matrix.x, weight_derivatives
        self._eta_derivatives = eta_derivatives
        self._contract_second_derivatives = contract_second_derivatives
        stride = matrix.stride
        weights = eta_derivatives[:, ::stride] * (stride * weight_derivatives.first[::stride])
        self._first_derivatives = compute_weighted_grams(matrix.sample, weights)
        diagonal = np.arange(len(hessian.cholesky))
        self._first_derivatives[:, diagonal, diagonal] += self.penalty_terms

    def compute_traces(self, a: Floats) -> tuple[Floats, Floats]:
        (first, second), quadratic_forms = (
            super().compute_traces(a),
            compute_row_quadratic_forms(self._x, a),
        )
        first_weights = self._weight_derivatives.first * quadratic_forms
        second_weights = self._weight_derivatives.second * quadratic_forms
        direct = compute_weighted_grams(self._eta_derivatives.T, second_weights[None])[0]
        indirect = self._contract_second_derivatives(first_weights @ self._x)
        return first + self._eta_derivatives @ first_weights, second + direct + indirect

    def compute_pair_traces(self, a: Floats, b: Floats) -> Floats:
        derivatives = self._first_derivatives
        return np.tensordot(a @ derivatives, derivatives @ b, ((1, 2), (1, 2)))

    def compute_penalty_traces(self, a: Floats) -> Floats:
        return ((a @ self._first_derivatives) * a).sum(axis=2) @ self.penalty_terms.T
