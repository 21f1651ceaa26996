"""Faults in pysml's discriminant analysis, each of which must fail the named cases."""

from dataclasses import replace
from functools import partial
from unittest import mock

from pysml.discriminant import quadratic
from pysml.r.mass import _data, _fit

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "The discriminants have other signs",
        ("MASS/lda-iris", "MASS/lda-many-rows"),
        partial(patch_result, _fit, "fit_lda", lambda fit: replace(fit, scaling=-fit.scaling)),
    ),
    LibraryFault(
        "The triangular factor is 0.01% too large",
        ("MASS/qda-iris", "MASS/qda-leave-one-out"),
        partial(patch_result, quadratic, "compute_triangular_factor", lambda r: r * 1.0001),
    ),
    LibraryFault(
        "A tie goes to the first class",
        ("MASS/lda-ties", "MASS/qda-ties"),
        partial(mock.patch.object, _data, "draw_maximum_columns", lambda p, rng: p.argmax(axis=1)),
    ),
]
