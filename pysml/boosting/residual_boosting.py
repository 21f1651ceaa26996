"""Boosting for regression as in lecture 16: repeatedly add a shrunken fit to the residuals."""

from collections import deque
from collections.abc import Iterator
from dataclasses import field
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin, clone
from sklearn.model_selection import check_cv
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.validation import check_is_fitted, validate_data

from .._core import input_validation
from .._core.errors import InputError
from .._core.estimator import (
    clear_fitted_attributes,
    declare_parameters,
    reraise_as_input_error,
    validate_base_learner,
    validate_regression_target,
)
from .._core.parallel import run_tasks
from .._core.progress import track_progress
from .._core.random.random_state import RRandomState, lock_rng, resolve_rng
from .._core.types import Floats, Ints
from ..tree.tree_ensemble import TreeEnsemble
from .cross_validation import draw_folds
from .tree_estimator import TreeEstimator

_DECAY_SCHEDULES = {
    "polynomial": lambda b, rate: b**-rate,
    "exponential": lambda b, rate: np.exp(-rate * (b - 1)),
}
_DEFAULT_DECAY_RATES = {"polynomial": 0.5, "exponential": 0.01}


@declare_parameters
class BoostingRegressor(RegressorMixin, TreeEstimator):
    """Least-squares boosting of any regressor.

    From f = 0, each iteration fits a base learner g to the residuals y - f, and adds g times the
    learning rate to f. With the default learner, `X` may have missing values, and categorical or
    string columns.

    Parameters
    ----------
    estimator : scikit-learn regressor, optional
        The base learner, which is cloned for each iteration. The default is a regression tree.
    max_leaf_nodes : int or None, default=2
        Maximum number of leaves per tree, not counting the branches for missing values. The
        split with the largest gain is made first. None sets no limit.
        It applies only to the default learner.
    min_samples_leaf : int, default=1
        Minimum number of rows on each side of a split, regardless of their weights.
        It applies only to the default learner.
    n_estimators : int, default=100
        Number of iterations, or their maximum if `cv` is set.
    learning_rate : float or callable, default=0.1
        Non-negative multiplier of each learner. A callable receives the iteration b, counted from
        1, and the current residuals, and returns the multiplier.
    decay : {"polynomial", "exponential"}, optional
        Multiplies the learning rate of iteration b by b^-d or by exp(-d (b - 1)).
    decay_rate : float, optional
        The constant d of `decay`. The default is 0.5 for "polynomial" and 0.01 for "exponential".
    cv : int, splitter or iterable, optional
        Number of random folds, or scikit-learn splits, with which to select the number of
        iterations by cross-validation.
    random_state : int, numpy.random.Generator or numpy.random.RandomState, optional
        Seed of the folds, and of a base learner whose own `random_state` is None.
        An integer is equivalent to R's `set.seed`. None uses the global RNG, which
        `pysml.r.base.set_seed` seeds.
    n_jobs : int, optional
        Number of parallel workers for the folds. It does not affect the result.

    Attributes
    ----------
    estimators_ : list
        The fitted learner of each iteration.
    n_estimators_ : int
        Number of iterations in the fitted model. With `cv`, the one that minimizes `cv_error_`.
    learning_rates_ : ndarray of shape (n_estimators_,)
        Multiplier of each learner, including the decay.
    train_score_ : ndarray of shape (n_estimators_,)
        Training mean squared error after each iteration.
    cv_error_ : ndarray of shape (n_estimators,)
        Cross-validated mean squared error after each iteration. Defined only if `cv` is set.
    feature_importances_ : ndarray of shape (n_features_in_,)
        Fraction of the total split gain due to each feature. Defined only for the default learner.
    n_features_in_ : int
        Number of features seen in `fit`.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Names of the features. Defined only if `X` has string column names.

    Examples
    --------
    >>> from pysml import boosting, datasets
    >>> mcycle = datasets.load("mcycle")
    >>> X, y = mcycle[["times"]], mcycle.accel
    >>> model = boosting.BoostingRegressor(max_leaf_nodes=3, cv=5, random_state=1).fit(X, y)
    >>> model.n_estimators_, round(model.score(X, y), 3)
    (35, 0.801)
    """

    estimator: Any = field(default=None, kw_only=False)
    n_estimators: int = 100
    learning_rate: Any = 0.1
    decay: str | None = None
    decay_rate: float | None = None
    cv: Any = None
    random_state: Any = None
    n_jobs: int | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        if self.estimator is not None:
            tags.input_tags = get_tags(self.estimator).input_tags
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the sequence of learners, after selecting its length if `cv` is set.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Training features.
        y : array-like of shape (n_samples,)
            Numeric response.

        Returns
        -------
        Self
            The fitted estimator.
        """
        clear_fitted_attributes(self)
        if self.estimator is None:
            x = self._encode_training_features(X)
            y = validate_regression_target(y, x.shape[1])
        else:
            validate_base_learner("estimator", self.estimator)
            x = self._validate_raw_features(X)
            y = validate_regression_target(y, np.shape(x)[0])
        iteration_count = input_validation.validate_integer(
            "n_estimators", self.n_estimators, minimum=1
        )
        rng = resolve_rng(self.random_state)
        if self.cv is not None:
            self.cv_error_ = self._compute_cv_errors(x, y, iteration_count, rng)
            iteration_count = int(np.argmin(self.cv_error_)) + 1
        self.estimators_, self.learning_rates_, self.train_score_ = self._fit_learners(
            x, y, iteration_count, None if self.random_state is None else rng
        )
        self.n_estimators_ = iteration_count
        if self.estimator is None:
            self._set_feature_importances(TreeEnsemble.from_ensembles(self.estimators_))
        return self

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
        check_is_fitted(self)
        x = self._encode_new_features(X) if self.estimator is None else indexable(X)[0]
        return _predict_stages(self.estimators_, self.learning_rates_, x)

    def predict(self, X: Any) -> Floats:
        """Predict the response.

        Parameters
        ----------
        X : array-like or DataFrame of shape (n_samples, n_features)
            Features, with the same columns as in `fit`.

        Returns
        -------
        ndarray of shape (n_samples,)
            The predicted values.
        """
        return deque(self.staged_predict(X), maxlen=1)[0]

    def _validate_raw_features(self, X: Any) -> Any:
        """Record the feature names of `X` without encoding it, which `estimator` does itself."""
        with reraise_as_input_error():
            return indexable(validate_data(self, X, skip_check_array=True))[0]

    def _compute_learning_rate(self, iteration: int, residuals: Floats) -> float:
        rate = self.learning_rate
        rate = input_validation.validate_float(
            "learning_rate",
            rate(iteration, residuals.copy()) if callable(rate) else rate,
            minimum=0,
        )
        if self.decay is None:
            return rate
        decay = input_validation.match_exact_option("decay", self.decay, list(_DECAY_SCHEDULES))
        decay_rate = _DEFAULT_DECAY_RATES[decay] if self.decay_rate is None else self.decay_rate
        decay_rate = input_validation.validate_float("decay_rate", decay_rate, minimum=0)
        return rate * _DECAY_SCHEDULES[decay](iteration, decay_rate)

    def _clone_learner(self, rng: RRandomState | None) -> Any:
        """Clone `estimator`, and draw its unset seeds from `rng` unless that is None."""
        learner = clone(self.estimator)
        if rng:
            names = _list_unset_seeds(learner)
            learner.set_params(
                **{name: int(rng.draw_sample(2**31 - 1, 1, True)[0]) for name in names}
            )
        return learner

    def _fit_learners(
        self, x: Any, y: Floats, iteration_count: int, rng: RRandomState | None
    ) -> tuple[list[Any], Floats, Floats]:
        """Return the learner, learning rate and training error of each iteration."""
        builder = self._create_builder_factory()(x) if self.estimator is None else None
        learners, residuals = [], y
        rates, errors = np.empty(iteration_count), np.empty(iteration_count)
        with track_progress("Boosting") as report_progress:
            for b in range(iteration_count):
                rates[b] = self._compute_learning_rate(b + 1, residuals)
                learners.append(
                    builder.fit_regression_tree(residuals)
                    if builder
                    else self._clone_learner(rng).fit(x, residuals)
                )
                residuals = residuals - rates[b] * _predict_vector(learners[-1], x)
                errors[b] = np.mean(residuals**2)
                if not np.isfinite(errors[b]):
                    raise InputError(
                        f"Iteration {b + 1} produced missing or infinite values. "
                        "Check estimator and learning_rate."
                    )
                report_progress(b / iteration_count)
        return learners, rates, errors

    def _split_rows(self, y: Floats, rng: RRandomState) -> list[tuple[Ints, Ints]]:
        if isinstance(self.cv, (int, np.integer)):
            folds = draw_folds(
                y, input_validation.validate_integer("cv", self.cv, minimum=2), False, rng
            )
            return [
                (np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(self.cv)
            ]
        with reraise_as_input_error():
            return list(check_cv(self.cv).split(y, y))

    def _compute_cv_errors(
        self, x: Any, y: Floats, iteration_count: int, rng: RRandomState
    ) -> Floats:
        """Return the held-out mean squared error after each iteration, from one fit per fold."""
        needs_seeds = self.estimator is not None and _list_unset_seeds(self.estimator)
        with lock_rng(rng):
            splits = self._split_rows(y, rng)
            # Workers cannot share an RNG, so each fold has its own seed.
            seeds = rng.draw_sample(2**31 - 1, len(splits), True) if needs_seeds else None

        def select_rows(rows: Ints) -> Any:
            return x.take(rows, axis=1) if self.estimator is None else _safe_indexing(x, rows)

        def compute_squared_errors(fold_index: int) -> Floats:
            training_rows, test_rows = splits[fold_index]
            fold_rng = None if seeds is None else RRandomState(int(seeds[fold_index]))
            learners, rates, _ = self._fit_learners(
                select_rows(training_rows), y[training_rows], iteration_count, fold_rng
            )
            stages = _predict_stages(learners, rates, select_rows(test_rows))
            errors = np.array([(y[test_rows] - f) @ (y[test_rows] - f) for f in stages])
            if np.isnan(errors).any():
                raise InputError("estimator predicts missing values for held-out rows.")
            return errors

        fold_indices = range(len(splits))
        totals = run_tasks("Cross-validating", compute_squared_errors, fold_indices, self.n_jobs)
        return np.sum(totals, axis=0) / sum(len(test_rows) for _, test_rows in splits)


def _list_unset_seeds(learner: Any) -> list[str]:
    items = learner.get_params().items()
    return [name for name, value in items if name.endswith("random_state") and value is None]


def _predict_vector(learner: Any, x: Any) -> Floats:
    return np.ravel(learner.predict(x))


def _predict_stages(learners: list[Any], rates: Floats, x: Any) -> Iterator[Floats]:
    f: Any = 0.0
    for learner, rate in zip(learners, rates, strict=True):
        f = f + rate * _predict_vector(learner, x)
        yield f
