"""Vectors that are combined from values or filled with one."""

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.types import MATRIX_FORMS, Element, Form, Size, ValueType, make_type
from ...ir import Expression
from ..columns import drop_row_labels
from ..context import Context
from ..conversions import (
    NONE,
    build_nan,
    build_number,
    build_string_array,
    infer_helper_elements,
    is_na_literal,
    to_argument,
    to_float,
    to_int,
    to_literal,
)
from ..expressions import lower_helper_call
from ..registry import RULES, SPECIAL_FORMS, CallSite, register
from ..sizes import infer_size, is_size, is_unnamed, join_elements, sum_sizes


@register(SPECIAL_FORMS, "c")
def lower_c(context: Context, node: Call) -> Expression:
    if not node.arguments:
        return NONE
    return lower_helper_call(context, node, "c", "base.combine")


@register(RULES, "c")
def lower_combine(site: CallSite) -> Expression:
    site.dots = [(keyword, drop_row_labels(value)) for keyword, value in site.dots]
    values, context = site.values, site.context
    types, keywords = [value.type for value in values], [keyword for keyword, _ in site.dots]
    if types and all(item.form is Form.FUNCTION for item in types) and not any(keywords):
        origins = frozenset[int]().union(*(item.origins for item in types))
        return ir.build_list(values).with_type(ValueType(Form.NATIVE, origins=origins))
    if site.arguments or not all(item.is_vector or item.form in MATRIX_FORMS for item in types):
        return site.call_helper()
    if not any(keywords) and (strings := _combine_constant_strings(values)):
        return strings
    elements = join_elements(context, types)
    items = _convert_items(values, elements) if all(item.is_scalar for item in types) else None
    if items and (literal := _build_literal_vector(items, keywords, elements)):
        return literal
    if len(values) == 1 and values[0].flattened and not any(keywords):
        return values[0].flattened
    length = sum_sizes(context, [item.length if item.is_vector else None for item in types])
    is_array = not any(keywords) and all(map(is_unnamed, types))
    if is_array and all(item.form is Form.ARRAY and item.storage == "float" for item in types):
        concatenation = ir.build_call("np.concatenate", ir.build_list(values))
        return concatenation.with_type(elements.to_form(Form.ARRAY, length))
    elements = join_elements(context, map(infer_helper_elements, types))
    return site.call_helper(elements.to_form(Form.ARRAY if is_array else Form.VECTOR, length))


def _build_literal_vector(
    items: list[Expression], keywords: list[str], elements: ValueType
) -> Expression | None:
    literals = {item.detail for item in map(to_literal, items) if item.is_literal}
    length = Size.from_constant(len(items))
    result_type = elements.to_form(Form.ARRAY, length, is_distinct=len(literals) == len(items))
    if not any(keywords):
        if len(items) == 1:
            return items[0]
        stored_items, options = _select_dtype(items, elements)
        array = ir.build_call("np.array", ir.build_list(stored_items), **options)
        return array.with_type(result_type, items=tuple(items))
    if not (all(keywords) and len(set(keywords)) == len(keywords) and elements.is_number):
        return None
    stored_items, options = _select_dtype(items, elements)
    series = ir.build_call(
        "pd.Series", ir.build_dict(dict(zip(keywords, stored_items, strict=True))), **options
    )
    return series.with_type(result_type.update(form=Form.SERIES, has_names=True))


def _combine_constant_strings(values: list[Expression]) -> Expression | None:
    strings, items = list[str](), list[Expression]()
    for value in values:
        if isinstance(constant := value.type.constant, tuple):
            strings += constant
            items.append(ir.build(ir.Operation.STARRED, None, to_argument(value)))
        elif isinstance(constant, str):
            strings.append(constant)
            items.append(value)
        else:
            return None
    length = Size.from_constant(len(strings))
    result_type = make_type(Form.ARRAY, "character", False, length=length, constant=tuple(strings))
    result = build_string_array(ir.build_list(items), result_type)
    return result.with_type(result_type, items=tuple(values) if items == values else None)


