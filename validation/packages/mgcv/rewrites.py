"""Changes to R's call that avoid a defect of mgcv, and the fits to which they apply."""

from functools import partial

import numpy as np

from pysml._rlang.syntax import Call, Constant, iterate_names, quote_name

from ...core.case import ComparisonContext
from ...core.fit_call import FitCall
from ...core.rewrites import (
    convert_logicals_to_numbers,
    convert_text_to_factors,
    rename_nonsyntactic_columns,
)

# Each change of the data resolves each of R's arbitrary choices in one of two ways.
_SEEDS = range(1, 13)
_MAX_ACCURATE_SP = 1e7


def _list_smooths(call: FitCall) -> list[Call]:
    return [t for t in call.terms if isinstance(t, Call) and t.function in ("s", "te", "ti")]


def _list_smooth_names(call: FitCall) -> list[str]:
    return [name for term in _list_smooths(call) for name in iterate_names(term)]


def _list_by_names(call: FitCall) -> list[str]:
    nodes = (term.named_arguments.get("by") for term in _list_smooths(call))
    return list(dict.fromkeys(name for node in nodes if node for name in iterate_names(node)))


def convert_smooth_variables(call: FitCall) -> FitCall | None:
    """Convert the text in smooths to factors, and each logical `by` to numbers."""
    converted = convert_text_to_factors(call, _list_smooth_names(call))
    return convert_logicals_to_numbers(converted or call, _list_by_names(call)) or converted


def rename_columns(call: FitCall) -> FitCall | None:
    """Fit with syntactic column names, and give the coefficients their original names."""
    if (renamed := rename_nonsyntactic_columns(call)) is None:
        return None
    names = np.array([quote_name(name) for name in call.table if quote_name(name) != name], object)
    restored = renamed.wrap_code("restore_coefficient_names({}, original_names)")
    return restored.set_variables(original_names=names)


def correct_known_scale_aic(call: FitCall) -> FitCall | None:
    """Return the call with the AIC of the gaussian likelihood, if it has a known scale."""
    is_known = (call.get_constant("scale") or 0) > 0
    return call.wrap_code("correct_gaussian_aic({})") if is_known else None


def correct_zero_weight_aic(call: FitCall) -> FitCall | None:
    """Return the call with a finite AIC, if it has weights of zero."""
    has_zeros = np.any(np.asarray(call.variables.get("weights", 1)) == 0)
    return call.wrap_code("correct_gaussian_aic({})") if has_zeros else None


def is_unpenalized(context: ComparisonContext) -> bool:
    """Return whether the model is fitted by ML and has no penalty."""
    return context.model.method == "ML" and context.model.full_sp.empty


def fit_unpenalized_ml(call: FitCall) -> FitCall:
    """Return the call that fits the coefficients by REML and then maximizes the likelihood."""
    return call.set_function("fit_unpenalized_ml")


def _is_r_worse(context: ComparisonContext) -> bool:
    return not context.r or bool(context.r["score"][0] > context.python["score"])


def may_reach_boundary(context: ComparisonContext) -> bool:
    """Return whether the link allows invalid means, and R has no fit or one with a worse score."""
    family = context.model.family
    is_restricted = family.link in ("identity", "inverse", "sqrt") and family.family != "gaussian"
    return is_restricted and _is_r_worse(context)


def start_at_constant_mean(call: FitCall) -> FitCall:
    """Return the call that starts at a constant mean and large smoothing parameters."""
    return call.set_function("fit_from_constant_mean")


def may_lose_accuracy(context: ComparisonContext) -> bool:
    """Return whether mgcv's optimizer for least squares has extreme scales or a worse score."""
    m = context.model
    is_least_squares = (m.family.family, m.family.link) == ("gaussian", "identity")
    if not is_least_squares or m.method not in ("GCV", "UBRE") or m.sp.empty:
        return False
    # If R wrongly drops a small column, its score can be the better one.
    magnitudes = np.abs(m.predict(type="lpmatrix")).max()
    has_small_column = magnitudes.max() > _MAX_ACCURATE_SP * magnitudes.min()
    return m.sp.max() > _MAX_ACCURATE_SP or has_small_column or _is_r_worse(context)


def _use_newton_optimizer(is_continued: bool, call: FitCall) -> FitCall:
    return call.set_function("fit_by_newton").set_arguments(
        {"is_continued": Constant(is_continued)}
    )


def has_fixed_thin_plate(context: ComparisonContext) -> bool:
    """Return whether the model has a thin plate basis, and no smoothness is selected."""
    margins = [m for smooth in context.model._fit.design.smooths for m in smooth.spec.margins]
    return context.model.sp.empty and any(margin.bs == "tp" for margin in margins)


def use_evaluated_basis(call: FitCall) -> FitCall:
    """Return the call that fits with the model matrix of R's `predict`."""
    return call.set_function("fit_with_evaluated_basis")


def has_arbitrary_reflection(context: ComparisonContext) -> bool:
    """Return whether rounding error determined a reflection in the basis of a smooth."""
    return any(smooth.basis.has_arbitrary_sign for smooth in context.model._fit.design.smooths)


def _break_symmetry(seed: int, call: FitCall) -> FitCall:
    names = _list_smooth_names(call)
    indices = ", ".join(str(index) for index, name in enumerate(call.table, 1) if name in names)
    columns = f"train[c({indices})]"
    return call.wrap_code(f"{columns} <- lapply({columns}, break_symmetry, {seed})\n{{}}")


def is_rank_deficient(context: ComparisonContext) -> bool:
    """Return whether the fit has coefficients that neither the data nor a penalty determine."""
    return context.model.rank < len(context.model.coefficients)


def _scale_columns(seed: int, call: FitCall) -> FitCall:
    return call.set_function("fit_with_scaled_columns").set_arguments({"seed": str(seed)})


NEWTON_REWRITES = [partial(_use_newton_optimizer, is_continued) for is_continued in (True, False)]
SYMMETRY_REWRITES = [partial(_break_symmetry, seed) for seed in _SEEDS]
SCALING_REWRITES = [partial(_scale_columns, seed) for seed in _SEEDS]
