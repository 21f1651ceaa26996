"""Rewrites of any call of `gam` that avoid R's defects. They share one corrected function."""

import re

import numpy as np

from ...core.case import ComparisonContext
from ...core.fit_call import FitCall


def use_corrected_gam(call: FitCall) -> FitCall:
    """Fit with `fit_corrected_gam` of packages/gam_workarounds.R."""
    return call.set_function("fit_corrected_gam")


def enlarge_loess_workspace(call: FitCall) -> FitCall | None:
    """Correct a call that has a local quadratic."""
    return use_corrected_gam(call) if re.search(r"\bdegree = 2\b", call.to_code()) else None


def allow_zero_weights(call: FitCall) -> FitCall | None:
    """Correct a call that has a weight of zero."""
    return None if np.all(call.variables.get("weights", 1)) else use_corrected_gam(call)


def has_undefined_deviance(context: ComparisonContext) -> bool:
    """Return whether R stopped at means that are outside the range of the family."""
    return bool(np.isnan(context.r.get("deviance", 0)).any())
