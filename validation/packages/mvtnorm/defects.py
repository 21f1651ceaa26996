"""The defects of mvtnorm."""

from ...core.defect import Defect, Example
from .adapters import build_density_adapter, build_draw_adapter
from .cases import IRIS

_INDEFINITE = "sigma = matrix(c(1, 2, 2, 1), 2)"

DEFECTS = [
    Defect(
        "mvtnorm/indefinite-draws",
        "If `sigma` has a negative eigenvalue, `rmvnorm` warns and draws from another covariance.",
        "An error",
        Example(
            build_draw_adapter("mvtnorm: R defects in draws"), IRIS, f"rmvnorm(20, {_INDEFINITE})"
        ),
        {"rmvnorm": {"check_definite": False}},
        error_pattern="not a covariance matrix",
    ),
    Defect(
        "mvtnorm/indefinite-density",
        "If `sigma` is not positive definite, `dmvnorm` silently returns 0, or infinity at the mean.",
        "An error",
        Example(
            build_density_adapter("mvtnorm: R defects in densities"),
            IRIS,
            f"dmvnorm(matrix(c(0, 1, 0, 1), 2), {_INDEFINITE})",
        ),
        {"dmvnorm": {"check_definite": False}},
        error_pattern="not positive definite",
    ),
]

NOTES = ""