def _convert_items(values: list[Expression], elements: ValueType) -> list[Expression] | None:
    if elements.element in ("double", "integer"):
        values = [build_nan() if is_na_literal(value) else value for value in values]
        return values if all(value.type.is_count for value in values) else None
    is_uniform = all(v.type.element == elements.element and not v.type.is_nullable for v in values)
    return values if is_uniform and elements.element in ("character", "logical") else None


def _select_dtype(
    items: list[Expression], elements: ValueType
) -> tuple[list[Expression], dict[str, Expression]]:
    """Return the items and the options that give an array the dtype of `elements`."""
    if elements.element == "character":
        return items, {"dtype": ir.build_name("object")}
    items = list(map(to_literal, items))
    if elements.element != "double" or any(item.type.storage == "float" for item in items):
        return items, {}
    if all(item.is_literal for item in items):
        return list(map(to_float, items)), {}
    return items, {"dtype": ir.build_name("float")}


def build_filled_array(
    site: CallSite, value: Expression, shape: Expression, result_type: ValueType
) -> Expression | None:
    """Build an array whose elements all have the scalar `value`."""
    if is_na_literal(value):
        if id(site.node) not in site.context.plan.filled_vectors:
            return None
        value = build_nan()
    if not value.type.is_number or site.count_effects() > 1:  # The shape is evaluated first.
        return None
    value = to_float(value) if value.type.element == "double" else value
    result_type = value.type.to_form(
        result_type.form, result_type.length, width=result_type.width, origins=result_type.origins
    )
    if value.is_literal and value.type.element == "double" and value.detail in (0, 1):
        return ir.build_call("np.ones" if value.detail else "np.zeros", shape).with_type(
            result_type
        )
    return ir.build_call("np.full", shape, to_literal(value)).with_type(result_type)


@register(RULES, "numeric double integer logical")
def lower_numeric(site: CallSite) -> Expression:
    count = site.arguments.get("length", build_number(0))
    element: Element = {"integer": "integer", "logical": "logical"}.get(site.name, "double")  # type: ignore[assignment]
    result_type = make_type(
        Form.ARRAY, element, False, is_finite=True, is_whole=True, low=0, high=0
    )
    result_type = result_type.update(length=infer_size(site.context, count))
    if not is_size(count):
        return site.call_helper(result_type)
    options = {} if element == "double" else {"dtype": ir.build_name(str(result_type.storage))}
    return ir.build_call("np.zeros", to_int(count), **options).with_type(result_type)


@register(RULES, "character")
def lower_character(site: CallSite) -> Expression:
    length = infer_size(site.context, site.arguments.get("length", build_number(0)))
    return site.call_helper(make_type(Form.ARRAY, "character", False, length=length))


@register(RULES, "rep rep_len")
def lower_rep(site: CallSite) -> Expression:
    value, old = site.first, site.first.type
    if not old.is_vector:
        return site.call_helper()
    mode = next((name for name in ("times", "each", "length_out") if name in site.arguments), "")
    count = site.arguments[mode] if mode and site.has_only(2) else None
    length = infer_size(site.context, count) if count else None
    if length and mode != "length_out" and not old.is_scalar:
        length = _multiply_sizes(site.context, length, old.length)
    origins = frozenset([id(site.node)] * is_na_literal(value))
    if count and is_size(count):
        shape = ValueType(Form.ARRAY, length=length, origins=origins)
        if old.is_scalar and (filled := build_filled_array(site, value, to_int(count), shape)):
            return filled
        if old.form is Form.ARRAY and old.is_number and mode != "length_out":
            source = (
                ir.build_list(map(to_float, value.items))
                if value.items and old.storage == "float"
                else value
            )
            repeated = ir.build_call(
                "np.tile" if mode == "times" else "np.repeat", source, to_int(count)
            )
            return repeated.with_type(old.to_form(Form.ARRAY, length))
    elements = infer_helper_elements(old if old.minimum_length else old.make_nullable())
    form = Form.ARRAY if is_unnamed(old) else Form.VECTOR
    return site.call_helper(elements.to_form(form, length, origins=origins))


def _multiply_sizes(context: Context, first: Size, second: Size | None) -> Size | None:
    if second and first.symbol is None and second.symbol is None:
        return Size.from_constant(first.offset * second.offset)
    return second and context.symbols.derive_size(
        "product", first, second, minimum=first.minimum * second.minimum
    )
