"""The expected quantities of a path where R's is wrong.

The values taken from pysml are its alphas and intercepts, which `check_optimality` certifies, and
its choice of elbow where `derive_elbows` shows that more than one is correct.
"""

from contextlib import suppress
from typing import Any

import numpy as np

from pysml._core.types import Bools, Floats
from pysml.r import base
from pysml.svm.path.path_solver import PrecisionError

from ...core.call_translation import parse_constant_argument
from ...core.case import Case, ComparisonContext, IndependentReference, RunResult
from ...core.comparison import AUXILIARY, UNITS, Quantities
from .diagnosis import diagnose_r_defect
from .invariants import (
    average_duplicates,
    count_ties_as_errors,
    find_first_duplicates,
    mark_tied_classes,
)
from .optimality import check_optimality, compute_slack_sums
from .problem import BREAKPOINT_ROW_COUNT, LAMBDA_MIN, LAMBDAS, PathProblem, Solutions
from .steps import Step, derive_elbows, derive_steps

_CANCELLATION_LIMIT = 1e-9  # As in packages/svmpath.R.


def read_knots(model: Any) -> Solutions:
    """Return pysml's solutions at its knots, from above the first one down to `LAMBDA_MIN`.

    If the first knot is smaller than that, they end within the segment below it.
    """
    path = model._extend_path(LAMBDA_MIN)[1]
    first, end = path.lambdas[0], LAMBDA_MIN
    if first <= LAMBDA_MIN:
        with suppress(PrecisionError):  # The call does not request that segment, so it may fail.
            path = model._extend_path(first / 2)[1]
        end = max(first / 2, path.lambda_min, *path.lambdas[1:2])
    others = path.lambdas[1:]
    lambdas = np.array([2 * max(first, LAMBDAS[0]), first, *others[others > end], end])
    alpha, alpha0 = path.interpolate_solution(lambdas)
    return Solutions(lambdas, alpha.T, alpha0)


def compute_reference(context: ComparisonContext) -> IndependentReference | None:
    """Return the quantities of the certified path, or None unless R is shown to be wrong."""
    problem = PathProblem.from_call(context.case.call, context.variables)
    if problem is None:
        return None
    knots = read_knots(context.model)
    elbows = derive_elbows(problem, knots, _read_elbows(context.model, knots))
    # A path without a breakpoint has one step without moves, at an arbitrary lambda.
    steps = derive_steps(problem, knots, elbows) or [Step(knots.lambdas[1], 0, "")]
    lambdas = _clip_lambdas(problem, knots, steps[-1].lambda_)
    steps = _truncate_steps(context.case.call, steps)
    description = diagnose_r_defect(problem, context.r, knots, len(steps))
    if description is None:
        return None
    quantities = _derive_quantities(context, problem, knots, steps, lambdas)
    perturbed = [
        _derive_quantities(context, problem, _perturb_alphas(knots, seed), steps, LAMBDAS)
        for seed in range(3)
    ]
    checks = check_optimality(problem, knots, lambdas.min())
    return IndependentReference(description, quantities, checks, [*map(RunResult, perturbed)])


def _read_elbows(model: Any, knots: Solutions) -> Bools:
    """Return whether pysml lists each row in the elbow below each knot but the last."""
    elbows = np.zeros((len(model.y), len(knots.lambdas) - 1), bool)
    for index, step_count in enumerate(
        np.searchsorted(-model.lambda_, -knots.lambdas[:-1], "right")
    ):
        elbows[model.Elbow[step_count - 1], index] = step_count > 0
    return elbows


def _clip_lambdas(problem: PathProblem, knots: Solutions, last_breakpoint: float) -> Floats:
    """Return `LAMBDAS`, but at least `last_breakpoint` if f is constant below it.

    Dividing by a smaller lambda would then only amplify the rounding error.
    """
    ends = knots.interpolate(np.array([last_breakpoint, knots.lambdas[-1]]))
    changes = np.ptp(problem.compute_decision_values(ends, problem.gram), axis=1)
    is_constant = (changes <= problem.compute_rounding_errors(ends, problem.gram).sum(axis=1)).all()
    return np.maximum(LAMBDAS, last_breakpoint) if is_constant else LAMBDAS


