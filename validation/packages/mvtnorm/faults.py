"""Faults in pysml's multivariate normal distribution, each of which must fail the named cases."""

from functools import partial

from pysml.r.mvtnorm import _normal

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "The root of the covariance is another valid one",
        ("mvtnorm/eigen", "mvtnorm/svd", "mvtnorm/chol"),
        partial(patch_result, _normal, "compute_covariance_root", lambda root: root[::-1]),
    ),
    LibraryFault(
        "The normalizing constant is slightly wrong",
        ("mvtnorm/density", "mvtnorm/one-point"),
        partial(patch_result, _normal, "compute_log_densities", lambda values: values + 1e-6),
    ),
]
