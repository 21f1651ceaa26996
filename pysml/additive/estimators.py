"""Additive models fitted by backfitting, as scikit-learn estimators."""

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._core import input_validation
from .._core.errors import ConvergenceWarning, InputError
from .._core.estimator import (
    BinaryClassifierMixin,
    declare_parameters,
    validate_base_learner,
    validate_regression_target,
)
from .._core.types import Floats, Ints
from ..formula.estimator import DesignEstimator
from ..linear.families import LINKS, Family
from ..linear.irls import Observations
from ..smoothers.estimators import SmoothingSpline
from .backfitting import fit_backfitting
from .terms import RegressorTerm, SmoothingSplineTerm, create_regressor_term

_DEFAULT_DF = 5  # s(x, 4) in R's package gam, whose df excludes the intercept
_MIN_UNIQUE_VALUES = 7  # by default, a column with fewer distinct values is linear


@declare_parameters
class _BaseBackfitting(DesignEstimator):
    smoothers: Any = None
    tol: float = 1e-7
    max_iter: int = 200

    def _fit_model(self, x: Floats, y: Floats, sample_weight: Any, family: Family) -> Self:
        weights = input_validation.validate_weights("sample_weight", sample_weight, len(y))
        row_mask = weights > 0
        x = x[row_mask]
        data = Observations(y[row_mask], weights[row_mask], np.zeros(len(x)))
        input_validation.validate_magnitudes(x, self._get_column_names())
        input_validation.validate_magnitudes(data.y[:, None], ["y"])
        terms = self._create_smooth_terms(x)
        self._family, self._smooth_terms = family, terms
        # A spline reproduces linear functions, so fitting its column in the joint least-squares
        # step reduces the number of passes without changing the result.
        excluded = [term.column for term in terms if not isinstance(term, SmoothingSplineTerm)]
        linear_columns = np.setdiff1d(range(x.shape[1]), excluded)
        self._means = np.average(x, 0, data.weights)
        tol = input_validation.validate_float("tol", self.tol, exclusive_minimum=0)
        max_passes = input_validation.validate_integer("max_iter", self.max_iter, 1)
        with np.errstate(all="ignore"):
            linear_x = (x - self._means)[:, linear_columns]
            fit = fit_backfitting(x, linear_x, terms, data, family, tol, max_passes)
        self._linear_coef = np.zeros(x.shape[1])
        self.intercept_, self._linear_coef[linear_columns] = float(fit.coef[0]), fit.coef[1:]
        self.deviances_, self.changes_, self.n_iter_ = fit.deviances, fit.changes, len(fit.changes)
        if family.has_boundary_probabilities(fit.mu):
            name = self._get_term_names()[np.ptp(self._compute_terms(x), axis=0).argmax()]
            warnings.warn(family.format_separation_message(name), stacklevel=3)
        if not fit.converged:
            message = (
                f"Backfitting did not converge in {max_passes} passes. Inspect changes_, or "
                "increase max_iter."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self

    def _get_term_names(self) -> list[str]:
        return list(self.feature_names_in_) if self._design else self._get_column_names()

    def _get_term_indices(self) -> Ints:
        """Return, by column of the design matrix, the index of the feature that it encodes."""
        return self._design.assign - 1 if self._design else np.arange(self.n_features_in_)

    def _create_smooth_terms(self, x: Floats) -> list[RegressorTerm]:
        """Create a term for each numeric column of `x` that is not linear."""
        names, term_indices = self._get_term_names(), self._get_term_indices()
        is_numeric = self._expand_numeric_mask(np.ones(len(names), bool))
        is_mapping, smoother_by_index = isinstance(self.smoothers, Mapping), {}
        for key, smoother in self.smoothers.items() if is_mapping else ():
            index = input_validation.resolve_column_index("column", key, names)
            if not is_numeric[term_indices == index].all():
                raise InputError(
                    f"smoothers includes {names[index]}, but a factor has no smoother."
                )
            smoother_by_index[index] = smoother
        terms = []
        for column in map(int, np.flatnonzero(is_numeric)):
            index = term_indices[column]
            smoother = smoother_by_index.get(index) if is_mapping else self.smoothers
            if isinstance(smoother, str):
                input_validation.match_exact_option("smoother", smoother, ["linear"])
            elif smoother is not None:
                validate_base_learner("A smoother", smoother)
                terms.append(create_regressor_term(names[index], column, smoother))
            elif len(np.unique(x[:, column])) >= _MIN_UNIQUE_VALUES:
                spline = SmoothingSpline(df=_DEFAULT_DF, spar_tol=1e-6)
                terms.append(create_regressor_term(names[index], column, spline))
        return terms

    def _compute_terms(self, x: Floats) -> Floats:
        contributions = (x - self._means) * self._linear_coef
        for term in self._smooth_terms:
            contributions[:, term.column] += term.predict(x)
        first_columns = np.unique(self._get_term_indices(), return_index=True)[1]
        return np.add.reduceat(contributions, first_columns, axis=1)

    def predict_terms(self, X: Any) -> Floats:
        """Compute each feature's contribution to the additive predictor.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The rows to evaluate.

        Returns
        -------
        ndarray of shape (n_samples, n_features)
            The centered term of each feature, on the link scale. A row's sum plus `intercept_` is
            its additive predictor.
        """
        check_is_fitted(self)
        return self._compute_terms(self._prepare_new_features(X))

    def _predict_link(self, X: Any) -> Floats:
        return self.predict_terms(X).sum(axis=1) + self.intercept_


@declare_parameters
class BackfittingRegressor(RegressorMixin, _BaseBackfitting):
    """Additive regression with one term per feature, fitted by backfitting.

    Each pass fits the smoother of every feature to the residuals of the other terms. A categorical
    or text column of a data frame gets one value per level.

    Parameters
    ----------
    smoothers : regressor, "linear" or dict, optional
        The smoother of every numeric feature, or a dict of smoothers by feature name or index. A
        smoother is any scikit-learn regressor, which is fitted to one column, or "linear". With
        unequal weights or `family="poisson"`, its `fit` must accept `sample_weight`. The default is
        a smoothing spline with 5 degrees of freedom, or a linear term for a feature with fewer than
        seven distinct values.
    tol : float, default=1e-7
        Backfitting stops when the root mean square change of the additive predictor in one pass is
        at most `tol` times its standard deviation.
    max_iter : int, default=200
        The maximum number of passes. A fit that has not converged by then issues a
        `ConvergenceWarning`.
    family : {"gaussian", "poisson"}, default="gaussian"
        The distribution of the response. With "poisson", the terms sum to the logarithm of the
        mean.

    Attributes
    ----------
    intercept_ : float
        The constant of the additive predictor.
    deviances_ : ndarray of shape (n_iter_,)
        The training deviance after each pass. For "gaussian" it is the weighted residual sum of
        squares.
    changes_ : ndarray of shape (n_iter_,)
        The relative change of the additive predictor in each pass, which is compared with `tol`.
    n_iter_ : int
        The number of passes.
    n_features_in_ : int
        The number of features in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The feature names in `fit`, if X had column names that are all strings.

    Examples
    --------
    >>> from pysml import additive, datasets, smoothers
    >>> wage = datasets.load("Wage")
    >>> X = wage[["year", "age", "education"]]
    >>> model = additive.BackfittingRegressor(smoothers={"age": smoothers.SmoothingSpline(df=6)})
    >>> print(model.fit(X, wage.wage).predict(X[:3]).round(1))
    [ 51.8  99.6 111.7]
    >>> print(model.predict_terms(X[:1]).round(1))
    [[  2.  -35.7 -26.2]]
    """

    family: str = "gaussian"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the additive model.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The training features.
        y : array-like of shape (n_samples,)
            The response, which must be non-negative for `family="poisson"`.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weights, by default all 1. Rows of zero weight are dropped.

        Returns
        -------
        BackfittingRegressor
            The fitted estimator.

        Raises
        ------
        InputError
            If a smoother cannot be fitted to its feature, or if backfitting diverges.
        """
        x = self._prepare_training_features(X)
        family_name = input_validation.match_exact_option(
            "family", self.family, ("gaussian", "poisson")
        )
        family = Family.from_name(family_name)
        return self._fit_model(x, validate_regression_target(y, len(x)), sample_weight, family)

    def predict(self, X: Any) -> Floats:
        """Predict the mean response.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The rows to predict.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predicted means, on the scale of the response.
        """
        eta = self._predict_link(X)
        return LINKS[self._family.link].inverse_link(eta)


@declare_parameters
class BackfittingClassifier(BinaryClassifierMixin, _BaseBackfitting):
    """Additive logistic regression for two classes, fitted by backfitting with local scoring.

    The log-odds of `classes_[1]` are the sum of an intercept and one term per feature. A
    categorical or text column of a data frame gets one value per level.

    Parameters
    ----------
    smoothers : regressor, "linear" or dict, optional
        The smoother of every numeric feature, or a dict of smoothers by feature name or index. A
        smoother is "linear", or any scikit-learn regressor whose `fit` accepts `sample_weight`. The
        default is a smoothing spline with 5 degrees of freedom, or a linear term for a feature with
        fewer than seven distinct values.
    tol : float, default=1e-7
        Backfitting stops when the root mean square change of the log-odds in one pass is at most
        `tol` times their standard deviation.
    max_iter : int, default=200
        The maximum number of passes. A fit that has not converged by then issues a
        `ConvergenceWarning`.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The sorted class labels.
    intercept_ : float
        The constant of the log-odds.
    deviances_ : ndarray of shape (n_iter_,)
        The binomial deviance on the training rows after each pass.
    changes_ : ndarray of shape (n_iter_,)
        The relative change of the log-odds in each pass, which is compared with `tol`.
    n_iter_ : int
        The number of passes.
    n_features_in_ : int
        The number of features in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The feature names in `fit`, if X had column names that are all strings.

    Examples
    --------
    >>> from pysml import additive, datasets
    >>> juice = datasets.load("OJ")
    >>> X = juice[["LoyalCH", "PriceDiff"]]
    >>> model = additive.BackfittingClassifier().fit(X, juice.Purchase)
    >>> model.predict(X[:2]).tolist()
    ['CH', 'CH']
    >>> print(model.predict_proba(X[:2]).round(2))
    [[0.62 0.38]
     [0.62 0.38]]
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the additive model.

        It warns if the fitted probabilities indicate that the classes are separated.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The training features.
        y : array-like of shape (n_samples,)
            The labels, of exactly two classes.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weights, by default all 1. Rows of zero weight are dropped.

        Returns
        -------
        BackfittingClassifier
            The fitted estimator.

        Raises
        ------
        InputError
            If `y` does not have two classes, if a smoother cannot be fitted to its feature, or if
            backfitting diverges.
        """
        x = self._prepare_training_features(X)
        indicators = (self._encode_signs(y, len(x)) + 1) / 2
        return self._fit_model(x, indicators, sample_weight, Family.from_name("binomial"))

    def decision_function(self, X: Any) -> Floats:
        """Compute the log-odds of `classes_[1]`.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The rows to evaluate.

        Returns
        -------
        ndarray of shape (n_samples,)
            The log-odds, which are positive where `classes_[1]` is predicted.
        """
        return self._predict_link(X)

    def predict_proba(self, X: Any) -> Floats:
        """Predict the class probabilities.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The rows to predict.

        Returns
        -------
        ndarray of shape (n_samples, 2)
            A column for each of `classes_`.
        """
        return LINKS["logit"].inverse_link(np.outer(self._predict_link(X), [-1, 1]))
