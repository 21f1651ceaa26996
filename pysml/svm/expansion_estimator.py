"""The base class of estimators that fit `sum(coef * K(x, training_row)) + intercept`."""

from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from .._core.errors import InputError
from .._core.estimator import declare_parameters
from .._core.scaling import Scaling
from .._core.types import Floats, Ints
from .kernel_estimator import KernelEstimator
from .kernel_matrix import compute_kernel_matrix, evaluate_expansions, validate_kernel_matrix
from .kernels import LINEAR, POLYNOMIAL, PRECOMPUTED, SIGMOID


@declare_parameters
class ExpansionEstimator(KernelEstimator):
    """An estimator whose fitted function is a kernel expansion over the training rows.

    The defaults follow svmpath: no scaling, and the polynomial kernel `(1 + x.z)^degree`.
    """

    _accepts_sparse = False
    kernel: Any = "linear"
    gamma: float | str = 1.0
    coef0: float = 1.0
    scale: Any = False

    def _set_training_points(self, x: Floats) -> None:
        """Build the kernel and store the scaled points, or the matrix of a user-supplied kernel."""
        scaled_columns = self._select_scaled_columns(x)[0]
        self._kernel = self._build_kernel(x, scaled_columns)
        self._scaling = Scaling.from_matrix(x, scaled_columns)
        kind = self._kernel.kind
        if kind == SIGMOID or (kind == POLYNOMIAL and self._kernel.coef0 < 0):
            raise InputError(
                "This method needs a positive semi-definite kernel, which excludes the sigmoid "
                "kernel and a polynomial kernel with coef0 < 0. SVC accepts both."
            )
        self._points = self._prepare_training_input(
            self._scaling.transform(x) if scaled_columns.any() else x.copy()
        )
        if kind == PRECOMPUTED:
            validate_kernel_matrix(self._points)

    def _compute_gram_matrix(self, rows: Ints | None = None) -> Floats:
        """Return the kernel matrix of the training `rows`, by default of all rows."""
        if self._kernel.kind == PRECOMPUTED:
            return self._points if rows is None else self._points[np.ix_(rows, rows)]
        points = self._points if rows is None else self._points[rows]
        return compute_kernel_matrix(self._kernel, points, points)

    def _prepare_new_points(self, X: Any) -> Floats:
        check_is_fitted(self)
        x = self._prepare_prediction_input(X)
        return x if self._kernel.kind == PRECOMPUTED else self._scaling.transform(x)

    def _evaluate_expansions(self, points: Floats, coefs: Floats, intercepts: Any) -> Floats:
        """Evaluate expansions at `points`, with one output column per row of `coefs`."""
        return evaluate_expansions(self._kernel, self._points, coefs, points) + intercepts

    def _set_expansion(
        self, coefs: Floats | None, intercept: float, weights: Floats | None = None
    ) -> None:
        """Store the fitted function. A linear fit may pass `weights` instead of `coefs`."""
        self._coefs, self._intercept = coefs, intercept
        self._weights = weights
        if weights is None and coefs is not None and self._kernel.kind == LINEAR:
            self._weights = coefs @ self._points

    def _evaluate_fitted_function(self, X: Any) -> Floats:
        points = self._prepare_new_points(X)
        if self._weights is not None:
            return points @ self._weights + self._intercept
        assert self._coefs is not None
        return self._evaluate_expansions(points, self._coefs[None], self._intercept)[:, 0]

    def _get_unscaled_linear_form(self) -> tuple[Floats | None, float]:
        """Return the weights (None for a nonlinear kernel) and the intercept in the units of X."""
        check_is_fitted(self)
        if self._weights is None:
            return None, self._intercept
        weights = self._weights / self._scaling.scale
        return weights, self._intercept - float(weights @ self._scaling.center)

    @property
    def coef_(self) -> Floats:
        """The feature weights in the units of `X`. Available only with the linear kernel."""
        weights = self._get_unscaled_linear_form()[0]
        if weights is None:
            raise AttributeError("coef_ is only available when using a linear kernel")
        return weights[None] if hasattr(self, "classes_") else weights

    @property
    def intercept_(self) -> Floats | float:
        """The intercept that goes with `coef_` for the linear kernel, else with `dual_coef_`."""
        intercept = self._get_unscaled_linear_form()[1]
        return np.array([intercept]) if hasattr(self, "classes_") else intercept
