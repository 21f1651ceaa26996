"""The maximal margin classifier, or hard-margin SVM."""

from typing import Any, Self

import numpy as np

from .._core.estimator import BinaryClassifierMixin, declare_parameters
from .._core.scaling import Scaling
from .._core.types import Floats
from .expansion_estimator import ExpansionEstimator
from .kernels import LINEAR
from .margins import MarginsMixin
from .separability import OVERLAP_MESSAGE, NotSeparableError, fit_hard_margin, is_separable


@declare_parameters
class MaxMarginClassifier(MarginsMixin, BinaryClassifierMixin, ExpansionEstimator):
    """Optimal separating hyperplane: the two-class SVM with a hard margin.

    It maximizes the margin subject to no training row violating it. The solution is exact, and
    exists only if the classes are separable in the kernel's feature space.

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

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The class labels. A positive decision value predicts `classes_[1]`.
    support_ : ndarray of shape (n_SV,)
        The row indices of the support vectors.
    dual_coef_ : ndarray of shape (1, n_SV)
        The coefficients of the support vectors in the decision function.
    coef_ : ndarray of shape (1, n_columns)
        The feature weights in the units of `X`, for the linear kernel only.
    intercept_ : ndarray of shape (1,)
        The intercept for `coef_` if the kernel is linear, and otherwise for `dual_coef_`.
    support_vectors_ : ndarray of shape (n_SV, n_columns)
        The support vectors after dummy coding, in the units of `X`.
    margin_width_ : float
        The distance between the two margin boundaries, `2 / |w|`.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> iris = datasets.load("iris")
    >>> X, y = iris.drop(columns="Species"), iris["Species"]
    >>> model = svm.MaxMarginClassifier().fit(X, y == "setosa")
    >>> model.support_.tolist()
    [23, 41, 98]
    >>> round(model.margin_width_, 3)
    1.635
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Find the separating hyperplane with the widest margin.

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
            If the classes are not separable.
        """
        x = self._prepare_training_features(X)
        signs = self._encode_signs(y, len(x))
        self._set_training_points(x)
        is_linear = self._kernel.kind == LINEAR
        # Centering leaves the hyperplane unchanged and reduces rounding error.
        if is_linear:
            self._scaling = Scaling(x.mean(axis=0), self._scaling.scale)
            self._points = self._scaling.transform(x)
        try:
            coefs, intercept = fit_hard_margin(
                self._compute_gram_matrix,
                lambda coefs: self._evaluate_expansions(self._points, coefs[None], 0)[:, 0],
                signs,
            )
        except NotSeparableError:
            if not is_linear:
                raise
            raise NotSeparableError(_MESSAGE_BY_SEPARABILITY[is_separable(x, signs)]) from None
        self._set_expansion(coefs, intercept)
        self._store_dual_solution(x, signs, coefs, np.full(len(x), np.inf))
        self.support_ = np.flatnonzero(coefs)
        self.support_vectors_, self.dual_coef_ = x[self.support_], coefs[None, self.support_]
        self.margin_width_ = float(2 / np.sqrt(np.abs(coefs).sum()))
        return self

    def decision_function(self, X: Any) -> Floats:
        """Evaluate the decision function.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The decision values, positive for `classes_[1]`.
        """
        return self._evaluate_fitted_function(X)


_MESSAGE_BY_SEPARABILITY = {
    False: OVERLAP_MESSAGE,
    True: "The classes separate, but the margin is too narrow for the magnitude of the columns. "
    "Scale the data.",
}
