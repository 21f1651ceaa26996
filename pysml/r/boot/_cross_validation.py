"""`cv_glm`, with the bias adjustment of Davison and Hinkley (1997, algorithm 6.5)."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.blas import limit_blas_threads
from ..._core.dataframes import Table
from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.number_format import format_numbers
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats, Ints
from .._common.arguments import reject_unknown_arguments, validate_model_type
from .._common.formatting import Printable
from .._common.numeric_arguments import read_number
from ..stats._linear_models import GLM
from ._fold_fits import FoldFits

_REJECTION_KIND, _ROUNDING_KIND = 10403, 403


@dataclass(repr=False, eq=False)
class GLMCrossValidation(Printable):
    """The prediction error of a GLM, as `cv_glm` returns it.

    Parameters
    ----------
    K : int
        The number of folds.
    delta : ndarray of shape (2,)
        The cross-validation estimate, and that estimate adjusted for the smaller training sets.
    seed : ndarray
        R's `.Random.seed` before the folds were drawn.
    """

    K: int
    delta: Floats
    seed: Ints

    def _asdict(self) -> dict[str, Any]:
        """Return the components, as a named tuple does. R's result is a plain list."""
        return dict(vars(self))

    def _format_text(self) -> str:
        return f"$K\n[1] {self.K}\n\n$delta\n[1] {' '.join(format_numbers(self.delta))}\n\n"

    def _repr_html_(self) -> str:
        errors = dict(zip(("Estimate", "Adjusted estimate"), self.delta, strict=True))
        return render_html("Cross-validated prediction error", {"Folds": self.K} | errors)


@reject_unknown_arguments
@limit_blas_threads()
def cv_glm(
    data: Any,
    glmfit: GLM,
    cost: Callable[[Floats, Floats], Any] | None = None,
    K: int | None = None,
    allow_nonconvergence: bool = False,
) -> GLMCrossValidation:
    """Estimate the prediction error of a GLM by cross-validation, on R's random stream.

    Parameters
    ----------
    data : data frame or dict
        The rows to which `glmfit` was fitted, without any that it dropped.
    glmfit : GLM
        The result of `stats.glm`.
    cost : callable, optional
        A function of the observed and the predicted responses, as arrays, that returns one number.
        The default is the mean squared error.
    K : int, optional
        The number of folds. As in R, it is changed, with a warning, to the nearest number that
        gives folds of about equal size. The default leaves out one row at a time.
    allow_nonconvergence : bool, default=False
        Whether a fold's fit may stop as in R if its classes are separated; see `stats.glm`.

    Returns
    -------
    GLMCrossValidation
        The estimates, as `delta`.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import boot, stats
    >>> auto = datasets.load("Auto")
    >>> boot.cv_glm(auto, stats.glm("mpg ~ horsepower", data=auto)).delta.round(5)
    array([24.23151, 24.23114])
    """
    model, table = validate_model_type("glm", GLM, glmfit), Table(data)
    y, row_count = model.y.to_numpy(), len(table)
    if len(y) != row_count:
        raise InputError(
            f"glmfit has {len(y)} rows, but data has {row_count}. Remove the rows with missing "
            "values, and those outside a subset, from data."
        )
    if not (cost is None or callable(cost)):
        raise InputError(f"cost must be a function, not {type(cost).__name__}.")
    fold_count = _select_fold_count(row_count if K is None else K, row_count)
    seed = _get_random_seed()
    folds = _draw_folds(fold_count, row_count)
    fits = FoldFits(model, table, folds, allow_nonconvergence)

    def compute_cost(observed: Floats, predicted: Floats) -> float:
        if cost is None:
            return float(np.mean((observed - predicted) ** 2))
        return read_number("The result of cost", cost(observed, predicted))

    training_cost = compute_cost(y, model.fitted_values.to_numpy())
    costs = fits.compute_squared_errors(y) if cost is None else np.full((len(folds), 2), np.nan)
    for index in np.flatnonzero(np.isnan(costs[:, 0])).tolist():
        means, rows = fits.predict_means(index), folds[index]
        costs[index] = compute_cost(y[rows], means[rows]), compute_cost(y, means)
    held_out_cost, overall_cost = np.array(list(map(len, folds))) @ costs / row_count
    delta = np.array([held_out_cost, held_out_cost + training_cost - overall_cost])
    return GLMCrossValidation(fold_count, delta, seed)


def _select_fold_count(K: Any, row_count: int) -> int:
    requested = input_validation.validate_float("K", K, exclusive_minimum=1, maximum=row_count)
    candidates = np.round(row_count / np.arange(1, row_count // 2 + 1))
    fold_count = int(candidates[np.abs(candidates - round(requested)).argmin()])
    if fold_count != requested:
        warnings.warn(f"K is {fold_count} instead of {requested:g}.", stacklevel=5)
    return fold_count


def _get_random_seed() -> Ints:
    """Return the state of the shared generator in R's layout: its kind, position and words."""
    rng = get_shared_rng()
    kind = _ROUNDING_KIND if rng.rounding else _REJECTION_KIND
    return np.append(kind, np.roll(rng.state.view(np.int32), 1)).astype(np.int64)


def _draw_folds(fold_count: int, row_count: int) -> list[Ints]:
    """Draw each row's fold without replacement from a pool with equally many of each label."""
    pool_size = fold_count * math.ceil(row_count / fold_count)
    labels = get_shared_rng().draw_sample(pool_size, row_count) % fold_count
    # numpy sorts small integer types in linear time.
    order = np.argsort(labels.astype(np.min_scalar_type(fold_count)), kind="stable")
    stops = np.cumsum(np.bincount(labels)).tolist()
    bounds = zip([0, *stops], stops, strict=False)
    return [order[start:stop] for start, stop in bounds if stop > start]
