"""Rewrites of any `gbm` or `gbm.fit` call that avoid gbm's defects."""

from collections.abc import Callable
from functools import partial

from ...core.case import ComparisonContext
from ...core.defect import Rewrite, Stage
from ...core.fit_call import FitCall
from ...core.rewrites import convert_logicals_to_numbers, convert_text_to_factors

Predicate = Callable[[ComparisonContext], bool]

_REFERENCE_FUNCTIONS = {"gbm": "fit_reference_gbm", "gbm.fit": "fit_reference_gbm_xy"}


def convert_predictors(call: FitCall) -> FitCall | None:
    """Convert text to factors, and logicals to numbers."""
    converted = convert_text_to_factors(call)
    return convert_logicals_to_numbers(converted or call) or converted


def use_reference(call: FitCall, is_corrected: bool = False) -> FitCall | None:
    """Call r_scripts/packages/gbm_reference.R. `is_corrected` selects pysml's defaults."""
    if call.function not in _REFERENCE_FUNCTIONS:
        return None
    call = (convert_predictors(call) or call).set_function(_REFERENCE_FUNCTIONS[call.function])
    return call if is_corrected else call.set_arguments({"corrected": "FALSE"})


def correct_oob(call: FitCall) -> FitCall:
    """Take only the out-of-bag improvement from the reference, and everything else from gbm."""
    return call.wrap_code("correct_gbm_oob({})")


def build_reference_rewrite(predicate: Predicate) -> Rewrite:
    """Return the rewrite that uses the reference for the fits that satisfy `predicate`."""
    return Rewrite(use_reference, Stage.ALTERNATIVE, predicate)


CORRECTED_DEFAULT = Rewrite(
    partial(use_reference, is_corrected=True), Stage.CORRECTED_DEFAULT, is_complete=True
)
