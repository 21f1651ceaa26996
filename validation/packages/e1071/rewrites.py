"""Rewrites of any `svm` or `tune` call that avoid e1071's defects."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pysml._rlang.syntax import Call, Constant, Name, deparse

from ...core.case import ComparisonContext
from ...core.fit_call import FitCall
from ...core.rewrites import convert_text_to_factors

_RESAMPLING_ARGUMENTS = ("cross", "probability")
_NA_SAFE_CONTROL = {
    "error.fun": Name("compute_error_without_na"),
    "sampling.aggregate": Name("compute_mean_without_na"),
    "sampling.dispersion": Name("compute_sd_without_na"),
}


def has_r_error(context: ComparisonContext) -> bool:
    """Return whether R raised an error for the original call."""
    return not context.r


def correct_scaling(call: FitCall) -> FitCall | None:
    """Apply pysml's scaling rule, with an `svm` that also allows for a class without rows."""
    return _set_svm_function(call, "svm").wrap_code("with(build_corrected_e1071(), {})")


def convert_tuning_text(call: FitCall) -> FitCall | None:
    """Convert text to factors before `tune` splits the rows."""
    return convert_text_to_factors(call) if call.function.startswith("tune") else None


def allow_empty_classes(call: FitCall) -> FitCall | None:
    """Compute inverse class weights that allow for a class without rows."""
    if call.get_constant("class.weights") != "inverse" or call.function == "tune.svm":
        return None
    return _set_svm_function(call, "fit_svm_with_empty_classes")


def _set_svm_function(call: FitCall, function: str) -> FitCall:
    if call.function == "tune":
        arguments = (Name(function), *call.node.arguments[1:])
        return replace(call, node=replace(call.node, arguments=arguments))
    return call if call.function == "tune.svm" else call.set_function(function)


def decrease_limiting_nu(call: FitCall) -> FitCall | None:
    """Decrease nu by a rounding error if it is the largest feasible one for some class sizes."""
    nu = _get_limiting_nu(call)
    return call.set_arguments({"nu": Constant(nu * (1 - 1e-14))}) if nu else None


def resample_in_r(call: FitCall) -> FitCall | None:
    """Decrease nu only in those folds of `cross` and `probability` in which it is at its limit."""
    nu, arguments = _get_limiting_nu(call), call.arguments
    if not nu or call.function.startswith("tune") or not arguments.keys() & _RESAMPLING_ARGUMENTS:
        return None
    options = "".join(
        f", {name} = {deparse(arguments[name], is_exact=True)}"
        for name in (*_RESAMPLING_ARGUMENTS, "tolerance", "shrinking")
        if name in arguments
    )
    data = ", ".join(f"{name} = {name}" for name in call.variables if name != "new")
    plain_arguments = {"type": "type", "nu": "nu", "cross": "0", "probability": "FALSE"}
    return call.set_arguments(plain_arguments | {"class.weights": "NULL"}).wrap_code(
        f"resample_nu_svm(function(type, nu) {{}}, list({data}), {nu!r}{options})"
    )


def _get_limiting_nu(call: FitCall) -> float | None:
    if call.get_constant("type") != "nu-classification" or call.response is None:
        return None
    nu = call.get_constant("nu") or 0.5
    sizes = np.arange(1, call.response.value_counts().max() + 1)
    other_sizes = np.round(2 * sizes / nu) - sizes
    is_limit = (nu * (sizes + other_sizes) / 2 == sizes) & np.isin(other_sizes, sizes)
    return float(nu) if is_limit.any() else None


def omit_unsupervised_missing_rows(call: FitCall) -> FitCall | None:
    """Omit the incomplete rows of a formula without a response."""
    is_complete = call.table[call.list_used_columns()].notna().all(axis=1).to_numpy()
    is_failing = call.arguments.get("na.action") == Name("na.fail")
    if not call.formula or call.has_response or is_complete.all() or is_failing:
        return None
    rows = call.variables.get("subset", np.arange(1, len(is_complete) + 1))
    return call.set_variables(subset=rows[is_complete[rows - 1]]).set_arguments(
        {"subset": "subset"}
    )


def mask_rows_without_response(call: FitCall) -> FitCall | None:
    """Make `x` missing where `y` is, so that R omits those rows from its fitted values too."""
    if call.formula or call.response is None or not call.response.isna().any():
        return None
    x = call.table.copy()
    x.isetitem(0, x.iloc[:, 0].mask(call.response.isna().to_numpy()).to_numpy(float))
    return call.set_variables(
        x=x if isinstance(call.variables["x"], pd.DataFrame) else x.to_numpy()
    )


def align_tuning_predictions(call: FitCall) -> FitCall | None:
    """Make `tune` compute its errors over the complete rows."""
    has_missing = (
        call.table.isna().any(axis=None) or pd.isna(np.asarray(call.variables.get("y", []))).any()
    )
    if call.function != "tune" or not has_missing:
        return None
    control = call.arguments.get("tunecontrol", Call.from_arguments("tune.control"))
    assert isinstance(control, Call)
    return call.set_arguments(
        {
            "predict.func": "predict_aligned_rows",
            "tunecontrol": control.set_arguments(_NA_SAFE_CONTROL),
        }
    )
