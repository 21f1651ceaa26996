"""Newton's method for sum(loss(y * f)) + alpha |f|^2 with an unpenalized intercept."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._core.blocked_cholesky import solve_in_place
from .._core.errors import ConvergenceWarning, InputError
from .._core.jit.decorators import jit_entry, to_jit_array
from .._core.progress import track_progress
from .._core.types import Floats
from .losses import Loss

# Keeps the step defined where the loss has zero curvature in every row. The optimum is unchanged.
_DAMPING = 1e-12
_BLOCK_ROW_COUNT = 1024  # a block fits the CPU cache


@dataclass(frozen=True)
class FeatureSpace:
    """Functions f = x coef + intercept, with |f|^2 = |coef|^2."""

    x: Floats

    @cached_property
    def _unpenalized_damping(self) -> Floats:
        """The damping in each column's units. A constant column's is large, to zero its step."""
        ranges = np.ptp(self.x, axis=0)
        return np.where(ranges > 0, _DAMPING * ranges**2, 1 + self.x[0] ** 2)

    def evaluate_coefficients(self, coef: Floats) -> tuple[Floats, Floats]:
        """Return f without its intercept, and the gradient of |f|^2 / 2."""
        return self.x @ coef, coef

    def compute_newton_step(
        self, coef: Floats, gradients: Floats, curvatures: Floats, alpha: float
    ) -> tuple[Floats, float]:
        """Compute the steps of `coef` and the intercept, from the loss's derivatives by row."""
        total_curvature = curvatures.sum() + _DAMPING
        center = curvatures @ self.x / total_curvature
        hessian, block = np.zeros((len(coef), len(coef))), np.empty((_BLOCK_ROW_COUNT, len(coef)))
        with track_progress("Fitting") as report_progress:
            for start in range(0, len(gradients), _BLOCK_ROW_COUNT):
                rows = slice(start, start + _BLOCK_ROW_COUNT)
                x = to_jit_array(self.x[rows], np.float64)
                weighted = block[: _pack_weighted_rows(x, center, curvatures[rows], block)]
                hessian += weighted.T @ weighted
                report_progress(start / len(gradients))
        ridge = 2 * alpha if alpha else self._unpenalized_damping
        hessian.flat[:: len(coef) + 1] = hessian.diagonal() * (1 + _DAMPING) + ridge
        coef_gradient = gradients @ self.x - gradients.sum() * center + 2 * alpha * coef
        step = -_solve_newton_system(hessian, coef_gradient)
        return step, float(-gradients.sum() / total_curvature - center @ step)


@jit_entry
def _pack_weighted_rows(x: Floats, center: Floats, curvatures: Floats, out: Floats) -> int:
    """Write sqrt(curvature) * (x - center) to `out` for each row with positive curvature.

    Return the number of rows written.
    """
    row_count = 0
    for row in range(len(x)):
        if curvatures[row] > 0:
            root, point, weighted = np.sqrt(curvatures[row]), x[row], out[row_count]
            for j in range(len(center)):
                weighted[j] = (point[j] - center[j]) * root
            row_count += 1
    return row_count


@dataclass(frozen=True)
class KernelSpace:
    """Functions f = K coef + intercept, with |f|^2 = coef' K coef. `x` is the kernel matrix K."""

    x: Floats

    def evaluate_coefficients(self, coef: Floats) -> tuple[Floats, Floats]:
        """Return f without its intercept, and the gradient of |f|^2 / 2."""
        values = self.x @ coef
        return values, values

    def compute_newton_step(
        self, coef: Floats, gradients: Floats, curvatures: Floats, alpha: float
    ) -> tuple[Floats, float]:
        """Solve W (K step + intercept_step) + 2 alpha step = -(gradients + 2 alpha coef).

        W is diag(curvatures), so only rows with positive curvature enter the linear system.
        """
        step = -gradients / (2 * alpha) - coef  # the solution for W = 0
        active = np.flatnonzero(curvatures > 0)
        roots = np.sqrt(curvatures[active])
        system = self.x.copy() if len(active) == len(coef) else self.x[np.ix_(active, active)]
        system *= roots
        system *= roots[:, None]
        system.flat[:: len(active) + 1] += 2 * alpha
        rhs = roots[:, None] * np.column_stack([(self.x @ step)[active], np.ones(len(active))])
        correction, sensitivity = (roots[:, None] * _solve_newton_system(system, rhs)).T
        imbalance = step.sum() + coef.sum() - correction.sum()
        intercept_step = imbalance / (sensitivity.sum() + _DAMPING)
        step[active] -= correction + intercept_step * sensitivity
        return step, intercept_step


def _solve_newton_system(matrix: Floats, rhs: Floats) -> Floats:
    try:
        return solve_in_place(matrix, rhs)
    except np.linalg.LinAlgError:
        raise InputError(
            "The Hessian is numerically singular: alpha is lost in rounding. "
            "Increase alpha, or scale the data."
        ) from None


def minimize_penalized_loss(
    space: FeatureSpace | KernelSpace,
    signs: Floats,
    loss: Loss,
    alpha: float,
    tolerance: float,
    max_iterations: int,
) -> tuple[Floats, float, int]:
    """Return the minimizing coefficients and intercept, and the iteration count.

    Each Newton step is shortened by a backtracking line search. The iteration stops when the
    predicted decrease is at most `tolerance` times the objective.
    """
    assert loss.derivatives
    coef, intercept = np.zeros(space.x.shape[1]), 0.0
    values, norm_gradient = np.zeros(len(signs)), np.zeros(len(coef))
    objective = loss.value(signs * values).sum()
    for iteration_count in range(1, max_iterations + 1):
        gradients, curvatures = loss.derivatives(signs * values)
        gradients = signs * gradients
        step, intercept_step = space.compute_newton_step(coef, gradients, curvatures, alpha)
        value_step, norm_gradient_step = space.evaluate_coefficients(step)
        value_step = value_step + intercept_step
        decrease = -(gradients @ value_step + 2 * alpha * norm_gradient @ step)
        converged, step_size = decrease <= tolerance * objective, 1.0
        while True:
            new_coef, new_values = coef + step_size * step, values + step_size * value_step
            new_norm_gradient = norm_gradient + step_size * norm_gradient_step
            penalty = alpha * float(new_coef @ new_norm_gradient)
            new_objective = loss.value(signs * new_values).sum() + penalty
            # The factor 1 + 1e-13 accepts the final steps, whose decrease is below rounding error.
            armijo_bound = objective * (1 + 1e-13) - 1e-4 * step_size * decrease
            if new_objective <= armijo_bound or step_size < 1e-30:
                break
            step_size /= 2
        coef, intercept = new_coef, intercept + step_size * intercept_step
        values, norm_gradient, objective = new_values, new_norm_gradient, new_objective
        if converged:
            return coef, intercept, iteration_count
    hint = (
        "Increase max_iter or alpha."
        if alpha
        else "If the classes are separable, alpha must be positive."
    )
    warnings.warn(
        f"No convergence in {max_iterations} Newton steps. {hint}", ConvergenceWarning, stacklevel=3
    )
    return coef, intercept, max_iterations
