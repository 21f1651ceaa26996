"""Selection of the data that `svm` and `ksvm` standardize, by default and with `r_scaling=True`."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from ..._core import input_validation
from ..._core.dataframes import is_sparse
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor
from ..._core.scaling import find_ignored_columns
from ..._core.types import Bools
from ..._rlang.syntax import Name
from ...formula import Design
from .training_data import TrainingData


class ScalingPlan(NamedTuple):
    """The data to standardize. `ignored_columns` flags the constant `scaled_columns`."""

    scaled_columns: Bools
    ignored_columns: Bools
    scales_response: bool


def plan_scaling(
    scale: Any, training: TrainingData, is_regression: bool, r_scaling: bool, name: str = "scale"
) -> ScalingPlan:
    """Resolve `scale`, the argument called `name`, and report any deviation from R's rule.

    With a formula, `scale` has one flag per term, and the dummy variables of factors are not
    scaled.
    """
    x, design = training.x, training.transformer.design
    flags = _expand_flags(name, scale, training)
    columns = r_columns = flags
    if design:
        is_factor, has_backticks = _classify_terms(design)
        columns = (flags & ~is_factor)[design.assign - 1]
        # R does not recognize a factor whose name needs backticks.
        r_columns = (flags & (~is_factor | has_backticks))[design.assign - 1]
    if columns.any() and x.shape[0] == 1:
        raise InputError(f"A single row cannot be scaled. Pass more rows, or {name}=False.")
    r_constant = find_ignored_columns(x, r_columns)
    if r_scaling:
        if r_constant.any():
            names = quote_names(np.array(training.transformer.names)[r_constant])
            message = f"r_scaling=True turns off all scaling, because {names} is constant."
            warnings.warn(message, stacklevel=4)
        r_columns = r_columns & (not r_constant.any())
        return ScalingPlan(r_columns, np.zeros_like(r_columns), bool(r_columns.any()))
    unscaled_arguments = {"svm": {"scale": False}}
    if r_constant.any():
        description = "R turns off all scaling when a column is constant."
        report_deviation(description, unscaled_arguments, r_scaling=True)
    elif (r_columns & ~columns).any():
        report_deviation("R scales a factor whose name needs backticks.", r_scaling=True)
    elif is_regression and flags.any() and not columns.any():
        description = "R does not scale the response when it scales no predictor."
        report_deviation(description, unscaled_arguments, r_scaling=True)
    return ScalingPlan(columns, columns & r_constant, bool(flags.any()))


def _expand_flags(name: str, scale: Any, training: TrainingData) -> Bools:
    """Return one flag per formula term, or else per column. Sparse data are never scaled."""
    x, design = training.x, training.transformer.design
    flag_count, unit = (len(design.coding), "term") if design else (x.shape[1], "column")
    flags = np.array([input_validation.validate_boolean(name, flag) for flag in np.ravel(scale)])
    if len(flags) not in (1, flag_count):
        raise InputError(
            f"{name} needs one flag, or one for each {unit} ({flag_count}), not {len(flags)}."
        )
    return np.full(flag_count, not is_sparse(x)) & flags


def _classify_terms(design: Design) -> tuple[Bools, Bools]:
    """Flag the terms that are a factor's main effect, and those whose name needs backticks."""
    terms, templates = design.predictors.terms, design.predictors.templates
    is_factor = [len(term) == 1 and isinstance(templates[term[0]], Factor) for term in terms.terms]
    nodes = (terms.variables[term[0]] for term in terms.terms)
    has_backticks = [
        isinstance(node, Name) and node.name != label
        for node, label in zip(nodes, terms.labels, strict=True)
    ]
    return np.array(is_factor), np.array(has_backticks)
