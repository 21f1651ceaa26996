"""The smooth terms of an additive model, which backfitting refits in every pass."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from .._core.errors import InputError
from .._core.types import Floats, Ints
from ..linear.least_squares import solve_least_squares
from ..smoothers.estimators import SmoothingSpline
from ..smoothers.spline_data import SplineData, UniqueValues
from .quadratic_monomials import compute_quadratic_monomials, count_quadratic_variables
from .smoother_operators import LoessOperator, SplineOperator

_MAX_ROUNDING_ERROR = 1e-3  # relative to the range of the variable
_MAX_LOESS_VARIABLES = 8


@contextmanager
def _prefix_errors(term_name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"Cannot smooth {term_name}: {error}") from None


class RegressorTerm:
    """The centered fit of a scikit-learn regressor to one column."""

    def __init__(self, name: str, column: int, smoother: Any) -> None:
        self.name, self.column, self._smoother, self._mean = name, column, smoother, 0.0

    def fit_residuals(self, x: Floats, residuals: Floats, weights: Floats) -> Floats:
        """Fit the term to the partial `residuals`, and return its values at the rows of `x`."""
        with _prefix_errors(self.name):
            fitted = self._fit_column(x[:, self.column], residuals, weights)
        if not np.isfinite(fitted).all():
            raise InputError(f"The smoother of {self.name} returned NaN or infinite values.")
        self._mean = float(weights @ fitted / weights.sum())
        return fitted - self._mean

    def predict(self, x: Floats) -> Floats:
        return self._predict_column(x[:, self.column]) - self._mean

    def _fit_column(self, values: Floats, residuals: Floats, weights: Floats) -> Floats:
        fit_options = {"sample_weight": weights} if np.ptp(weights) else {}
        if fit_options and not has_fit_parameter(self._smoother, "sample_weight"):
            raise InputError("the fit method of its smoother must accept sample_weight.")
        self._model = clone(self._smoother).fit(values[:, None], residuals.copy(), **fit_options)
        return self._predict_column(values)

    def _predict_column(self, values: Floats) -> Floats:
        return np.ravel(self._model.predict(values[:, None]))


class SmoothingSplineTerm(RegressorTerm):
    """A faster term for `SmoothingSpline`.

    It sorts its column once, and repeats the search for a `df` only when the weights change.
    """

    _unique_values: UniqueValues | None = None
    _weights: Floats | None = None

    def _fit_column(self, values: Floats, residuals: Floats, weights: Floats) -> Floats:
        self._unique_values = self._unique_values or UniqueValues(values)
        can_reuse_lambda = (
            self._smoother.df and self._weights is not None and (self._weights == weights).all()
        )
        data = SplineData(self._unique_values, residuals, weights)
        fit = self._smoother._compute_fit(data, self._model.lambda_ if can_reuse_lambda else None)
        self._model, self._weights = fit, weights
        return fit.fitted[data.value_indices]

    def _predict_column(self, values: Floats) -> Floats:
        return self._model.curve(values)


def create_regressor_term(name: str, column: int, smoother: Any) -> RegressorTerm:
    term_class = SmoothingSplineTerm if type(smoother) is SmoothingSpline else RegressorTerm
    return term_class(name, column, smoother)


def round_to_six_digits(values: Floats) -> Floats:
    """Round to six significant digits, as package gam does to find ties.

    `values` are returned unchanged if the rounding error would be large relative to their range.
    """
    magnitudes = np.abs(values)
    decimals = 5 - np.floor(np.log10(np.where(magnitudes > 1e-290, magnitudes, 1)))
    multiplier, divisor = 10 ** np.maximum(decimals, 0), 10 ** np.maximum(-decimals, 0)
    rounded = np.rint(values * multiplier / divisor) * divisor / multiplier
    is_accurate = np.abs(rounded - values).max() <= _MAX_ROUNDING_ERROR * np.ptp(values)
    return rounded if is_accurate else values


def _group_ties(values: Floats) -> tuple[Ints, Ints]:
    """Return the last row of each sorted distinct value, and by row the index of its value."""
    unique, value_indices = np.unique(round_to_six_digits(values), return_inverse=True)
    if len(unique) < 4:
        problem = "is constant" if len(unique) == 1 else f"has only {len(unique)} distinct values"
        raise InputError(f"it {problem}, but a smoother needs at least 4 distinct values.")
    last_rows = np.zeros(len(unique), np.int64)
    np.maximum.at(last_rows, value_indices, np.arange(len(values)))
    return last_rows, value_indices


class NonlinearTerm:
    """The fit of a linear smoother, minus its projection on the polynomial that it reproduces.

    The polynomial's monomials are `columns` of the design. Backfitting fits those of all terms
    jointly by least squares, which reduces the number of passes.

    Parameters
    ----------
    name : str
        The label of the term.
    columns : ndarray
        The indices of the monomials in the design.
    monomials : ndarray
        The values of those columns at the training rows.
    variable_count : int
        The number of leading columns of `monomials` that are the smoother's variables.
    create_operator : callable
        Builds the smoother from its points.
    """

    # A quadratic is computed from centered variables, because squaring values that are far from 0
    # loses precision.
    _is_centered_quadratic = False

    def __init__(
        self,
        name: str,
        columns: Ints,
        monomials: Floats,
        variable_count: int,
        create_operator: Callable[[Floats], SplineOperator | LoessOperator],
    ) -> None:
        self.name, self.columns, self._variable_count = name, columns, variable_count
        self._weights: Floats | None = None
        with _prefix_errors(name):
            if variable_count == 1:
                rows, self._point_indices = _group_ties(monomials[:, 0])
            elif variable_count > _MAX_LOESS_VARIABLES:
                raise InputError(f"it has more than {_MAX_LOESS_VARIABLES} variables.")
            elif not np.ptp(monomials[:, :variable_count], axis=0).all():
                raise InputError("one of its variables is constant.")
            else:
                rows = self._point_indices = np.arange(len(monomials))
            self._operator = create_operator(monomials[rows, :variable_count])
        self._column_means = monomials.mean(axis=0)
        self._is_centered_quadratic = monomials.shape[1] > variable_count
        self._polynomial_basis = self._build_polynomial_basis(monomials[rows])

    @classmethod
    def from_spline(
        cls,
        name: str,
        x: Floats,
        columns: Ints,
        df: float | None,
        spar: float,
        is_homogeneous: bool,
    ) -> "NonlinearTerm":
        """Create an `s` term. `df` is the trace of the smoother, which includes the intercept.

        `is_homogeneous` is whether all smoothers of the model have the same type.
        """
        values = round_to_six_digits(x[:, columns[0]])[:, None]
        create_operator = partial(SplineOperator, df=df, spar=spar, is_homogeneous=is_homogeneous)
        return cls(name, columns, values, 1, create_operator)

    @classmethod
    def from_loess(
        cls, name: str, x: Floats, columns: Ints, span: float, degree: int, is_homogeneous: bool
    ) -> "NonlinearTerm":
        """Create a `lo` term, whose `columns` of `x` are the monomials up to `degree`."""
        variable_count = len(columns) if degree == 1 else count_quadratic_variables(len(columns))
        create_operator = partial(
            LoessOperator, span=span, degree=degree, is_homogeneous=is_homogeneous
        )
        return cls(name, columns, x[:, columns], variable_count, create_operator)

    def _build_polynomial_basis(self, monomials: Floats) -> Floats:
        centered = monomials - self._column_means
        if self._is_centered_quadratic:
            centered = compute_quadratic_monomials(centered[:, : self._variable_count])
        return np.column_stack([np.ones(len(monomials)), centered])

    def _set_weights(self, weights: Floats) -> None:
        self._weights, self._point_weights = weights, np.bincount(self._point_indices, weights)
        with _prefix_errors(self.name):
            self._operator.set_weights(self._point_weights)
        # Only the factorization is used, so the response is arbitrary.
        solution = solve_least_squares(
            self._polynomial_basis, self._point_weights, self._point_weights
        )
        self._covariance_root = np.zeros(
            (self._polynomial_basis.shape[1], len(solution.retained_columns))
        )
        self._covariance_root[solution.retained_columns] = solution.compute_covariance_root()
        self._orthonormal_basis = self._covariance_root.T @ self._polynomial_basis.T

    def fit_residuals(self, x: Floats, residuals: Floats, weights: Floats) -> Floats:
        """Fit the term to the partial `residuals`, and return its values at the training rows."""
        if weights is not self._weights:
            self._set_weights(weights)
        fitted = self._operator.smooth_sums(np.bincount(self._point_indices, weights * residuals))
        self._effects = self._orthonormal_basis @ (self._point_weights * fitted)
        return (fitted - self._effects @ self._orthonormal_basis)[self._point_indices]

    def predict(self, x: Floats) -> Floats:
        """Evaluate the term at the rows of the design `x`. A row that is not finite gives NaN."""
        monomials, out = x[:, self.columns], np.full(len(x), np.nan)
        is_finite = np.isfinite(monomials).all(axis=1)
        coef = self._covariance_root @ self._effects
        polynomial = self._build_polynomial_basis(monomials[is_finite]) @ coef
        variables = monomials[is_finite, : self._variable_count]
        out[is_finite] = self._operator.predict(variables) - polynomial
        return out

    @cached_property
    def _leverages(self) -> Floats:
        """The leverage of each point. It is cached, so it must not be read before the last pass."""
        polynomial_leverages = self._point_weights * (self._orthonormal_basis**2).sum(axis=0)
        return self._operator.compute_leverages() - polynomial_leverages

    @property
    def df(self) -> float:
        """The degrees of freedom, excluding those of the polynomial."""
        return float(self._leverages.sum())

    @property
    def variances(self) -> Floats:
        """Hastie and Tibshirani's approximate variance of each row: leverage per unit weight."""
        point_weights = np.where(self._point_weights > 0, self._point_weights, np.inf)
        return (self._leverages / point_weights)[self._point_indices]
