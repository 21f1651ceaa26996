"""The SVM type, the response and the class weights of `ksvm`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Column
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, suggest_name
from ..._core.factor import Factor, collate_values, format_level
from ..._core.types import Array, Floats, Ints
from ...svm.dual_problem import SVMType
from ...svm.ksvm.problem import KSVMProblem

# In the order of `SVMType`.
TYPE_NAMES = ("C-svc", "nu-svc", "one-svc", "eps-svr", "nu-svr")
UNSUPPORTED_TYPE_NAMES = ("C-bsvc", "spoc-svc", "kbb-svc", "eps-bsvr")


@dataclass(frozen=True)
class Response:
    """The values to fit. For classification they are the codes of `classes`.

    `is_numeric` says that the classes are numbers, which are also predicted as numbers.
    """

    target: Array
    classes: Factor | None = None
    is_numeric: bool = False


def select_svm_type(name: str | None, y: Column | None) -> SVMType:
    """Resolve the argument `type`, whose default depends on the response `y`."""
    if name is None:
        if y is None:
            return SVMType.ONE_CLASS
        is_factor = isinstance(y, Factor) and y.kind != "logical"
        return SVMType.C_CLASSIFICATION if is_factor else SVMType.EPS_REGRESSION
    name = input_validation.match_option("type", name, TYPE_NAMES + UNSUPPORTED_TYPE_NAMES)
    if name in UNSUPPORTED_TYPE_NAMES:
        raise InputError(f"pysml's ksvm has no type {name!r}. It has {', '.join(TYPE_NAMES)}.")
    return SVMType(TYPE_NAMES.index(name))


def encode_response(svm_type: SVMType, y: Column | None, row_count: int) -> Response:
    """Validate the response `y` for `svm_type`."""
    if svm_type is SVMType.ONE_CLASS:
        return Response(np.ones(row_count))
    if y is None:
        raise InputError(f"type={TYPE_NAMES[svm_type]!r} needs a response.")
    if svm_type.is_regression:
        if isinstance(y, Factor) and y.kind != "logical":
            raise InputError("A regression needs a numeric response, not a factor or text.")
        return Response(np.array(y.codes if isinstance(y, Factor) else y, np.float64))
    if isinstance(y, Factor):
        return Response(y.codes.astype(np.int64), y[:0])
    if (y % 1).any():
        raise InputError("Classification needs a response that is a factor or has whole numbers.")
    values, codes = np.unique(y, return_inverse=True)
    return Response(codes, Factor(codes[:0], tuple(values.tolist())), is_numeric=True)


def read_class_weights(svm_type: SVMType, class_weights: Any) -> dict[str, float] | None:
    """Validate the argument `class_weights`, and return the weights by level name."""
    if class_weights is None:
        return None
    if svm_type is not SVMType.C_CLASSIFICATION:
        report_deviation("R ignores class.weights for this type.", class_weights=None)
        raise InputError(f"class_weights has no effect with {TYPE_NAMES[svm_type]!r}. Omit it.")
    if not isinstance(class_weights, Mapping | pd.Series):
        raise InputError("class_weights must be a dict from the response's levels to weights.")
    return {
        format_level(level): input_validation.validate_float(
            f"The weight of class {level!r}", weight, exclusive_minimum=0
        )
        for level, weight in class_weights.items()
    }


def assign_class_weights(
    weights: dict[str, float] | None, response: Response, r_labels: bool
) -> Floats | None:
    """Return the weight of each level. A level that `weights` lacks has the weight 1."""
    if weights is None or response.classes is None:
        return None
    levels, present = response.classes.levels, np.unique(response.target)
    for name in weights:
        if name not in levels:
            hint = suggest_name(name, levels)
            raise InputError(f"class_weights names {name!r}, which is not a level. {hint}")
    assigned = np.array([weights.get(level, 1.0) for level in levels])
    r_weights = _permute_weights(weights, levels, len(present))
    if r_weights is not None and not np.array_equal(r_weights, assigned[present]):
        if r_labels:
            assigned[present] = r_weights
        else:
            report_deviation("R gives class.weights to the wrong classes.", r_labels=True)
    return assigned


def _permute_weights(
    weights: dict[str, float], levels: Sequence[str], class_count: int
) -> Floats | None:
    """Return R's weights of the classes that occur, or None if R has no valid weight for one.

    R applies the permutation from the names of `weights` to `levels` instead of its inverse.
    """
    if not weights.keys() <= set(levels):
        return None
    indices = [levels.index(name) for name in weights][:class_count]
    if len(indices) < class_count or max(indices) >= len(weights):
        return None
    return np.array(list(weights.values()))[indices]


def select_predicted_codes(classes: Ints, r_labels: bool) -> Ints:
    """Return the code that is predicted for each of `classes`, the codes that occur."""
    if r_labels:
        return np.arange(len(classes))
    if classes[-1] >= len(classes):
        report_deviation("R predicts the wrong labels if a level has no rows.", r_labels=True)
    return classes


def build_fold_problem(
    problem: KSVMProblem, weights: dict[str, float] | None, response: Response, r_labels: bool
) -> KSVMProblem:
    """Return the problem for resampling. With class weights, R sorts its classes by name."""
    class_weights = problem.parameters.class_weights
    if weights is None or class_weights is None or response.classes is None or response.is_numeric:
        return problem
    levels, present = response.classes.levels, np.unique(response.target)
    sorted_levels = collate_values([levels[code] for code in present])
    present_weights = {name: weight for name, weight in weights.items() if name in sorted_levels}
    r_weights = _permute_weights(present_weights, sorted_levels, len(present))
    if r_weights is None:
        return problem
    r_codes = np.zeros(len(levels), np.int64)
    r_codes[present] = [sorted_levels.index(levels[code]) for code in present]
    if r_labels:
        parameters = replace(problem.parameters, class_weights=r_weights)
        return replace(problem, parameters=parameters, y=r_codes[problem.y])
    if (r_codes[present] != present).any():
        description = "With class.weights, R confuses the classes in cross and prob.model."
        report_deviation(description, r_labels=True)
    return problem
