"""Faults in pysml's SVM path that the cases of svmpath must catch."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pysml.r.svmpath import _fit, _kernels
from pysml.svm.path import RegularizationPath

from ...core.mutation import LibraryFault, patch_result

# One case for each of the verdicts "match", "R is off" and "R declines".
_CASES = ("svmpath/mixture-linear", "svmpath/r-fails-cats", "svmpath/r-fails-cats-unscaled")


def _define_fault(
    description: str, owner: Any, name: str, transform: Callable[[Any], Any]
) -> LibraryFault:
    """Return the fault that applies `transform` to each result of the function `owner.name`."""
    return LibraryFault(description, _CASES, partial(patch_result, owner, name, transform))


def _omit_second_breakpoint(path: RegularizationPath) -> RegularizationPath:
    return replace(path, is_breakpoint=path.is_breakpoint & (np.arange(len(path.lambdas)) != 1))


FAULTS = [
    _define_fault(
        "every prediction is negated",
        RegularizationPath,
        "compute_expansions",
        lambda expansions: (-expansions[0], -expansions[1]),
    ),
    _define_fault(
        "the kernel is 0.1% too large", _kernels, "compute_kernel_matrix", lambda gram: 1.001 * gram
    ),
    _define_fault(
        "the intercepts are 0.001 too large",
        _fit,
        "trace_path",
        lambda path: replace(path, intercepts=path.intercepts + 0.001 * path.lambdas),
    ),
    _define_fault("a breakpoint is omitted", _fit, "trace_path", _omit_second_breakpoint),
    _define_fault(
        "the elbow omits a row", RegularizationPath, "get_elbow", lambda rows: set(sorted(rows)[1:])
    ),
]
