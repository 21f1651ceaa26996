"""Faults in pysml's random number generation, each of which must fail the named cases."""

from functools import partial

from pysml._core.random.random_state import RRandomState, get_shared_rng
from pysml._core.types import Ints

from ...core.mutation import LibraryFault, patch_result


def _draw_once_more(sample: Ints) -> Ints:
    get_shared_rng().draw_uniform(1)
    return sample


FAULTS = [
    LibraryFault(
        "A sample uses one draw too many",
        ("base/sample-half", "base/sample-with-replacement"),
        partial(patch_result, RRandomState, "draw_sample", _draw_once_more),
    ),
    LibraryFault(
        "Normal draws have single precision",
        ("base/rnorm",),
        partial(patch_result, RRandomState, "draw_normal", lambda z: z.astype("f4").astype(float)),
    ),
]
