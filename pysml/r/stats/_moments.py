"""Variances, covariances, correlations and weighted means."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.input_validation import match_option
from ..._core.types import Floats
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_data_frame
from ..._rlang.vector_tools import (
    compute_extended_mean,
    compute_extended_sum,
    compute_ranks,
    is_numeric_array,
    to_flag,
    to_numeric_matrix,
    to_numeric_vector,
    to_string,
)

_USES = ("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")
_METHODS = ("pearson", "kendall", "spearman")


def var(x: Any, y: Any = None, na_rm: bool = False, use: str | None = None) -> Any:
    """Compute the sample variance or covariance, with divisor n - 1.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        A vector, or a matrix with one variable per column.
    y : array-like or pandas.DataFrame, optional
        The second variables. The default is `x`.
    na_rm : bool, default=False
        Whether to drop rows with missing values first.
    use : str, optional
        The treatment of missing values, as in `cov`. It overrides `na_rm`.

    Returns
    -------
    float, ndarray or Matrix
        A number for vectors, and otherwise the covariance matrix.
    """
    if y is None and use is None and is_numeric_array(x):  # The usual call within each group.
        from ..._core.extended_sum import compute_variance

        return np.float64(compute_variance(x[~np.isnan(x)] if to_flag("na_rm", na_rm) else x))
    use = use or ("na.or.complete" if to_flag("na_rm", na_rm) else "everything")
    return _compute_association(x, y, use, "pearson", is_scaled=False)


def sd(x: Any, na_rm: bool = False) -> np.float64:
    """Compute the sample standard deviation, with divisor n - 1.

    Parameters
    ----------
    x : array-like
        The numbers. A matrix counts as one vector.
    na_rm : bool, default=False
        Whether to drop missing values first.

    Returns
    -------
    float
        The standard deviation, which is NaN for fewer than two values.
    """
    vector = to_atomic(x)
    if vector.type == "factor":
        raise InputError("x must be numeric, not a factor.")
    return np.sqrt(var(vector.coerce("double").values, na_rm=na_rm))


def cov(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """Compute sample covariances, with divisor n - 1.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        A vector, or a matrix with one variable per column.
    y : array-like or pandas.DataFrame, optional
        The second variables. The default is `x`, which must then be a matrix.
    use : str, default="everything"
        The treatment of missing values: "everything" propagates them, "all.obs" rejects them,
        "complete.obs" and "na.or.complete" drop incomplete rows, and "pairwise.complete.obs" drops
        them for each pair of variables.
    method : {"pearson", "kendall", "spearman"}, default="pearson"
        Whether to use the values, the signs of their pairwise differences, or their ranks.

    Returns
    -------
    float, ndarray or Matrix
        A number for two vectors, and otherwise a matrix with the column names of `x` and `y`.
    """
    _require_two_variables(x, y)
    return _compute_association(x, y, use, method, is_scaled=False)


def cor(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """Compute sample correlations.

    Parameters
    ----------
    x : array-like or pandas.DataFrame
        A vector, or a matrix with one variable per column.
    y : array-like or pandas.DataFrame, optional
        The second variables. The default is `x`, which must then be a matrix.
    use : str, default="everything"
        The treatment of missing values, as in `cov`.
    method : {"pearson", "kendall", "spearman"}, default="pearson"
        The correlation coefficient.

    Returns
    -------
    float, ndarray or Matrix
        A number for two vectors, and otherwise a matrix with the column names of `x` and `y`. A
        constant variable gives NaN.
    """
    _require_two_variables(x, y)
    return _compute_association(x, y, use, method, is_scaled=True)


def cov2cor(V: Any) -> Any:
    """Scale a covariance matrix to a correlation matrix.

    Parameters
    ----------
    V : array-like of shape (p, p)
        The covariances.

    Returns
    -------
    ndarray or Matrix
        The correlations, with the names of `V`.
    """
    matrix = to_numeric_vector("V", V)
    if matrix.dim is None or matrix.dim != (len(V), len(V)):
        raise InputError(f"V must be a square matrix, but has the shape {np.shape(V)}.")
    values = matrix.values.reshape(matrix.dim, order="F")
    with np.errstate(all="ignore"):
        scales = np.sqrt(1 / np.diag(values))
        values = scales[:, None] * values * scales
    np.fill_diagonal(values, 1)
    return replace(matrix, type="double", values=values.ravel("F")).to_python()


def weighted_mean(x: Any, w: Any = None, *, na_rm: bool = False) -> np.float64:
    """Compute a weighted arithmetic mean.

    Parameters
    ----------
    x : array-like
        The numbers.
    w : array-like, optional
        One weight per number. By default they are equal.
    na_rm : bool, default=False
        Whether to drop the missing values of `x` first.

    Returns
    -------
    float
        The mean. A value with weight 0 is ignored even if it is missing.
    """
    values = to_numeric_vector("x", () if x is None else x).values
    weights = np.ones(len(values)) if w is None else to_numeric_vector("w", w).values
    if len(weights) != len(values):
        raise InputError(f"w has {len(weights)} elements, but x has {len(values)}.")
    if to_flag("na_rm", na_rm):
        values, weights = values[~np.isnan(values)], weights[~np.isnan(values)]
    with np.errstate(all="ignore"):
        total = compute_extended_sum((values * weights)[weights != 0])
        return total / compute_extended_sum(weights)


def _require_two_variables(x: Any, y: Any) -> None:
    if y is None and np.ndim(x) < 2:
        raise InputError("Pass both x and y, or a matrix or data frame as x.")


def _to_columns(name: str, value: Any) -> tuple[Atomic, Floats]:
    vector = (
        to_numeric_matrix(name, value) if is_data_frame(value) else to_numeric_vector(name, value)
    )
    is_matrix = vector.dim is not None and len(vector.dim) == 2
    vector = vector if is_matrix else vector.drop_attributes()
    return vector, vector.values.reshape(vector.dim or (len(vector), 1), order="F")


def _compute_association(x: Any, y: Any, use: str, method: str, is_scaled: bool) -> Any:
    use = match_option("use", to_string("use", use), _USES)
    method = match_option("method", to_string("method", method), _METHODS)
    first, left = _to_columns("x", x)
    second, right = (first, left) if y is None else _to_columns("y", y)
    if len(left) != len(right):
        raise InputError(f"x has {len(left)} observations, but y has {len(right)}.")
    is_complete = ~(np.isnan(left).any(axis=1) | np.isnan(right).any(axis=1))
    if use == "all.obs" and not is_complete.all():
        raise InputError('x or y has missing values, which use="all.obs" does not allow.')
    if use == "complete.obs" and not is_complete.any():
        raise InputError("x and y have no complete observation.")
    if use == "pairwise.complete.obs":
        values = np.empty((left.shape[1], right.shape[1]))
        for i, j in itertools.product(*map(range, values.shape)):
            rows = ~(np.isnan(left[:, i]) | np.isnan(right[:, j]))
            pair = left[rows, i, None], right[rows, j, None]
            values[i, j] = _compute_matrix(*pair, method, is_scaled)[0, 0]
    else:
        if use != "everything":
            left, right = left[is_complete], right[is_complete]
        values = _compute_matrix(left, left if y is None else right, method, is_scaled)
        if is_scaled and y is None and len(left) > 1:
            np.fill_diagonal(values, 1)
    if first.dim is None and second.dim is None:
        return values[0, 0]
    axes = tuple(vector.axes[1] if vector.axes else None for vector in (first, second))
    return Atomic("double", values.ravel("F"), values.shape, axes).to_python()


def _compute_matrix(left: Floats, right: Floats, method: str, is_scaled: bool) -> Floats:
    """Return the covariances or correlations between the columns of `left` and of `right`."""
    from ..._core.extended_array import ExtendedArray, compute_cross_products

    if len(left) < 2:
        return np.full((left.shape[1], right.shape[1]), np.nan)
    with np.errstate(all="ignore"):
        if method == "kendall":
            products, *squares = map(ExtendedArray, _sum_concordances(left, right))
        else:
            a = _center_columns(left, method)
            b = a if right is left else _center_columns(right, method)
            products = compute_cross_products(a, b) / (len(left) - 1)
            squares = [(v * v).sum() / (len(left) - 1) for v in (a, b) if is_scaled]
        if not is_scaled:
            return products.to_float()
        if right is left:  # R then takes the roots of the rounded variances.
            squares = [ExtendedArray(values.to_float()) for values in squares]
        scales = np.outer(*(values.sqrt().to_float() for values in squares))
        return np.clip(products.to_float() / scales, -1, 1)


def _center_columns(columns: Floats, method: str) -> Any:
    from ..._core.extended_array import ExtendedArray

    if method == "spearman":
        ranks = np.column_stack([compute_ranks(column) for column in columns.T])
        columns = np.where(np.isnan(columns), np.nan, ranks)
    return ExtendedArray(columns) - np.array([*map(compute_extended_mean, columns.T)])


def _sum_concordances(left: Floats, right: Floats) -> list[Floats]:
    """Sum the products and squares of the signs of differences, over all ordered pairs of rows."""
    totals = [
        np.zeros((left.shape[1], right.shape[1])),
        *(np.zeros(v.shape[1]) for v in (left, right)),
    ]
    left, right = (_center_columns(v, "spearman").to_float() for v in (left, right))
    for row in range(1, len(left)):
        a, b = np.sign(left[:row] - left[row]), np.sign(right[:row] - right[row])
        for total, term in zip(totals, (a.T @ b, (a * a).sum(0), (b * b).sum(0)), strict=True):
            total += 2 * term
    return totals
