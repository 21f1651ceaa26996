"""The tolerances of linear models and smoothers."""

from ...core.tolerances import Tolerance

SMOOTHERS = Tolerance("smoothers", 1e-10, "The same local fits and bases, with other rounding.")
LEAST_SQUARES = Tolerance("least squares", 1e-10, "The same QR factorization, in another order.")
SPLINE = Tolerance(
    "spline", 1e-7, "The search takes R's steps, whose smallest differs by about 1e-8 in spar."
)
DF_SEARCH = Tolerance(
    "df search", 1e-3, "pysml solves for df, whereas R's search stops within 1e-4 of that spar."
)
