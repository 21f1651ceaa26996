"""The five SVM types as scikit-learn estimators, with e1071's defaults."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, OutlierMixin, RegressorMixin
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .._core import input_validation
from .._core.dataframes import is_sparse
from .._core.errors import InputError, quote_names
from .._core.estimator import (
    declare_parameters,
    encode_classes,
    reraise_as_input_error,
    validate_regression_target,
)
from .._core.random.random_state import RRandomState, lock_rng, resolve_rng
from .._core.types import Array, Floats, Ints, Matrix
from .class_order import map_class_pairs, sort_support_vectors
from .dual_problem import SVMType
from .kernel_estimator import KernelEstimator
from .kernels import LINEAR
from .margins import MarginsMixin
from .scaled_model import fit_scaled_svm, validate_parameters
from .smo import SolverOptions
from .training import SVMTrainingSet


@declare_parameters
class _BaseSVM(KernelEstimator):
    _svm_type: ClassVar[SVMType]
    tol: float = 1e-3
    shrinking: bool = True
    cache_size: float = 40
    max_iter: int = -1
    n_jobs: int | None = None

    def _fit_svm(
        self, x: Matrix, y: Array, weights: Floats, calibration_rng: RRandomState | None = None
    ) -> None:
        scaled_columns, is_scaling = self._select_scaled_columns(x)
        kernel = self._build_kernel(x if weights.all() else x[weights > 0], scaled_columns)
        solver_options = SolverOptions(
            input_validation.validate_float("tol", self.tol, exclusive_minimum=0),
            input_validation.validate_boolean("shrinking", self.shrinking),
            input_validation.validate_float("cache_size", self.cache_size, exclusive_minimum=0),
            None
            if self.max_iter == -1
            else input_validation.validate_integer("max_iter", self.max_iter, minimum=1),
        )
        cost, nu = ("C", getattr(self, "C", 1.0)), getattr(self, "nu", 0.5)
        svm_parameters = validate_parameters(
            self._svm_type, kernel, solver_options, cost, nu, getattr(self, "epsilon", 0)
        )
        training_set = SVMTrainingSet(svm_parameters, self._prepare_training_input(x), y, weights)
        self._model = fit_scaled_svm(
            training_set, scaled_columns, is_scaling, calibration_rng, self.n_jobs
        )[0]
        self._set_fitted_attributes()
        self.support_vectors_ = x[:0, :0] if self.kernel == "precomputed" else x[self.support_]

    def _set_fitted_attributes(self) -> None:
        svm = self._model.svm
        self.support_, self.n_support_ = svm.support, np.array([len(svm.support)])
        self.dual_coef_, self._intercepts = svm.coefs.T, -svm.rho
        self.n_iter_: Any = int(svm.iteration_counts[0])

    def _reorder_pair_columns(self, values: Matrix) -> Matrix:
        """Convert the solver's per-pair columns to scikit-learn's order and signs."""
        return values

    @property
    def coef_(self) -> Matrix:
        """The feature weights in the original units. Available only with the linear kernel."""
        check_is_fitted(self)
        model = self._model
        if model.svm.parameters.kernel.kind != LINEAR:
            raise AttributeError("coef_ is only available when using a linear kernel")
        weights = model.svm.weights
        weights = weights.toarray() if is_sparse(weights) else weights
        weights = self._reorder_pair_columns(weights.T).T
        if model.x_scaling:
            weights = weights / model.x_scaling.scale
        return weights * model.y_scaling.scale if model.y_scaling else weights

    @property
    def intercept_(self) -> Floats:
        """The intercept that goes with `coef_` for the linear kernel, else with `dual_coef_`."""
        check_is_fitted(self)
        model, intercepts = self._model, self._intercepts
        if model.svm.parameters.kernel.kind != LINEAR:
            return intercepts
        intercepts = (
            model.y_scaling.inverse_transform(intercepts) if model.y_scaling else intercepts
        )
        return intercepts - self.coef_ @ model.x_scaling.center if model.x_scaling else intercepts

    def _compute_decision_values(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self._model.compute_decision_values(self._prepare_prediction_input(X), self.n_jobs)


@declare_parameters
class _BaseClassifier(MarginsMixin, ClassifierMixin, _BaseSVM):
    probability: bool = False
    decision_function_shape: str = "ovr"
    random_state: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit one SVM to each pair of classes.

        Parameters
        ----------
        X : {array-like, sparse matrix, DataFrame} of shape (n_samples, n_features)
            The training data. Categorical, text and boolean columns become dummy variables.
        y : array-like of shape (n_samples,)
            The class labels.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative multipliers of each row's cost. Rows with weight 0 are excluded.

        Returns
        -------
        self
            The fitted estimator.

        Raises
        ------
        InputError
            If a parameter or the data are invalid, a class has zero total weight, or the solver
            does not converge with `max_iter=-1`.
        """
        x = self._prepare_training_features(X)
        self.classes_, codes = encode_classes(y, x.shape[0])
        input_validation.match_exact_option(
            "decision_function_shape", self.decision_function_shape, ("ovr", "ovo")
        )
        weights = input_validation.validate_weights("sample_weight", sample_weight, len(codes))
        self.class_weight_ = self._compute_class_weights(codes)
        weights = weights * self.class_weight_[codes]
        has_zero_weight = np.bincount(codes, weights) == 0
        if has_zero_weight.any():
            raise InputError(
                f"Every row of class {quote_names(self.classes_[has_zero_weight])} has weight 0."
            )
        is_calibrated = input_validation.validate_boolean("probability", self.probability)
        rng = resolve_rng(self.random_state) if is_calibrated else None
        with lock_rng(rng):
            self._fit_svm(x, codes, weights, rng)
        coefs = np.zeros(len(codes))
        coefs[self.support_] = self.dual_coef_[0]
        self._store_dual_solution(x, 2.0 * codes - 1, coefs, self._model.svm.costs[0] * weights)
        return self

    def _compute_class_weights(self, codes: Ints) -> Floats:
        return np.ones(len(self.classes_))

    def _set_fitted_attributes(self) -> None:
        svm = self._model.svm
        self._pair_columns, self._pair_signs = map_class_pairs(svm.classes)
        self.support_, self.n_support_, self.dual_coef_ = sort_support_vectors(
            svm, self._pair_signs
        )
        self._intercepts = self._reorder_pair_columns(-svm.rho)
        self.n_iter_ = svm.iteration_counts[self._pair_columns]

    def _reorder_pair_columns(self, values: Matrix) -> Matrix:
        return values[..., self._pair_columns] * self._pair_signs

    def predict(self, X: Any) -> Array:
        """Predict the class that wins the most pairwise votes.

        As in R, a tie selects the class that appears first in the training data.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predicted labels.
        """
        decisions = self._compute_decision_values(X)
        return self.classes_[self._model.predict_from_decisions(decisions)]

    def decision_function(self, X: Any) -> Floats:
        """Evaluate the decision function.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray
            For two classes, one value per row, positive for `classes_[1]`. For more classes,
            `decision_function_shape="ovo"` gives one column per class pair, positive for its first
            class, and "ovr" gives one column per class: its vote count plus a confidence term
            between -1/3 and 1/3.
        """
        decisions = self._compute_decision_values(X)
        if len(self.classes_) == 2:
            return self._reorder_pair_columns(decisions)[:, 0]
        if self.decision_function_shape == "ovo":
            return self._reorder_pair_columns(decisions)
        svm = self._model.svm
        votes, confidence = (
            svm.count_votes(decisions),
            np.zeros((len(self.classes_), len(decisions))),
        )
        np.add.at(confidence, svm.pairs[0], decisions.T)
        np.subtract.at(confidence, svm.pairs[1], decisions.T)
        scores = votes + confidence.T / (3 * (np.abs(confidence.T) + 1))
        # R breaks a tied vote by class order, not by confidence. Adjust the scores so that their
        # argmax equals `predict`.
        winners = np.arange(len(votes)), votes.argmax(axis=1)
        is_outscored = scores.argmax(axis=1) != winners[1]
        scores[winners] = np.where(is_outscored, votes[winners] + 1 / 3, scores[winners])
        return scores[:, np.argsort(svm.classes)]

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: Any) -> Floats:
        """Estimate the class probabilities. Available only with `probability=True`.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            The probabilities, with columns in the order of `classes_`.
        """
        decisions = self._compute_decision_values(X)
        svm = self._model.svm
        return svm.compute_probabilities(decisions)[:, np.argsort(svm.classes)]

    @available_if(lambda self: self.probability)
    def predict_log_proba(self, X: Any) -> Floats:
        """Estimate the log class probabilities. Available only with `probability=True`.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            The natural logarithm of `predict_proba`.
        """
        return np.log(self.predict_proba(X))


