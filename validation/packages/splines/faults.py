"""Faults in pysml's spline bases, each of which must fail the named cases."""

from functools import partial

from pysml.formula import splines

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "The B-splines are in reverse order",
        ("splines/bs", "splines/ns"),
        partial(patch_result, splines, "_evaluate_bsplines", lambda basis: basis[:, ::-1]),
    )
]
