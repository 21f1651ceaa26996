"""Errors and warnings for a likelihood fit that has no optimum or has not converged.

Both are errors unless `is_allowed` is true. In that case the caller returns the last iterate with
a warning, as R does.
"""

import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from .._core.deviations import report_deviation
from .._core.errors import ConvergenceWarning, InputError
from .._core.types import Floats
from .families import Family
from .irls import Observations

_OVERRIDE_HINT = "To get the last iterate, as R does, pass allow_nonconvergence=True."
_EXACT_FIT_TOLERANCE = 1e-6  # IRLS can converge before a probability rounds to 0 or 1
_PACKAGE_DIRECTORY = f"{Path(__file__).parents[1]}{os.sep}"


def _count_library_frames() -> int:
    """Count the stack frames up to pysml's outermost, so that warnings point at user code."""
    frame, depth, outermost = sys._getframe(1), 1, 1
    while frame.f_back is not None:
        outermost = depth if frame.f_code.co_filename.startswith(_PACKAGE_DIRECTORY) else outermost
        frame, depth = frame.f_back, depth + 1
    return outermost


def report_nonconvergence_deviation() -> None:
    """Record that R would have returned an unconverged iterate for this fit."""
    report_deviation(
        "R warns, and returns the last iterate of a fit that has not converged.",
        allow_nonconvergence=True,
    )


def report_nonconvergence(message: str, is_allowed: bool) -> None:
    """Issue `message` as a warning if `is_allowed`, and otherwise raise it as an InputError."""
    if not is_allowed:
        report_nonconvergence_deviation()
        raise InputError(f"{message} {_OVERRIDE_HINT}")
    warnings.warn(message, ConvergenceWarning, stacklevel=_count_library_frames() + 1)


def check_separation(
    family: Family,
    observations: Observations,
    eta: Floats,
    mu: Floats,
    find_term: Callable[[], str],
    is_allowed: bool,
) -> bool:
    """Reject complete separation, and warn about any other fitted probabilities of 0 or 1.

    Return whether a warning was issued. `find_term` returns the name of the term that contributes
    most to `eta`.
    """
    if family.family != "binomial":
        return False
    is_saturated = family.has_boundary_probabilities(mu)
    max_residual = 0.5 if is_saturated else _EXACT_FIT_TOLERANCE
    if not is_allowed and _is_separated(observations, eta, mu, max_residual):
        report_deviation(
            "R returns arbitrary coefficients for classes that are completely separated.",
            allow_nonconvergence=True,
        )
        raise InputError(
            f"The classes are completely separated, most of all by {find_term()}, so no finite "
            "coefficients maximize the likelihood. Simplify the model or use a penalized "
            f"classifier. {_OVERRIDE_HINT}"
        )
    if is_saturated:
        warnings.warn(
            family.format_separation_message(find_term()), stacklevel=_count_library_frames() + 1
        )
    return is_saturated


def _is_separated(observations: Observations, eta: Floats, mu: Floats, max_residual: float) -> bool:
    """Return whether `eta` separates two classes with every residual below `max_residual`."""
    has_weight = observations.weights > 0
    if not (np.abs(observations.y - mu)[has_weight] < max_residual).all():
        return False
    y, scores = observations.y[has_weight], (eta - observations.offset)[has_weight]
    is_binary = not (y * (1 - y)).any() and 0 < y.sum() < len(y)
    return bool(is_binary and scores[y == 0].max() < scores[y == 1].min())
