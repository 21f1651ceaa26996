"""R's `rankdeficient` argument: predictions that a rank-deficient fit does not determine."""

import warnings
from collections.abc import Sequence

import numpy as np

from ...._core import input_validation
from ...._core.deviations import report_deviation
from ...._core.errors import InputError, quote_names
from ...._core.types import Bools

ESTIMABILITY_TOLERANCE = 1e-6  # R's relative tolerance for a new row
_POLICIES = ("warnif", "simple", "non-estim", "NA", "NAwarn")


def read_rank_policy(rankdeficient: str | None) -> str | None:
    """Validate the `rankdeficient` argument, and expand an abbreviation."""
    return (
        None
        if rankdeficient is None
        else input_validation.match_option("rankdeficient", rankdeficient, _POLICIES)
    )


def apply_rank_policy(violations: Bools, aliased_names: Sequence[str], policy: str | None) -> Bools:
    """Raise or warn according to `policy`, and return a mask of the rows to predict as NaN.

    `violations` has one column for each of `aliased_names`. It flags the new rows in which that
    column violates the linear dependence of the training data.
    """
    is_inestimable = violations.any(axis=1)
    if is_inestimable.any():
        message = (
            f"{np.count_nonzero(is_inestimable)} of the rows of newdata cannot be predicted: the "
            "training data do not determine the coefficient of "
            f"{quote_names(np.asarray(aliased_names)[violations.any(axis=0)])}, and these rows "
            "depend on it."
        )
        if policy is None:
            report_deviation(
                "R gives arbitrary values for rows that a rank-deficient fit cannot predict.",
                rankdeficient="simple",
            )
            raise InputError(
                f'{message} Pass rankdeficient="NA" for NaN in those rows, or "simple" for R\'s '
                "arbitrary values."
            )
        if policy in ("warnif", "NAwarn"):
            warnings.warn(message, stacklevel=2)
    return is_inestimable & (policy in ("NA", "NAwarn"))
