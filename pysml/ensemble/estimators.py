"""Random forests as scikit-learn estimators, with the trees and defaults of R's randomForest."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from .._core.errors import InputError, quote_names
from .._core.estimator import (
    declare_parameters,
    encode_multiclass_target,
    validate_regression_target,
)
from .._core.types import Array, Floats
from .forest_estimator import ForestEstimator, resolve_count
from .results import ForestFit
from .validation import validate_class_values, validate_cutoffs


@declare_parameters
class RandomForestRegressor(RegressorMixin, ForestEstimator):
    """A random forest for a numeric response, with the trees and defaults of R's randomForest.

    Each tree grows on a random sample of the rows, and each split chooses among a random subset of
    the features. The prediction is the mean over the trees. `X` may have categorical or string
    columns, with at most 53 unordered levels each, but no missing values.

    Parameters
    ----------
    n_estimators : int, default=500
        Number of trees.
    max_features : int, float or {"sqrt", "log2"}, optional
        Number or fraction of the features that each split chooses among: R's `mtry`. The default
        is a third of them, and 1.0 gives bagging.
    node_size : int, default=5
        A node with at most this many sampled rows is not split, unless it is the root.
    max_leaf_nodes : int, optional
        Maximum number of leaves per tree. Trees grow level by level until they reach it.
    bootstrap : bool, default=True
        Whether the rows are sampled with replacement.
    max_samples : int or float, optional
        Number or fraction of the rows to sample for each tree. The default is 1.0 with
        replacement, and 63.2% without.
    permutation_importance : bool, default=False
        Whether to compute `permutation_importances_`. This draws random numbers between the trees,
        so it changes the forest, as in R.
    n_jobs : int, optional
        Number of threads for prediction, for sorting and for the permutation importance. The trees
        share one random stream, so they grow on one thread. Results do not depend on `n_jobs`.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        An integer is equivalent to R's `set.seed`. None uses the global RNG, which
        `pysml.r.base.set_seed` seeds.

    Attributes
    ----------
    oob_prediction_ : ndarray of shape (n_samples,)
        Mean prediction of the trees that did not sample each row; NaN if there are none.
    oob_errors_ : ndarray of shape (n_estimators,)
        Out-of-bag mean squared error after each tree.
    oob_score_ : float
        Out-of-bag R squared, relative to the variance of `y`.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Fraction of the total decrease in squared error due to each feature.
    permutation_importances_ : ndarray of shape (n_features_in_,)
        Mean increase in a tree's out-of-bag mean squared error when the feature is permuted.
        Defined only with `permutation_importance=True`.
    permutation_standard_errors_ : ndarray of shape (n_features_in_,)
        Standard errors of `permutation_importances_`, over the trees.
    n_features_in_ : int
        Number of features seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Names of the features. Defined only if `X` has string column names.

    Examples
    --------
    >>> from pysml import datasets, ensemble
    >>> boston = datasets.load("Boston")
    >>> X, y = boston.drop(columns="medv"), boston.medv
    >>> model = ensemble.RandomForestRegressor(n_estimators=100, random_state=1).fit(X, y)
    >>> round(model.oob_score_, 2)
    0.87
    """

    node_size: int = 5

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the forest.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Training features.
        y : array-like of shape (n_samples,)
            Numeric response.
        sample_weight : array-like of shape (n_samples,), optional
            Relative probability that each row is sampled. By default they are equal.

        Returns
        -------
        Self
            The fitted estimator.

        Raises
        ------
        InputError
            If an argument is invalid, or `X` has missing or infinite values.
        """
        x = self._encode_training_features(X)
        y = validate_regression_target(y, x.shape[1])
        self._fit_trees(x, y, 0, sample_weight)
        variance = np.var(y)
        self.oob_score_ = float(1 - self.oob_errors_[-1] / variance) if variance else np.nan
        return self

    def predict(self, X: Any) -> Floats:
        """Predict the response.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The mean prediction of the trees.
        """
        x = self._encode_new_features(X)
        return self._forest.predict_mean(x, self.n_jobs)

    def _store_fit(self, fit: ForestFit) -> None:
        super()._store_fit(fit)
        assert fit.out_of_bag.errors is not None
        self.oob_prediction_, self.oob_errors_ = fit.out_of_bag.predictions, fit.out_of_bag.errors


