"""The changes that measure the conditioning of R's backfitting."""

from pysml._rlang.syntax import deparse

from ...core.fit_call import FitCall
from ...core.perturbations import ROUNDING_PERTURBATIONS


def tighten_tolerances(call: FitCall) -> FitCall:
    """Iterate to 1e-10 instead of 1e-7, within the same limits on the iterations."""
    node = call.arguments.get("control")
    control = deparse(node) if node else "gam.control()"
    tolerances = "list(epsilon = 1e-10, bf.epsilon = 1e-10)"
    return call.set_arguments({"control": f"utils::modifyList({control}, {tolerances})"})


PERTURBATIONS = (*ROUNDING_PERTURBATIONS, tighten_tolerances)
