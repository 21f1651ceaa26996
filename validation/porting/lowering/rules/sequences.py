"""Arithmetic sequences."""

import math

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.types import (
    MAX_LENGTH,
    Form,
    Size,
    ValueType,
    make_count_type,
    make_type,
)
from ...ir import Expression
from ..context import Context
from ..conversions import (
    build_length,
    build_number,
    relax,
    shift_integers,
    to_int,
)
from ..registry import RULES, SPECIAL_FORMS, CallSite, register
from ..sizes import get_size, infer_size, is_size
from .arithmetic import lower_operands

_SEQUENCE_TOLERANCE = 1e-10  # R's `seq` allows for this much rounding error.


@register(SPECIAL_FORMS, ":")
def lower_colon(context: Context, node: Call) -> Expression:
    return build_colon(context, *lower_operands(context, node))


def build_colon(context: Context, start: Expression, end: Expression) -> Expression:
    first, last = start.type, end.type
    is_whole = all(t.is_count and t.is_whole and not t.is_nullable for t in (first, last))
    limits = [size for size in (first.value, first.bound) if size]
    is_ascending = first.high <= last.low or bool(
        last.value and any(s.is_at_most(last.value) for s in limits)
    )
    # R raises an error if an end is NA.
    is_integer = first.is_count and first.is_whole
    elements = make_type(
        Form.ARRAY, "integer" if is_integer else "numeric", False, is_distinct=True
    )
    elements = elements.update(
        low=min(first.low, last.low), high=max(first.high, last.high), is_finite=True
    )
    if not (is_whole and (is_ascending or last.high <= first.low)):
        length = context.symbols.derive_size("colon", first.value, last.value, minimum=1)
        colon = ir.build_call("base.colon", relax(start), relax(end))
        return colon.with_type(elements.update(length=length))
    start, end = to_int(start), to_int(end)
    lower, upper = (first, last) if is_ascending else (last, first)
    length = context.symbols.create_size(int(min(max(upper.low - lower.high + 1, 1), MAX_LENGTH)))
    if upper.value and lower.number is not None:
        length = upper.value.shift(1 - int(lower.number))
    result_type = elements.update(length=length, bound=upper.value or upper.bound)
    if not is_ascending:
        return ir.build_call("np.arange", start, shift_integers(end, -1), -1).with_type(result_type)
    arguments = [start, shift_integers(end, 1)][first.number == 0 :]
    return ir.build_call("np.arange", *arguments).with_type(result_type, span=(start, end))


def _build_count_sequence(count: Expression, size: Size | None) -> Expression:
    """Build `seq_len(count)`, which unlike `1:count` may be empty."""
    one, count = build_number(1, True), to_int(count)
    result_type = make_type(
        Form.ARRAY, "integer", False, low=1, high=min(max(count.type.high, 1), MAX_LENGTH)
    )
    result_type = result_type.update(length=size, bound=size, is_distinct=True)
    return ir.build_call("np.arange", 1, shift_integers(count, 1)).with_type(
        result_type, span=(one, count)
    )


@register(RULES, "seq_len seq_along")
def lower_seq_len(site: CallSite) -> Expression:
    value, context = site.first, site.context
    if site.name == "seq_len" and is_size(value):
        return _build_count_sequence(value, infer_size(context, value))
    if site.name == "seq_along":
        if value.type.form in (Form.ARRAY, Form.SERIES, Form.LIST):
            size = get_size(context, value)
            return _build_count_sequence(build_length(value, size), size)
        count = ir.build_call("base.length", value).with_type(make_count_type(None))
        return _build_count_sequence(
            count, get_size(context, value) if value.type.is_vector else None
        )
    return site.call_helper(make_type(Form.ARRAY, "integer", False, low=1))


@register(RULES, "seq seq.int")
def lower_seq(site: CallSite) -> Expression:
    start, end, step, count = map(site.arguments.get, ("from_", "to", "by", "length_out"))
    if site.context.facts.has_dates and any(
        v.type.storage is None for v in site.arguments.values()
    ):
        return site.call_helper()
    result_type = make_type(Form.ARRAY, "numeric", False, is_finite=True)
    if count and count.type.is_whole:
        result_type = result_type.update(length=infer_size(site.context, count))
    if not (start and end and start.type.is_count and end.type.is_count):
        return site.call_helper(result_type)
    if site.has_only(2):
        return build_colon(site.context, start, end)
    low, high = min(start.type.low, end.type.low), max(start.type.high, end.type.high)
    result_type = result_type.update(low=low, high=high)
    if step and site.has_only(3):
        length = _count_steps(start.type, end.type, step.type) or site.context.symbols.create_size(
            1
        )
        return site.call_helper(
            result_type.update(length=length, is_whole=start.type.is_whole and step.type.is_whole)
        )
    if count and site.has_only(3) and is_size(count) and count.type.is_whole and count.type.low > 1:
        call = ir.build_call("np.linspace", start, end, to_int(count))
        return call.with_type(result_type.update(element="double", storage="float"))
    return site.call_helper(result_type)


def _count_steps(start: ValueType, end: ValueType, step: ValueType) -> Size | None:
    if start.number is None or end.number is None or not step.number:
        return None
    step_count = (end.number - start.number) / step.number + _SEQUENCE_TOLERANCE
    return Size.from_constant(math.floor(step_count) + 1) if 0 <= step_count < MAX_LENGTH else None
