"""Kernel ridge regression, with selection of the penalty by leave-one-out error or GCV."""

from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import RegressorMixin

from .._core import input_validation
from .._core.blocked_cholesky import solve_in_place
from .._core.errors import InputError
from .._core.estimator import (
    clear_fitted_attributes,
    declare_parameters,
    validate_regression_target,
)
from .._core.interruptible_call import run_interruptibly
from .._core.types import Floats
from .expansion_estimator import ExpansionEstimator
from .kernels import LINEAR, PRECOMPUTED

_MAX_MAGNITUDE = 1e150
_CRITERIA = ("loo", "gcv")


class _Eigendecomposition(NamedTuple):
    """The eigenpairs of the kernel matrix. Omitted eigenvectors have eigenvalue zero."""

    eigenvalues: Floats
    eigenvectors: Floats
    # Maps eigenvector components directly to linear weights. Computing the weights from the dual
    # coefficients would lose precision to cancellation.
    weight_map: Floats | None = None

    def solve_ridge(self, target: Floats, alpha: float) -> tuple[Floats, Floats | None]:
        """Return the dual coefficients, and the weights if `weight_map` is set."""
        components = (target @ self.eigenvectors) / (self.eigenvalues + alpha)
        if self.weight_map is None:
            return self.eigenvectors @ components, None
        residuals = target - self.eigenvectors @ (self.eigenvalues * components)
        return residuals / alpha, components @ self.weight_map


