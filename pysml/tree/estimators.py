"""Single decision trees as scikit-learn estimators, with the algorithm of R's rpart."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from .._core import input_validation
from .._core.errors import InputError
from .._core.estimator import (
    declare_parameters,
    encode_classes,
    validate_features,
    validate_regression_target,
)
from .._core.random.random_state import resolve_rng
from .._core.types import Array, Floats, Ints
from .cart import methods
from .cart.cross_validation import assign_folds
from .cart.fitting import SELECTION_RULES, TABLE_COLUMNS, fit_tree
from .cart.parameters import validate_parameters
from .cart.training_data import build_training_data, count_levels
from .encoding_estimator import EncodingEstimator


@declare_parameters
class _CartEstimator(EncodingEstimator):
    """The parameters and the methods that regression and classification share."""

    minsplit: int | None = None
    minbucket: int | None = None
    cp: float = 0.01
    maxdepth: int = 30
    maxsurrogate: int = 5
    usesurrogate: int = 2
    surrogatestyle: int = 0
    cost: Any = None
    xval: Any = 10
    prune: str | None = None
    random_state: Any = None
    n_jobs: int | None = None

    def _build_response(self, y: Any, weights: Floats) -> methods.Response:
        raise NotImplementedError

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree, cross-validate its subtrees and prune it.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The features. They may have missing values, and categorical or string columns.
        y : array-like of shape (n_samples,)
            The target.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weights. `minsplit` and `minbucket` count rows, not weights.

        Returns
        -------
        Self
            The fitted estimator.
        """
        parameters = validate_parameters(
            self.minsplit,
            self.minbucket,
            self.cp,
            0,
            self.maxsurrogate,
            self.usesurrogate,
            self.surrogatestyle,
            self.maxdepth,
        )
        if self.prune is not None:
            input_validation.match_exact_option("prune", self.prune, SELECTION_RULES)
        x = self._encode_training_features(X)
        weights = input_validation.validate_weights("sample_weight", sample_weight, x.shape[1])
        response = self._build_response(y, weights)
        counts = count_levels(self._encoder) if self._encoder else (self._level_counts,) * 2
        names = getattr(self, "feature_names_in_", [f"column {index}" for index in range(len(x))])
        data = build_training_data(x, *counts, list(names), response, self.cost)
        folds = assign_folds(self.xval, data.row_count, resolve_rng(self.random_state))
        if self.prune and folds is None:
            raise InputError(f'prune="{self.prune}" needs at least two folds in xval.')
        fit = fit_tree(data, parameters, folds, self.n_jobs)
        self.cptable_ = pd.DataFrame(fit.table, columns=list(TABLE_COLUMNS[: fit.table.shape[1]]))
        self._tree = (fit.prune_tree(fit.select_complexity(self.prune)) if self.prune else fit).tree
        self.n_leaves_ = int(self._tree.is_leaf.sum())
        features, credits = self._tree.list_importance_terms(type(response) is methods.Response)
        self.feature_importances_ = np.bincount(features, credits, len(x)) / (credits.sum() or 1.0)
        if isinstance(response, methods.ClassResponse):
            totals = response.sum_class_weights()
            self._probabilities = self._tree.compute_probabilities(response.prior, totals)
        return self

    def apply(self, X: Any) -> Ints:
        """Return the number of the node in which each row ends.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows, with the columns of the training data. A new category counts as missing.

        Returns
        -------
        ndarray of shape (n_samples,)
            The node numbers. The root is 1, and node k has the children 2k and 2k + 1.
        """
        nodes = self._find_nodes(X)
        return self._tree.nodes["number"].take(nodes)

    def _find_nodes(self, X: Any) -> Ints:
        if not hasattr(self, "_tree"):
            check_is_fitted(self, "_tree")
        if self._encoder:
            return self._tree.find_nodes(self._encode_new_features(X).T)
        if not self._is_validated_matrix(X):
            X = validate_features(self, X, False, ensure_all_finite=False)
        return self._tree.find_nodes(X)

    def _is_validated_matrix(self, X: Any) -> bool:
        """Return whether `X` can skip validation, which takes as long as thousands of rows."""
        is_matrix = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and len(X) > 0
        has_names = hasattr(self, "feature_names_in_")
        return is_matrix and X.shape[1] == self.n_features_in_ and not has_names


