"""Penalized IRLS: the coefficients at fixed smoothing parameters, and their derivatives.

Derivatives are with respect to the log smoothing parameters (Wood 2011). `penalty` is the diagonal
of the total penalty S, and `penalty_terms[j]` that of the term S_j of free parameter j.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..._core.errors import InputError
from ..._core.types import Floats
from ...linear.families import LINKS, Family
from ...linear.gram_matrix import compute_weighted_grams
from ...linear.irls import Observations
from ...linear.least_squares import compute_fast_r_factor
from .irls_weights import IRLSWeights
from .penalized_hessian import PenalizedHessian, ReweightedHessian, SampledMatrix

# Tolerances for the squared Newton decrement, relative to the penalized deviance. The error of a
# criterion's log determinant is linear in the remaining step, not quadratic, so smoothness
# selection needs the strict one. Rounding error can make that unattainable.
_STRICT_TOLERANCE, _LOOSE_TOLERANCE = 1e-18, 1e-13
_MAX_REUSE_RATIO = 1e-3  # of successive decrements, for an outdated Gram matrix to be reused
_MAX_HALVINGS = 60
_MAX_BOUNDARY_HALVINGS = 25  # if so short a step gives an invalid mean, the fit is on the boundary


class WarmStart(NamedTuple):
    """Initial coefficients, and the Gram matrix X'WX of a nearby fit."""

    coef: Floats
    gram: Floats


def add_penalty_to_factor(r_factor: Floats, penalty: Floats) -> Floats:
    """Compute the R factor of `r_factor` stacked on the square root of `penalty`.

    `r_factor` may have an additional last column for the response.
    """
    coef_count, penalty_root = len(penalty), np.zeros((len(penalty), len(r_factor)), order="F")
    penalty_root.flat[:: len(r_factor) + 1] = np.sqrt(penalty)
    block_size = min(coef_count, 8)
    return lapack.dtpqrt(coef_count, block_size, r_factor, penalty_root, overwrite_b=True)[0]


class Solution:
    """The minimizer of the penalized deviance, for weights that do not depend on it."""

    converged = True
    is_on_boundary = False  # whether an unconverged iteration stopped because of invalid means

    def __init__(self, coef: Floats, deviance: float, hessian: PenalizedHessian) -> None:
        self.coef, self.deviance, self.hessian = coef, deviance, hessian
        self.penalty, self.penalty_terms = hessian.penalty, hessian.penalty_terms

    @property
    def expected_hessian(self) -> PenalizedHessian:
        """The penalized Hessian with Fisher weights."""
        return self.hessian

    def build_warm_start(self, log_sp_step: Floats) -> WarmStart | None:
        """Extrapolate the solution by `log_sp_step`, or return None if the solver is direct."""
        return None

    def differentiate_hessian(self, is_observed: bool) -> PenalizedHessian:
        """Return the observed or expected Hessian, with the derivatives that its traces need."""
        return self.hessian

    def estimate_dispersion(self, residual_df: float) -> float:
        return self.deviance / (residual_df or math.nan)

    @cached_property
    def penalty_gradients(self) -> Floats:
        """S_j times the coefficients, in row j."""
        return self.penalty_terms * self.coef

    @cached_property
    def coef_derivatives(self) -> Floats:
        """The derivatives of the coefficients, with one row per free smoothing parameter."""
        return -self.penalty_gradients @ self.hessian.inverse

    def contract_second_derivatives(self, vector: Floats) -> Floats:
        """Multiply `vector` by the coefficients' second derivatives, without forming them."""
        direction = self.hessian.inverse @ vector
        cross = (self.penalty_terms * direction) @ self.coef_derivatives.T
        diagonal = np.diag(self.penalty_gradients @ direction)
        return -(cross + cross.T + diagonal + self._compute_weight_term(direction))

    def _compute_weight_term(self, direction: Floats) -> Floats | float:
        """Compute the term of `contract_second_derivatives` that the derivatives of W add."""
        return 0.0


class LeastSquaresSolver:
    """A direct solver for the identity link and constant variance, from the R factor of [X y]."""

    def __init__(self, r_factor: Floats) -> None:
        self._r_factor = np.asfortranarray(r_factor)

    def solve_coefficients(
        self, penalty: Floats, penalty_terms: Floats, start: WarmStart | None
    ) -> Solution:
        """Minimize the penalized residual sum of squares. `start` is not used."""
        augmented = add_penalty_to_factor(self._r_factor, penalty)
        cholesky = np.asfortranarray(augmented[:-1, :-1])
        coef = lapack.dtrtrs(cholesky, augmented[:-1, -1])[0]
        residuals = self._r_factor[:, -1] - self._r_factor[:, :-1] @ coef
        hessian = PenalizedHessian(cholesky, penalty, penalty_terms)
        return Solution(coef, float(residuals @ residuals), hessian)


