"""The tolerances of the SVM solver."""

from ...core.tolerances import Tolerance

SVM = Tolerance(
    "svm",
    1e-8,
    "The solver takes R's steps, so only rounding remains. Any other sequence of steps would "
    "differ by about the solver's own tolerance, 1e-3.",
)
