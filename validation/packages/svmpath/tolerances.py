"""The tolerances of the SVM path."""

from ...core.tolerances import Tolerance

PATH = Tolerance(
    "path",
    1e-6,
    "svmpath solves each elbow system separately and never corrects the accumulated error, which "
    "grows as lambda decreases to 1e-3.",
)
