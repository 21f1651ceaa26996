"""Rewrites of any call of `glm` or `loess` that avoid R's defects."""

import numpy as np

from ...core.case import ComparisonContext
from ...core.fit_call import FitCall
from ...core.rewrites import rename_nonsyntactic_columns


def has_r_result(context: ComparisonContext) -> bool:
    """Return whether R fitted the call."""
    return bool(context.r)


def rename_loess_columns(call: FitCall) -> FitCall | None:
    """Give syntactic names to the columns of a `loess` call."""
    return rename_nonsyntactic_columns(call) if call.function == "loess" else None


def refine_glm_steps(call: FitCall) -> FitCall | None:
    """Solve each least-squares step of `glm` with iterative refinement."""
    return call.set_arguments({"method": "fit_glm_refined"}) if call.function == "glm" else None


def raise_glm_iteration_limit(call: FitCall) -> FitCall | None:
    """Allow `glm` 200 iterations, which also applies to the nested fits of its `anova`."""
    is_affected = call.function == "glm" and "control" not in call.arguments
    return call.set_arguments({"control": "list(maxit = 200)"}) if is_affected else None


def correct_glm_zero_weights(call: FitCall) -> FitCall | None:
    """Correct the residuals and the AIC of a `glm` that has rows of zero weight."""
    is_affected = call.function == "glm" and _has_zero_weights(call)
    return call.wrap_code("correct_zero_weights({})") if is_affected else None


def replace_loess_zero_weights(call: FitCall) -> FitCall | None:
    """Replace the zero weights of a `loess` with a weight that is too small to have an effect."""
    is_affected = call.function == "loess" and _has_zero_weights(call)
    return call.set_arguments({"weights": "pmax(weights, 1e-200)"}) if is_affected else None


def _has_zero_weights(call: FitCall) -> bool:
    return not np.all(call.variables.get("weights", 1))


def correct_test_interval(call: FitCall) -> FitCall | None:
    """Give a t test the confidence interval that R computes without `mu`."""
    return call.set_function("correct_test_interval") if call.function == "t.test" else None
