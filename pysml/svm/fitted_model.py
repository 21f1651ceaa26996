"""A fitted SVM in e1071's layout, shared by the estimators and the R interface."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from .._core.dataframes import is_sparse
from .._core.errors import InputError
from .._core.types import Array, Floats, Ints, Matrix
from . import probability
from .decision import compute_kernel_sums
from .dual_problem import SVMParameters, SVMType
from .kernels import LINEAR, PRECOMPUTED


@dataclass(frozen=True)
class SVMModel:
    """The support vectors, coefficients and intercepts of a fitted SVM.

    Classes are in order of first appearance, and class pairs in the order (0, 1), (0, 2), ..., (1,
    2), ... Support vectors are grouped by class. For the pair i < j, the coefficients of class i
    are in column j - 1 of `coefs`, and those of class j are in column i. A positive decision value
    favors class i.
    """

    parameters: SVMParameters
    classes: Ints  # class codes; empty except for classification
    support_counts: Ints  # number of support vectors per class
    support: Ints  # training row indices of the support vectors
    support_vectors: Matrix
    coefs: Floats
    rho: Floats
    iteration_counts: Ints
    costs: Floats  # per decision function, before row weights are applied
    sigmoid_parameters: Floats | None = None  # Platt's A and B per class pair
    sigma: float | None = None  # Laplace scale of a calibrated regression's residuals

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        """The indices into `classes` of the first and the second class of each pair."""
        first, second = np.array([*combinations(range(len(self.classes)), 2)], int).reshape(-1, 2).T
        return first, second

    @cached_property
    def coef_pair_indices(self) -> Ints:
        """The index of the decision function that each entry of `coefs` belongs to."""
        class_count = len(self.classes)
        if class_count <= 2:
            return np.zeros(self.coefs.shape, np.int64)
        pair_indices = np.zeros((class_count, class_count), np.int64)
        pair_indices[self.pairs] = pair_indices[self.pairs[::-1]] = np.arange(len(self.rho))
        return np.repeat(
            pair_indices[~np.eye(class_count, dtype=bool)].reshape(class_count, class_count - 1),
            self.support_counts,
            axis=0,
        )

    @cached_property
    def weights(self) -> Matrix:
        """The normal vectors of a linear SVM, one row per decision function."""
        from scipy.sparse import csr_array

        if not is_sparse(self.support_vectors) and len(self.rho) == 1:
            return np.einsum("vc,vf->cf", self.coefs, self.support_vectors)
        rows = np.repeat(np.arange(len(self.coefs)), self.coefs.shape[1])
        entries = (self.coefs.ravel(), (self.coef_pair_indices.ravel(), rows))
        return csr_array(entries, shape=(len(self.rho), len(self.coefs))) @ self.support_vectors

    def compute_decision_values(
        self, x: Matrix, n_jobs: int | None = None, *, use_r_summation_order: bool = False
    ) -> Floats:
        """Return the decision values of `x`, one column per decision function.

        With `use_r_summation_order`, a linear SVM sums over its support vectors instead of using
        `weights`, which rounds differently.
        """
        kernel = self.parameters.kernel
        if not len(self.coefs):
            return np.zeros((x.shape[0], len(self.rho))) - self.rho
        if kernel.kind == LINEAR and not use_r_summation_order:
            values = self._compute_linear_values(x, n_jobs)
        else:
            values = self._sum_kernel_terms(
                x[:, self.support] if kernel.kind == PRECOMPUTED else x, n_jobs
            )
        if not np.isfinite(values).all():
            raise InputError(
                "The kernel values overflow on the new data. Check that they have the units of the "
                "training data."
            )
        return values

    def _sum_kernel_terms(self, x: Matrix, n_jobs: int | None) -> Floats:
        kernel = self.parameters.kernel
        sums = compute_kernel_sums(
            kernel, self.support_vectors, self.coefs, self.coef_pair_indices, x, n_jobs
        )
        return sums - self.rho

    def _compute_linear_values(self, x: Matrix, n_jobs: int | None) -> Floats:
        output_indices = np.arange(len(self.rho))[:, None]
        values = compute_kernel_sums(
            self.parameters.kernel,
            self.weights,
            np.ones(output_indices.shape),
            output_indices,
            x,
            n_jobs,
        )
        values -= self.rho
        if x.shape[0]:
            # Rounding error determines the label of a row on the boundary, and is significant where
            # large coefficients cancel. Such rows are summed again in R's order.
            term_bound = (
                np.abs(self.coefs).sum()
                * _compute_max_magnitude(self.support_vectors)
                * _compute_max_magnitude(x)
            )
            has_cancellation = term_bound > 1e7 * np.abs(values).max(initial=1)
            uncertain_rows = np.flatnonzero(
                (np.abs(values) <= 1e-13 * term_bound).any(axis=1) | has_cancellation
            )
            if len(uncertain_rows):
                values[uncertain_rows] = self._sum_kernel_terms(x[uncertain_rows], n_jobs)
        return values

    def count_votes(self, decisions: Floats) -> Ints:
        """Return the number of pairs that each class wins, one column per entry of `classes`."""
        votes = np.zeros((len(self.classes), len(decisions)), np.int64)
        for i, j, first_wins in zip(*self.pairs, decisions.T > 0, strict=True):
            votes[i] += first_wins
            votes[j] += ~first_wins
        return votes.T

    def predict_from_decisions(self, decisions: Floats) -> Array:
        """Return class codes, one-class inlier flags or regression values.

        A tied vote selects the class that comes first in `classes`.
        """
        if self.parameters.svm_type.is_classification:
            return self.classes[self.count_votes(decisions).argmax(axis=1)]
        return (
            decisions[:, 0] > 0
            if self.parameters.svm_type is SVMType.ONE_CLASS
            else decisions[:, 0]
        )

    def compute_probabilities(self, decisions: Floats) -> Floats:
        """Return the class probabilities, one column per entry of `classes`."""
        if self.sigmoid_parameters is None:
            raise InputError("Probabilities need a classifier fitted with probability=True.")
        pairwise = probability.evaluate_sigmoid(
            decisions, self.sigmoid_parameters[:, 0], self.sigmoid_parameters[:, 1]
        )
        return probability.couple_pairwise_probabilities(pairwise, len(self.classes))


def _compute_max_magnitude(x: Matrix) -> float:
    return float(max(x.max(), -x.min()))
