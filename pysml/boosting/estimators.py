"""Gradient boosting as scikit-learn estimators, with the defaults of R's gbm."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if

from .._core import input_validation
from .._core.errors import InputError
from .._core.estimator import (
    declare_parameters,
    encode_multiclass_target,
    validate_regression_target,
)
from .._core.random.random_state import lock_rng, resolve_rng
from .._core.types import Array, Floats, Ints
from .boosting_loop import OUT_OF_BAG, TRAINING, VALIDATION
from .cross_validation import list_strata
from .distributions import Distribution
from .gradient_boosting import (
    MAX_SPLITS,
    BoostingResult,
    describe_divergence,
    fit_ensemble,
    validate_parameters,
)
from .losses import MULTINOMIAL
from .training_data import BoostingData
from .tree_estimator import TreeEstimator


@declare_parameters
class _BaseGBM(TreeEstimator):
    _distribution_by_loss: ClassVar[dict[str, str]]  # gbm's name for each accepted `loss`
    loss: str = ""
    n_estimators: int = 100
    learning_rate: float = 0.1
    subsample: float = 0.5
    min_samples_leaf: int = 10
    monotonic_cst: Any = None
    n_iter_no_change: int | None = None
    validation_fraction: float = 0.1
    tol: float = 0.0
    warm_start: bool = False
    random_state: Any = None

    def _prepare_fit(self, X: Any) -> tuple[Floats, BoostingResult | None]:
        """Return the encoded `X`, and the result that a warm start continues from."""
        if input_validation.validate_boolean("warm_start", self.warm_start) and hasattr(
            self, "_result"
        ):
            return self._encode_new_features(X), self._result
        return self._encode_training_features(X), None

    def _get_distribution_name(self) -> str:
        names = self._distribution_by_loss
        return names[input_validation.match_exact_option("loss", self.loss, list(names))]

    def _fit_trees(
        self,
        x: Floats,
        y: Floats,
        sample_weight: Any,
        distribution: Distribution,
        output_count: int,
        previous_result: BoostingResult | None,
    ) -> Self:
        n, previous_count = len(y), len(previous_result.ensemble) if previous_result else 0
        total_count = input_validation.validate_integer(
            "n_estimators", self.n_estimators, minimum=max(previous_count, 1)
        )
        self._distribution: Distribution
        if previous_result and distribution != self._distribution:
            raise InputError("With warm_start=True, loss cannot change between fits.")
        constraints = self._resolve_constraints()
        leaf_count = input_validation.validate_integer(
            "max_leaf_nodes", self.max_leaf_nodes, 2, MAX_SPLITS + 1
        )
        settings = validate_parameters(
            distribution,
            self._level_counts,
            monotonic_cst=constraints,
            max_splits=leaf_count - 1,
            min_samples_leaf=self.min_samples_leaf,
            learning_rate=self.learning_rate,
            subsample=self.subsample,
        )
        if not previous_result or self.random_state is None:
            self._rng = resolve_rng(self.random_state)
        weights = input_validation.validate_weights("sample_weight", sample_weight, n)
        data = BoostingData(x, self._level_counts, y, weights, np.zeros(n), n, output_count)
        iteration_count = total_count - previous_count
        if self.n_iter_no_change is None:
            result = fit_ensemble(data, settings, iteration_count, self._rng, previous_result)
        else:
            with lock_rng(self._rng):
                if not previous_result or len(getattr(self, "_validation_split", ((),))[0]) != n:
                    is_stratified = output_count > 1 or distribution.is_binary
                    self._validation_split = self._draw_validation_split(y, is_stratified)
                result = fit_ensemble(
                    data.select_rows(*self._validation_split),
                    settings,
                    iteration_count,
                    self._rng,
                    previous_result,
                    self._count_remaining_iterations,
                )
            best_iteration = max(self._find_best_iteration(result.curves), 1)
            result = replace(
                result,
                ensemble=result.ensemble.truncate_iterations(best_iteration),
                curves=result.curves[: best_iteration + 1],
            )
        if message := describe_divergence(result):
            raise InputError(message)
        self._result, self._distribution = replace(result, f=np.empty(0)), distribution
        self.n_estimators_, self.init_ = len(result.ensemble), result.initial_value
        self.train_score_ = result.curves[1:, TRAINING]
        self.validation_score_ = result.curves[1:, VALIDATION]
        self.oob_improvement_ = result.curves[1:, OUT_OF_BAG]
        self._set_feature_importances(result.ensemble)
        return self

    def _resolve_constraints(self) -> Any:
        if not isinstance(self.monotonic_cst, dict):
            return self.monotonic_cst
        signs = np.zeros(len(self._level_counts))
        names = list(getattr(self, "feature_names_in_", [f"x{j}" for j in range(len(signs))]))
        for column, sign in self.monotonic_cst.items():
            signs[input_validation.resolve_column_index("monotonic_cst", column, names)] = sign
        return signs

    def _draw_validation_split(self, y: Floats, is_stratified: bool) -> tuple[Ints, int]:
        """Return a row order with random validation rows last, and the number of training rows."""
        fraction = input_validation.validate_float(
            "validation_fraction", self.validation_fraction, exclusive_minimum=0, maximum=0.9
        )
        is_held_out = np.zeros(len(y), dtype=bool)
        for rows in list_strata(y, is_stratified):
            held_out_count = min(round(fraction * len(rows)), len(rows) - 1)
            is_held_out[rows[self._rng.draw_sample(len(rows), held_out_count)]] = True
        if not is_held_out.any():
            raise InputError(f"validation_fraction={fraction:g} selects no validation rows.")
        return np.argsort(is_held_out, kind="stable"), int(np.count_nonzero(~is_held_out))

    def _find_best_iteration(self, curves: Floats) -> int:
        """Return the last iteration that improved on all earlier ones by more than `tol`."""
        errors = np.nan_to_num(curves[:, VALIDATION], nan=np.inf)
        tol = input_validation.validate_float("tol", self.tol, minimum=0)
        is_improvement = errors[1:] < np.minimum.accumulate(errors)[:-1] - tol
        return int(np.flatnonzero(np.append(True, is_improvement))[-1])

    def _count_remaining_iterations(self, curves: Floats) -> int:
        max_stalled_iterations = input_validation.validate_integer(
            "n_iter_no_change", self.n_iter_no_change, minimum=1
        )
        stalled_iterations = len(curves) - 1 - self._find_best_iteration(curves)
        return max(max_stalled_iterations - stalled_iterations, 0)

    def _predict_link(self, X: Any) -> Floats:
        x = self._encode_new_features(X)
        return self._result.ensemble.predict(x, self.init_)

    def _iterate_links(self, X: Any) -> Iterator[Floats]:
        x = self._encode_new_features(X)
        iteration_counts = range(1, self.n_estimators_ + 1)
        stages = self._result.ensemble.predict_stages(x, self.init_, iteration_counts)
        return (f.copy() for f in stages)


@declare_parameters
class GBMRegressor(RegressorMixin, _BaseGBM):
    """Gradient boosting for a numeric response, with the trees and defaults of R's gbm.

    From the constant that minimizes the loss, each iteration fits a tree to the negative gradient
    on a random subsample, and adds it to the fit. `X` may have missing values, and categorical or
    string columns.

    Parameters
    ----------
    max_leaf_nodes : int, default=2
        Maximum number of leaves per tree, from 2 to 50, not counting the branches for missing
        values. It is gbm's `interaction.depth` plus 1, so the default gives an additive model.
    min_samples_leaf : int, default=10
        Minimum number of rows on each side of a split, regardless of their weights.
    loss : str, default="squared_error"
        The loss function: "squared_error" (or "gaussian") for the mean, "absolute_error" (or
        "laplace") for the median, "quantile" for the quantile `alpha`, "tdist" for the location
        of a t distribution with `df` degrees of freedom, or "poisson" for counts.
    n_estimators : int, default=100
        Number of iterations, or their maximum with early stopping.
    learning_rate : float, default=0.1
        Shrinkage factor of each tree. Smaller values require more iterations.
    subsample : float, default=0.5
        Fraction of the training rows that each iteration draws without replacement. The subsample
        must have more than `2 * min_samples_leaf + 1` rows.
    monotonic_cst : array-like or dict, optional
        For each feature, 1 for an increasing fit, -1 for a decreasing fit or 0 for no constraint.
        The keys of a dict are column names or indices. Unordered factors cannot be constrained.
    n_iter_no_change : int, optional
        Enables early stopping: the fit stops after this many iterations without an improvement in
        the validation error, and is truncated at its best iteration.
    validation_fraction : float, default=0.1
        Fraction of the rows, at most 0.9, that early stopping holds out at random. A classifier
        holds out this fraction of each class.
    tol : float, default=0.0
        For early stopping, an improvement must decrease the validation error by more than this.
    warm_start : bool, default=False
        Whether `fit` adds trees to the previous fit instead of starting from the initial value.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        Seed of the subsamples and the validation rows.
        An integer is equivalent to R's `set.seed`. None uses the global RNG, which
        `pysml.r.base.set_seed` seeds.
    alpha : float, default=0.9
        The quantile to estimate with `loss="quantile"`, from 0 to 1.
    df : float, default=4
        Degrees of freedom with `loss="tdist"`. Smaller values reduce the influence of outliers.

    Attributes
    ----------
    init_ : float
        The initial constant, on the link scale.
    n_estimators_ : int
        Number of iterations in the fitted model.
    train_score_ : ndarray of shape (n_estimators_,)
        Mean deviance of all training rows after each iteration.
    validation_score_ : ndarray of shape (n_estimators_,)
        Mean deviance of the validation rows after each iteration; NaN without early stopping.
    oob_improvement_ : ndarray of shape (n_estimators_,)
        Each iteration's decrease in the loss of the rows outside its subsample; NaN if there are
        none. Under the bernoulli and poisson losses, it is half the decrease in deviance.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Fraction of the total split gain due to each feature.
    n_features_in_ : int
        Number of features seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Names of the features. Defined only if `X` has string column names.

    Examples
    --------
    >>> from pysml import boosting, datasets
    >>> boston = datasets.load("Boston")
    >>> X, y = boston.drop(columns="medv"), boston.medv
    >>> model = boosting.GBMRegressor(max_leaf_nodes=5, random_state=1).fit(X, y)
    >>> model.predict(X[:3]).round(1)
    array([26.8, 21.5, 35.4])
    """

    _distribution_by_loss: ClassVar[dict[str, str]] = {
        "squared_error": "gaussian",
        "absolute_error": "laplace",
    } | {name: name for name in ("gaussian", "laplace", "tdist", "quantile", "poisson")}
    loss: str = "squared_error"
    alpha: float = 0.9
    df: float = 4

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model, or with `warm_start` add trees up to `n_estimators`.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Training features.
        y : array-like of shape (n_samples,)
            Numeric response.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weight of each row in the loss. By default the weights are equal.

        Returns
        -------
        Self
            The fitted estimator.

        Raises
        ------
        InputError
            If an argument is invalid, the subsample is too small, or the training error diverges.
        """
        x, previous_result = self._prepare_fit(X)
        distribution = Distribution.from_name(self._get_distribution_name(), self.alpha, self.df)
        y = validate_regression_target(y, x.shape[1])
        return self._fit_trees(x, y, sample_weight, distribution, 1, previous_result)

    def predict(self, X: Any) -> Floats:
        """Predict the response.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predicted values. With `loss="poisson"`, they are mean counts.
        """
        f = self._predict_link(X)
        return self._distribution.apply_inverse_link(f)[0]

    def staged_predict(self, X: Any) -> Iterator[Floats]:
        """Predict the response after each iteration.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        iterator of ndarray
            The result of `predict` for each ensemble size from 1 to `n_estimators_`.
        """
        return (self._distribution.apply_inverse_link(f)[0] for f in self._iterate_links(X))