@declare_parameters
class TreeRegressor(RegressorMixin, _CartEstimator):
    """A regression tree with factor splits, surrogate splits and cost-complexity pruning.

    The tree is that of R's `rpart`, and so are the names and the defaults of the parameters.

    Parameters
    ----------
    minsplit : int, optional
        Minimum number of rows in a node that is split. The default is 20, or three times
        `minbucket` if that is given.
    minbucket : int, optional
        Minimum number of rows on each side of a split. The default is a third of `minsplit`.
    cp : float, default=0.01
        A subtree is kept only if each of its splits, on average, decreases the risk by more than
        this fraction of the risk of the root.
    maxdepth : int, default=30
        Maximum depth of a leaf, from 1 to 30.
    maxsurrogate : int, default=5
        Maximum number of surrogate splits per node, which route rows with missing values.
    usesurrogate : {0, 1, 2}, default=2
        With 0, a row whose primary feature is missing stays in the node. With 1 it follows the
        first surrogate that applies, and otherwise stays. With 2 it otherwise follows the majority.
    surrogatestyle : {0, 1}, default=0
        With 1, the agreement of a surrogate ignores the rows in which its feature is missing.
    cost : array-like of shape (n_features,), optional
        A positive number per feature, which divides the improvement of its splits.
    xval : int or array-like, default=10
        Number of cross-validation folds, or a fold label for each row. 0 skips cross-validation.
    prune : {"min", "one_se"}, optional
        Prune to the subtree with the least cross-validated error, or to the smallest one within
        one standard error of it. By default the tree is pruned only at `cp`.
    random_state : int or numpy generator, optional
        The seed of the folds. An integer gives R's folds after `set.seed`. By default they come
        from the stream that `pysml.r.base.set_seed` seeds.
    n_jobs : int, optional
        Number of threads for the folds. It does not affect the result.
    method : {"anova", "poisson"}, default="anova"
        The risk: squared error, or the Poisson deviance of counts.
    shrink : float, default=1.0
        For "poisson", the coefficient of variation of the prior of the rates; 0 means no prior.

    Attributes
    ----------
    cptable_ : pandas.DataFrame
        A row per optimal subtree, before `prune` is applied, with the columns of R's `cptable`.
    n_leaves_ : int
        Number of leaves.
    feature_importances_ : ndarray of shape (n_features,)
        The share of each feature in the gain of the primary and surrogate splits.
    n_features_in_ : int
        Number of features.
    feature_names_in_ : ndarray of shape (n_features,)
        The column names of `X`, if they are all strings.

    Examples
    --------
    >>> from pysml import datasets, tree
    >>> boston = datasets.load("Boston")
    >>> model = tree.TreeRegressor(maxdepth=1).fit(boston[["rm", "lstat"]], boston.medv)
    >>> model.predict(boston[["rm", "lstat"]][:3]).round(1).tolist()
    [19.9, 19.9, 37.2]
    """

    method: str = "anova"
    shrink: float = 1.0

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.method == "poisson"
        return tags

    def _build_response(self, y: Any, weights: Floats) -> methods.Response:
        method = input_validation.match_exact_option("method", self.method, ("anova", "poisson"))
        target = validate_regression_target(y, len(weights))
        if method == "anova":
            return methods.build_numeric_response(target, weights)
        exposure = np.ones(len(target))
        return methods.build_rate_response(target, exposure, weights, self.shrink, "deviance")

    def predict(self, X: Any) -> Floats:
        """Predict the mean of the node in which each row ends.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows, with the columns of the training data. A new category counts as missing.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predictions.
        """
        nodes = self._find_nodes(X)
        return self._tree.nodes["value"].take(nodes)


