"""Binary classification by minimizing a loss plus a quadratic penalty."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.utils.metaestimators import available_if

from .._core import input_validation
from .._core.errors import InputError
from .._core.estimator import BinaryClassifierMixin, declare_parameters
from .._core.types import Floats
from ..svm.dual_problem import SVMParameters, SVMType, fit_expansion
from ..svm.expansion_estimator import ExpansionEstimator
from ..svm.kernels import LINEAR
from ..svm.margins import Margins, MarginsMixin
from ..svm.smo import SolverOptions
from .losses import LOSSES, convert_penalty
from .newton import FeatureSpace, KernelSpace, minimize_penalized_loss

_HINGE_TOLERANCE = 1e-6


@declare_parameters
class PenalizedClassifier(MarginsMixin, BinaryClassifierMixin, ExpansionEstimator):
    """Binary classifier that minimizes ``sum(loss(y * f)) + alpha * |f|^2``.

    The classes are coded as y = -1 and y = 1, and the intercept is not penalized. The hinge loss is
    fitted by the SVM solver, and the other losses by Newton's method.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "precomputed"} or callable, default="linear"
        The kernel, which must be positive semi-definite. R's names "polynomial" and "radial" are
        accepted too. A callable takes two matrices and returns their kernel matrix.
    degree : int, default=3
        The degree of the polynomial kernel ``(gamma * x.z + coef0) ** degree``.
    gamma : float or {"auto", "scale"}, default=1.0
        The coefficient of the polynomial and radial kernels. "auto" is 1 / n_features, and "scale"
        also divides by the variance of X.
    coef0 : float, default=1.0
        The constant of the polynomial kernel. It must not be negative.
    scale : bool or array-like of bool, default=False
        Whether to standardize the numeric columns, either for all or for each column of X.
    loss : {"hinge", "logistic", "squared", "squared_hinge", "huberized_hinge"}, default="hinge"
        The loss, as a function of the margin ``y * f``. See `LOSSES`.
    alpha : float, default=0.5
        The weight of the penalty. With the hinge loss, the fit is the SVM with cost
        ``1 / (2 * alpha)``. It can be 0 only with a linear kernel, a differentiable loss and no
        more columns than rows.
    tol : float, default=1e-12
        Newton's method stops when the predicted relative decrease of the objective is at most
        `tol`. The hinge loss ignores it.
    max_iter : int, default=200
        The maximum number of Newton iterations. The hinge loss ignores it.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The sorted class labels. The second is coded as y = 1.
    coef_ : ndarray of shape (1, n_features)
        The coefficients in the units of X. Only available with the linear kernel.
    intercept_ : ndarray of shape (1,)
        The constant of the decision function.
    dual_coef_ : ndarray of shape (1, n_samples) or None
        The coefficient of each training row in the kernel expansion. None if the fit was solved in
        feature space: with a linear kernel, a differentiable loss and no more columns than rows.
    objective_ : float
        The minimized value of the objective.
    n_iter_ : int
        The number of solver iterations.
    n_features_in_ : int
        The number of columns of X.
    feature_names_in_ : ndarray of str
        The column names of X, if it had any.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.linear import PenalizedClassifier
    >>> cats = datasets.load("cats")
    >>> X, y = cats[["Bwt", "Hwt"]], cats.Sex
    >>> model = PenalizedClassifier(loss="logistic", alpha=0.5).fit(X, y)
    >>> model.coef_.round(2)
    array([[2.13, 0.2 ]])
    >>> round(model.score(X, y), 2)
    0.74
    """

    loss: str = "hinge"
    alpha: float = 0.5
    tol: float = 1e-12
    max_iter: int = 200

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the classifier.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The predictors. Categorical and text columns are coded as dummy variables. With
            ``kernel="precomputed"``, the square kernel matrix.
        y : array-like of shape (n_samples,)
            The labels of exactly two classes.

        Returns
        -------
        PenalizedClassifier
            The fitted estimator.
        """
        x = self._prepare_training_features(X)
        signs = self._encode_signs(y, len(x))
        self._set_training_points(x)
        loss = LOSSES[input_validation.match_exact_option("loss", self.loss, list(LOSSES))]
        is_primal = bool(loss.derivatives) and self._kernel.kind == LINEAR and x.shape[1] <= len(x)
        alpha = input_validation.validate_float("alpha", self.alpha, minimum=0)
        if alpha == 0 and not is_primal:
            raise InputError(
                "alpha can be 0 only with a linear kernel, a differentiable loss and no more "
                "columns than rows."
            )
        if loss.derivatives:
            tolerance = input_validation.validate_float("tol", self.tol, exclusive_minimum=0)
            max_iterations = input_validation.validate_integer("max_iter", self.max_iter, minimum=1)
            if is_primal:
                input_validation.validate_magnitudes(self._points, self._get_column_names())
            space = (
                FeatureSpace(self._points)
                if is_primal
                else KernelSpace(self._compute_gram_matrix())
            )
            coef, intercept, self.n_iter_ = minimize_penalized_loss(
                space, signs, loss, alpha, tolerance, max_iterations
            )
            values, norm_gradient = space.evaluate_coefficients(coef)
        else:
            coef, intercept = self._fit_hinge_loss(x, signs, convert_penalty(tau=alpha).cost)
            values = norm_gradient = self._evaluate_expansions(self._points, coef[None], 0)[:, 0]
        total_loss = loss.value(signs * (values + intercept)).sum()
        self.objective_ = float(total_loss + alpha * coef @ norm_gradient)
        self.dual_coef_ = None if is_primal else coef[None]
        self._set_expansion(None if is_primal else coef, intercept, coef if is_primal else None)
        return self

    def _fit_hinge_loss(self, x: Floats, signs: Floats, cost: float) -> tuple[Floats, float]:
        options = SolverOptions(tolerance=_HINGE_TOLERANCE)
        problem = SVMParameters(
            SVMType.C_CLASSIFICATION, self._kernel, cost, solver_options=options
        )
        expansion = fit_expansion(problem, self._points, signs, np.ones(len(signs)))
        self.n_iter_ = expansion.iteration_count
        self._store_dual_solution(x, signs, expansion.coef, np.full(len(signs), cost))
        return expansion.coef, -expansion.rho

    def decision_function(self, X: Any) -> Floats:
        """Evaluate the decision function f.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The predictors, with the columns of the training data.

        Returns
        -------
        ndarray of shape (n_samples,)
            The decision values, which are positive for `classes_[1]`.
        """
        return self._evaluate_fitted_function(X)

    @available_if(lambda self: self.loss == "logistic")
    def predict_proba(self, X: Any) -> Floats:
        """Predict class probabilities. Only available with the logistic loss.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The predictors, with the columns of the training data.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            The probabilities, in the order of `classes_`.
        """
        decisions = self.decision_function(X)
        return expit(np.column_stack([-decisions, decisions]))

    @available_if(lambda self: self.loss == "hinge")
    def margins(self, X: Any) -> Margins:
        """Compute the margin, slacks and objectives. Only available with the hinge loss.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The training data, in their original order.

        Returns
        -------
        Margins
            The `width`, `slacks`, `distances`, `primal`, `dual` and `gap` of the equivalent SVM.
        """
        return super().margins(X)
