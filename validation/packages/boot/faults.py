"""Faults in pysml's resampling, each of which must fail the named cases."""

from functools import partial

from pysml.r.boot import _bootstrap, _cross_validation, _fold_fits, _intervals

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "Every fold uses the basis of all rows",
        ("boot/cv-knots", "boot/cv-no-intercept"),
        partial(patch_result, _fold_fits, "has_fixed_column_space", lambda is_fixed: True),
    ),
    LibraryFault(
        "The last fold is omitted",
        ("boot/cv-ten-folds", "boot/cv-logistic"),
        partial(patch_result, _cross_validation, "_draw_folds", lambda folds: folds[:-1]),
    ),
    LibraryFault(
        "The resamples are in reverse order",
        ("boot/replicates-vector", "boot/replicates-strata"),
        partial(patch_result, _bootstrap, "draw_resamples", lambda indices: indices[::-1]),
    ),
    LibraryFault(
        "The acceleration has the wrong sign",
        ("boot/intervals-all", "boot/intervals-strata"),
        partial(patch_result, _intervals, "estimate_influences", lambda values: -values),
    ),
]
