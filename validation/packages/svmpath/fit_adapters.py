"""The adapter for users' fits of `svmpath`."""

from ...core.perturbations import ROUNDING_PERTURBATIONS
from ...tracing.fit_adapter import build_fit_adapter
from .adapters import UNREPORTED_QUANTITIES, extract_svmpath, get_tolerances
from .reference import compute_reference
from .tolerances import PATH

FIT_ADAPTERS = {
    "svmpath": build_fit_adapter(
        "svmpath",
        "svmpath",
        "svmpath",
        extract_svmpath,
        PATH,
        get_tolerances=get_tolerances,
        compute_reference=compute_reference,
        perturbations=ROUNDING_PERTURBATIONS,
        unreported_quantities=UNREPORTED_QUANTITIES,
        table_titles={"lambda": "Breakpoints"},
    )
}
