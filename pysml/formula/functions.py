"""The functions that a formula can call. Functions that are not registered cannot run.

A function in `STATEFUL_FUNCTIONS` depends on the entire column. Its first argument is a `state`
that it fills from the training data and reads for new data, so the prediction for a row never
depends on the other new rows. The other parameters have R's names, because formulas pass
arguments by name.
"""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from .._core import elementwise, extended_sum, input_validation
from .._core.errors import InputError
from .._core.factor import Factor
from .._core.types import Floats
from .polynomials import OrthogonalPolynomials
from .splines import build_bspline_basis, build_natural_spline_basis, cut_into_intervals
from .values import (
    FALSE,
    TRUE,
    MatrixValue,
    Value,
    find_missing_rows,
    is_categorical,
    to_factor,
    to_numeric,
    to_scalar,
    wrap_constant,
    wrap_matrix,
)

TransformState = dict[str, Any]
_MAX_POLY_COLUMNS = 10_000


def _return_argument(x: Value) -> Value:
    return x


def _wrap_numeric_function(function: Callable[[Floats], Floats]) -> Callable[..., Value]:
    return lambda x: function(to_numeric(x))


def _compute_log(x: Value, base: Value | None = None) -> Value:
    name = {None: "log", 2.0: "log2", 10.0: "log10"}.get(None if base is None else to_scalar(base))
    logarithms = elementwise.apply_unary(name or "log", to_numeric(x))
    if name or base is None:
        return logarithms
    return logarithms / elementwise.apply_unary("log", to_numeric(base))


def _round_values(x: Value, digits: Value | None = None) -> Value:
    """Round `x` to the nearest number with `digits` decimals, with ties to even."""
    values = to_numeric(x)
    multiplier = 10.0 ** (0 if digits is None else round(to_scalar(digits)))
    floor = np.floor(values * multiplier)
    lower, upper = floor / multiplier, np.ceil(values * multiplier) / multiplier
    lower_distance, upper_distance = values - lower, upper - values
    is_even_tie = (lower_distance == upper_distance) & (floor % 2 == 0)
    return np.where((lower_distance < upper_distance) | is_even_tie, lower, upper)


def _to_labels(value: Value) -> Any:
    factor = to_factor(value)
    return np.array([*factor.levels, None], dtype=object)[factor.codes]


def _concatenate_values(*parts: Value) -> Value:
    if any(map(is_categorical, parts)):
        return Factor.from_values(np.concatenate([_to_labels(part) for part in parts]), "character")
    values = np.concatenate([[], *(to_numeric(part) for part in parts)])
    is_logical = parts and all(isinstance(part, Factor) for part in parts)
    return _to_logical(values) if is_logical else values


def _select_by_condition(test: Value, yes: Value, no: Value) -> Value:
    condition, is_missing = to_numeric(test) != 0, find_missing_rows(test)
    if is_categorical(yes) or is_categorical(no):
        labels = np.where(condition, _to_labels(yes), _to_labels(no))
        return Factor.from_values(np.where(is_missing, np.array(None), labels), "character")
    values = np.where(is_missing, np.nan, np.where(condition, to_numeric(yes), to_numeric(no)))
    return _to_logical(values) if isinstance(yes, Factor) and isinstance(no, Factor) else values


def _to_logical(x: Value) -> Value:
    return Factor.from_booleans(to_numeric(x) != 0, find_missing_rows(x))


def _build_factor(
    state: TransformState,
    x: Value,
    levels: Value | None = None,
    labels: Value | None = None,
    ordered: Value | None = None,
) -> Value:
    factor = to_factor(x)
    is_ordered = factor.kind == "ordered" if ordered is None else bool(to_scalar(ordered))
    if levels is None:
        factor = factor.drop_unused_levels()
        if labels is not None:  # labels are positional, so new data need the training levels
            factor = factor.match_levels(state.setdefault("levels", factor[:0]), "it")
    else:
        requested = to_factor(levels)
        has_duplicates = len(requested.drop_unused_levels().levels) < len(requested)
        if find_missing_rows(requested).any() or has_duplicates:
            raise InputError("its levels must be distinct and not missing")
        factor = factor.recode_categories(
            tuple(requested.categories[code] for code in requested.codes)
        )
    if labels is not None:
        if len(labels) != len(factor.levels):
            raise InputError(f"it has {len(labels)} labels for {len(factor.levels)} levels")
        names = tuple(_to_labels(labels))
        factor = Factor(factor.codes, names).recode_categories(tuple(dict.fromkeys(names)))
    return replace(factor, kind="ordered" if is_ordered else "factor")


