"""The adapter for users' fits of `mgcv::gam`."""

from ...tracing.fit_adapter import build_fit_adapter
from .adapters import PERTURBATIONS, select_tolerances
from .extraction import extract_mgcv
from .tolerances import GAM_SCORE

FIT_ADAPTERS = {
    "gam": build_fit_adapter(
        "mgcv",
        "mgcv",
        "mgcv",
        extract_mgcv,
        GAM_SCORE,
        get_fit_tolerances=select_tolerances,
        perturbations=PERTURBATIONS,
        table_titles={"edf": "Effective degrees of freedom"},
    )
}
