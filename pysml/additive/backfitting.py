"""Backfitting (lecture 16) inside local scoring (Hastie and Tibshirani 1990, chapter 6).

Each pass fits all linear columns jointly by least squares. It then fits each smoother in turn to
its partial residuals, and centers the result. `fit_backfitting` updates the working response after
every pass. `fit_local_scoring` backfits each working response to convergence, as R's package gam
does.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._core.blas import limit_blas_threads
from .._core.errors import InputError
from .._core.types import Floats
from ..linear.families import LINKS, Family
from ..linear.irls import IRLSResult, Observations, compute_working_values
from ..linear.least_squares import RANK_TOLERANCE, LeastSquaresResult, solve_least_squares
from .terms import NonlinearTerm, RegressorTerm

_MAX_STEP_HALVINGS = 25
# At convergence, the largest change of the curves in one pass, relative to the scale of eta.
_MAX_CURVE_CHANGE = 1e-4


class _Backfitter:
    """The linear component and the smooth curves of an additive fit, updated one pass at a time."""

    def __init__(
        self,
        x: Floats,
        design: Floats,
        terms: Sequence[RegressorTerm | NonlinearTerm],
        rank_tolerance: float = RANK_TOLERANCE,
    ) -> None:
        self._x, self._design, self._terms = x, design, terms
        self._rank_tolerance = rank_tolerance
        self.curves, self.curve_sum = np.zeros((len(terms), len(x))), np.zeros(len(x))
        self.weights = np.empty(0)

    def set_response(self, response: Floats, weights: Floats) -> None:
        """Set the working response, and factorize the design again if `weights` have changed."""
        self._response = response
        if not np.array_equal(weights, self.weights):
            self.weights = weights
            self._solution = solve_least_squares(
                self._design, response, weights, self._rank_tolerance
            )
            self._covariance_root = self._solution.compute_covariance_root()
            retained_design = self._design[:, self._solution.retained_columns]
            self._orthonormal_basis = self._covariance_root.T @ retained_design.T

    def run_pass(self) -> float:
        """Update every term once, and return the sum of the curves' mean squared changes."""
        residuals = self._response - self.curve_sum
        self._effects = self._orthonormal_basis @ (self.weights * residuals)
        self._linear_component = self._effects @ self._orthonormal_basis
        residuals -= self._linear_component
        squared_change = 0.0
        for term, curve in zip(self._terms, self.curves, strict=True):
            step = term.fit_residuals(self._x, residuals + curve, self.weights) - curve
            curve += step
            residuals -= step
            squared_change += float(self.weights @ step**2)
        self.curve_sum = self.curves.sum(axis=0)
        return squared_change / self.weights.sum()

    @property
    def fitted(self) -> Floats:
        return self._linear_component + self.curve_sum

    @property
    def solution(self) -> LeastSquaresResult:
        coef = np.zeros(self._design.shape[1])
        coef[self._solution.retained_columns] = self._covariance_root @ self._effects
        return replace(self._solution, coef=coef, effects=self._effects)

    def compute_score_statistics(self) -> Floats:
        """Compute how much the weighted residual sum of squares increases without each curve.

        The linear component is refitted, and the other curves are held fixed.
        """
        weighted_curves = self.curves * self.weights
        linear_sums = ((weighted_curves @ self._orthonormal_basis.T) ** 2).sum(axis=1)
        residuals = self._response - self.fitted
        return (weighted_curves * (self.curves + 2 * residuals)).sum(axis=1) - linear_sums


def _compute_scale(eta: Floats) -> float:
    """Return the standard deviation of `eta`, adjusted to be positive for a constant `eta`."""
    return float(eta.std() + 1e-6 * np.abs(eta).max()) or 1.0


@dataclass(frozen=True)
class BackfittingResult:
    """The result of `fit_backfitting`.

    `coef` is the intercept followed by the coefficients of the linear columns. `deviances` and
    `changes` have a value per pass.
    """

    coef: Floats
    mu: Floats
    deviances: Floats
    changes: Floats
    converged: bool


