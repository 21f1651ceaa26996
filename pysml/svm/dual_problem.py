"""The dual problems of the five SVM types, in the form of Chang and Lin (2011)."""

from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from .._core.errors import InputError
from .._core.types import Array, Floats, Matrix
from .kernels import Kernel
from .smo import DualProblem, SolverOptions, solve_dual


class SVMType(IntEnum):
    """The SVM formulation. The values are e1071's `type` codes."""

    C_CLASSIFICATION = 0
    NU_CLASSIFICATION = 1
    ONE_CLASS = 2
    EPS_REGRESSION = 3
    NU_REGRESSION = 4

    @property
    def is_classification(self) -> bool:
        return self < SVMType.ONE_CLASS

    @property
    def is_regression(self) -> bool:
        return self > SVMType.ONE_CLASS


@dataclass(frozen=True)
class SVMParameters:
    """The validated hyperparameters and solver options of an SVM."""

    svm_type: SVMType
    kernel: Kernel
    cost: float = 1.0
    nu: float = 0.5
    epsilon: float = 0.1
    solver_options: SolverOptions = field(default_factory=SolverOptions)


@dataclass(frozen=True)
class KernelExpansion:
    """The function `sum(coef * K) - rho`, with one coefficient per training row."""

    coef: Floats
    rho: float
    iteration_count: int
    cost: float  # for nu-classification, the cost of the equivalent C-classification
    objective: float  # of the dual problem, in the scale of `coef`


def fit_expansion(
    parameters: SVMParameters, x: Matrix, y: Floats, weights: Floats
) -> KernelExpansion:
    """Solve one dual problem and return its decision function.

    For classification, `y` holds +1 and -1. `weights` are positive multipliers of each row's cost.
    """
    row_count = len(y)
    solution = solve_dual(
        parameters.kernel, x, _build_dual_problem(parameters, y, weights), parameters.solver_options
    )
    coef, thresholds, cost = solution.coef, solution.group_thresholds, parameters.cost
    rho, objective = -sum(thresholds) / len(thresholds), solution.objective
    if parameters.svm_type.is_regression:
        coef = coef[:row_count] + coef[row_count:]
    elif parameters.svm_type is SVMType.NU_CLASSIFICATION:
        margin = (thresholds[1] - thresholds[0]) / 2
        if margin == 0:
            raise InputError(
                f"With nu = {parameters.nu:g}, the classes have no margin at all. Increase nu."
            )
        coef, rho, cost = coef * (1 / margin), rho / margin, 1 / margin
        objective = objective / margin / margin
    return KernelExpansion(coef, rho, solution.iteration_count, cost, objective)


def _build_dual_problem(parameters: SVMParameters, y: Floats, weights: Floats) -> DualProblem:
    point_indices, zeros = np.arange(len(y)), np.zeros(len(y))
    cost, total_weight = parameters.cost * weights, weights.sum()
    if parameters.svm_type is SVMType.C_CLASSIFICATION:
        return DualProblem(point_indices, y, y * cost, zeros)
    if parameters.svm_type is SVMType.ONE_CLASS:
        return DualProblem(
            point_indices, zeros, weights, _fill_in_order(parameters.nu * total_weight, weights)
        )
    if parameters.svm_type is SVMType.NU_CLASSIFICATION:
        nu = validate_nu(parameters.nu, np.bincount(y > 0, weights), " in a resampling fold")
        initial_coef = np.empty(len(y))
        for in_class in (y > 0, y < 0):
            initial_coef[in_class] = _fill_in_order(nu * total_weight / 2, weights[in_class])
        return DualProblem(point_indices, zeros, y * weights, y * initial_coef, has_two_groups=True)
    # Regression has two variables per row, for the upper and lower edges of the epsilon tube.
    repeated_indices, signed_cost = np.tile(point_indices, 2), np.concatenate([cost, -cost])
    if parameters.svm_type is SVMType.EPS_REGRESSION:
        tube_edges = np.concatenate([y - parameters.epsilon, y + parameters.epsilon])
        return DualProblem(repeated_indices, tube_edges, signed_cost, np.tile(zeros, 2))
    initial_coef = _fill_in_order(parameters.cost * parameters.nu * total_weight / 2, cost)
    return DualProblem(
        repeated_indices,
        np.tile(y, 2),
        signed_cost,
        np.concatenate([initial_coef, -initial_coef]),
        has_two_groups=True,
    )


def validate_nu(nu: float, class_sizes: Array, context: str = "") -> float:
    """Return `nu`, or raise `InputError` if it is infeasible for some pair of classes.

    In each pair, both classes must be large enough to hold half of the coefficient sum. At the
    exact limit, one class has no free coefficient to determine the intercept, so a slightly smaller
    value is returned.
    """
    min_size, max_size = class_sizes.min(), class_sizes.max()
    if (required_size := nu * (min_size + max_size) / 2) > min_size:
        raise InputError(
            f"nu = {nu:g} is infeasible for classes of sizes {min_size:g} and {max_size:g}"
            f"{context}: it can be at most {2 * min_size / (min_size + max_size):.6g}."
        )
    return nu * (1 - 1e-14) if required_size == min_size else nu


def _fill_in_order(total: float, capacities: Floats) -> Floats:
    """Distribute `total` over the entries in order, filling each up to its capacity."""
    remaining = np.subtract.accumulate(np.concatenate([[total], capacities[:-1]]))
    return np.clip(remaining, 0, capacities)
