"""Faults in pysml's curves and their inference, each of which must fail the named cases."""

from functools import partial

from pysml.metrics import auc_inference
from pysml.r.proc import _fit, _interval

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "The cases always have the higher scores",
        ("pROC/roc-reversed", "pROC/ci-percent"),
        partial(patch_result, _fit, "select_direction", lambda direction: "<"),
    ),
    LibraryFault(
        "DeLong's placements are in sorted order, so they lose their pairing",
        ("pROC/test-paired", "pROC/test-missing"),
        partial(patch_result, auc_inference, "_compute_midranks", lambda x: x[x.argsort()]),
    ),
    LibraryFault(
        "The first bootstrap replicate is lost",
        ("pROC/ci-bootstrap", "pROC/ci-unstratified"),
        partial(patch_result, _interval, "bootstrap_areas", lambda areas: areas[1:]),
    ),
]
