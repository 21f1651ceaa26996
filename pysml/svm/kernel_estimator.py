"""The base class of estimators that have kernel and scaling parameters."""

from typing import Any

import numpy as np

from .._core import input_validation
from .._core.dataframes import is_sparse
from .._core.errors import InputError
from .._core.estimator import declare_parameters
from .._core.scaling import Scaling, find_ignored_columns
from .._core.types import Bools, Floats, Matrix
from ..formula.estimator import DesignEstimator
from .kernels import KERNEL_NAMES, POLYNOMIAL, PRECOMPUTED, RADIAL, Kernel

_KIND_BY_NAME = {name: kind for kind, name in enumerate(KERNEL_NAMES)}
_KIND_BY_NAME |= {"poly": POLYNOMIAL, "rbf": RADIAL, "precomputed": PRECOMPUTED}


@declare_parameters
class KernelEstimator(DesignEstimator):
    """Validation of the kernel parameters, and evaluation of user-supplied kernels."""

    _accepts_sparse = True
    kernel: Any = "rbf"
    degree: int = 3
    gamma: float | str = "auto"
    coef0: float = 0.0
    scale: Any = True

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags

    @property
    def _kernel_kind(self) -> int:
        if callable(self.kernel):
            return PRECOMPUTED
        return _KIND_BY_NAME[
            input_validation.match_exact_option("kernel", self.kernel, list(_KIND_BY_NAME))
        ]

    def _select_scaled_columns(self, x: Matrix) -> tuple[Bools, bool]:
        """Return the mask of columns to standardize, and whether scaling is enabled.

        Sparse data, dummy variables and the input of a user-supplied kernel are never scaled.
        """
        if np.ndim(self.scale):
            is_selected = np.array(
                [input_validation.validate_boolean("scale", flag) for flag in self.scale]
            )
            if is_selected.shape != (self.n_features_in_,):
                raise InputError(f"scale needs one flag for each of {self.n_features_in_} columns.")
        else:
            is_selected = np.full(
                self.n_features_in_, input_validation.validate_boolean("scale", self.scale)
            )
        if is_sparse(x) or self._kernel_kind == PRECOMPUTED or not is_selected.any():
            return np.zeros(x.shape[1], dtype=bool), False
        return self._expand_numeric_mask(is_selected), True

    def _build_kernel(self, x: Matrix, scaled_columns: Bools) -> Kernel:
        """Return the validated kernel, resolving `gamma="auto"` or `gamma="scale"` on `x`."""
        gamma = self.gamma
        if isinstance(gamma, str):
            variance, is_used = 1.0, ~find_ignored_columns(x, scaled_columns)
            if (
                input_validation.match_exact_option("gamma", gamma, ("auto", "scale")) == "scale"
                and is_used.any()
            ):
                values = (
                    Scaling.from_matrix(x, scaled_columns).transform(x)[:, is_used]
                    if scaled_columns.any()
                    else x
                )
                variance = float((values * values).mean() - values.mean() ** 2) or 1.0
            gamma = 1 / (max(int(np.count_nonzero(is_used)), 1) * variance)
        return Kernel.from_arguments(self._kernel_kind, gamma, self.coef0, self.degree)

    def _prepare_training_input(self, x: Matrix) -> Matrix:
        """Return `x`, or the training kernel matrix if the kernel is user-supplied."""
        self._training_points = x.copy() if callable(self.kernel) else None
        if self._kernel_kind != PRECOMPUTED:
            return x
        gram = self._evaluate_user_kernel(self._training_points if callable(self.kernel) else x)
        if gram.shape[0] != gram.shape[1]:
            raise InputError(f"A precomputed kernel must be a square matrix, not {gram.shape}.")
        return gram

    def _prepare_prediction_input(self, X: Any) -> Matrix:
        x = self._prepare_new_features(X)
        return self._evaluate_user_kernel(x) if self._kernel_kind == PRECOMPUTED else x

    def _evaluate_user_kernel(self, x: Matrix) -> Floats:
        """Return the validated kernel matrix between `x` and the training points.

        With `kernel="precomputed"`, `x` is that matrix.
        """
        points = self._training_points
        gram = x if points is None else self.kernel(x, points)
        values = input_validation.to_float_array(
            "The kernel matrix", gram.toarray() if is_sparse(gram) else gram
        )
        if points is not None and values.shape != (x.shape[0], points.shape[0]):
            raise InputError(
                f"kernel(A, B) must return one row per row of A and one column per row of B, "
                f"not shape {values.shape}."
            )
        if not np.isfinite(values).all():
            raise InputError("The kernel matrix has missing or infinite values.")
        return values
