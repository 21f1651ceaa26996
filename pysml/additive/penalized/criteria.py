"""GCV, UBRE, REML and ML, with exact derivatives with respect to the log smoothing parameters."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from ..._core.types import Bools, Floats
from .families.family_type import SaturatedLikelihood
from .pirls import IRLSSolver, LeastSquaresSolver, Solution


@dataclass(frozen=True)
class Criterion:
    """A smoothness selection criterion.

    Its parameters are the free log smoothing parameters, followed by the log scale if the
    criterion is a likelihood and `scale` is None. With `is_unit_invariant`, the stopping tests do
    not depend on the unit of the response, unlike mgcv's.
    """

    name: str
    solver: LeastSquaresSolver | IRLSSolver
    penalties: Floats  # one diagonal per free smoothing parameter
    fixed_penalty: Floats  # the sum of the other diagonals times their smoothing parameters
    is_penalized: Bools
    unpenalized_count: int
    row_count: int
    gamma: float
    scale: float | None
    saturated_likelihood: SaturatedLikelihood | None  # None for GCV and UBRE
    is_unit_invariant: bool = False

    @property
    def is_likelihood(self) -> bool:
        return self.saturated_likelihood is not None

    def evaluate_point(self, parameters: Floats, previous: "Point | None" = None) -> "Point":
        """Fit the coefficients at `parameters`, with a warm start from `previous`."""
        sp_count, start = len(self.penalties), None
        penalty_terms = self.penalties * np.exp(parameters[:sp_count, None])
        penalty = np.add.reduce(penalty_terms) + self.fixed_penalty
        if previous:
            step = parameters[:sp_count] - previous.parameters[:sp_count]
            start = previous.solution.build_warm_start(step)
        solution = self.solver.solve_coefficients(penalty, penalty_terms, start)
        point_type = LikelihoodPoint if self.is_likelihood else PredictionErrorPoint
        return point_type(self, parameters, solution)


class Point:
    """The `score` of a criterion at `parameters`. A score that is not finite becomes infinity."""

    def __init__(self, criterion: Criterion, parameters: Floats, solution: Solution) -> None:
        self.criterion, self.parameters, self.solution = criterion, parameters, solution
        score = self._compute_score()
        self.score = score if math.isfinite(score) else math.inf

    def _compute_score(self) -> float:
        raise NotImplementedError

    def _compute_derivatives(self) -> tuple[Floats, Floats]:
        raise NotImplementedError

    @cached_property
    def derivatives(self) -> tuple[Floats, Floats]:
        """The gradient and the Hessian of the score."""
        return self._compute_derivatives()

    def take_step(self, step: Floats) -> "Point":
        """Evaluate the criterion at `parameters + step`."""
        return self.criterion.evaluate_point(self.parameters + step, self)

    @property
    def dispersion(self) -> float:
        residual_df = self.criterion.row_count - self.solution.expected_hessian.edf
        return self.solution.estimate_dispersion(residual_df)

    @property
    def score_magnitude(self) -> float:
        """The magnitude by which the optimizer multiplies its relative tolerance."""
        return abs(self.score) + abs(self.dispersion)


class PredictionErrorPoint(Point):
    """An estimate of the prediction error: UBRE if the scale is known, and otherwise GCV."""

    def _compute_score(self) -> float:
        n, scale, deviance = self.criterion.row_count, self.criterion.scale, self.solution.deviance
        self._residual_df = n - self.criterion.gamma * self.solution.expected_hessian.edf
        if scale:
            return (deviance - 2 * self._residual_df * scale) / n + scale
        return n * deviance / self._residual_df**2 if self._residual_df else math.inf

    def _differentiate_deviance(self) -> tuple[Floats, Floats]:
        solution = self.solution
        coef_gradient, jacobian = -2 * solution.penalty * solution.coef, solution.coef_derivatives
        cross = (solution.penalty_gradients + jacobian * solution.penalty) @ jacobian.T
        second = solution.contract_second_derivatives(coef_gradient) - 2 * cross
        return jacobian @ coef_gradient, second

    def _differentiate_edf(self) -> tuple[Floats, Floats]:
        hessian = self.solution.differentiate_hessian(is_observed=False)
        inverse = self.solution.expected_hessian.inverse
        sandwich = (inverse * hessian.penalty) @ inverse
        penalty_traces = hessian.penalty_terms @ inverse.diagonal()
        pair_traces = hessian.compute_pair_traces(inverse, sandwich)
        cross = hessian.compute_penalty_traces(inverse) - pair_traces
        first, second = hessian.compute_traces(sandwich)
        return first - penalty_traces, cross + cross.T + second - np.diag(penalty_traces)

    def _compute_derivatives(self) -> tuple[Floats, Floats]:
        deviance_gradient, deviance_hessian = self._differentiate_deviance()
        edf_gradient, edf_hessian = self._differentiate_edf()
        n, gamma, scale = self.criterion.row_count, self.criterion.gamma, self.criterion.scale
        if scale:
            gradient = (deviance_gradient + 2 * gamma * scale * edf_gradient) / n
            return gradient, (deviance_hessian + 2 * gamma * scale * edf_hessian) / n
        ratio, factor = 2 * gamma / self._residual_df, n / self._residual_df**2
        deviance = self.solution.deviance
        cross = (ratio * edf_gradient)[:, None] * (
            deviance_gradient + 0.75 * ratio * deviance * edf_gradient
        )
        hessian = deviance_hessian + cross + cross.T + ratio * deviance * edf_hessian
        return factor * (deviance_gradient + ratio * deviance * edf_gradient), factor * hessian


class LikelihoodPoint(Point):
    """The Laplace approximation to the negative log marginal likelihood.

    REML integrates over all coefficients, and ML over the penalized ones, which come first.
    """

    def _compute_score(self) -> float:
        criterion, solution, gamma = self.criterion, self.solution, self.criterion.gamma
        assert criterion.saturated_likelihood
        log_scale = math.log(criterion.scale) if criterion.scale else float(self.parameters[-1])
        self._saturated = criterion.saturated_likelihood(log_scale)
        self._penalized_count = count = int(criterion.is_penalized.sum())
        self._precision = math.exp(-log_scale) / gamma
        penalized_deviance = solution.deviance + float(solution.coef**2 @ solution.penalty)
        self._deviance_term = penalized_deviance * self._precision / 2
        is_ml, pivots = criterion.name == "ML", np.abs(solution.hessian.cholesky.diagonal())
        # REML gives each unpenalized coefficient a flat prior.
        self._flat_prior_count = 0 if is_ml else criterion.unpenalized_count
        half_log_determinant = np.log(pivots[:count] if is_ml else pivots).sum()
        determinant_term = half_log_determinant - np.log(solution.penalty[:count]).sum() / 2
        constant = self._flat_prior_count * math.log(2 * math.pi / self._precision / gamma**2) / 2
        return float(self._deviance_term - self._saturated[0] / gamma + determinant_term - constant)

    def _invert_integrated_block(self) -> Floats:
        """Invert the Hessian's block of the integrated coefficients, and pad it with zeros."""
        hessian, count = self.solution.hessian, self._penalized_count
        if self.criterion.name != "ML":
            return hessian.inverse
        inverse = np.zeros_like(hessian.cholesky)
        if count:
            cholesky_inverse = lapack.dtrtri(hessian.cholesky[:count, :count])[0]
            inverse[:count, :count] = cholesky_inverse @ cholesky_inverse.T
        return inverse

    def _compute_derivatives(self) -> tuple[Floats, Floats]:
        solution, count = self.solution, self._penalized_count
        hessian = solution.differentiate_hessian(is_observed=True)
        inverse = self._invert_integrated_block()
        fractions = solution.penalty_terms[:, :count] / solution.penalty[:count]
        deviance_gradient = solution.penalty_gradients @ solution.coef * (self._precision / 2)
        effective_ranks = fractions.sum(axis=1)
        traces, second_traces = hessian.compute_traces(inverse)
        determinant_hessian = second_traces - hessian.compute_pair_traces(inverse, inverse)
        first = deviance_gradient + (traces - effective_ranks) / 2
        diagonal = np.diag(deviance_gradient - effective_ranks / 2)
        second = (determinant_hessian + fractions @ fractions.T) / 2 + diagonal
        second += solution.penalty_gradients @ solution.coef_derivatives.T * self._precision
        if self.criterion.scale:
            return first, second
        _, saturated_first, saturated_second = (v / self.criterion.gamma for v in self._saturated)
        bordered = np.empty((len(first) + 1,) * 2)
        bordered[:-1, :-1], bordered[-1, -1] = second, self._deviance_term - saturated_second
        bordered[-1, :-1] = bordered[:-1, -1] = -deviance_gradient
        scale_derivative = -self._deviance_term - saturated_first - self._flat_prior_count / 2
        return np.append(first, scale_derivative), bordered

    @property
    def score_magnitude(self) -> float:
        if self.criterion.is_unit_invariant:  # a change of unit adds a constant to the score
            return self.criterion.row_count
        return abs(self.score) + abs(math.log(abs(self.dispersion) or 1.0))
