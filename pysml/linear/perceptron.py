"""Rosenblatt's perceptron."""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from .._core import input_validation
from .._core.errors import ConvergenceWarning, InputError
from .._core.estimator import BinaryClassifierMixin, declare_parameters
from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.progress import track_progress
from .._core.random.random_state import RRandomState, lock_rng, resolve_rng
from .._core.types import Floats, Ints
from ..formula.estimator import DesignEstimator
from ..svm.separability import is_separable

# The test solves a linear program. Most separable data converge in fewer passes and avoid it.
_PASSES_BEFORE_SEPARABILITY_TEST = 50
_INSEPARABLE_MESSAGE = (
    "The classes are not linearly separable, so the perceptron cannot converge. "
    "It stopped after {} passes. SVC allows overlapping classes."
)
_MAX_ITER_MESSAGE = (
    "The classes are linearly separable, but the perceptron did not converge in {} passes. "
    "Increase max_iter, or scale the data."
)


@declare_parameters
class Perceptron(BinaryClassifierMixin, DesignEstimator):
    """Rosenblatt's perceptron for two classes.

    The classes are coded as y = -1 and y = 1. Each misclassified row adds ``eta0 * y * (1, x)`` to
    (intercept, coef). A row on the hyperplane counts as misclassified. If the fit has not converged
    after 50 passes, a linear program tests whether the classes are linearly separable, and the fit
    stops if they are not.

    Parameters
    ----------
    eta0 : float, default=1.0
        The learning rate.
    start : array-like of shape (n_features + 1,), optional
        The initial intercept, followed by the initial coefficients. By default, zeros.
    order : {"cyclic", "random"} or array-like of int, default="cyclic"
        The order in which each pass visits the rows: their order in X, a new permutation from R's
        `sample` in each pass, or a permutation of the zero-based row indices.
    max_iter : int, default=1000
        The maximum number of passes over the rows.
    random_state : int, RandomState or Generator, optional
        The seed for ``order="random"``. By default, the shared generator that `base.set_seed`
        seeds.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The sorted class labels. The second is coded as y = 1.
    coef_ : ndarray of shape (1, n_features)
        The coefficients of the hyperplane.
    intercept_ : ndarray of shape (1,)
        The intercept of the hyperplane.
    converged_ : bool
        Whether the last pass misclassified no row.
    separable_ : bool
        Whether the classes are linearly separable.
    n_iter_ : int
        The number of passes.
    n_updates_ : int
        The number of updates in all passes.
    trace_ : DataFrame
        The pass, row index and resulting hyperplane of each update.
    n_features_in_ : int
        The number of columns of X.
    feature_names_in_ : ndarray of str
        The column names of X, if it had any.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.linear import Perceptron
    >>> iris = datasets.load("iris")
    >>> X, y = iris.iloc[:100, [0, 2]], iris.Species[:100]
    >>> model = Perceptron().fit(X, y)
    >>> model.converged_, model.n_updates_
    (True, 10)
    >>> model.coef_.round(1)
    array([[-3.4,  9.1]])
    """

    eta0: float = 1.0
    start: Any = None
    order: Any = "cyclic"
    max_iter: int = 1000
    random_state: Any = None

    def fit(self, X: Any, y: Any) -> Self:
        """Update the hyperplane until it classifies every row correctly.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The predictors. Categorical and text columns are coded as dummy variables.
        y : array-like of shape (n_samples,)
            The labels of exactly two classes.

        Returns
        -------
        Perceptron
            The fitted estimator.

        Warns
        -----
        ConvergenceWarning
            If the classes are not linearly separable, or `max_iter` is reached.
        """
        x = to_jit_array(self._prepare_training_features(X), np.float64)
        signs = self._encode_signs(y, len(x))
        learning_rate = input_validation.validate_float("eta0", self.eta0, exclusive_minimum=0)
        max_passes = input_validation.validate_integer("max_iter", self.max_iter, minimum=1)
        self._initial_hyperplane = self._build_initial_hyperplane(x.shape[1])
        self._learning_rate = learning_rate
        is_random = isinstance(self.order, str) and self.order == "random"
        rng = resolve_rng(self.random_state) if is_random else None
        hyperplane, generate_order = self._initial_hyperplane.copy(), self._parse_order(len(x), rng)
        self._updates_by_pass: list[Ints] = []
        self.converged_, self.separable_, misclassified = False, True, np.empty(len(x), np.int64)
        with lock_rng(rng), track_progress("Fitting the perceptron") as report_progress:
            for pass_count in range(1, max_passes + 1):
                update_count = _run_pass(
                    x, signs, generate_order(), learning_rate, hyperplane, misclassified
                )
                self._updates_by_pass.append(misclassified[:update_count].astype(np.int32))
                self.converged_ = update_count == 0
                if pass_count == min(_PASSES_BEFORE_SEPARABILITY_TEST, max_passes) and update_count:
                    self.separable_ = is_separable(x, signs)
                if self.converged_ or not self.separable_:
                    break
                report_progress(pass_count / max_passes)
        self.n_iter_, self.n_updates_ = pass_count, sum(map(len, self._updates_by_pass))
        self._store_update_directions(x, signs)
        self.intercept_, self.coef_ = hyperplane[:1], hyperplane[None, 1:]
        if not self.converged_:
            message = _MAX_ITER_MESSAGE if self.separable_ else _INSEPARABLE_MESSAGE
            warnings.warn(message.format(pass_count), ConvergenceWarning, stacklevel=2)
        return self

    def _store_update_directions(self, x: Floats, signs: Floats) -> None:
        """Store y * (1, x) for `trace_`, only for the rows that caused an update."""
        has_update = np.zeros(len(x), dtype=bool)
        for rows in self._updates_by_pass:
            has_update[rows] = True
        rows = self._update_rows = np.flatnonzero(has_update)
        self._update_directions = np.insert(x[rows], 0, 1.0, axis=1) * signs[rows, None]

    def _build_initial_hyperplane(self, column_count: int) -> Floats:
        hyperplane = (
            np.zeros(column_count + 1)
            if self.start is None
            else input_validation.to_float_array("start", self.start).copy()
        )
        if hyperplane.shape != (column_count + 1,) or not np.isfinite(hyperplane).all():
            raise InputError(
                f"start must be {column_count + 1} finite numbers: the intercept, then one "
                "coefficient per column."
            )
        return hyperplane

    def _parse_order(self, row_count: int, rng: RRandomState | None) -> Callable[[], Ints]:
        """Validate `order`, and return a function that generates the row order of one pass."""
        order = np.arange(row_count)
        if not isinstance(self.order, str):
            order = input_validation.to_row_indices("order", self.order, row_count)
            if len(order) != row_count or len(set(order.tolist())) != row_count:
                raise InputError(f"order must be a permutation of the {row_count} row indices.")
        else:
            input_validation.match_exact_option("order", self.order, ("cyclic", "random"))
        return lambda: rng.draw_sample(row_count, row_count) if rng else order

    @property
    def trace_(self) -> pd.DataFrame:
        """One row per update: the pass, the misclassified row's index and the new hyperplane."""
        check_is_fitted(self)
        rows = np.concatenate(self._updates_by_pass)
        directions = self._update_directions[np.searchsorted(self._update_rows, rows)]
        steps = self._learning_rate * directions
        hyperplanes = np.cumsum(np.vstack([self._initial_hyperplane, steps]), axis=0)[1:]
        trace = pd.DataFrame(hyperplanes, columns=["intercept", *self._get_column_names()])
        passes = np.repeat(np.arange(1, self.n_iter_ + 1), [*map(len, self._updates_by_pass)])
        return pd.concat([pd.DataFrame({"pass": passes, "row": rows}), trace], axis=1)

    def decision_function(self, X: Any) -> Floats:
        """Evaluate ``X @ coef + intercept``.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The predictors, with the columns of the training data.

        Returns
        -------
        ndarray of shape (n_samples,)
            The decision values, which are positive for `classes_[1]`.
        """
        check_is_fitted(self)
        return self._prepare_new_features(X) @ self.coef_[0] + self.intercept_[0]

    def signed_distance(self, X: Any) -> Floats:
        """Compute the signed Euclidean distance of each row from the hyperplane.

        Parameters
        ----------
        X : array-like or data frame of shape (n_samples, n_features)
            The predictors, with the columns of the training data.

        Returns
        -------
        ndarray of shape (n_samples,)
            The distances, which are positive on the side of `classes_[1]`.

        Raises
        ------
        InputError
            If all coefficients are zero.
        """
        decisions = self.decision_function(X)
        if not self.coef_.any():
            raise InputError("The coefficients are all zero, so there is no hyperplane.")
        return decisions / np.linalg.norm(self.coef_)


@jit_entry
def _run_pass(
    x: Floats,
    signs: Floats,
    order: Ints,
    learning_rate: float,
    hyperplane: Floats,
    misclassified: Ints,
) -> int:
    """Update `hyperplane` in place, list the `misclassified` rows, and return their count."""
    update_count, coef = 0, hyperplane[1:]
    for row in order:
        point, decision = x[row], hyperplane[0]
        for j in range(len(coef)):
            decision += point[j] * coef[j]
        if signs[row] * decision <= 0:
            step = learning_rate * signs[row]
            hyperplane[0] += step
            for j in range(len(coef)):
                coef[j] += step * point[j]
            misclassified[update_count] = row
            update_count += 1
    return update_count