def _coerce_to_factor(x: Value) -> Value:
    return x if isinstance(x, Factor) and x.kind in ("factor", "ordered") else _build_factor({}, x)


def _coerce_to_ordered(x: Value) -> Value:
    if isinstance(x, Factor) and x.kind == "ordered":
        return x
    return replace(to_factor(_coerce_to_factor(x)), kind="ordered", contrasts=None)


def _relevel_factor(state: TransformState, x: Value, ref: Value) -> Value:
    factor = to_factor(x)
    if not state:
        if is_categorical(ref):
            level = input_validation.match_exact_option("level", _to_labels(ref)[0], factor.levels)
            index = factor.levels.index(level)
        else:
            index = (
                input_validation.validate_integer("ref", to_scalar(ref), 1, len(factor.levels)) - 1
            )
        others = factor.categories[:index] + factor.categories[index + 1 :]
        state["levels"] = Factor(factor.codes[:0], (factor.categories[index], *others))
    return factor.match_levels(state["levels"], "it")


def _coerce_to_numeric(state: TransformState, x: Value) -> Value:
    if not is_categorical(x):
        return to_numeric(x)
    training_factor = state.setdefault("levels", to_factor(x)[:0])
    if training_factor is None:
        raise InputError("the R file does not hold the order of its levels; pass their numbers")
    if training_factor.kind == "character":
        return np.asarray(pd.to_numeric(_to_labels(x), errors="coerce"), dtype=np.float64)
    codes = to_factor(x).match_levels(training_factor, "it").codes
    return np.where(codes < 0, np.nan, codes + 1)


def _get_training_statistic(
    state: TransformState, statistic: Callable[[Floats], Any], x: Value, na_rm: Value
) -> Value:
    """Return `statistic` of the training data, computing it from `x` if `state` is empty."""
    if not state:
        values = to_numeric(x)[~find_missing_rows(x)] if to_scalar(na_rm) else to_numeric(x)
        is_defined = len(values) and not np.isnan(values).any()
        state["value"] = statistic(values) if is_defined else np.nan
    return wrap_constant(float(state["value"]))


def _wrap_statistic(statistic: Callable[[Floats], Any]) -> Callable[..., Value]:
    return lambda state, x, na_rm=FALSE: _get_training_statistic(state, statistic, x, na_rm)


def _wrap_variadic_statistic(statistic: Callable[[Floats], Any]) -> Callable[..., Value]:
    return lambda state, *parts, na_rm=FALSE: _get_training_statistic(
        state, statistic, _concatenate_values(*parts), na_rm
    )


def _compute_mean(
    state: TransformState, x: Value, trim: Value | None = None, na_rm: Value = FALSE
) -> Value:
    trim_fraction = 0.0 if trim is None else to_scalar(trim)

    def compute_trimmed_mean(values: Floats) -> float:
        if trim_fraction <= 0:
            return extended_sum.compute_mean(values)
        if trim_fraction >= 0.5:
            return float(np.median(values))
        trim_count = int(len(values) * trim_fraction)
        return extended_sum.compute_mean(np.sort(values)[trim_count : len(values) - trim_count])

    return _get_training_statistic(state, compute_trimmed_mean, x, na_rm)


def _scale_values(
    state: TransformState, x: Value, center: Value = TRUE, scale: Value = TRUE
) -> Value:
    if not state:
        observed = to_numeric(x)[~find_missing_rows(x)]
        input_validation.validate_magnitudes(observed[:, None], ["its variable"])
        state["center"], state["scale"] = to_scalar(center), to_scalar(scale) or 1.0
        if isinstance(center, Factor) and to_scalar(center):
            state["center"] = extended_sum.compute_column_means(observed)
        if isinstance(scale, Factor) and to_scalar(scale):
            state["scale"] = extended_sum.compute_root_mean_squares(observed - state["center"])
    return (to_numeric(x) - state["center"]) / state["scale"]