@declare_parameters
class RandomForestClassifier(ClassifierMixin, ForestEstimator):
    """A random forest for classes, with the trees and defaults of R's randomForest.

    Each tree grows on a random sample of the rows, and each split chooses among a random subset of
    the features. Each tree has one vote. `X` may have categorical or string columns, with at most
    53 unordered levels each, but no missing values.

    Parameters
    ----------
    n_estimators : int, default=500
        Number of trees.
    max_features : int, float or {"sqrt", "log2"}, optional
        Number or fraction of the features that each split chooses among: R's `mtry`. The default
        is the square root of their number, and 1.0 gives bagging.
    node_size : int, default=1
        A node with at most this many distinct rows is not split, unless it is the root.
    max_leaf_nodes : int, optional
        Maximum number of leaves per tree. Trees grow level by level until they reach it.
    bootstrap : bool, default=True
        Whether the rows are sampled with replacement.
    max_samples : int, float or dict, optional
        Number or fraction of the rows to sample for each tree. The default is 1.0 with
        replacement, and 63.2% without. A dict has one value per class, and stratifies the sample.
    permutation_importance : bool, default=False
        Whether to compute `permutation_importances_`. This draws random numbers between the trees,
        so it changes the forest, as in R.
    n_jobs : int, optional
        Number of threads for prediction, for sorting and for the permutation importance. The trees
        share one random stream, so they grow on one thread. Results do not depend on `n_jobs`.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        An integer is equivalent to R's `set.seed`. None uses the global RNG, which
        `pysml.r.base.set_seed` seeds.
    priors : array-like of shape (n_classes,) or dict, optional
        Relative total weight of each class in the splits and leaves: R's `classwt`. The default is
        the class frequencies.
    cutoffs : array-like of shape (n_classes,) or dict, optional
        Positive values with a sum of at most 1. The predicted class has the largest ratio of its
        votes to its cutoff. By default they are equal.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The sorted class labels.
    oob_decision_function_ : ndarray of shape (n_samples, n_classes)
        Fraction of the votes of the trees that did not sample each row; NaN if there are none.
    oob_errors_ : ndarray of shape (n_estimators,)
        Out-of-bag error rate after each tree. As in R, it breaks tied votes at random.
    oob_score_ : float
        Out-of-bag accuracy.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Fraction of the total decrease in Gini impurity due to each feature.
    permutation_importances_ : ndarray of shape (n_features_in_,)
        Mean increase in a tree's out-of-bag error rate when the feature is permuted. Defined only
        with `permutation_importance=True`.
    permutation_standard_errors_ : ndarray of shape (n_features_in_,)
        Standard errors of `permutation_importances_`, over the trees.
    n_features_in_ : int
        Number of features seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Names of the features. Defined only if `X` has string column names.

    Examples
    --------
    >>> from pysml import datasets, ensemble
    >>> iris = datasets.load("iris")
    >>> X, y = iris.drop(columns="Species"), iris.Species
    >>> model = ensemble.RandomForestClassifier(random_state=1).fit(X, y)
    >>> round(model.oob_score_, 3)
    0.953
    """

    priors: Any = None
    cutoffs: Any = None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the forest.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Training features.
        y : array-like of shape (n_samples,)
            Class labels, with at least two classes.
        sample_weight : array-like of shape (n_samples,), optional
            Relative probability that each row is sampled. By default they are equal.

        Returns
        -------
        Self
            The fitted estimator.

        Raises
        ------
        InputError
            If an argument is invalid, `X` has missing or infinite values, or no split is possible.
        """
        x = self._encode_training_features(X)
        self.classes_, codes = encode_multiclass_target(y, x.shape[1])
        class_count, priors = len(self.classes_), self._order_by_class("priors", self.priors)
        if priors is not None:
            priors = validate_class_values("priors", priors, class_count)
        cutoffs = self._order_by_class("cutoffs", self.cutoffs)
        cutoffs = validate_cutoffs(cutoffs, class_count, "cutoffs")
        return self._fit_trees(
            x, codes, class_count, sample_weight, class_weights=priors, cutoffs=cutoffs
        )

    def predict_proba(self, X: Any) -> Floats:
        """Predict the probability of each class.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            The fraction of the trees that vote for each of `classes_`.
        """
        x = self._encode_new_features(X)
        return self._forest.count_votes(x, self.n_jobs) / len(self._forest)

    def predict(self, X: Any) -> Array:
        """Predict the class.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The class with the most votes relative to its cutoff. A tie gives the first of the tied
            classes, whereas R draws one at random.
        """
        scores = self.predict_proba(X) / self._cutoffs
        return self.classes_[scores.argmax(axis=1)]

    def _order_by_class(self, name: str, values: Any) -> Any:
        """Return the values of a dict in the order of `classes_`, and anything else unchanged."""
        if not isinstance(values, dict):
            return values
        if set(values) != set(labels := self.classes_.tolist()):
            raise InputError(f"The keys of {name} must be the classes {quote_names(labels)}.")
        return [values[label] for label in labels]

    def _resolve_sample_size(self, y: Array) -> int | list[int] | None:
        if not isinstance(self.max_samples, dict):
            return super()._resolve_sample_size(y)
        sizes = zip(
            self._order_by_class("max_samples", self.max_samples), np.bincount(y), strict=True
        )
        return [resolve_count("max_samples", size, int(total)) for size, total in sizes]

    def _store_fit(self, fit: ForestFit) -> None:
        super()._store_fit(fit)
        votes, errors = fit.out_of_bag.votes, fit.out_of_bag.errors
        assert votes is not None
        assert errors is not None
        assert fit.parameters.cutoffs is not None
        self._cutoffs = fit.parameters.cutoffs
        with np.errstate(invalid="ignore"):
            self.oob_decision_function_ = votes / votes.sum(axis=1, keepdims=True)
        self.oob_errors_, self.oob_score_ = errors[:, 0], float(1 - errors[-1, 0])