@declare_parameters
class _BaseRegressor(RegressorMixin, _BaseSVM):
    C: float = 1.0

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the support vector regression.

        Parameters
        ----------
        X : {array-like, sparse matrix, DataFrame} of shape (n_samples, n_features)
            The training data. Categorical, text and boolean columns become dummy variables.
        y : array-like of shape (n_samples,)
            The numeric response.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative multipliers of each row's cost. Rows with weight 0 are excluded.

        Returns
        -------
        self
            The fitted estimator.
        """
        x = self._prepare_training_features(X)
        response = validate_regression_target(y, x.shape[0])
        self._fit_svm(
            x,
            response,
            input_validation.validate_weights("sample_weight", sample_weight, len(response)),
        )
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
            The predictions, in the units of `y`.
        """
        decisions = self._compute_decision_values(X)
        return self._model.predict_from_decisions(decisions)


@declare_parameters
class SVC(_BaseClassifier):
    """C-support vector classifier, with the results and defaults of e1071's `svm`.

    For each pair of classes, it minimizes `|w|^2 / 2 + C * sum(max(0, 1 - y f(x)))` with y in {-1,
    1}. Unlike scikit-learn's `SVC`, it standardizes the columns by default.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "sigmoid", "precomputed"} or callable, default="rbf"
        The kernel: "linear" is `u.v`, "poly" is `(gamma u.v + coef0)^degree`, and "rbf" is
        `exp(-gamma |u - v|^2)`. "polynomial" and "radial" are R's names for the last two. "sigmoid"
        is `tanh(gamma u.v + coef0)`. With "precomputed", `X` is the kernel matrix between its rows
        and the training rows. A callable `kernel(A, B)` returns the kernel matrix between the rows
        of `A` and `B`.
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : {"auto", "scale"} or float, default="auto"
        The kernel coefficient. Larger values give a more flexible fit. "auto" is 1 / the number of
        columns, counted after dummy coding and without the constant columns that scaling ignores.
        "scale" also divides by the variance of all entries of the scaled `X`.
    coef0 : float, default=0.0
        The constant term of the polynomial and sigmoid kernels.
    scale : bool or array-like of bool, default=True
        Whether to standardize the numeric columns, as one flag or one per column. Constant columns
        among them are ignored. Sparse data, dummy variables and the input of a user-supplied kernel
        are never scaled.
    tol : float, default=1e-3
        The solver stops when the largest violation of the optimality conditions is below `tol`.
    shrinking : bool, default=True
        Whether to exclude variables that stay at a bound from most iterations.
    cache_size : float, default=40
        The size of the kernel cache in megabytes. It affects only the speed.
    max_iter : int, default=-1
        The iteration limit, at which the fit is accepted with a `ConvergenceWarning`. With -1, the
        limit is 10 million or 100 per dual variable, whichever is larger, and reaching it raises
        `InputError`.
    n_jobs : int, optional
        The number of threads for class pairs, calibration and prediction. It does not affect the
        result.
    probability : bool, default=False
        Whether to enable `predict_proba` by calibrating each class pair with Platt scaling on
        5-fold cross-validated decision values.
    decision_function_shape : {"ovr", "ovo"}, default="ovr"
        Whether `decision_function` returns one column per class or one per class pair, if there are
        more than two classes.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        The seed of the calibration folds. An integer is equivalent to R's `set.seed`. By default,
        the global RNG that `pysml.r.base.set_seed` controls is used.
    C : float, default=1.0
        The cost of a margin violation. Smaller values give a wider margin and stronger
        regularization.
    class_weight : dict or {"balanced", "inverse"}, optional
        Multipliers of `C`, as a dict from class label to weight. "balanced" uses `n_samples /
        (n_classes * class_size)`, and "inverse" uses `1 / class_size`. By default, every class has
        weight 1.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    class_weight_ : ndarray of shape (n_classes,)
        The weight of each class.
    support_ : ndarray of shape (n_SV,)
        The row indices of the support vectors.
    support_vectors_ : ndarray or sparse matrix of shape (n_SV, n_columns)
        The support vectors after dummy coding, in the units of `X`. Empty for a precomputed kernel.
    n_support_ : ndarray of shape (n_classes,)
        The number of support vectors in each class.
    dual_coef_ : ndarray of shape (n_classes - 1, n_SV)
        The coefficients of the support vectors in scikit-learn's layout, for the scaled data.
    coef_ : ndarray of shape (n_pairs, n_columns)
        The feature weights of each class pair in the units of `X`, for the linear kernel only.
    intercept_ : ndarray of shape (n_pairs,)
        The intercept of each class pair.
    n_iter_ : ndarray of shape (n_pairs,)
        The number of solver iterations for each class pair.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> cats = datasets.load("cats")
    >>> X, y = cats[["Bwt", "Hwt"]], cats["Sex"]
    >>> model = svm.SVC().fit(X, y)
    >>> model.n_support_.tolist()
    [39, 45]
    >>> round(model.score(X, y), 3)
    0.806
    """

    _svm_type = SVMType.C_CLASSIFICATION
    C: float = 1.0
    class_weight: Any = None

    def _compute_class_weights(self, codes: Ints) -> Floats:
        if self.class_weight is None:
            return np.ones(len(self.classes_))
        if not isinstance(self.class_weight, dict):
            rule = input_validation.match_exact_option(
                "class_weight", self.class_weight, ("balanced", "inverse")
            )
            if rule == "inverse":
                return 1 / np.bincount(codes)
        with reraise_as_input_error():
            y = self.classes_[codes]
            weights = compute_class_weight(self.class_weight, classes=self.classes_, y=y)
        return input_validation.validate_weights("class_weight", weights, len(self.classes_))


