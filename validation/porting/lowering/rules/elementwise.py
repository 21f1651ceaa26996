"""Mathematical functions of each element."""

import math

import numpy as np

from ... import ir
from ...analysis.types import (
    NATIVE,
    NUMERIC_ELEMENTS,
    Element,
    Form,
    make_type,
)
from ...ir import Expression
from ..broadcasting import align_operands, apply_shape
from ..conversions import (
    infer_elementwise_type,
    to_float,
)
from ..registry import RULES, CallSite, register
from ..sizes import is_size, is_unnamed, join_elements

# By R function: numpy's function, its domain and its range.
_UNBOUNDED, _NONNEGATIVE, _UNIT = (-math.inf, math.inf), (0, math.inf), (-1, 1)
_UFUNCS: dict[str, tuple[str, tuple[float, float], tuple[float, float]]] = {
    "sqrt": ("sqrt", _NONNEGATIVE, _NONNEGATIVE),
    "exp": ("exp", _UNBOUNDED, _NONNEGATIVE),
    **{name: (name, _NONNEGATIVE, _UNBOUNDED) for name in ("log", "log2", "log10", "log1p")},
    **{name: (name, _UNBOUNDED, _UNIT) for name in ("sin", "cos", "tanh", "sign")},
    **{name: (name, _UNBOUNDED, _UNBOUNDED) for name in ("tan", "sinh", "cosh", "expm1")},
    **{name: (name, _UNBOUNDED, _UNBOUNDED) for name in ("floor", "trunc")},
    "ceiling": ("ceil", _UNBOUNDED, _UNBOUNDED),
    "asin": ("arcsin", _UNIT, _UNBOUNDED),
    "acos": ("arccos", _UNIT, _UNBOUNDED),
    "atan": ("arctan", _UNBOUNDED, _UNBOUNDED),
}
_ROUNDING_FUNCTIONS = ("floor", "ceiling", "trunc")
_MAX_EXPONENT = 709  # `exp` of a greater number overflows.
_DOUBLE = make_type(Form.SCALAR, "double")


@register(RULES, " ".join(_UFUNCS))
def lower_ufunc(site: CallSite) -> Expression:
    value, old = site.first, site.first.type
    name, domain, (low, high) = _UFUNCS[site.name]
    is_defined = old.is_finite and domain[0] <= old.low and old.high <= domain[1]
    is_finite = is_defined and not (site.name.startswith("log") and old.low <= 0)
    if site.name == "exp" and _MAX_EXPONENT < old.high < math.inf:
        is_finite = False
    elements = _DOUBLE.update(
        is_nullable=old.is_nullable or not is_defined, is_finite=is_finite, low=low, high=high
    )
    if site.name in _ROUNDING_FUNCTIONS:
        low, high = (float(getattr(np, name)(end)) for end in (old.low, old.high))
        bound = old.value or old.bound
        elements = elements.update(
            is_nullable=old.is_nullable, is_whole=True, low=low, high=high, bound=bound
        )
    if not (old.is_number and site.has_only(1)):
        shaped = (
            infer_elementwise_type(old, elements.make_nullable()) if site.has_only(1) else NATIVE
        )
        return site.call_helper(shaped if shaped.element else _DOUBLE.to_form(Form.NATIVE))
    # numpy keeps the dtype of integers in some of these, and computes booleans in half precision.
    if old.storage == "bool" or site.name in (*_ROUNDING_FUNCTIONS, "sign"):
        value = to_float(value)
    return ir.build_call(f"np.{name}", value).with_type(apply_shape(old, elements))


@register(RULES, "abs")
def lower_abs(site: CallSite) -> Expression:
    value, old = site.first, site.first.type
    if not old.is_number or old.element == "logical":
        return site.call_helper(make_type(Form.NATIVE, "numeric", low=0))
    result_type = old.update(
        low=max(old.low, 0),
        high=max(-old.low, old.high),
        value=None,
        bound=None,
        identity=None,
        is_distinct=False,
    )
    return ir.build_call("abs" if old.is_scalar else "np.abs", value).with_type(result_type)


@register(RULES, "round signif")
def lower_round(site: CallSite) -> Expression:
    old, digits = site.first.type, site.arguments.get("digits")
    if digits and not is_size(digits):
        return site.call_helper()
    if old.form is Form.FRAME:
        parts = dict.fromkeys(old.parts, make_type(Form.SERIES, "numeric"))
        return site.call_helper(old.update(identity=None, parts=parts))
    element: Element = "double" if old.storage == "float" else "numeric"
    elements = make_type(Form.SCALAR, element, old.is_nullable, is_finite=old.is_finite)
    if site.name == "round" and digits is None:
        low, high = float(np.floor(old.low)), float(np.ceil(old.high))
        elements = elements.update(is_whole=True, low=low, high=high, bound=old.value or old.bound)
    if old.form is Form.SERIES:
        return site.call_helper(elements.to_form(Form.VECTOR, old.length, index=old.index))
    shaped = infer_elementwise_type(old, elements)
    return site.call_helper(
        elements.to_form(Form.NATIVE) if old.storage and not shaped.element else shaped
    )


@register(RULES, "pmin pmax")
def lower_parallel_extremum(site: CallSite) -> Expression:
    site.drop_dot_names()
    types = [value.type for value in site.values]
    if not (site.has_only(2) and all(item.element in NUMERIC_ELEMENTS for item in types)):
        return site.call_helper()
    # R takes names and dimensions from the first argument only.
    adds_names = not is_unnamed(types[1]) and site.context.is_name_observed(site.node)
    if adds_names or not types[1].is_vector or not (aligned := align_operands(*site.values)):
        return site.call_helper(make_type(Form.NATIVE, "numeric"))
    left, right, shape = aligned
    elements = join_elements(site.context, types).to_form(Form.SCALAR)
    if elements.element == "double" and all(item.storage != "float" for item in types):
        left = to_float(left)
    if site.name == "pmax":
        elements = elements.update(low=max(item.low for item in types))
    function = "np.maximum" if site.name == "pmax" else "np.minimum"
    return ir.build_call(function, left, right).with_type(apply_shape(shape, elements))


@register(RULES, "plogis qlogis dnorm pnorm qnorm gamma lgamma factorial jitter")
def lower_double_function(site: CallSite) -> Expression:
    old = site.first.type
    is_elementwise = all(v.type.is_scalar for v in site.arguments.values() if v is not site.first)
    elements = _DOUBLE
    if site.name == "plogis" and site.has_only(1) and not old.is_nullable:
        elements = make_type(Form.SCALAR, "double", False, is_finite=True, low=0, high=1)
    shaped = (
        infer_elementwise_type(old, elements)
        if is_elementwise and site.name != "jitter"
        else NATIVE
    )
    return site.call_helper(shaped if shaped.element else _DOUBLE.to_form(Form.NATIVE))
