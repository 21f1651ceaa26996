"""The SVM regularization path as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from sklearn.model_selection import check_cv

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.estimator import BinaryClassifierMixin, declare_parameters, reraise_as_input_error
from ..._core.parallel import run_tasks
from ..._core.types import Array, Floats, Ints
from ..expansion_estimator import ExpansionEstimator
from ..kernel_matrix import compute_kernel_matrix
from ..kernels import PRECOMPUTED
from ..margins import MarginsMixin
from .error_curve import ErrorCurve, compute_error_curve, sum_error_curves
from .path_solver import extend_path, trace_path


@declare_parameters
class _PathClassifier(MarginsMixin, BinaryClassifierMixin, ExpansionEstimator):
    lambda_min: float = 1e-4

    def _fit_path(self, X: Any, y: Any) -> tuple[Floats, Floats]:
        x = self._prepare_training_features(X)
        signs = self._encode_signs(y, len(x))
        self._set_training_points(x)
        lambda_min = input_validation.validate_float(
            "lambda_min", self.lambda_min, exclusive_minimum=0
        )
        self._path = path = trace_path(self._compute_gram_matrix(), signs, lambda_min)
        self.lambdas_, self.Cs_ = path.breakpoints, 1 / path.breakpoints
        self.duality_gaps_ = path.duality_gaps[path.is_breakpoint]
        self.training_errors_ = path.error_counts[path.is_breakpoint]
        return x, signs

    def _set_solution_at(self, x: Floats, cost: float) -> None:
        coefs, intercepts = self._compute_expansions(cost)
        self._set_expansion(coefs[0], float(intercepts[0]))
        self.support_ = np.flatnonzero(coefs[0])
        self.dual_coef_ = coefs[:, self.support_]
        self._store_dual_solution(x, self._path.signs, coefs[0], np.full(len(x), cost))

    def _compute_expansions(self, costs: Any) -> tuple[Floats, Floats]:
        lambdas = 1 / input_validation.validate_positive_floats("C", costs)
        return extend_path(self._path, lambdas, self._compute_gram_matrix).compute_expansions(
            lambdas
        )

    @property
    def alphas_(self) -> Floats:
        """The dual variables, one row per breakpoint. The array is computed on each access."""
        return self._path.interpolate_solution(self.lambdas_)[0]

    @property
    def alpha0_(self) -> Floats:
        """The product of lambda and the intercept at each breakpoint."""
        return self._path.intercepts[self._path.is_breakpoint]

    def decision_function(self, X: Any, C: Any = None) -> Floats:
        """Evaluate the decision function at any cost, without refitting.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.
        C : float or array-like of shape (n_costs,), optional
            The positive costs at which to evaluate the path. The default is the fitted cost.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_costs)
            The decision values, positive for `classes_[1]`. If `C` is an array, there is one column
            per cost.
        """
        if C is None:
            return self._evaluate_fitted_function(X)
        values = self._evaluate_expansions(
            self._prepare_new_points(X), *self._compute_expansions(C)
        )
        return values if np.ndim(C) else values[:, 0]

    def predict(self, X: Any, C: Any = None) -> Array:
        """Predict the class at any cost, without refitting.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.
        C : float or array-like of shape (n_costs,), optional
            The positive costs at which to evaluate the path. The default is the fitted cost.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_costs)
            The predicted labels. If `C` is an array, there is one column per cost.
        """
        return self._decode_labels(self.decision_function(X, C))


@declare_parameters
class SVMPath(_PathClassifier):
    """Exact two-class SVM for all costs, computed as one regularization path.

    The dual variables are piecewise linear in lambda = 1 / cost, so the breakpoints determine every
    solution. The kernel matrix is stored, which limits `X` to 20,000 rows.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "precomputed"} or callable, default="linear"
        A positive semi-definite kernel: "linear" is `u.v`, "poly" is `(gamma u.v + coef0)^degree`,
        and "rbf" is `exp(-gamma |u - v|^2)`. "polynomial" and "radial" are R's names for the last
        two. With "precomputed", `X` is the kernel matrix between its rows and the training rows. A
        callable `kernel(A, B)` returns the kernel matrix between the rows of `A` and `B`.
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : {"auto", "scale"} or float, default=1.0
        The kernel coefficient. Larger values give a more flexible fit. "auto" is 1 / the number of
        columns, counted after dummy coding and without the constant columns that scaling ignores.
        "scale" also divides by the variance of all entries of the scaled `X`.
    coef0 : float, default=1.0
        The constant term of the polynomial kernel. It must not be negative.
    scale : bool or array-like of bool, default=False
        Whether to standardize the numeric columns of `X`, as one flag or one per column.
    lambda_min : float, default=1e-4
        `fit` traces the path down to the first breakpoint at or below this lambda. A prediction at
        a smaller lambda traces it further.
    C : float, default=1.0
        The cost of `support_`, `dual_coef_`, `coef_` and `intercept_`, and the default cost for
        predictions.

    Attributes
    ----------
    lambdas_ : ndarray of shape (n_breakpoints,)
        The breakpoints of the path, in decreasing order.
    Cs_ : ndarray of shape (n_breakpoints,)
        The cost at each breakpoint, `1 / lambdas_`.
    alphas_ : ndarray of shape (n_breakpoints, n_samples)
        The dual variables at each breakpoint, between 0 and 1.
    alpha0_ : ndarray of shape (n_breakpoints,)
        The product of lambda and the intercept at each breakpoint.
    training_errors_ : ndarray of shape (n_breakpoints,)
        The number of misclassified training rows at each breakpoint.
    duality_gaps_ : ndarray of shape (n_breakpoints,)
        The relative duality gap at each breakpoint.
    classes_ : ndarray of shape (2,)
        The class labels. A positive decision value predicts `classes_[1]`.
    support_ : ndarray of shape (n_SV,)
        The row indices of the support vectors.
    dual_coef_ : ndarray of shape (1, n_SV)
        The coefficients of the support vectors in the decision function.
    coef_ : ndarray of shape (1, n_columns)
        The feature weights in the units of `X`, for the linear kernel only.
    intercept_ : ndarray of shape (1,)
        The intercept that goes with `coef_` for the linear kernel, else with `dual_coef_`.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> mixture = datasets.load("ESL.mixture")
    >>> model = svm.SVMPath(kernel="rbf").fit(mixture.x, mixture.y)
    >>> round(float(model.lambdas_[0]), 3)
    18.664
    >>> predictions = model.predict(mixture.x, C=[0.1, 1, 100])
    >>> (predictions.T != mixture.y).sum(axis=1).tolist()
    [39, 32, 24]
    """

    C: float = 1.0

    def fit(self, X: Any, y: Any) -> Self:
        """Trace the regularization path, and set the solution at the cost `C`.

        Parameters
        ----------
        X : {array-like, DataFrame} of shape (n_samples, n_features)
            The training data. Categorical, text and boolean columns become dummy variables.
        y : array-like of shape (n_samples,)
            The class labels, with exactly two distinct values.

        Returns
        -------
        self
            The fitted estimator.

        Raises
        ------
        InputError
            If rounding error makes the duality gap too large, which scaling the data usually
            prevents.
        """
        cost = input_validation.validate_float("C", self.C, exclusive_minimum=0)
        self._set_solution_at(self._fit_path(X, y)[0], cost)
        return self


@declare_parameters
class SVMPathCV(_PathClassifier):
    """Two-class SVM at the cost that minimizes the cross-validation error.

    The path of each fold gives the error as an exact step function of the cost, so no grid of costs
    is needed.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "precomputed"} or callable, default="linear"
        A positive semi-definite kernel: "linear" is `u.v`, "poly" is `(gamma u.v + coef0)^degree`,
        and "rbf" is `exp(-gamma |u - v|^2)`. "polynomial" and "radial" are R's names for the last
        two. With "precomputed", `X` is the kernel matrix between its rows and the training rows. A
        callable `kernel(A, B)` returns the kernel matrix between the rows of `A` and `B`.
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : {"auto", "scale"} or float, default=1.0
        The kernel coefficient. Larger values give a more flexible fit. "auto" is 1 / the number of
        columns, counted after dummy coding and without the constant columns that scaling ignores.
        "scale" also divides by the variance of all entries of the scaled `X`.
    coef0 : float, default=1.0
        The constant term of the polynomial kernel. It must not be negative.
    scale : bool or array-like of bool, default=False
        Whether to standardize the numeric columns of `X`, as one flag or one per column.
    lambda_min : float, default=1e-4
        The smallest lambda = 1 / cost that the search considers.
    cv : int, cross-validation splitter or iterable, default=5
        The number of stratified folds, or the splits in any form that scikit-learn accepts.
    n_jobs : int, optional
        The number of threads for the folds. It does not affect the result.

    Attributes
    ----------
    C_ : float
        The selected cost: the geometric midpoint of the interval with the lowest error. A tie
        selects the interval with the lowest cost.
    lambda_ : float
        The selected penalty, `1 / C_`.
    best_score_ : float
        The cross-validation accuracy at `C_`.
    cv_Cs_ : ndarray of shape (n_intervals + 1,)
        The increasing costs that delimit the intervals of constant error.
    cv_errors_ : ndarray of shape (n_intervals,)
        The cross-validation error rate between `cv_Cs_[k]` and `cv_Cs_[k + 1]`.
    lambdas_ : ndarray of shape (n_breakpoints,)
        The breakpoints of the path, in decreasing order.
    Cs_ : ndarray of shape (n_breakpoints,)
        The cost at each breakpoint, `1 / lambdas_`.
    alphas_ : ndarray of shape (n_breakpoints, n_samples)
        The dual variables at each breakpoint, between 0 and 1.
    alpha0_ : ndarray of shape (n_breakpoints,)
        The product of lambda and the intercept at each breakpoint.
    training_errors_ : ndarray of shape (n_breakpoints,)
        The number of misclassified training rows at each breakpoint.
    duality_gaps_ : ndarray of shape (n_breakpoints,)
        The relative duality gap at each breakpoint.
    classes_ : ndarray of shape (2,)
        The class labels. A positive decision value predicts `classes_[1]`.
    support_ : ndarray of shape (n_SV,)
        The row indices of the support vectors.
    dual_coef_ : ndarray of shape (1, n_SV)
        The coefficients of the support vectors in the decision function.
    coef_ : ndarray of shape (1, n_columns)
        The feature weights in the units of `X`, for the linear kernel only.
    intercept_ : ndarray of shape (1,)
        The intercept that goes with `coef_` for the linear kernel, else with `dual_coef_`.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> mixture = datasets.load("ESL.mixture")
    >>> model = svm.SVMPathCV(kernel="rbf").fit(mixture.x, mixture.y)
    >>> round(model.C_, 2), round(model.best_score_, 2)
    (1.31, 0.83)
    """

    cv: Any = 5
    n_jobs: int | None = None

    def fit(self, X: Any, y: Any) -> Self:
        """Trace the path of all rows and of each fold, and select the cost.

        Parameters
        ----------
        X : {array-like, DataFrame} of shape (n_samples, n_features)
            The training data. Categorical, text and boolean columns become dummy variables.
        y : array-like of shape (n_samples,)
            The class labels, with exactly two distinct values.

        Returns
        -------
        self
            The fitted estimator.
        """
        x, signs = self._fit_path(X, y)
        with reraise_as_input_error():
            folds = list(check_cv(self.cv, signs, classifier=True).split(x, signs))
        # The intercept still changes above the first breakpoint, so the search starts higher.
        lambda_max = 10 * max(self.lambdas_[0], self.lambda_min)

        def evaluate_fold(fold_index: int) -> ErrorCurve:
            training_rows, test_rows = folds[fold_index]
            if len(set(signs[training_rows])) < 2:
                raise InputError("A fold has only one class to train on. Use fewer folds.")
            path = trace_path(
                self._compute_gram_matrix(training_rows), signs[training_rows], self.lambda_min
            )
            return compute_error_curve(
                path,
                self._compute_kernel_block(test_rows, training_rows),
                signs[test_rows],
                lambda_max,
                self.lambda_min,
            )

        curves = run_tasks("Cross-validating", evaluate_fold, range(len(folds)), self.n_jobs)
        lambdas, error_counts = sum_error_curves(curves, lambda_max, self.lambda_min)
        self.cv_Cs_ = 1 / lambdas
        self.cv_errors_ = error_counts / sum(len(test_rows) for _, test_rows in folds)
        best_index = int(np.argmin(self.cv_errors_))  # a tie selects the lowest cost
        self.C_ = float(np.sqrt(self.cv_Cs_[best_index] * self.cv_Cs_[best_index + 1]))
        self.lambda_, self.best_score_ = 1 / self.C_, float(1 - self.cv_errors_[best_index])
        self._set_solution_at(x, self.C_)
        return self

    def _compute_kernel_block(self, rows: Ints, columns: Ints) -> Floats:
        if self._kernel.kind == PRECOMPUTED:
            return self._points[np.ix_(rows, columns)]
        return compute_kernel_matrix(self._kernel, self._points[rows], self._points[columns])
