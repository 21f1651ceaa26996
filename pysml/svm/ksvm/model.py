"""A fitted `ksvm` model on arrays, and its predictions."""

from dataclasses import dataclass

import numpy as np

from ..._core.errors import InputError
from ..._core.scaling import Scaling
from ..._core.types import Array, Floats, Ints
from ..decision import compute_kernel_sums
from ..dual_problem import SVMType
from ..kernels import LINEAR, PRECOMPUTED, Kernel
from ..probability import evaluate_sigmoid
from .coupling import couple_probabilities
from .kernels import KernelFunction, split_rows


@dataclass(frozen=True)
class KSVMModel:
    """One kernel expansion per class pair, or a single expansion if there are no classes.

    A positive decision value favors the second class of a pair. The coefficient `coefs[v, c]` of
    the support vector `v` belongs to the expansion `expansion_indices[v, c]`. If `kernel` is None,
    new data are kernel values with one column per support vector.
    """

    svm_type: SVMType
    kernel: KernelFunction | None
    classes: Ints  # the sorted codes that occur in the response
    support: Ints  # sorted indices of training rows
    vectors: Floats
    coefs: Floats
    expansion_indices: Ints
    offsets: Floats
    objectives: Floats
    x_scaling: Scaling | None = None
    y_scaling: Scaling | None = None
    sigmoids: Floats | None = None  # Platt's A and B for each class pair
    laplace_width: float | None = None  # of a regression's errors, in the unit of the response
    has_r_anova: bool = False  # whether predictions reproduce R's wrong ANOVA kernel

    def predict(self, x: Floats) -> Array:
        """Return class codes, regression values, or for novelty detection a mask of inliers."""
        return self.convert_decisions(self.compute_decision_values(x))

    def predict_probabilities(
        self, x: Floats, coupler: str = "minpair", r_coupling: bool = False
    ) -> Floats:
        """Return the probabilities of `classes`, with one row per row of `x`."""
        if self.sigmoids is None:
            raise InputError("Probabilities need a classifier that has prob_model=True.")
        slopes, intercepts = self.sigmoids.T
        pairwise = 1 - evaluate_sigmoid(self.compute_decision_values(x), slopes, intercepts)
        return couple_probabilities(pairwise, len(self.classes), coupler, r_coupling)

    def compute_decision_values(self, x: Floats) -> Floats:
        """Return one column per expansion for the unscaled rows `x`."""
        return self.evaluate_expansions(self.x_scaling.transform(x) if self.x_scaling else x)

    def evaluate_expansions(self, x: Floats) -> Floats:
        """Return one column per expansion for the scaled rows `x`."""
        kernel = Kernel(PRECOMPUTED) if self.kernel is None else self.kernel.to_solver_kernel()
        if kernel is not None and kernel.kind == LINEAR and len(self.offsets) == 1:
            return x @ (self.vectors.T @ self.coefs) - self.offsets
        if kernel is not None:
            return self._sum_terms(kernel, x) - self.offsets
        assert self.kernel is not None
        function = self.kernel.distribute_degree() if self.has_r_anova else self.kernel
        sums = np.empty((len(x), len(self.offsets)))
        for rows in split_rows(len(x), len(self.vectors)):
            values = function.compute_matrix(x[rows], self.vectors)
            sums[rows] = self._sum_terms(Kernel(PRECOMPUTED), values)
        return sums - self.offsets

    def convert_decisions(self, decisions: Floats) -> Array:
        """Return the predictions for `decisions`. A tie of votes selects the first class."""
        if self.svm_type is SVMType.ONE_CLASS:
            return decisions[:, 0] > 0
        if self.svm_type.is_regression:
            values = decisions[:, 0]
            return self.y_scaling.inverse_transform(values) if self.y_scaling else values
        if len(self.classes) == 2:
            return np.where(decisions[:, 0] > 0, self.classes[1], self.classes[0])
        return self.classes[self.count_votes(decisions).argmax(axis=1)]

    def count_votes(self, decisions: Floats) -> Floats:
        """Return the number of pairs that each class wins. A decision value of 0 casts no vote."""
        class_count, start = len(self.classes), 0
        votes = np.zeros((len(decisions), class_count))
        for first in range(class_count - 1):
            block = decisions[:, start : start + class_count - 1 - first]
            votes[:, first] += (block < 0).sum(axis=1)
            votes[:, first + 1 :] += block > 0
            start += block.shape[1]
        return votes

    def _sum_terms(self, kernel: Kernel, x: Floats) -> Floats:
        return compute_kernel_sums(kernel, self.vectors, self.coefs, self.expansion_indices, x)


def assemble_expansions(
    classes: Ints, y: Array, pair_rows: list[Ints], pair_coefs: list[Floats]
) -> tuple[Ints, Floats, Ints]:
    """Return `support`, `coefs` and `expansion_indices`, given each expansion's rows and terms."""
    class_count = len(classes)
    coefs = np.zeros((len(y), max(class_count - 1, 1)))
    expansion_indices = np.zeros(coefs.shape, np.int64)
    if class_count <= 2:
        coefs[pair_rows[0], 0] = pair_coefs[0]
    else:
        pairs = zip(*np.triu_indices(class_count, 1), pair_rows, pair_coefs, strict=True)
        for pair_index, (first, second, rows, values) in enumerate(pairs):
            columns = np.where(y[rows] == classes[first], second - 1, first)
            coefs[rows, columns], expansion_indices[rows, columns] = values, pair_index
    support = np.flatnonzero(coefs.any(axis=1))
    return support, coefs[support], expansion_indices[support]
