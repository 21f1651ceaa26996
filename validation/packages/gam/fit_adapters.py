"""The adapter for users' fits of `gam::gam`."""

from ...tracing.fit_adapter import build_fit_adapter
from .adapters import extract_gam
from .perturbations import PERTURBATIONS
from .tolerances import BACKFITTING

FIT_ADAPTERS = {
    "gam": build_fit_adapter(
        "gam", "gam", "gam", extract_gam, BACKFITTING, perturbations=PERTURBATIONS
    )
}
