"""The coefficients of a GLM without each fold, from one design matrix."""

from dataclasses import replace

import numpy as np
from scipy import linalg

from .._core.errors import InputError
from .._core.types import Floats, Ints
from .families import Family
from .irls import R_EPSILON, R_MAX_ITERATIONS, Observations, fit_glm
from .logistic import fit_logistic_coefficients

# Below this, the remaining rows hardly determine the coefficients, and a downdate loses accuracy.
_MIN_REMAINING_INFORMATION = 1e-4


def downdate_least_squares(x: Floats, observations: Observations, folds: list[Ints]) -> Floats:
    """Return a row of coefficients per fold, or of NaN if that fold needs a fit of its own.

    `x` must have full rank. Each row takes time in proportion to its fold, not to `x`.
    """
    roots = np.sqrt(observations.weights)
    basis, triangle = linalg.qr(
        np.multiply(x, roots[:, None], order="F"),
        overwrite_a=True,
        mode="economic",
        check_finite=False,
    )
    response = (observations.y - observations.offset) * roots
    coordinates = basis.T @ response
    residuals = response - basis @ coordinates
    if len(folds) == len(x):
        rows = np.concatenate(folds)
        information = 1 - np.einsum("ij,ij->i", basis, basis)[rows]
        information[information < _MIN_REMAINING_INFORMATION] = np.nan
        changes = basis[rows] * (residuals[rows] / information)[:, None]
    else:
        changes = np.array([_compute_change(basis[rows], residuals[rows]) for rows in folds])
    return (coordinates - changes) @ np.linalg.inv(triangle).T


def _compute_change(basis_rows: Floats, residuals: Floats) -> Floats:
    eigenvalues, vectors = np.linalg.eigh(basis_rows.T @ basis_rows)
    information = 1 - eigenvalues
    information[information < _MIN_REMAINING_INFORMATION] = np.nan
    return vectors @ (residuals @ basis_rows @ vectors / information)


def refit_without_folds(
    x: Floats,
    observations: Observations,
    family: Family,
    folds: list[Ints],
    epsilon: float,
    max_iterations: int,
) -> Floats:
    """Return a row of coefficients per fold, by IRLS from R's initial values.

    A row is NaN unless its fit has full rank, converges and is clear of separation.
    """
    coefficients = np.full((len(folds), x.shape[1]), np.nan)
    arrays = {name: values for name, values in vars(observations).items() if values is not None}
    has_default_control = (epsilon, max_iterations) == (R_EPSILON, R_MAX_ITERATIONS)
    is_plain = has_default_control and _is_plain_logistic(x, observations, family)
    slope_columns = np.asfortranarray(x[:, 1:]) if is_plain else None
    for row, held_out in zip(coefficients, folds, strict=True):
        is_retained = np.ones(len(x), bool)
        is_retained[held_out] = False
        if slope_columns is not None:
            coef = fit_logistic_coefficients(
                slope_columns, observations.y, np.flatnonzero(is_retained)
            )
            # A fit that classifies every row correctly may be separated.
            if coef is not None and ((x @ coef > 0) != observations.y)[is_retained].any():
                row[:] = coef
                continue
        retained = replace(observations, **{k: values[is_retained] for k, values in arrays.items()})
        try:
            fit = fit_glm(
                x.compress(is_retained, axis=0),
                retained,
                family,
                epsilon,
                max_iterations,
                allows_cholesky=True,
            )
        except InputError:
            continue  # The fold's own fit reports the cause.
        may_be_separated = family.family == "binomial" and (
            family.has_boundary_probabilities(fit.mu) or np.abs(retained.y - fit.mu).max() < 0.5
        )
        has_full_rank = len(fit.solution.retained_columns) == x.shape[1]
        if fit.converged and has_full_rank and not may_be_separated:
            row[:] = fit.coef
    return coefficients


def _is_plain_logistic(x: Floats, observations: Observations, family: Family) -> bool:
    """Return whether the model is a logit of 0 and 1 with an intercept, no weights or offset."""
    return bool(
        (family.family, family.link) == ("binomial", "logit")
        and x.shape[1] > 1
        and (x[:, 0] == 1).all()
        and (observations.weights == 1).all()
        and not observations.offset.any()
        and np.isin(observations.y, (0, 1)).all()
    )
