"""Faults in pysml's binned smoothers, each of which must fail the named cases."""

from functools import partial
from unittest import mock

from pysml.smoothers import binned_density, binned_polynomial

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "The kernel extends to five bandwidths",
        ("KernSmooth/linear", "KernSmooth/slope", "KernSmooth/dpill"),
        partial(mock.patch.object, binned_polynomial, "_KERNEL_RADIUS", 5),
    ),
    LibraryFault(
        "The residual degrees of freedom ignore the variances",
        ("KernSmooth/dpill", "KernSmooth/gap"),
        partial(patch_result, binned_polynomial.LocalPolynomial, "compute_variances", lambda v: 0),
    ),
    LibraryFault(
        "The kernel sums of a density are 0.01% too large",
        ("KernSmooth/bkde", "KernSmooth/dpik-level-2"),
        partial(patch_result, binned_density, "sum_over_windows", lambda sums: sums * 1.0001),
    ),
]