class IRLSSolution(Solution):
    """The minimizer of the penalized deviance, with the weights of the last IRLS iteration."""

    def __init__(
        self,
        coef: Floats,
        deviance: float,
        hessian: PenalizedHessian,
        matrix: SampledMatrix,
        weights: IRLSWeights,
        gram: Floats,
    ) -> None:
        super().__init__(coef, deviance, hessian)
        self._matrix, self._x, self.weights, self._gram = matrix, matrix.x, weights, gram

    def build_warm_start(self, log_sp_step: Floats) -> WarmStart:
        # The coefficients have asymptotes in both directions, so tanh bounds the extrapolation.
        return WarmStart(self.coef + np.tanh(log_sp_step) @ self.coef_derivatives, self._gram)

    @cached_property
    def expected_hessian(self) -> PenalizedHessian:
        if self.weights.newton is self.weights.fisher:
            return self.hessian
        cholesky = _factor_weighted_hessian(self._x, self.weights.fisher, self.penalty)
        return PenalizedHessian(cholesky, self.penalty, self.penalty_terms)

    def differentiate_hessian(self, is_observed: bool) -> PenalizedHessian:
        return ReweightedHessian(
            self.hessian if is_observed else self.expected_hessian,
            self._matrix,
            self.weights.compute_derivatives(is_observed),
            self._eta_derivatives,
            self.contract_second_derivatives,
        )

    def estimate_dispersion(self, residual_df: float) -> float:
        return self.weights.estimate_dispersion(residual_df)

    @cached_property
    def _eta_derivatives(self) -> Floats:
        return self.coef_derivatives @ self._x.T

    def _compute_weight_term(self, direction: Floats) -> Floats:
        weights = (self._x @ direction) * self.weights.compute_derivatives(is_observed=True).first
        return compute_weighted_grams(self._eta_derivatives.T, weights[None])[0]


def _compute_cholesky(gram: Floats, penalty: Floats) -> Floats | None:
    """Factor `gram` plus `penalty`, or return None if the sum is not positive definite."""
    cholesky, error_code = lapack.dpotrf(gram + np.diag(penalty))
    return None if error_code else cholesky


def _factor_hessian(gram: Floats, penalty: Floats, x: Floats, fallback_weights: Floats) -> Floats:
    """Compute the Cholesky factor or, if that fails, the QR factor with `fallback_weights`."""
    if (cholesky := _compute_cholesky(gram, penalty)) is not None:
        return cholesky
    r_factor = compute_fast_r_factor(x, np.zeros(len(x)), fallback_weights)[:-1, :-1]
    return add_penalty_to_factor(r_factor, penalty)


def _factor_weighted_hessian(x: Floats, weights: Floats, penalty: Floats) -> Floats:
    return _factor_hessian(compute_weighted_grams(x, weights[None])[0], penalty, x, weights)


def _compute_decrement(cholesky: Floats, descent: Floats) -> float:
    """Compute the squared Newton decrement: the predicted reduction of the penalized deviance."""
    return float(lapack.dpotrs(cholesky, descent)[0] @ descent)