@declare_parameters
class NuSVC(_BaseClassifier):
    """Nu-support vector classifier, which replaces the cost of `SVC` by the fraction `nu`.

    To weight the classes, pass `sample_weight` to `fit`.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "sigmoid", "precomputed"} or callable, default="rbf"
        The kernel: "linear" is `u.v`, "poly" is `(gamma u.v + coef0)^degree`, and "rbf" is
        `exp(-gamma |u - v|^2)`. "polynomial" and "radial" are R's names for the last two. "sigmoid"
        is `tanh(gamma u.v + coef0)`. With "precomputed", `X` is the kernel matrix between its rows
        and the training rows. A callable `kernel(A, B)` returns the kernel matrix between the rows
        of `A` and `B`.
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : {"auto", "scale"} or float, default="auto"
        The kernel coefficient. Larger values give a more flexible fit. "auto" is 1 / the number of
        columns, counted after dummy coding and without the constant columns that scaling ignores.
        "scale" also divides by the variance of all entries of the scaled `X`.
    coef0 : float, default=0.0
        The constant term of the polynomial and sigmoid kernels.
    scale : bool or array-like of bool, default=True
        Whether to standardize the numeric columns, as one flag or one per column. Constant columns
        among them are ignored. Sparse data, dummy variables and the input of a user-supplied kernel
        are never scaled.
    tol : float, default=1e-3
        The solver stops when the largest violation of the optimality conditions is below `tol`.
    shrinking : bool, default=True
        Whether to exclude variables that stay at a bound from most iterations.
    cache_size : float, default=40
        The size of the kernel cache in megabytes. It affects only the speed.
    max_iter : int, default=-1
        The iteration limit, at which the fit is accepted with a `ConvergenceWarning`. With -1, the
        limit is 10 million or 100 per dual variable, whichever is larger, and reaching it raises
        `InputError`.
    n_jobs : int, optional
        The number of threads for class pairs, calibration and prediction. It does not affect the
        result.
    probability : bool, default=False
        Whether to enable `predict_proba` by calibrating each class pair with Platt scaling on
        5-fold cross-validated decision values.
    decision_function_shape : {"ovr", "ovo"}, default="ovr"
        Whether `decision_function` returns one column per class or one per class pair, if there are
        more than two classes.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        The seed of the calibration folds. An integer is equivalent to R's `set.seed`. By default,
        the global RNG that `pysml.r.base.set_seed` controls is used.
    nu : float, default=0.5
        An upper bound on the fraction of margin errors, and a lower bound on the fraction of
        support vectors, in (0, 1]. It can be at most twice the smaller class's fraction of any
        class pair.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    class_weight_ : ndarray of shape (n_classes,)
        The weight of each class.
    support_ : ndarray of shape (n_SV,)
        The row indices of the support vectors.
    support_vectors_ : ndarray or sparse matrix of shape (n_SV, n_columns)
        The support vectors after dummy coding, in the units of `X`. Empty for a precomputed kernel.
    n_support_ : ndarray of shape (n_classes,)
        The number of support vectors in each class.
    dual_coef_ : ndarray of shape (n_classes - 1, n_SV)
        The coefficients of the support vectors in scikit-learn's layout, for the scaled data.
    coef_ : ndarray of shape (n_pairs, n_columns)
        The feature weights of each class pair in the units of `X`, for the linear kernel only.
    intercept_ : ndarray of shape (n_pairs,)
        The intercept of each class pair.
    n_iter_ : ndarray of shape (n_pairs,)
        The number of solver iterations for each class pair.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> iris = datasets.load("iris")
    >>> X, y = iris.drop(columns="Species"), iris["Species"]
    >>> model = svm.NuSVC(nu=0.2).fit(X, y)
    >>> model.n_support_.tolist()
    [16, 22, 20]
    >>> round(model.score(X, y), 3)
    0.987
    """

    _svm_type = SVMType.NU_CLASSIFICATION
    nu: float = 0.5


