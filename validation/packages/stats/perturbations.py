"""Rounding-level changes that measure the conditioning of R's fits in package stats."""

from functools import partial

from ...core.fit_call import FitCall
from ...core.perturbations import Perturbation


def _prepend_statement(template: str, seed: int, call: FitCall) -> FitCall:
    return call.wrap_code(template.format(function=call.function, seed=seed) + "\n{}")


def _build_perturbations(template: str) -> tuple[Perturbation, ...]:
    return tuple(partial(_prepend_statement, template, seed) for seed in (1, 2, 3))


_PERTURB_Y = "y <- perturb_elements(as.double(y), {seed})"
DESIGN_PERTURBATIONS = _build_perturbations('{function} <- perturb_design("{function}", {seed})')
SPLINE_PERTURBATIONS = _build_perturbations(
    "x <- perturb_elements(as.double(x), {seed})\n" + _PERTURB_Y
)
# A change to x could move a row across the edge of a kernel's window, which is not rounding error.
RESPONSE_PERTURBATIONS = _build_perturbations(_PERTURB_Y)
