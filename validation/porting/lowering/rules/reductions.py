"""Sums, extrema and other statistics of a vector."""

import math

from ... import ir
from ...analysis.types import (
    MAX_LENGTH,
    NATIVE,
    TABLE_FORMS,
    Element,
    Form,
    Size,
    ValueType,
    make_type,
)
from ...ir import Expression, Operation
from ..conversions import (
    infer_helper_elements,
    relax,
    to_float,
)
from ..masks import BOOLEAN, get_mask
from ..registry import RULES, CallSite, register

_MIN_TERM_COUNTS = {"sum": 0, "prod": 0, "mean": 1, "median": 1, "sd": 2, "var": 2}
_PLAIN_FORMS = (Form.ARRAY, Form.SERIES, Form.MATRIX)


def _count_terms(operand: ValueType, skips_na: bool | None) -> int:
    """Return how many elements a reduction has at least."""
    if operand.is_nullable and skips_na is not False:
        return 0
    is_table = operand.form in TABLE_FORMS
    return operand.minimum_length * (
        1 if not is_table else operand.width.minimum if operand.width else 0
    )


def _infer_reduction_type(name: str, operand: ValueType, skips_na: bool | None) -> ValueType:
    has_na = operand.is_nullable and not skips_na
    if name == "sum" and operand.element == "logical":
        bound = operand.length if operand.is_vector else None
        return make_type(Form.SCALAR, "integer", has_na, low=0, high=MAX_LENGTH, bound=bound)
    is_defined = operand.is_finite and _count_terms(operand, skips_na) >= _MIN_TERM_COUNTS[name]
    keeps_integers = name in ("sum", "median") and operand.element != "double"
    element: Element = "numeric" if keeps_integers else "double"
    result = make_type(Form.SCALAR, element, has_na or not is_defined, is_finite=operand.is_finite)
    if name in ("mean", "median"):
        return result.update(low=operand.low, high=operand.high)
    low = 0 if operand.low >= 0 or name in ("sd", "var") else -math.inf
    return result.update(low=low, is_whole=operand.is_whole and name in ("sum", "prod"))


@register(RULES, " ".join(_MIN_TERM_COUNTS))
def lower_reduction(site: CallSite) -> Expression:
    site.drop_dot_names()
    name, skips_na = site.name, site.get_flag("na_rm")
    if not site.has_only(1, "na_rm"):
        return site.call_helper()
    value = site.first.flattened or site.first
    result_type = _infer_reduction_type(name, value.type, skips_na)
    if name == "sum" and skips_na:
        value = get_mask(value) or value
    if skips_na is not None and _has_plain_reduction(site, value.type):
        if name == "prod":
            value = to_float(value)
        storage = (
            "int"
            if name == "sum" and value.type.storage in ("int", "bool")
            else result_type.storage
        )
        result_type = result_type.update(storage="float" if name == "median" else storage)
        return _build_reduction("std" if name == "sd" else name, value, skips_na, result_type)
    is_number = name in ("sum", "prod", "sd") or (
        name == "mean" and not site.context.facts.has_dates
    )
    is_number = is_number or bool(value.type.storage and (value.type.is_vector or name != "var"))
    may_be_logical = name == "median" and value.type.element == "logical"
    return site.call_helper(result_type if is_number and not may_be_logical else NATIVE)


def _has_plain_reduction(site: CallSite, operand: ValueType) -> bool:
    """R adds in extended precision, which can decide a tie such as `x > mean(x)` on data."""
    is_compared = id(site.node) in site.context.facts.compared_ids
    if is_compared and site.name != "median" and not (operand.is_whole or operand.is_finite):
        return False
    if site.name == "median" and operand.element == "logical":
        return False
    is_covariance = site.name == "var" and operand.form is Form.MATRIX
    return operand.is_number and operand.form in _PLAIN_FORMS and not is_covariance


@register(RULES, "min max")
def lower_extremum(site: CallSite) -> Expression:
    site.drop_dot_names()
    skips_na = site.get_flag("na_rm")
    if not (site.values and all(value.type.storage for value in site.values)):
        return site.call_helper()
    if not site.has_only(1, "na_rm"):
        return site.call_helper(_infer_extremum_of_several(site))
    value = site.first.flattened or site.first
    old, has_na = value.type, value.type.is_nullable and not skips_na
    # The extremum of no numbers is infinite.
    if old.element == "logical" or not _count_terms(old, skips_na):
        return site.call_helper(make_type(Form.SCALAR, "numeric", has_na))
    result_type = infer_helper_elements(old).to_form(Form.SCALAR).update(is_nullable=has_na)
    if old.form not in _PLAIN_FORMS or skips_na is None:
        return site.call_helper(result_type)
    return _build_reduction(site.name, value, skips_na, result_type)