@declare_parameters
class KernelRidge(RegressorMixin, ExpansionEstimator):
    """Kernel ridge regression, which minimizes `sum((y - f(x))^2) + alpha |f|^2`.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "precomputed"} or callable, default="linear"
        A positive semi-definite kernel: "linear" is `u.v`, "poly" is `(gamma u.v + coef0)^degree`,
        and "rbf" is `exp(-gamma |u - v|^2)`. "polynomial" and "radial" are R's names for the last
        two. With "precomputed", `X` is the kernel matrix between its rows and the training rows. A
        callable `kernel(A, B)` returns the kernel matrix between the rows of `A` and `B`.
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : {"auto", "scale"} or float, default="auto"
        The kernel coefficient. Larger values give a more flexible fit. "auto" is 1 / the number of
        columns, counted after dummy coding and without the constant columns that scaling ignores.
        "scale" also divides by the variance of all entries of the scaled `X`.
    coef0 : float, default=1.0
        The constant term of the polynomial kernel. It must not be negative.
    scale : bool or array-like of bool, default=False
        Whether to standardize the numeric columns of `X`, as one flag or one per column.
    alpha : float or {"loo", "gcv"}, default=1.0
        The positive penalty, or the criterion that selects it from `alphas`: the leave-one-out
        error or the generalized cross-validation error.
    alphas : array-like, optional
        The candidate penalties if `alpha` is a criterion. The default is 111 log-spaced values from
        1e-9 to 100 times the largest eigenvalue of the kernel matrix.
    fit_intercept : bool, default=False
        Whether to fit an unpenalized intercept.

    Attributes
    ----------
    alpha_ : float
        The penalty of the fit.
    dual_coef_ : ndarray of shape (n_samples,)
        The kernel coefficient of each training row.
    coef_ : ndarray of shape (n_columns,)
        The feature weights in the units of `X`, for the linear kernel only.
    intercept_ : float
        The intercept that goes with `coef_` for the linear kernel, else with `dual_coef_`.
    alphas_ : ndarray of shape (n_alphas,)
        The candidate penalties. This attribute and the next three exist only if `alpha` is a
        criterion.
    loo_errors_ : ndarray of shape (n_alphas,)
        The leave-one-out mean squared error of each candidate.
    gcv_errors_ : ndarray of shape (n_alphas,)
        The generalized cross-validation error of each candidate.
    df_ : ndarray of shape (n_alphas,)
        The effective degrees of freedom of each candidate.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> cats = datasets.load("cats")
    >>> model = svm.KernelRidge(kernel="rbf", alpha="loo", fit_intercept=True)
    >>> model = model.fit(cats[["Bwt"]], cats["Hwt"])
    >>> round(model.alpha_, 2), round(float(model.loo_errors_.min()), 3)
    (0.63, 2.271)
    """

    alpha: float | str = 1.0
    alphas: Any = None
    gamma: float | str = "auto"
    fit_intercept: bool = False

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the regression, after selecting the penalty if `alpha` is a criterion.

        Parameters
        ----------
        X : {array-like, DataFrame} of shape (n_samples, n_features)
            The training data. Categorical, text and boolean columns become dummy variables.
        y : array-like of shape (n_samples,)
            The numeric response.

        Returns
        -------
        self
            The fitted estimator.
        """
        clear_fitted_attributes(self)
        x = self._prepare_training_features(X)
        target = validate_regression_target(y, len(x))
        self._set_training_points(x)
        is_centered = input_validation.validate_boolean("fit_intercept", self.fit_intercept)
        intercept = target.mean() if is_centered else 0.0
        if isinstance(self.alpha, str):
            criterion = input_validation.match_exact_option("alpha", self.alpha, _CRITERIA)
            coefs, weights = self._select_alpha(criterion, target - intercept, is_centered)
        else:
            if self.alphas is not None:
                raise InputError('To choose from alphas, set alpha to "loo" or "gcv".')
            self.alpha_ = input_validation.validate_float("alpha", self.alpha, exclusive_minimum=0)
            coefs, weights = self._solve_at_alpha(target - intercept, is_centered)
        self.dual_coef_ = coefs
        if is_centered and weights is not None:
            intercept -= self._points.mean(axis=0) @ weights
        elif is_centered:
            intercept -= self._evaluate_expansions(self._points, coefs[None], 0).mean()
        self._set_expansion(coefs, float(intercept), weights)
        return self

    def predict(self, X: Any) -> Floats:
        """Predict the response.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predictions.
        """
        return self._evaluate_fitted_function(X)

    @property
    def _uses_svd(self) -> bool:
        """Whether the SVD of the points replaces the kernel matrix: linear kernel and tall X."""
        return self._kernel.kind == LINEAR and self._points.shape[1] < len(self._points)

    def _build_mutable_gram(self, is_centered: bool) -> Floats:
        gram = (
            self._compute_gram_matrix().copy()
            if self._kernel.kind == PRECOMPUTED
            else self._compute_gram_matrix()
        )
        if is_centered:  # double centering leaves the intercept unpenalized
            gram -= gram.mean(axis=0)
            gram -= gram.mean(axis=1, keepdims=True)
        return gram

    def _decompose_kernel(self, is_centered: bool) -> _Eigendecomposition:
        if self._uses_svd:
            if np.abs(self._points).max() > _MAX_MAGNITUDE:
                raise InputError("The values of X are too large to square. Rescale them.")
            points = self._points - is_centered * self._points.mean(axis=0)
            eigenvectors, singular_values, right_vectors = run_interruptibly(
                partial(np.linalg.svd, full_matrices=False), points
            )
            return _Eigendecomposition(
                singular_values**2, eigenvectors, singular_values[:, None] * right_vectors
            )
        eigenvalues, eigenvectors = run_interruptibly(
            np.linalg.eigh, self._build_mutable_gram(is_centered)
        )
        return _Eigendecomposition(np.maximum(eigenvalues, 0), eigenvectors)

    def _solve_at_alpha(self, target: Floats, is_centered: bool) -> tuple[Floats, Floats | None]:
        if self._uses_svd:
            return self._decompose_kernel(is_centered).solve_ridge(target, self.alpha_)
        gram = self._build_mutable_gram(is_centered)
        gram.flat[:: len(gram) + 1] += self.alpha_
        try:
            return solve_in_place(gram, target), None
        except np.linalg.LinAlgError:
            raise InputError(
                f"alpha = {self.alpha_:g} is below the rounding error of the kernel matrix. "
                "Increase alpha, or scale the data."
            ) from None

    def _select_alpha(
        self, criterion: str, target: Floats, is_centered: bool
    ) -> tuple[Floats, Floats | None]:
        if len(target) < 3:
            raise InputError(
                f"Choosing alpha needs three rows or more, not n_samples = {len(target)}."
            )
        eigenvalues, eigenvectors, _ = decomposition = self._decompose_kernel(is_centered)
        default_alphas = (eigenvalues.max() or 1.0) * np.logspace(-9, 2, 111)
        alphas = (
            default_alphas
            if self.alphas is None
            else input_validation.validate_positive_floats("alphas", self.alphas)
        )
        shrinkage = eigenvalues[:, None] / (eigenvalues[:, None] + alphas)
        residuals = target[:, None] - eigenvectors @ (shrinkage * (target @ eigenvectors)[:, None])
        leverages = eigenvectors**2 @ shrinkage + is_centered / len(target)
        self.alphas_, self.df_ = alphas, leverages.sum(axis=0)
        self.loo_errors_ = np.mean((residuals / (1 - leverages)) ** 2, axis=0)
        self.gcv_errors_ = np.mean(residuals**2, axis=0) / (1 - leverages.mean(axis=0)) ** 2
        self.alpha_ = float(
            alphas[np.argmin(self.loo_errors_ if criterion == "loo" else self.gcv_errors_)]
        )
        return decomposition.solve_ridge(target, self.alpha_)