@declare_parameters
class GBMClassifier(ClassifierMixin, _BaseGBM):
    """Gradient boosting for classification, with the trees and defaults of R's gbm.

    Each iteration fits a tree to the negative gradient of the loss on a random subsample, or one
    tree per class under the multinomial loss. `X` may have missing values, and categorical or
    string columns.

    Parameters
    ----------
    max_leaf_nodes : int, default=2
        Maximum number of leaves per tree, from 2 to 50, not counting the branches for missing
        values. It is gbm's `interaction.depth` plus 1, so the default gives an additive model.
    min_samples_leaf : int, default=10
        Minimum number of rows on each side of a split, regardless of their weights.
    loss : str, default="log_loss"
        The loss function. "log_loss" is "bernoulli" for two classes and "multinomial" for more,
        and both names are also accepted. "exponential" (or "adaboost") and "huberized", the
        huberized hinge loss, require two classes.
    n_estimators : int, default=100
        Number of iterations, or their maximum with early stopping.
    learning_rate : float, default=0.1
        Shrinkage factor of each tree. Smaller values require more iterations.
    subsample : float, default=0.5
        Fraction of the training rows that each iteration draws without replacement. The subsample
        must have more than `2 * min_samples_leaf + 1` rows.
    monotonic_cst : array-like or dict, optional
        For each feature, 1 for an increasing fit, -1 for a decreasing fit or 0 for no constraint.
        The keys of a dict are column names or indices. Unordered factors cannot be constrained.
    n_iter_no_change : int, optional
        Enables early stopping: the fit stops after this many iterations without an improvement in
        the validation error, and is truncated at its best iteration.
    validation_fraction : float, default=0.1
        Fraction of the rows, at most 0.9, that early stopping holds out at random. A classifier
        holds out this fraction of each class.
    tol : float, default=0.0
        For early stopping, an improvement must decrease the validation error by more than this.
    warm_start : bool, default=False
        Whether `fit` adds trees to the previous fit instead of starting from the initial value.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        Seed of the subsamples and the validation rows.
        An integer is equivalent to R's `set.seed`. None uses the global RNG, which
        `pysml.r.base.set_seed` seeds.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels.
    init_ : float
        The initial constant, on the link scale.
    n_estimators_ : int
        Number of iterations in the fitted model.
    train_score_ : ndarray of shape (n_estimators_,)
        Mean deviance of all training rows after each iteration.
    validation_score_ : ndarray of shape (n_estimators_,)
        Mean deviance of the validation rows after each iteration; NaN without early stopping.
    oob_improvement_ : ndarray of shape (n_estimators_,)
        Each iteration's decrease in the loss of the rows outside its subsample; NaN if there are
        none. Under the bernoulli and poisson losses, it is half the decrease in deviance.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Fraction of the total split gain due to each feature.
    n_features_in_ : int
        Number of features seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Names of the features. Defined only if `X` has string column names.

    Examples
    --------
    >>> from pysml import boosting, datasets
    >>> iris = datasets.load("iris")
    >>> X, y = iris.drop(columns="Species"), iris.Species
    >>> model = boosting.GBMClassifier(n_estimators=30, random_state=1).fit(X, y)
    >>> model.predict_proba(X[50:51]).round(2)
    array([[0.01, 0.98, 0.01]])
    """

    _distribution_by_loss: ClassVar[dict[str, str]] = {"exponential": "adaboost"} | {
        name: name for name in ("log_loss", "bernoulli", "multinomial", "adaboost", "huberized")
    }
    loss: str = "log_loss"

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model, or with `warm_start` add trees up to `n_estimators`.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Training features.
        y : array-like of shape (n_samples,)
            Class labels.
        sample_weight : array-like of shape (n_samples,), optional
            Non-negative weight of each row in the loss. By default the weights are equal.

        Returns
        -------
        Self
            The fitted estimator.

        Raises
        ------
        InputError
            If an argument is invalid, the subsample is too small, or the training error diverges.
        """
        x, previous_result = self._prepare_fit(X)
        classes, codes = encode_multiclass_target(y, x.shape[1])
        self.classes_: Array
        if previous_result and not np.array_equal(classes, self.classes_):
            raise InputError("With warm_start=True, y must have the classes of the previous fit.")
        name = self._get_distribution_name().replace(
            "log_loss", "bernoulli" if len(classes) == 2 else "multinomial"
        )
        if name != "multinomial" and len(classes) > 2:
            raise InputError(f"loss={self.loss!r} requires two classes, but y has {len(classes)}.")
        self.classes_, output_count = classes, len(classes) if name == "multinomial" else 1
        y, distribution = codes.astype(np.float64), Distribution.from_name(name)
        return self._fit_trees(x, y, sample_weight, distribution, output_count, previous_result)

    def _to_decision_values(self, f: Floats) -> Floats:
        return f[0] if len(f) == 1 else f[1] - f[0] if len(f) == 2 else f.T

    def _to_labels(self, f: Floats) -> Array:
        return self.classes_[(f[0] > 0).astype(int) if len(f) == 1 else f.argmax(axis=0)]

    def _to_probabilities(self, f: Floats) -> Floats:
        if self._distribution.loss_code == MULTINOMIAL:
            return self._distribution.apply_inverse_link(f).T
        return self._distribution.apply_inverse_link(np.concatenate([-f, f])).T

    def decision_function(self, X: Any) -> Floats:
        """Compute the fit on the link scale.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_classes)
            With two classes, one value per row, which is positive for `classes_[1]`. With more,
            one column per class.
        """
        return self._to_decision_values(self._predict_link(X))

    def predict(self, X: Any) -> Array:
        """Predict the class of each row.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            A label from `classes_` for each row.
        """
        return self._to_labels(self._predict_link(X))

    @available_if(lambda self: self.loss != "huberized")
    def predict_proba(self, X: Any) -> Floats:
        """Predict the class probabilities, which `loss="huberized"` does not provide.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples, n_classes)
            The probabilities, with columns in the order of `classes_`.
        """
        return self._to_probabilities(self._predict_link(X))

    def staged_decision_function(self, X: Any) -> Iterator[Floats]:
        """Compute the decision values after each iteration.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        iterator of ndarray
            The result of `decision_function` for each ensemble size from 1 to `n_estimators_`.
        """
        return map(self._to_decision_values, self._iterate_links(X))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Predict the classes after each iteration.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        iterator of ndarray
            The result of `predict` for each ensemble size from 1 to `n_estimators_`.
        """
        return map(self._to_labels, self._iterate_links(X))

    @available_if(lambda self: self.loss != "huberized")
    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        """Predict the class probabilities after each iteration.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        iterator of ndarray
            The result of `predict_proba` for each ensemble size from 1 to `n_estimators_`.
        """
        return map(self._to_probabilities, self._iterate_links(X))