@declare_parameters
class SVR(_BaseRegressor):
    """Epsilon-support vector regression, with the results and defaults of e1071's `svm`.

    It minimizes `|w|^2 / 2 + C * sum(max(0, |y - f(x)| - epsilon))`. As in R, scaling also
    standardizes `y`.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "sigmoid", "precomputed"} or callable, default="rbf"
        The kernel: "linear" is `u.v`, "poly" is `(gamma u.v + coef0)^degree`, and "rbf" is
        `exp(-gamma |u - v|^2)`. "polynomial" and "radial" are R's names for the last two. "sigmoid"
        is `tanh(gamma u.v + coef0)`. With "precomputed", `X` is the kernel matrix between its rows
        and the training rows. A callable `kernel(A, B)` returns the kernel matrix between the rows
        of `A` and `B`.
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : {"auto", "scale"} or float, default="auto"
        The kernel coefficient. Larger values give a more flexible fit. "auto" is 1 / the number of
        columns, counted after dummy coding and without the constant columns that scaling ignores.
        "scale" also divides by the variance of all entries of the scaled `X`.
    coef0 : float, default=0.0
        The constant term of the polynomial and sigmoid kernels.
    scale : bool or array-like of bool, default=True
        Whether to standardize the numeric columns, as one flag or one per column. Constant columns
        among them are ignored. Sparse data, dummy variables and the input of a user-supplied kernel
        are never scaled.
    tol : float, default=1e-3
        The solver stops when the largest violation of the optimality conditions is below `tol`.
    shrinking : bool, default=True
        Whether to exclude variables that stay at a bound from most iterations.
    cache_size : float, default=40
        The size of the kernel cache in megabytes. It affects only the speed.
    max_iter : int, default=-1
        The iteration limit, at which the fit is accepted with a `ConvergenceWarning`. With -1, the
        limit is 10 million or 100 per dual variable, whichever is larger, and reaching it raises
        `InputError`.
    n_jobs : int, optional
        The number of threads for prediction. It does not affect the result.
    C : float, default=1.0
        The cost of an error outside the tube. Smaller values give stronger regularization.
    epsilon : float, default=0.1
        The half-width of the tube within which errors have no cost. If scaling is enabled, its unit
        is the standard deviation of `y`.

    Attributes
    ----------
    support_ : ndarray of shape (n_SV,)
        The row indices of the support vectors.
    support_vectors_ : ndarray or sparse matrix of shape (n_SV, n_columns)
        The support vectors after dummy coding, in the units of `X`. Empty for a precomputed kernel.
    n_support_ : ndarray of shape (1,)
        The number of support vectors.
    dual_coef_ : ndarray of shape (1, n_SV)
        The coefficients of the support vectors, for the scaled data.
    coef_ : ndarray of shape (1, n_columns)
        The feature weights in the original units, for the linear kernel only.
    intercept_ : ndarray of shape (1,)
        The intercept that goes with `coef_` for the linear kernel, else with `dual_coef_`.
    n_iter_ : int
        The number of solver iterations.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> cats = datasets.load("cats")
    >>> model = svm.SVR().fit(cats[["Bwt", "Sex"]], cats["Hwt"])
    >>> model.predict(cats[["Bwt", "Sex"]].iloc[[0, -1]]).round(2).tolist()
    [8.28, 14.61]
    """

    _svm_type = SVMType.EPS_REGRESSION
    epsilon: float = 0.1