class IRLSSolver:
    """Newton's method on the penalized deviance, with step halving.

    As in R, a relative reduction below `epsilon` makes the next step the last. Smoothness selection
    passes 0. The reduction is relative to the penalized deviance plus `deviance_floor`.
    """

    deviance_floor = 1.0

    def __init__(
        self, x: Floats, data: Observations, family: Family, max_iterations: int, epsilon: float
    ) -> None:
        self._x, self._data, self._family, self._link = x, data, family, LINKS[family.link]
        self._max_iterations, self._epsilon = max_iterations, epsilon
        self._matrix = SampledMatrix.from_matrix(x)
        # With more rows, the fit is less sensitive to an error in a smoothing parameter.
        self._tolerance = min(_STRICT_TOLERANCE * max(len(x) / 300, 1) ** 2, _LOOSE_TOLERANCE)

    def _evaluate_objective(self, coef: Floats, penalty: Floats) -> tuple[float, Floats, Floats]:
        """Return the penalized deviance, which is infinite for invalid means, and eta and mu."""
        eta = self._x @ coef + self._data.offset
        mu = self._link.compute_fitted_means(eta)
        deviance = self._data.weights @ self._family.compute_unit_deviances(self._data.y, mu)
        objective = float(deviance + coef**2 @ penalty)
        is_valid = not math.isnan(objective) and self._family.is_valid_mean(mu)
        return objective if is_valid else math.inf, eta, mu

    def _initialize_coefficients(self, penalty: Floats) -> Floats:
        """Return the better of the least-squares steps from the response and from its mean."""
        data, candidates = self._data, []
        initial_mu = data.compute_initial_mean(self._family)
        constant_mu = np.full(len(initial_mu), np.average(initial_mu, weights=data.weights))
        for mu in (initial_mu, constant_mu):
            eta = self._link.link(mu)
            irls = IRLSWeights(data, self._family, eta, mu)
            weights = irls.newton if mu is initial_mu and (irls.newton >= 0).all() else irls.fisher
            response = weights * (eta - data.offset) + (irls.scores if mu is initial_mu else 0)
            cholesky = _factor_weighted_hessian(self._x, weights, penalty)
            coef = lapack.dpotrs(cholesky, response @ self._x)[0]
            candidates.append((self._evaluate_objective(coef, penalty)[0], coef))
            if self._family.is_canonical and candidates[0][0] < math.inf:
                break  # the problem is convex, so any valid start converges
        objective, coef = min(candidates, key=lambda candidate: candidate[0])
        if objective == math.inf:
            raise InputError(self._family.impossible_means)
        return coef

    def solve_coefficients(
        self, penalty: Floats, penalty_terms: Floats, start: WarmStart | None
    ) -> Solution:
        """Minimize the penalized deviance.

        After a warm `start`, the Gram matrix is reused for as long as the decrement shrinks fast.
        """
        coef = start.coef if start else self._initialize_coefficients(penalty)
        objective, eta, mu = self._evaluate_objective(coef, penalty)
        if objective == math.inf:
            return self.solve_coefficients(penalty, penalty_terms, None)
        cholesky = _compute_cholesky(start.gram, penalty) if start else None
        reduction = decrement = math.inf
        for remaining_iterations in range(self._max_iterations - 1, -1, -1):
            weights = IRLSWeights(self._data, self._family, eta, mu)
            descent = weights.scores @ self._x - penalty * coef
            threshold = self._tolerance * objective + 1e-300
            is_last = (
                decrement <= _LOOSE_TOLERANCE * objective
                or reduction < self._compute_minimum_reduction(objective)
            )
            can_reuse_gram = start and remaining_iterations and reduction > 0 and not is_last
            if cholesky is None or not (
                can_reuse_gram
                and threshold < _compute_decrement(cholesky, descent) < _MAX_REUSE_RATIO * decrement
            ):
                gram, cholesky = self._compute_gram_and_factor(weights, penalty)
            step = lapack.dpotrs(cholesky, descent)[0]
            decrement = step @ descent
            # Under separation the probabilities reach their bounds, and only the coefficients grow.
            is_stalled = reduction <= 0 and self._family.has_boundary_probabilities(mu)
            if converged := bool(is_stalled or is_last or decrement <= threshold):
                # On the boundary of the valid means the reduction is small, but the step is not.
                if is_last and decrement > _LOOSE_TOLERANCE * objective and not is_stalled:
                    converged = self._evaluate_objective(coef + step, penalty)[0] < math.inf
                coef = coef + step * (converged and not is_stalled)
                break
            if not (accepted := self._halve_step(coef, step, penalty, objective)):
                gram, cholesky = self._compute_gram_and_factor(weights, penalty)
                break
            reduction, (coef, objective, eta, mu) = objective - accepted[1], accepted
        assert cholesky is not None
        deviance = objective - float(coef**2 @ penalty)
        hessian = PenalizedHessian(cholesky, penalty, penalty_terms)
        solution = IRLSSolution(coef, deviance, hessian, self._matrix, weights, gram)
        solution.converged = converged
        if not converged:
            next_mu = self._evaluate_objective(coef + step, penalty)[2]
            solution.is_on_boundary = not self._family.is_valid_mean(next_mu)
        return solution

    def _compute_gram_and_factor(
        self, weights: IRLSWeights, penalty: Floats
    ) -> tuple[Floats, Floats]:
        gram = compute_weighted_grams(self._x, weights.newton[None])[0]
        return gram, _factor_hessian(gram, penalty, self._x, weights.fisher)

    def _compute_minimum_reduction(self, objective: float) -> float:
        return self._epsilon * (self.deviance_floor + objective) if self._epsilon else -math.inf

    def _halve_step(
        self, coef: Floats, step: Floats, penalty: Floats, objective: float
    ) -> tuple[Floats, float, Floats, Floats] | None:
        """Halve `step` until it does not increase `objective`.

        Return the new coefficients, objective, eta and mu, or None if no step is accepted.
        """
        for halving_count in range(_MAX_HALVINGS):
            trial_coef = coef + step / 2**halving_count
            trial_objective, eta, mu = self._evaluate_objective(trial_coef, penalty)
            if trial_objective <= objective * (1 + 1e-12):
                return trial_coef, trial_objective, eta, mu
            if halving_count >= _MAX_BOUNDARY_HALVINGS and not self._family.is_valid_mean(mu):
                break
        return None
