"""The margin geometry and the duality gap of a two-class SVM."""

import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._core.dataframes import is_sparse
from .._core.errors import InputError
from .._core.types import Floats, Matrix
from ..io.storable import Storable


@dataclass(frozen=True)
class Margins(Storable):
    """The margin width, slacks and objective values of a two-class SVM.

    The primal problem is to minimize `|w|^2 / 2 + sum(cost * slack)`. Lengths are measured in the
    kernel's feature space, after any scaling.

    Attributes
    ----------
    width : float
        The distance between the two margin boundaries, `2 / |w|`.
    slacks : ndarray of shape (n_samples,)
        The hinge loss `max(0, 1 - y f(x))` of each training row. A value above 1 means that the row
        is misclassified.
    distances : ndarray of shape (n_samples,)
        The signed distance of each training row to the decision boundary, positive if the row is
        classified correctly.
    primal : float
        The primal objective, an upper bound on the optimum.
    dual : float
        The dual objective, a lower bound on the optimum.
    gap : float
        The duality gap, `primal - dual`.
    """

    width: float
    slacks: Floats
    distances: Floats
    primal: float
    dual: float

    @property
    def gap(self) -> float:
        """The duality gap, which bounds the distance of `primal` from the optimum."""
        return self.primal - self.dual


def compute_margins(decisions: Floats, signs: Floats, coefs: Floats, costs: Floats) -> Margins:
    """Return the `Margins` of a solution. An infinite cost denotes a hard margin.

    `coefs` holds `y * alpha` for every training row.
    """
    # The intercept cancels, because `coefs` sums to 0.
    squared_norm = max(float(coefs @ decisions), 0.0)
    slacks = np.maximum(1 - signs * decisions, 0)
    with np.errstate(divide="ignore", invalid="ignore"):  # w = 0 has an infinite margin
        inverse_norm = 1 / np.sqrt(squared_norm)
        distances = signs * decisions * inverse_norm
    return Margins(
        width=float(2 * inverse_norm),
        slacks=slacks,
        distances=distances,
        primal=squared_norm / 2 + float(np.where(np.isinf(costs), 0, costs) @ slacks),
        dual=float(np.abs(coefs).sum()) - squared_norm / 2,
    )


def compute_half_widths(coefs: Floats, gram: Floats) -> Floats:
    """Return the margin `1 / |w|` of the kernel expansion in each row of `coefs`."""
    with np.errstate(divide="ignore"):  # w = 0 has an infinite margin
        return np.maximum(np.sum(coefs * (coefs @ gram), axis=1), 0) ** -0.5


class MarginsMixin:
    """The `margins` method of two-class SVM estimators."""

    classes_: Any
    decision_function: Any
    _prepare_new_features: Any

    def _store_dual_solution(self, x: Matrix, signs: Floats, coefs: Floats, costs: Floats) -> None:
        """Store the dual solution, and a checksum that lets `margins` recognize `x`."""
        self._dual, self._checksum = (signs, coefs, costs), _compute_checksum(x)

    def margins(self, X: Any) -> Margins:
        """Compute the margin width, the slacks and the duality gap of a two-class fit.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training data, with rows in the same order as in `fit`.

        Returns
        -------
        Margins
            An object with `width`, each row's `slacks` and `distances`, the objectives `primal` and
            `dual`, and their difference `gap`. Lengths are measured in the kernel's feature space,
            after any scaling.

        Raises
        ------
        InputError
            If the model has more than two classes, or `X` is not the training data.
        """
        decisions = self.decision_function(X)
        if len(self.classes_) > 2:
            raise InputError("margins() needs a model with two classes.")
        if _compute_checksum(self._prepare_new_features(X)) != self._checksum:
            raise InputError(
                "margins() needs the X that the model was fitted to, in the same row order."
            )
        return compute_margins(decisions, *self._dual)


def _compute_checksum(x: Matrix) -> int:
    return zlib.crc32(np.ascontiguousarray(x.data if is_sparse(x) else x).data)