@declare_parameters
class NuSVR(_BaseRegressor):
    """Nu-support vector regression, which derives the tube width from the fraction `nu`.

    As in R, scaling also standardizes `y`.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "sigmoid", "precomputed"} or callable, default="rbf"
        The kernel: "linear" is `u.v`, "poly" is `(gamma u.v + coef0)^degree`, and "rbf" is
        `exp(-gamma |u - v|^2)`. "polynomial" and "radial" are R's names for the last two. "sigmoid"
        is `tanh(gamma u.v + coef0)`. With "precomputed", `X` is the kernel matrix between its rows
        and the training rows. A callable `kernel(A, B)` returns the kernel matrix between the rows
        of `A` and `B`.
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : {"auto", "scale"} or float, default="auto"
        The kernel coefficient. Larger values give a more flexible fit. "auto" is 1 / the number of
        columns, counted after dummy coding and without the constant columns that scaling ignores.
        "scale" also divides by the variance of all entries of the scaled `X`.
    coef0 : float, default=0.0
        The constant term of the polynomial and sigmoid kernels.
    scale : bool or array-like of bool, default=True
        Whether to standardize the numeric columns, as one flag or one per column. Constant columns
        among them are ignored. Sparse data, dummy variables and the input of a user-supplied kernel
        are never scaled.
    tol : float, default=1e-3
        The solver stops when the largest violation of the optimality conditions is below `tol`.
    shrinking : bool, default=True
        Whether to exclude variables that stay at a bound from most iterations.
    cache_size : float, default=40
        The size of the kernel cache in megabytes. It affects only the speed.
    max_iter : int, default=-1
        The iteration limit, at which the fit is accepted with a `ConvergenceWarning`. With -1, the
        limit is 10 million or 100 per dual variable, whichever is larger, and reaching it raises
        `InputError`.
    n_jobs : int, optional
        The number of threads for prediction. It does not affect the result.
    C : float, default=1.0
        The cost of an error outside the tube. Smaller values give stronger regularization.
    nu : float, default=0.5
        An upper bound on the fraction of rows outside the tube, and a lower bound on the fraction
        of support vectors, in (0, 1].

    Attributes
    ----------
    support_ : ndarray of shape (n_SV,)
        The row indices of the support vectors.
    support_vectors_ : ndarray or sparse matrix of shape (n_SV, n_columns)
        The support vectors after dummy coding, in the units of `X`. Empty for a precomputed kernel.
    n_support_ : ndarray of shape (1,)
        The number of support vectors.
    dual_coef_ : ndarray of shape (1, n_SV)
        The coefficients of the support vectors, for the scaled data.
    coef_ : ndarray of shape (1, n_columns)
        The feature weights in the original units, for the linear kernel only.
    intercept_ : ndarray of shape (1,)
        The intercept that goes with `coef_` for the linear kernel, else with `dual_coef_`.
    n_iter_ : int
        The number of solver iterations.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> cats = datasets.load("cats")
    >>> model = svm.NuSVR(nu=0.3).fit(cats[["Bwt"]], cats["Hwt"])
    >>> round(model.score(cats[["Bwt"]], cats["Hwt"]), 3)
    0.638
    """

    _svm_type = SVMType.NU_REGRESSION
    nu: float = 0.5


