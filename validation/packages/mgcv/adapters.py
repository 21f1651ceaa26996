"""The adapters of mgcv's models: the tolerance of each quantity, and the perturbations."""

from pysml._rlang.syntax import deparse

from ...adapters.values import build_value_adapter
from ...core.case import ComparisonContext, ModelAdapter, Tolerances
from ...core.fit_call import FitCall
from ...core.perturbations import ROUNDING_PERTURBATIONS
from ...core.tolerances import EXACT
from ..stats.linear_adapters import build_anova_adapter
from .extraction import extract_mgcv
from .report import build_mgcv_report
from .tolerances import EDF, GAM_FIXED, GAM_SCORE, GAM_SELECTED, LOG_P_VALUE, P_VALUE

_MEANS = ("fitted", "predictions")
_CURVES = (*_MEANS, "fitted_link", "link", "se", "terms", "term_se", "symmetric_terms")
_TOLERANCES = (
    dict.fromkeys(_CURVES, GAM_SELECTED)
    | {"names": EXACT, "p_values": P_VALUE, "log_p_values": LOG_P_VALUE}
    | dict.fromkeys(("edf", "summary_edf", "reference_df", "sp_as_df", "aic"), EDF)
    | dict.fromkeys(("coefficients", "parametric_se", "score", "scale", "deviance"), GAM_SCORE)
)
# These are empty for some formulas, such as one without smooths.
_OPTIONAL_QUANTITIES = ("symmetric_terms", "summary_edf", "sp_as_df", "parametric_se")
_REQUIRED_TOLERANCES = {k: v for k, v in _TOLERANCES.items() if k not in _OPTIONAL_QUANTITIES}


def select_tolerances(context: ComparisonContext) -> Tolerances:
    """Return the tolerance of each quantity, which is stricter if no smoothness is selected."""
    is_selected = context.model._fit.is_free.any()
    return _TOLERANCES if is_selected else _TOLERANCES | dict.fromkeys(_CURVES, GAM_FIXED)


def tighten_tolerances(call: FitCall) -> FitCall:
    """Return `call` with convergence tolerances that are at least 10,000 times smaller."""
    control = deparse(call.arguments["control"]) if "control" in call.arguments else ""
    return call.set_arguments({"control": f"tighten_mgcv_control({control})"})


PERTURBATIONS = (tighten_tolerances, *ROUNDING_PERTURBATIONS)
MGCV = ModelAdapter(
    "mgcv",
    "mgcv",
    "mgcv",
    extract_mgcv,
    lambda case, variables: _REQUIRED_TOLERANCES,
    build_mgcv_report,
    get_fit_tolerances=select_tolerances,
    perturbations=PERTURBATIONS,
)
MGCV_ANOVA = build_anova_adapter("mgcv: anova", "mgcv", GAM_SCORE)
INVALID_INPUT = build_value_adapter("mgcv: invalid input", "mgcv", GAM_SCORE)