def _truncate_steps(call: str, steps: list[Step]) -> list[Step]:
    """Return the steps that the arguments `Nmoves` and `lambda.min` of `call` retain."""
    max_count, lambda_min = (parse_constant_argument(call, n) for n in ("Nmoves", "lambda.min"))
    count = 1 + sum(step.lambda_ > (lambda_min or 0) for step in steps)
    return steps[: int(min(count, max_count or count))]


def _perturb_alphas(knots: Solutions, seed: int) -> Solutions:
    """Change each alpha by up to two units in the last place."""
    noise = np.random.default_rng(seed).integers(-2, 3, knots.alpha.shape)
    return Solutions(knots.lambdas, knots.alpha * (1 + noise * np.finfo(float).eps), knots.alpha0)


def _derive_quantities(
    context: ComparisonContext,
    problem: PathProblem,
    knots: Solutions,
    steps: list[Step],
    lambdas: Floats,
) -> Quantities:
    variables, row_count = context.variables, len(problem.y)
    at_steps = knots.interpolate(np.array([step.lambda_ for step in steps]))
    at_lambdas = knots.interpolate(lambdas)
    kernel = problem.compute_kernel(np.asarray(variables.get("new", problem.x), float))
    predictions = problem.compute_decision_values(at_lambdas, kernel)
    margins = problem.y[:, None] * problem.compute_decision_values(at_steps, problem.gram)
    squared_norms = problem.compute_squared_norms(at_lambdas)
    coefficients = at_lambdas.alpha / lambdas
    term_sums = np.sum(coefficients * (np.abs(problem.gram) @ coefficients), axis=0)
    quantities = {
        "lambda": at_steps.lambdas,
        "alpha": average_duplicates(at_steps.alpha, find_first_duplicates(problem.x, problem.y)),
        "alpha0": at_steps.alpha0,
        "Error": count_ties_as_errors((margins < 0).sum(axis=0), margins),
        "SumEps": compute_slack_sums(problem, at_steps),
        "Size_Elbow": np.array([step.elbow_size for step in steps]),
        "moves": np.array([step.moves for step in steps]),
        "at_breakpoints": problem.compute_decision_values(at_steps, kernel[:BREAKPOINT_ROW_COUNT]),
        "predictions": predictions,
        "classes": mark_tied_classes(np.sign(predictions), predictions),
        "squared_norm": squared_norms,
        "next_runif": _draw_first_uniform(context.case),
        AUXILIARY: {"alpha": at_lambdas.alpha, "alpha0": at_lambdas.alpha0, "lambda": lambdas},
    }
    if problem.is_linear:
        quantities["beta"] = problem.x.T @ (at_steps.alpha * problem.y[:, None]) / at_steps.lambdas
    if context.case.adapter.is_detailed:
        grid_kernel = problem.compute_kernel(np.asarray(variables["grid"], float))
        quantities["grid"] = problem.compute_decision_values(at_lambdas, grid_kernel)
    with np.errstate(divide="ignore"):
        quantities[UNITS] = {
            **dict.fromkeys(("alpha", "at_breakpoints", "predictions", "grid"), 1),
            **dict.fromkeys(("lambda", "alpha0"), at_steps.lambdas),
            "SumEps": row_count,
            "squared_norm": squared_norms + _CANCELLATION_LIMIT * term_sums,
            "beta": 1 / np.abs(problem.x).max(axis=0)[:, None],
        }
    return quantities


def _draw_first_uniform(case: Case) -> Floats:
    """Return the first draw after seeding, since computing a path needs no random numbers."""
    case.seed_rng()
    value = base.runif(1)
    base.set_seed(None, sample_kind="default")
    return value
