"""Conversions between R's types."""

from ...analysis.types import MAX_INTEGER, MAX_LENGTH, NATIVE, Element, Form, ValueType, make_type
from ...ir import Expression
from ..conversions import format_integer, to_array, to_float, to_int
from ..errors import Unsupported
from ..registry import RULES, CallSite, register
from ..sizes import is_unnamed

_CONVERSIONS: dict[str, Element] = {
    "as.numeric": "double",
    "as.double": "double",
    "as.integer": "integer",
    "as.logical": "logical",
    "as.character": "character",
}


@register(RULES, " ".join(_CONVERSIONS))
def lower_conversion(site: CallSite) -> Expression:
    value, element = site.first.flattened or site.first, _CONVERSIONS[site.name]
    old = value.type
    if old.is_number and old.form in (Form.SCALAR, Form.ARRAY, Form.SERIES):
        unnamed = value if old.has_names is False else to_array(value)
        if element == "double":
            return unnamed if old.element == "double" else to_float(unnamed)
        if element == "integer" and not old.is_nullable and max(-old.low, old.high) <= MAX_INTEGER:
            integers = to_int(unnamed)
            return integers.with_type(integers.type.update(element="integer"))
    if element == "character" and (text := format_integer(value)):
        return text
    elements = make_type(Form.SCALAR, element, old.is_nullable or _may_give_na(old, element))
    if old.element == "factor" and element in ("double", "integer"):
        elements = elements.update(low=1, high=MAX_LENGTH, is_whole=True, is_finite=True)
    form = Form.VECTOR if old.form in (Form.VECTOR, Form.NATIVE, Form.FOREIGN) else Form.ARRAY
    length = old.length if old.is_vector else None
    return site.call_helper(elements.to_form(Form.SCALAR if old.is_scalar else form, length))


def _may_give_na(source: ValueType, element: Element) -> bool:
    """Text may not be a number or a logical value, and a number may be too large for an integer."""
    if element == "character" or source.element in ("logical", "integer"):
        return False
    if source.element == "factor":
        return element == "logical"
    return source.storage is None or element == "integer"


@register(RULES, "as.vector drop unname")
def lower_as_vector(site: CallSite) -> Expression:
    value = site.first
    if value.flattened:
        return value.flattened
    if value.type.form in (Form.SCALAR, Form.ARRAY) and value.type.element != "factor":
        return value
    if site.name != "as.vector":
        is_numeric = value.type.element in ("double", "numeric")
        return site.call_helper(value.type.to_form(Form.NATIVE) if is_numeric else NATIVE)
    if value.type.element == "factor":
        return site.call_helper(
            make_type(Form.ARRAY, "character", value.type.is_nullable, length=value.type.length),
            "base.as_character",
        )
    if value.type.form in (Form.LIST, Form.DICT, Form.FRAME):
        raise Unsupported("the vector is a list")
    length = value.type.length if value.type.is_vector else None
    return site.call_helper(
        value.type.to_form(Form.ARRAY, length) if value.type.element else NATIVE
    )


@register(RULES, "factor as.factor ordered as.ordered cut relevel droplevels gl")
def lower_factor(site: CallSite) -> Expression:
    old = site.first.type
    if site.name == "droplevels" and not old.is_vector:
        parts = {name: part.update(level_count=None) for name, part in old.parts.items()}
        return site.call_helper(old.update(parts=parts) if old.form is Form.FRAME else NATIVE)
    may_lose_values = site.name == "cut" or not {"levels", "exclude"}.isdisjoint(site.arguments)
    if (
        site.name == "cut"
        and "labels" in site.arguments
        and site.arguments["labels"].type.element != "character"
    ):
        return site.call_helper()
    elements = make_type(Form.ARRAY, "factor", old.is_nullable or may_lose_values)
    length = old.length if old.is_vector and site.name != "gl" else None
    is_array = is_unnamed(old) or site.name in ("cut", "gl")
    return site.call_helper(
        elements.to_form(
            Form.ARRAY if is_array else Form.VECTOR, length, index=None if is_array else old.index
        )
    )
