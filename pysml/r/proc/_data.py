"""The input of `roc`: two vectors, a formula, or separate controls and cases."""

import sys
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor
from ..._core.types import Floats
from ..._rlang.atomic import to_atomic
from ...formula import NaAction, model_frame
from ...formula.values import MatrixValue
from .._common.class_labels import read_class_labels, read_level_names
from .._common.data_arguments import read_formula_data


def evaluate_formula(formula: str, data: Any, subset: Any) -> tuple[Any, Any, tuple[str, ...]]:
    """Return the response, the predictor and their names."""
    frame = model_frame(formula, read_formula_data(data), subset, NaAction.PASS)
    if len(frame.variables) != 1:
        raise InputError(f"The formula {formula!r} must have one predictor. Call roc for each.")
    ((index, predictor),) = frame.variables.items()
    response, predictor = (
        value.values if isinstance(value, MatrixValue) else value
        for value in (frame.require_response(), predictor)
    )
    labels = frame.predictors.terms.variable_labels
    response, predictor = (
        v.to_pandas() if isinstance(v, Factor) else v for v in (response, predictor)
    )
    return response, predictor, (labels[0], labels[index])


def describe_response(response: Any, is_from_formula: bool) -> str:
    """Return whether `response` is a factor in R and whether it has names, as a formula's has."""
    is_factor = isinstance(getattr(response, "dtype", None), pd.CategoricalDtype)
    has_names = is_from_formula or (
        isinstance(response, pd.Series) and to_atomic(response.iloc[:0]).names is not None
    )
    return "named " * has_names + ("factor" if is_factor else "vector")


def read_predictor(name: str, value: Any) -> Floats:
    """Return a copy as numbers. An ordered factor gives its labels if they are numbers."""
    vector = to_atomic(value)
    if vector.is_ordered:
        labels = vector.coerce("character").coerce("double")
        is_numeric = np.array_equal(labels.find_missing(), vector.find_missing())
        return (labels if is_numeric else vector).values
    if vector.type not in ("integer", "double"):
        raise InputError(f"{name} must be numeric or an ordered factor, not {vector.type}.")
    if np.isinf(vector.values).any():
        raise InputError(f"{name} has infinite values. Replace them with large finite numbers.")
    return vector.values.copy()


def select_classes(response: Any, levels: Any, drop_other_levels: bool, quiet: bool) -> Factor:
    """Recode `response` to the levels of the controls and of the cases."""
    labels = read_class_labels(response)
    names = labels.levels[:2] if levels is None else read_level_names(levels)
    if len(names) != 2 or names[0] == names[1]:
        name = "response" if levels is None else "levels"
        raise InputError(f"{name} must have two classes, but has {quote_names(names) or 'none'}.")
    if levels is None and not drop_other_levels and (labels.codes > 1).any():
        report_deviation("R uses only the first two classes.", drop_other_levels=True)
        raise InputError(
            f"response has the classes {quote_names(labels.levels)}. Select two with levels=."
        )
    if levels is None and not quiet:
        print(f"Setting levels: control = {names[0]}, case = {names[1]}", file=sys.stderr)
    return labels.recode_categories(names)


def select_direction(direction: str, classes: Factor, values: Floats, quiet: bool) -> str:
    """Check that both classes have rows, and resolve "auto" by comparing their medians."""
    direction = input_validation.match_option("direction", direction, ("auto", "<", ">"))
    is_present = ~np.isnan(values)
    masks = [is_present & (classes.codes == code) for code in (0, 1)]
    for mask, role, level in zip(masks, ("control", "case"), classes.levels, strict=True):
        if not mask.any():
            raise InputError(f"There is no {role}: no complete row has the class {level!r}.")
    if direction != "auto":
        return direction
    control_median, case_median = (np.median(values.compress(mask)) for mask in masks)
    direction = "<" if control_median <= case_median else ">"
    if not quiet:
        print(f"Setting direction: controls {direction} cases", file=sys.stderr)
    return direction
