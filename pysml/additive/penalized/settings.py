"""The options of a penalized fit."""

from dataclasses import dataclass, replace
from typing import Any

from ..._core import input_validation
from ..._core.errors import InputError, quote_names
from ...linear.families import Family

METHODS = ("GCV.Cp", "REML", "ML")


@dataclass(frozen=True)
class PenalizedFitSettings:
    """The arguments of `mgcv.gam` and `mgcv.gam_control` that the fit uses.

    A `scale` of 0 selects the family's default, and a negative one is estimated. Without
    `allow_nonconvergence`, a fit that has no optimum or does not reach it raises an error.
    """

    method: str = "GCV.Cp"
    sp: Any = None
    gamma: float = 1.0
    scale: float = 0.0
    max_iterations: int = 200
    gcv_tolerance: float = 1e-7
    newton_tolerance: float = 1e-6
    count_zero_weights: bool = False
    count_aliased_columns: bool = False
    allow_nonconvergence: bool = True
    has_explicit_iteration_limit: bool = False
    r_stopping_rule: bool = False

    @property
    def uses_likelihood(self) -> bool:
        """Whether `method` is a marginal likelihood, as opposed to GCV or UBRE."""
        return self.method != "GCV.Cp"

    def validate_values(self) -> "PenalizedFitSettings":
        """Return a copy with validated numbers. Errors use R's argument names."""
        if self.method not in METHODS:
            raise InputError(
                f"pysml does not support the method {self.method!r}. "
                f"Use one of {quote_names(METHODS)}."
            )
        return replace(
            self,
            gamma=input_validation.validate_float("gamma", self.gamma, exclusive_minimum=0),
            scale=input_validation.validate_float("scale", self.scale),
            max_iterations=input_validation.validate_integer("maxit", self.max_iterations, 1),
            gcv_tolerance=input_validation.validate_float(
                "mgcv.tol", self.gcv_tolerance, exclusive_minimum=0
            ),
            newton_tolerance=input_validation.validate_float(
                "conv.tol", self.newton_tolerance, exclusive_minimum=0
            ),
        )

    def get_known_scale(self, family: Family) -> float | None:
        """Return the scale, or None if it is to be estimated."""
        if not family.has_dispersion and (self.scale == 0 or self.uses_likelihood):
            return 1.0
        return self.scale if self.scale > 0 else None