def _build_reduction(
    name: str, value: Expression, skips_na: bool, result_type: ValueType
) -> Expression:
    """pandas skips NA by default, even under numpy's functions."""
    source = relax(value) if relax(value).type.storage == value.type.storage else value
    old = source.type
    if old.form is Form.SERIES and (old.is_nullable or source.operation is not Operation.BINARY):
        options = {"skipna": False} if old.is_nullable and not skips_na else {}
        # pandas returns some NaN results as Python floats.
        result_type = result_type.update(is_numpy=not result_type.is_nullable)
        return ir.build_method(source, name, **options).with_type(result_type)
    function = f"np.{'nan' * (old.is_nullable and skips_na)}{name}"
    arguments = {"ddof": 1} if name in ("std", "var") else {}
    return ir.build_call(function, source, **arguments).with_type(result_type)


def _infer_extremum_of_several(site: CallSite) -> ValueType:
    types = [value.type for value in site.values]
    result_type = make_type(Form.SCALAR, "numeric", any(item.is_nullable for item in types))
    if site.arguments or not all(item.is_count for item in types):
        return result_type
    select = min if site.name == "min" else max
    bounds = (item.value or item.bound for item in types if item.number is None)
    return result_type.update(
        low=select(item.low for item in types),
        high=select(item.high for item in types),
        is_whole=all(item.is_whole for item in types),
        is_finite=all(item.is_finite for item in types),
        bound=next(filter(None, bounds), None) if site.name == "min" else None,
    )


@register(RULES, "any all")
def lower_any(site: CallSite) -> Expression:
    site.drop_dot_names()
    has_na = any(value.type.is_nullable for value in site.values)
    is_nullable = has_na and site.get_flag("na_rm") is not True
    result = site.call_helper(make_type(Form.SCALAR, "logical", is_nullable, is_numpy=False))
    mask = get_mask(site.first) if site.dots and site.has_only(1, "na_rm") else None
    if mask is None or mask.type.form not in _PLAIN_FORMS or (site.name == "all" and has_na):
        return result
    plain = ir.build_call(f"np.{site.name}", mask).with_type(BOOLEAN)
    return result.with_type(result.type, condition=plain) if is_nullable else plain


@register(RULES, "cumsum cumprod cummax cummin diff rank")
def lower_running_statistic(site: CallSite) -> Expression:
    value, old = site.first, site.first.type
    if not (old.is_vector and old.storage):
        return site.call_helper()
    is_double = old.storage == "float" and site.name != "rank"
    is_nullable = old.is_nullable or not (old.is_finite and is_double)
    elements = make_type(
        Form.ARRAY, "double" if is_double else "numeric", is_nullable, is_finite=old.is_finite
    )
    length = old.length if site.has_only(1) else None
    if site.name == "diff":
        length = length.shift(-1) if length and length.minimum else None
    if (
        site.name in ("cumsum", "cumprod", "diff")
        and is_double
        and old.form is Form.ARRAY
        and site.has_only(1)
    ):
        return ir.build_call(f"np.{site.name}", value).with_type(elements.update(length=length))
    form = Form.ARRAY if old.form in (Form.ARRAY, Form.SCALAR) else Form.VECTOR
    return site.call_helper(elements.to_form(form, length))


@register(RULES, "range")
def lower_range(site: CallSite) -> Expression:
    site.drop_dot_names()
    if not (site.values and all(value.type.storage for value in site.values)):
        return site.call_helper()
    elements = make_type(
        Form.ARRAY, "numeric", any(value.type.is_nullable for value in site.values)
    )
    old = site.first.type
    if site.has_only(1) and _count_terms(old, False) and old.element != "logical":
        elements = infer_helper_elements(old)
    return site.call_helper(elements.to_form(Form.ARRAY, Size.from_constant(2)))


@register(RULES, "quantile")
def lower_quantile(site: CallSite) -> Expression:
    old, probabilities = site.first.type, site.arguments.get("probs")
    if not old.storage or (probabilities and not probabilities.type.is_vector):
        return site.call_helper()
    is_defined = old.is_finite and not old.is_nullable and old.minimum_length > 0
    is_nullable = not is_defined or bool(probabilities and probabilities.type.is_nullable)
    length = probabilities.type.length if probabilities else Size.from_constant(5)
    return site.call_helper(
        make_type(Form.VECTOR, "numeric", is_nullable, is_finite=old.is_finite, length=length)
    )


@register(RULES, "cor cov weighted.mean IQR mad det norm")
def lower_scalar_statistic(site: CallSite) -> Expression:
    data = [value for name, value in site.arguments.items() if name in ("x", "y")]
    is_scalar = site.name not in ("cor", "cov") or (
        len(data) == 2 and all(v.type.is_vector for v in data)
    )
    return site.call_helper(make_type(Form.SCALAR if is_scalar else Form.NATIVE, "double"))