@declare_parameters
class OneClassSVM(OutlierMixin, _BaseSVM):
    """One-class SVM for novelty detection.

    It estimates a region that contains all but about the fraction `nu` of the training rows.

    Parameters
    ----------
    kernel : {"linear", "poly", "rbf", "sigmoid", "precomputed"} or callable, default="rbf"
        The kernel: "linear" is `u.v`, "poly" is `(gamma u.v + coef0)^degree`, and "rbf" is
        `exp(-gamma |u - v|^2)`. "polynomial" and "radial" are R's names for the last two. "sigmoid"
        is `tanh(gamma u.v + coef0)`. With "precomputed", `X` is the kernel matrix between its rows
        and the training rows. A callable `kernel(A, B)` returns the kernel matrix between the rows
        of `A` and `B`.
    degree : int, default=3
        The degree of the polynomial kernel.
    gamma : {"auto", "scale"} or float, default="auto"
        The kernel coefficient. Larger values give a more flexible fit. "auto" is 1 / the number of
        columns, counted after dummy coding and without the constant columns that scaling ignores.
        "scale" also divides by the variance of all entries of the scaled `X`.
    coef0 : float, default=0.0
        The constant term of the polynomial and sigmoid kernels.
    scale : bool or array-like of bool, default=True
        Whether to standardize the numeric columns, as one flag or one per column. Constant columns
        among them are ignored. Sparse data, dummy variables and the input of a user-supplied kernel
        are never scaled.
    tol : float, default=1e-3
        The solver stops when the largest violation of the optimality conditions is below `tol`.
    shrinking : bool, default=True
        Whether to exclude variables that stay at a bound from most iterations.
    cache_size : float, default=40
        The size of the kernel cache in megabytes. It affects only the speed.
    max_iter : int, default=-1
        The iteration limit, at which the fit is accepted with a `ConvergenceWarning`. With -1, the
        limit is 10 million or 100 per dual variable, whichever is larger, and reaching it raises
        `InputError`.
    n_jobs : int, optional
        The number of threads for prediction. It does not affect the result.
    nu : float, default=0.5
        An upper bound on the fraction of training rows outside the region, and a lower bound on the
        fraction of support vectors, in (0, 1].

    Attributes
    ----------
    offset_ : ndarray of shape (1,)
        The threshold that `decision_function` subtracts from `score_samples`.
    support_ : ndarray of shape (n_SV,)
        The row indices of the support vectors.
    support_vectors_ : ndarray or sparse matrix of shape (n_SV, n_columns)
        The support vectors after dummy coding, in the units of `X`. Empty for a precomputed kernel.
    n_support_ : ndarray of shape (1,)
        The number of support vectors.
    dual_coef_ : ndarray of shape (1, n_SV)
        The coefficients of the support vectors, for the scaled data.
    coef_ : ndarray of shape (1, n_columns)
        The feature weights in the original units, for the linear kernel only.
    intercept_ : ndarray of shape (1,)
        The intercept that goes with `coef_` for the linear kernel, else with `dual_coef_`.
    n_iter_ : int
        The number of solver iterations.
    n_features_in_ : int
        The number of columns of `X` in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The column names of `X` in `fit`, if it had string column names.

    Examples
    --------
    >>> from pysml import datasets, svm
    >>> X = datasets.load("cats")[["Bwt", "Hwt"]].to_numpy()
    >>> model = svm.OneClassSVM(nu=0.1).fit(X)
    >>> model.predict([[2.7, 10.5], [2.0, 20.0]]).tolist()
    [1, -1]
    """

    _svm_type = SVMType.ONE_CLASS
    nu: float = 0.5

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Estimate the region that contains most rows of `X`.

        Parameters
        ----------
        X : {array-like, sparse matrix, DataFrame} of shape (n_samples, n_features)
            The training data. Categorical, text and boolean columns become dummy variables.
        y : None, optional
            Ignored. It is accepted for compatibility with scikit-learn.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative multipliers of each row's cost. Rows with weight 0 are excluded.

        Returns
        -------
        self
            The fitted estimator.
        """
        x = self._prepare_training_features(X)
        row_count = x.shape[0]
        self._fit_svm(
            x,
            np.zeros(row_count),
            input_validation.validate_weights("sample_weight", sample_weight, row_count),
        )
        self.offset_ = self._model.svm.rho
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
            The decision values, positive inside the region.
        """
        return self._compute_decision_values(X)[:, 0]

    def score_samples(self, X: Any) -> Floats:
        """Compute the score of each row, which is lower for more anomalous rows.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The sum of `decision_function` and `offset_`.
        """
        return self.decision_function(X) + self.offset_

    def predict(self, X: Any) -> Ints:
        """Classify each row as an inlier or an outlier.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The rows to evaluate, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The value 1 for rows inside the region, and -1 for the others.
        """
        return np.where(self.decision_function(X) > 0, 1, -1)
