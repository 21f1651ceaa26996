"""Changes to a fit that should not affect its result, and so measure its conditioning."""

from collections.abc import Callable
from functools import partial

from .fit_call import FitCall

Perturbation = Callable[[FitCall], FitCall]


def perturb_data(seed: int, call: FitCall) -> FitCall:
    """Return the call with its data changed in the last two bits, in a way that `seed` selects."""
    names = [name for name in ("train", "x", "y") if name in call.variables]
    statements = "".join(f"{name} <- perturb_rounding({name}, {seed})\n" for name in names)
    return call.wrap_code(f"{statements}{{}}")


# The effect of rounding is random, so one sample of it could be far below the typical one.
ROUNDING_PERTURBATIONS: tuple[Perturbation, ...] = tuple(
    partial(perturb_data, seed) for seed in (1, 2, 3)
)