def _build_polynomial_basis(
    state: TransformState, x: Value, *others: Value, degree: Value | None = None, raw: Value = FALSE
) -> Value:
    variables = [x, *others]
    if degree is None and len(others) == 1 and len(others[0]) == 1:
        degree = variables.pop()
    max_degree = input_validation.validate_integer(
        "degree", 1 if degree is None else to_scalar(degree), minimum=1, maximum=100
    )
    if (max_degree + 1) ** len(variables) > _MAX_POLY_COLUMNS:
        raise InputError("it has too many variables for that degree")
    columns = [to_numeric(variable) for variable in variables]
    if to_scalar(raw):
        bases = [
            elementwise.compute_power(c[:, None], np.arange(1, max_degree + 1)) for c in columns
        ]
    else:
        if not state:
            state["bases"] = [OrthogonalPolynomials.from_points(c, max_degree) for c in columns]
        bases = [basis(c) for basis, c in zip(state["bases"], columns, strict=True)]
    all_exponents = (
        powers[::-1] for powers in itertools.product(range(max_degree + 1), repeat=len(bases))
    )
    exponents = [powers for powers in all_exponents if 0 < sum(powers) <= max_degree]
    products = [
        reduce(np.multiply, [b[:, p - 1] for b, p in zip(bases, powers, strict=True) if p])
        for powers in exponents
    ]
    return MatrixValue(np.column_stack(products), tuple(".".join(map(str, p)) for p in exponents))


def _bind_columns(x: Value, *others: Value) -> MatrixValue:
    return wrap_matrix(np.column_stack([to_numeric(value) for value in (x, *others)]))


def build_survival_response(time: Value, event: Value) -> MatrixValue:
    """Build R's `Surv` matrix for right censoring. Events coded 1 and 2 become 0 and 1."""
    status = to_numeric(event)
    status = status - 1 if np.nanmax(status, initial=0) == 2 else status
    return MatrixValue(np.column_stack([to_numeric(time), status]), ("time", "status"))


STATELESS_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "(": _return_argument,
    "I": _return_argument,
    "offset": _wrap_numeric_function(np.asarray),
    **{
        name: _wrap_numeric_function(partial(elementwise.apply_unary, name))
        for name in elementwise.UNARY_FUNCTION_NAMES
    },
    **{
        name: _wrap_numeric_function(getattr(np, name))
        for name in ("sqrt", "abs", "sign", "floor", "trunc")
    },
    "ceiling": _wrap_numeric_function(np.ceil),
    "log": _compute_log,
    "round": _round_values,
    "pmin": lambda x, *others: reduce(np.minimum, map(to_numeric, others), to_numeric(x)),
    "pmax": lambda x, *others: reduce(np.maximum, map(to_numeric, others), to_numeric(x)),
    "ifelse": _select_by_condition,
    "c": _concatenate_values,
    "Surv": build_survival_response,
    "cbind": _bind_columns,
    "is.na": lambda x: Factor.from_booleans(find_missing_rows(x)),
    "as.factor": _coerce_to_factor,
    "as.ordered": _coerce_to_ordered,
    "as.logical": _to_logical,
    "as.character": lambda x: Factor.from_values(_to_labels(x), "character"),
}
STATEFUL_FUNCTIONS: dict[str, Callable[..., Value]] = {
    "factor": _build_factor,
    "ordered": partial(_build_factor, ordered=TRUE),
    "relevel": _relevel_factor,
    "as.numeric": _coerce_to_numeric,
    "as.double": _coerce_to_numeric,
    "as.integer": lambda state, x: np.trunc(to_numeric(_coerce_to_numeric(state, x))),
    "scale": _scale_values,
    "poly": _build_polynomial_basis,
    "bs": build_bspline_basis,
    "ns": build_natural_spline_basis,
    "cut": cut_into_intervals,
    "mean": _compute_mean,
    "sd": _wrap_statistic(extended_sum.compute_sd),
    "median": _wrap_statistic(np.median),
    "min": _wrap_variadic_statistic(np.min),
    "max": _wrap_variadic_statistic(np.max),
}
