"""The tolerances of penalized additive models."""

from ...core.tolerances import Tolerance

GAM_FIXED = Tolerance(
    "gam, fixed",
    1e-8,
    "In standard deviations of the response. The same basis and penalty, with other rounding.",
)
GAM_SELECTED = Tolerance(
    "gam, selected",
    1e-5,
    "In standard deviations of the response. mgcv's search stops about this far from its optimum.",
)
GAM_SCORE = Tolerance("gam score", 1e-5, "Quantities derived from a fit at selected smoothness.")
EDF = Tolerance("edf", 1e-4, "Absolute. Follows from mgcv's stopping rule.", is_absolute=True)
P_VALUE = Tolerance(
    "p-value", 5e-5, "Absolute. mgcv integrates its tails to 2e-5.", is_absolute=True
)
LOG_P_VALUE = Tolerance(
    "log p-value",
    5e-5,
    "Absolute in the logarithm, so relative in the p-value, however small that is.",
    is_absolute=True,
)
PORT_AFTER_MGCV = Tolerance(
    "port, after mgcv", 1e-4, "Later values inherit the limits on mgcv's edf and p-values."
)