@declare_parameters
class TreeClassifier(ClassifierMixin, _CartEstimator):
    """A classification tree with factor splits, surrogate splits and cost-complexity pruning.

    The tree is that of R's `rpart`, and so are the names and the defaults of the parameters.

    Parameters
    ----------
    minsplit : int, optional
        Minimum number of rows in a node that is split. The default is 20, or three times
        `minbucket` if that is given.
    minbucket : int, optional
        Minimum number of rows on each side of a split. The default is a third of `minsplit`.
    cp : float, default=0.01
        A subtree is kept only if each of its splits, on average, decreases the risk by more than
        this fraction of the risk of the root.
    maxdepth : int, default=30
        Maximum depth of a leaf, from 1 to 30.
    maxsurrogate : int, default=5
        Maximum number of surrogate splits per node, which route rows with missing values.
    usesurrogate : {0, 1, 2}, default=2
        With 0, a row whose primary feature is missing stays in the node. With 1 it follows the
        first surrogate that applies, and otherwise stays. With 2 it otherwise follows the majority.
    surrogatestyle : {0, 1}, default=0
        With 1, the agreement of a surrogate ignores the rows in which its feature is missing.
    cost : array-like of shape (n_features,), optional
        A positive number per feature, which divides the improvement of its splits.
    xval : int or array-like, default=10
        Number of cross-validation folds, or a fold label for each row. 0 skips cross-validation.
    prune : {"min", "one_se"}, optional
        Prune to the subtree with the least cross-validated error, or to the smallest one within
        one standard error of it. By default the tree is pruned only at `cp`.
    random_state : int or numpy generator, optional
        The seed of the folds. An integer gives R's folds after `set.seed`. By default they come
        from the stream that `pysml.r.base.set_seed` seeds.
    n_jobs : int, optional
        Number of threads for the folds. It does not affect the result.
    split : {"gini", "information"}, default="gini"
        The impurity that the splits minimize. Pruning uses the expected loss.
    prior : array-like of shape (n_classes,), optional
        The probability of each of `classes_`. The default is their weighted frequencies.
    loss : array-like of shape (n_classes, n_classes), optional
        The loss of each error, with a row per true class and a column per predicted class.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The sorted classes.
    cptable_ : pandas.DataFrame
        A row per optimal subtree, before `prune` is applied, with the columns of R's `cptable`.
    n_leaves_ : int
        Number of leaves.
    feature_importances_ : ndarray of shape (n_features,)
        The share of each feature in the gain of the primary and surrogate splits.
    n_features_in_ : int
        Number of features.
    feature_names_in_ : ndarray of shape (n_features,)
        The column names of `X`, if they are all strings.

    Examples
    --------
    >>> from pysml import datasets, tree
    >>> iris = datasets.load("iris")
    >>> model = tree.TreeClassifier().fit(iris.drop(columns="Species"), iris.Species)
    >>> model.n_leaves_
    3
    """

    split: str = "gini"
    prior: Any = None
    loss: Any = None

    def _build_response(self, y: Any, weights: Floats) -> methods.Response:
        rule = input_validation.match_exact_option("split", self.split, methods.SPLIT_RULES)
        self.classes_, codes = encode_classes(y, len(weights))
        class_count = len(self.classes_)
        return methods.build_class_response(
            codes, weights, class_count, self.prior, self.loss, rule
        )

    def predict(self, X: Any) -> Array:
        """Predict the class with the least expected loss.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows, with the columns of the training data. A new category counts as missing.

        Returns
        -------
        ndarray of shape (n_samples,)
            The labels, from `classes_`.
        """
        nodes = self._find_nodes(X)
        return self.classes_[self._tree.nodes["value"].astype(np.int64)].take(nodes)

    def predict_proba(self, X: Any) -> Floats:
        """Predict the class probabilities, under `prior`.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            The rows, with the columns of the training data. A new category counts as missing.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            A column for each of `classes_`.
        """
        nodes = self._find_nodes(X)
        return self._probabilities.take(nodes, axis=0)
