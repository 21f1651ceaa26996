"""The functions of stringr."""

import re

from pysml._core.errors import InputError
from pysml.r.stringr._patterns import Pattern

from ... import ir
from ...analysis.types import MAX_LENGTH, NATIVE, ONE, Element, Form, ValueType, make_type
from ...ir import Expression
from ..broadcasting import apply_shape
from ..conversions import shift_integers
from ..errors import Unsupported
from ..masks import BOOLEAN
from ..registry import CallSite
from ..sizes import is_unnamed
from .vector_calls import (
    find_series,
    get_vector_length,
    infer_common_length,
    infer_vector_type,
    register_vector_rule,
)

# ICU, `re` and the RE2 of pandas' Arrow strings agree on these expressions.
_PORTABLE_PATTERN = re.compile(
    r"(\^?(([A-Za-z0-9_ ,:;/@=-]|\[(\w-\w|\w)+\])[+*?]?)+(\|(?!\Z)|\Z))+", re.ASCII
)
_LITERAL_PATTERN = re.compile(r"[A-Za-z0-9_ ,:;/@=-]+")
_VECTOR_PARAMETERS = ("string", "pattern", "replacement", "start", "end", "times", "width", "pad")
_PATTERN_CLASS = "pattern"
_STRINGS = make_type(Form.ARRAY, "character")


@register_vector_rule("stringr", "fixed regex")
def lower_pattern(site: CallSite) -> Expression:
    """A pattern has the length and the missing values of its strings."""
    if site.name == "stringr::regex":
        _check_pattern(site)
    source = site.first.type
    length = source.length if source.is_vector else None
    facts = {"is_nullable": source.is_nullable, "length": length, "r_class": _PATTERN_CLASS}
    return site.call_helper().with_type(NATIVE.update(**facts))


def _check_pattern(site: CallSite) -> None:
    """Leave a constant expression to R if the runtime would reject its syntax."""
    pattern = site.arguments.get("pattern")
    if pattern and isinstance(text := pattern.type.constant, str):
        try:
            Pattern(text).compile(text)
        except InputError as error:
            raise Unsupported(str(error)) from None


def _get_constant(site: CallSite, name: str) -> str:
    constant = site.arguments[name].type.constant if name in site.arguments else None
    return constant if isinstance(constant, str) else ""


def _find_string_series(site: CallSite) -> Expression | None:
    series = find_series(site.first)
    return series if series and series.type.element == "character" else None


def _call_elementwise(site: CallSite, element: Element, is_nullable: bool = False) -> Expression:
    """Build the call of a function whose result has one element for each recycled argument."""
    _check_pattern(site)
    operands = [v for name, v in site.arguments.items() if name in _VECTOR_PARAMETERS] + site.values
    is_nullable = is_nullable or any(value.type.is_nullable for value in operands)
    elements = make_type(Form.SCALAR, element, is_nullable)
    elements = elements.update(low=0, high=MAX_LENGTH) if element == "integer" else elements
    if all(value.type.is_scalar for value in operands):
        return site.call_helper(elements.update(is_numpy=element != "logical"))
    # The strings of a pattern count as a vector.
    vectors = [
        value.with_type(value.type.update(form=Form.VECTOR))
        if value.type.r_class == _PATTERN_CLASS
        else value
        for value in operands
    ]
    length = infer_common_length(vectors)
    if not any(value.type.form in (Form.ARRAY, Form.SERIES) for value in operands):
        return site.call_helper(elements.to_form(Form.VECTOR, length))
    name_sources = [] if site.name == "stringr::str_c" else [site.first]
    return site.call_helper(infer_vector_type(elements, length, name_sources))


@register_vector_rule("stringr", "str_detect str_starts str_ends")
def lower_string_test(site: CallSite) -> Expression:
    call, pattern = _call_elementwise(site, "logical"), _get_constant(site, "pattern")
    series = _find_string_series(site)
    is_search = site.name == "stringr::str_detect"
    is_portable = (_PORTABLE_PATTERN if is_search else _LITERAL_PATTERN).fullmatch(pattern)
    if not (series and is_portable and site.get_flag("negate") is False):
        return call
    method = "contains" if is_search else f"{site.name.rpartition('_')[2]}with"
    mask = ir.build_method(ir.build_attribute(series, "str"), method, pattern, na=False)
    mask = mask.with_type(apply_shape(series.type, BOOLEAN))
    return call.with_type(call.type, mask=mask, condition=mask) if series.type.is_nullable else mask


