"""Iteratively reweighted least squares (IRLS), with R's initial values and convergence test."""

from dataclasses import dataclass

import numpy as np

from .._core.blas import limit_blas_threads
from .._core.errors import InputError
from .._core.types import Floats
from .families import LINKS, Family
from .least_squares import (
    RANK_TOLERANCE,
    LeastSquaresResult,
    compute_fitted_values,
    refine_coefficients,
    solve_least_squares,
)

R_EPSILON, R_MAX_ITERATIONS = 1e-8, 25  # the defaults of R's glm.control
_MAX_STEP_HALVINGS = 25


@dataclass(frozen=True)
class Observations:
    """The response, prior weights and offset of each training row.

    For a two-column binomial response, `y` is the proportion of successes, `trial_counts` is
    successes plus failures, and `weights` are already multiplied by `trial_counts`.
    """

    y: Floats
    weights: Floats
    offset: Floats
    trial_counts: Floats | None = None

    def compute_initial_mean(self, family: Family) -> Floats:
        """Validate `y` for `family`, and compute R's initial means for IRLS."""
        weights = self.weights if self.trial_counts is None else self.trial_counts
        return family.compute_initial_mean(self.y, weights)


@dataclass(frozen=True)
class IRLSResult:
    """The result of IRLS.

    As in R, `solution` and `working_weights` belong to the last least-squares problem, so they are
    evaluated at the previous iterate rather than at `coef`.
    """

    solution: LeastSquaresResult
    coef: Floats
    eta: Floats
    mu: Floats
    working_weights: Floats
    deviance: float
    iteration_count: int
    converged: bool


@limit_blas_threads()
def fit_linear_model(x: Floats, observations: Observations, rank_tolerance: float) -> IRLSResult:
    """Fit a Gaussian model with the identity link, which takes one least-squares solve."""
    y, weights, offset = observations.y, observations.weights, observations.offset
    response = y - offset
    solution = solve_least_squares(x, response, weights, rank_tolerance)
    mu = compute_fitted_values(solution, x, response, weights) + offset
    deviance = float(weights @ (y - mu) ** 2)
    return IRLSResult(solution, solution.coef, mu, mu, weights, deviance, 1, True)


def compute_rank_tolerance(epsilon: float) -> float:
    """Compute R's rank tolerance for a GLM whose convergence tolerance is `epsilon`."""
    return min(RANK_TOLERANCE, epsilon / 1000)


def compute_working_values(
    observations: Observations, family: Family, eta: Floats, mu: Floats
) -> tuple[Floats, Floats]:
    """Compute the working response, without the offset, and the working weights at `eta`."""
    derivative = LINKS[family.link].mean_derivative(eta)
    return (
        eta - observations.offset + (observations.y - mu) / derivative,
        observations.weights * derivative**2 / family.compute_variance(mu),
    )


@limit_blas_threads()
@np.errstate(all="ignore")
def fit_glm(
    x: Floats,
    observations: Observations,
    family: Family,
    epsilon: float,
    max_iterations: int,
    rank_tolerance: float | None = None,
    allows_cholesky: bool = False,
) -> IRLSResult:
    """Fit a GLM by IRLS, until the relative change in deviance is below `epsilon`.

    `allows_cholesky` trades up to six digits for speed: see `compute_fast_r_factor`.
    """
    rank_tolerance = compute_rank_tolerance(epsilon) if rank_tolerance is None else rank_tolerance
    link, y, weights = LINKS[family.link], observations.y, observations.weights
    eta = link.link(observations.compute_initial_mean(family))
    mu, previous_coef, iteration_count, converged = link.compute_fitted_means(eta), None, 0, False
    deviance = float(weights @ family.compute_unit_deviances(y, mu))
    while iteration_count < max_iterations and not converged:
        previous_deviance = deviance
        working_response, working_weights = compute_working_values(observations, family, eta, mu)
        solution = solve_least_squares(
            x, working_response, working_weights, rank_tolerance, allows_cholesky
        )
        coef = refine_coefficients(solution, x, working_response, working_weights)
        for halving_count in range(_MAX_STEP_HALVINGS + 1):
            eta = x @ coef + observations.offset
            mu = link.compute_fitted_means(eta)
            if np.isfinite(deviance := float(weights @ family.compute_unit_deviances(y, mu))):
                break
            if previous_coef is None or halving_count == _MAX_STEP_HALVINGS:
                raise InputError(family.impossible_means)
            coef = (coef + previous_coef) / 2
        previous_coef, iteration_count = coef, iteration_count + 1
        converged = abs(deviance - previous_deviance) < epsilon * (abs(deviance) + 0.1)
    return IRLSResult(
        solution, coef, eta, mu, working_weights, deviance, iteration_count, converged
    )