@limit_blas_threads()
def fit_backfitting(
    x: Floats,
    linear_x: Floats,
    terms: list[RegressorTerm],
    data: Observations,
    family: Family,
    tol: float,
    max_passes: int,
) -> BackfittingResult:
    """Fit an intercept, the columns of `linear_x`, and smooth `terms` of the columns of `x`.

    Each pass also updates the working response, so that one loop serves every family.
    """
    link, design = LINKS[family.link], np.column_stack([np.ones(len(x)), linear_x])
    eta = link.link(data.compute_initial_mean(family))
    mu, backfitter = link.compute_fitted_means(eta), _Backfitter(x, design, terms)
    deviances, changes = [], [np.inf]
    while len(changes) <= max_passes and changes[-1] > tol:
        backfitter.set_response(*compute_working_values(data, family, eta, mu))
        backfitter.run_pass()
        previous_eta, eta = eta, backfitter.fitted + data.offset
        mu = link.compute_fitted_means(eta)
        deviances.append(data.weights @ family.compute_unit_deviances(data.y, mu))
        if not np.isfinite(deviances[-1]):
            raise InputError(
                "Backfitting diverged: the deviance is not finite. Increase the smoothing or "
                "remove a term."
            )
        squared_change = np.average((eta - previous_eta) ** 2, weights=backfitter.weights)
        changes.append(float(np.sqrt(squared_change)) / _compute_scale(eta))
    coef, converged = backfitter.solution.coef, changes[-1] <= tol
    return BackfittingResult(coef, mu, np.array(deviances), np.array(changes[1:]), converged)


@dataclass(frozen=True)
class LocalScoringOptions:
    """The tolerances and iteration limits of R's `gam.control`.

    `epsilon` and `maxit` apply to the deviance in local scoring, and `bf_epsilon` and `bf_maxit` to
    the curves in backfitting.
    """

    epsilon: float = 1e-7
    bf_epsilon: float = 1e-7
    maxit: int = 30
    bf_maxit: int = 30


@dataclass(frozen=True)
class LocalScoringResult(IRLSResult):
    """The result of `fit_local_scoring`.

    `curves` has a row per nonlinear term, and `score_statistics` a value. `residuals` are those of
    the last working response.
    """

    curves: Floats
    residuals: Floats
    score_statistics: Floats


@limit_blas_threads()
@np.errstate(all="ignore")
def fit_local_scoring(
    x: Floats,
    terms: Sequence[NonlinearTerm],
    data: Observations,
    family: Family,
    options: LocalScoringOptions,
    rank_tolerance: float,
) -> LocalScoringResult:
    """Fit an additive model. The design `x` includes the linear component of each of `terms`."""
    link, backfitter = LINKS[family.link], _Backfitter(x, x, terms, rank_tolerance)
    eta = link.link(data.compute_initial_mean(family))
    mu, iteration_count, converged = link.compute_fitted_means(eta), 0, False
    deviance = float(data.weights @ family.compute_unit_deviances(data.y, mu))
    while iteration_count < options.maxit and not converged:
        (response, weights), previous_deviance = (
            compute_working_values(data, family, eta, mu),
            deviance,
        )
        if not np.isfinite(weights @ response**2):
            raise InputError(
                "Local scoring diverged: the working response is not finite. Increase the "
                "smoothing or remove a term."
            )
        backfitter.set_response(response, weights)
        for _ in range(options.bf_maxit):
            squared_change = backfitter.run_pass()
            if squared_change <= options.bf_epsilon**2 * (weights @ backfitter.curve_sum**2):
                break
        proposed_eta, halving_count = backfitter.fitted + data.offset, 0
        while halving_count < _MAX_STEP_HALVINGS:
            mu = link.compute_fitted_means(proposed_eta)
            if np.isfinite(
                deviance := float(data.weights @ family.compute_unit_deviances(data.y, mu))
            ):
                break
            proposed_eta, halving_count = (proposed_eta + eta) / 2, halving_count + 1
        eta, iteration_count = proposed_eta, iteration_count + 1
        is_last_iteration = iteration_count == options.maxit
        if halving_count == _MAX_STEP_HALVINGS or (halving_count and is_last_iteration):
            raise InputError(
                f"With the {family.link} link, the fitted means are outside the valid range of the "
                f"{family.family} family. Use another link or increase the smoothing."
            )
        # R tests only the deviance, which passes at once for a response in very small units.
        max_change = max(_MAX_CURVE_CHANGE, options.bf_epsilon) * _compute_scale(eta)
        max_deviance_change = options.epsilon * (previous_deviance + 0.1)
        converged = bool(
            abs(deviance - previous_deviance) <= max_deviance_change
            and squared_change**0.5 <= max_change
            and not halving_count
        )
    solution = backfitter.solution
    irls_fields = solution, solution.coef, eta, mu, weights, deviance, iteration_count, converged
    return LocalScoringResult(
        *irls_fields,
        curves=backfitter.curves,
        residuals=response - backfitter.fitted,
        score_statistics=backfitter.compute_score_statistics(),
    )