@register_vector_rule("stringr", "str_replace str_replace_all str_remove str_remove_all")
def lower_string_replacement(site: CallSite) -> Expression:
    is_removal, replacement = "remove" in site.name, site.arguments.get("replacement")
    if replacement is None and not is_removal:
        # The names of `pattern` are the expressions, so it is not recycled.
        length = site.first.type.length if site.first.type.is_vector else None
        return site.call_helper(_STRINGS.to_form(Form.VECTOR, length))
    if replacement and replacement.type.element != "character":
        raise Unsupported("the replacement may be a function")
    pattern, series = _get_constant(site, "pattern"), _find_string_series(site)
    text = replacement.type.constant if replacement else ""
    is_literal = _LITERAL_PATTERN.fullmatch(pattern) and isinstance(text, str) and "\\" not in text
    if series and is_literal and not series.type.is_nullable:
        options = {} if site.name.endswith("_all") else {"n": 1}
        replaced = ir.build_method(
            ir.build_attribute(series, "str"), "replace", pattern, text, **options
        )
        return replaced.with_type(
            apply_shape(series.type, make_type(Form.ARRAY, "character", False))
        )
    return _call_elementwise(site, "character")


@register_vector_rule("stringr", "str_sub str_to_lower str_to_upper str_to_title str_trim")
@register_vector_rule("stringr", "str_squish str_pad str_trunc str_replace_na")
def lower_string_edit(site: CallSite) -> Expression:
    return _call_elementwise(site, "character")


@register_vector_rule("stringr", "str_extract str_split_i str_dup")
def lower_optional_string(site: CallSite) -> Expression:
    return _call_elementwise(site, "character", is_nullable=True)


@register_vector_rule("stringr", "str_length str_count")
def lower_string_count(site: CallSite) -> Expression:
    return _call_elementwise(site, "integer")


@register_vector_rule("stringr", "str_c str_flatten")
def lower_concatenation(site: CallSite) -> Expression:
    operands = site.values or [site.first]
    collapse = site.arguments.get("collapse")
    if site.name == "stringr::str_flatten" or (collapse and collapse.type.is_scalar):
        is_nullable = any(value.type.is_nullable for value in operands)
        return site.call_helper(make_type(Form.SCALAR, "character", is_nullable))
    if collapse or not all(value.type.is_vector for value in operands):
        return site.call_helper(_STRINGS.to_form(Form.VECTOR))
    return _call_elementwise(site, "character")


@register_vector_rule("stringr", "str_subset str_which")
def lower_string_search(site: CallSite) -> Expression:
    _check_pattern(site)
    if site.name == "stringr::str_subset":
        elements = make_type(Form.ARRAY, "character", False)
        return site.call_helper(infer_vector_type(elements, None, [site.first]))
    elements = make_type(Form.ARRAY, "integer", False, low=0, high=MAX_LENGTH)
    return shift_integers(site.call_helper(infer_vector_type(elements, None, [site.first])), 1)


@register_vector_rule("stringr", "str_sort str_order")
def lower_string_order(site: CallSite) -> Expression:
    strings, length = site.first, get_vector_length(site.first.type)
    if site.name == "stringr::str_sort":
        return site.call_helper(infer_vector_type(_STRINGS, length, [strings]))
    elements = make_type(Form.ARRAY, "integer", False, low=0, high=MAX_LENGTH)
    return shift_integers(site.call_helper(infer_vector_type(elements, length)), 1)


@register_vector_rule("stringr", "str_split str_extract_all str_split_fixed str_match")
def lower_string_rows(site: CallSite) -> Expression:
    _check_pattern(site)
    string, pattern = site.first.type, site.arguments.get("pattern")
    is_matrix = site.name.endswith(("fixed", "match")) or site.get_flag("simplify")
    if is_matrix is None or not is_unnamed(string):
        return site.call_helper()
    length = string.length if pattern and pattern.type.has_length(ONE) else None
    if is_matrix:
        return site.call_helper(_STRINGS.to_form(Form.MATRIX, length))
    return site.call_helper(ValueType(Form.LIST, item=_STRINGS, length=length, is_complete=True))
