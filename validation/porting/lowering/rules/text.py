"""Strings and printing."""

import re

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.types import NULL, Form, make_type
from ...ir import Expression
from ..context import Context, Sink
from ..conversions import NONE, format_integer, infer_elementwise_type, to_int, to_literal
from ..errors import Unsupported
from ..registry import RULES, STATEMENT_FORMS, CallSite, match_call, register
from ..s3 import lower_dispatch
from ..sizes import find_common_size
from ..statements import emit_assignment, emit_print, emit_value

Part = str | tuple[Expression, str]
_STRING = make_type(Form.SCALAR, "character", False)
_MAX_FIXED_NUMBER = 99_999  # R writes 100000 as "1e+05".
_SPECIFIER = re.compile(r"(%%|%[^a-zA-Z%]*[a-zA-Z])")
_PLAIN_SPECIFIER = re.compile(r"%(\d*)(\.\d+)?([dfes])")


def _to_part(context: Context, value: Expression, is_printed: bool) -> Part | None:
    """Return the part of an f-string that has R's text for the scalar `value`.

    Printed text has R's digits, but may spell them differently, as in 0.0001 for 1e-04.
    """
    value, value_type = to_literal(value), value.type
    if not value_type.is_scalar or value_type.element is None:
        return None
    has_options = not context.facts.option_names.isdisjoint(("digits", "scipen"))
    is_small = max(-value_type.low, value_type.high) <= _MAX_FIXED_NUMBER and not has_options
    is_integer = value_type.storage == "int" and (value_type.element == "integer" or is_small)
    if not value_type.is_nullable and (is_integer or value_type.element == "character"):
        return str(value.detail) if value.is_literal else (value, "")
    if not is_printed:
        return None
    if not value_type.is_count:
        return ir.build_call("base.paste", value), ""
    if value_type.is_nullable or not value_type.is_finite or has_options:
        return ir.build_call("base.format", value), ""
    if _is_call_of(value, "base.round") and value.operands[-1].detail in range(1, 7):
        sign_option = "z" * (value.operands[1].type.low < 0)  # R does not print "-0".
        return value.operands[1], f"{sign_option}.{value.operands[-1].detail}f"
    return value, ".7g"


def _is_call_of(value: Expression, function: str) -> bool:
    return value.operation is ir.Operation.CALL and value.operands[0] == ir.build_name(function)


def _flatten_part(part: Part) -> list[Part]:
    """An f-string cannot hold another one in Python 3.11, so its parts take its place."""
    if not isinstance(part, tuple) or part[0].operation is not ir.Operation.FORMAT_STRING:
        return [part]
    pairs = zip(part[0].operands, part[0].detail, strict=True)
    return [value.detail if spec is None else (value, spec) for value, spec in pairs]


def _join_parts(parts: list[Part], separator: str) -> list[Part]:
    joined: list[Part] = []
    for index, part in enumerate(parts):
        for item in [*[separator] * (index > 0), *_flatten_part(part)]:
            if isinstance(item, str) and joined and isinstance(joined[-1], str):
                joined[-1] += item
            elif item:
                joined.append(item)
    return joined


def _list_parts(site: CallSite, default_separator: str, is_printed: bool) -> list[Part] | None:
    separator = (
        site.arguments["sep"].type.constant if "sep" in site.arguments else default_separator
    )
    parts = [_to_part(site.context, value, is_printed) for value in site.values]
    if not isinstance(separator, str) or None in parts or site.arguments.keys() - {"sep"}:
        return None
    return _join_parts([part for part in parts if part is not None], separator)


@register(RULES, "paste paste0")
def lower_paste(site: CallSite) -> Expression:
    parts = _list_parts(site, " " if site.name == "paste" else "", is_printed=False)
    if parts:
        return ir.build_format_string(parts).with_type(_STRING)
    site.dots = [("", format_integer(value) or value) for value in site.values]
    collapse = site.arguments.get("collapse")
    is_scalar = (collapse and collapse.type.element == "character") or (
        site.dots and all(v.type.is_scalar for v in site.values)
    )
    length = find_common_size(
        [value.type.length for value in site.values if not value.type.is_scalar]
    )
    is_known = (
        length and length.minimum and not collapse and all(v.type.is_vector for v in site.values)
    )
    vector_type = _STRING.to_form(Form.VECTOR, length if is_known else None)
    return site.call_helper(_STRING if is_scalar else vector_type)


@register(RULES, "cat")
def lower_cat(site: CallSite) -> Expression:
    if site.has_only(1) and site.dots and (line := _remove_newline(site.first)):
        return ir.build_call("print", line).with_type(NULL)
    separator = site.arguments.get("sep")
    parts = _list_parts(site, " ", is_printed=True)
    if not parts or (separator and "\n" in separator.type.constant):
        return site.call_helper(NULL)
    text = ir.build_format_string(parts)
    if line := _remove_newline(text):
        return ir.build_call("print", *[line] * (line != ir.to_expression(""))).with_type(NULL)
    return site.call_helper(NULL)


def _remove_newline(text: Expression) -> Expression | None:
    """Return `text` without the newline, and the blanks before it, that it is known to end in."""
    if text.is_literal:
        is_line = isinstance(text.detail, str) and text.detail.endswith("\n")
        return ir.to_expression(text.detail[:-1].rstrip(" ")) if is_line else None
    is_formatted = text.operation is ir.Operation.FORMAT_STRING
    if not (is_formatted or (text.type.is_scalar and _is_call_of(text, "base.sprintf"))):
        return None
    operands, index = list(text.operands), -1 if is_formatted else 1
    if (ending := _remove_newline(operands[index])) is None:
        return None
    operands[index] = ending
    return ir.build(text.operation, text.detail, *operands)


@register(RULES, "sprintf")
def lower_sprintf(site: CallSite) -> Expression:
    template, values = site.first.type.constant, list(site.values)
    if not all(value.type.is_scalar for value in (site.first, *values)):
        return site.call_helper(make_type(Form.VECTOR, "character"))
    parts: list[Part] = []
    for index, piece in enumerate(_SPECIFIER.split(template) if isinstance(template, str) else ()):
        part = (
            piece.replace("%%", "%")
            if index % 2 == 0 or piece == "%%"
            else _convert_specifier(piece, values.pop(0) if values else NONE)
        )
        if part is None:
            return site.call_helper(_STRING)
        parts.append(part)
    return (
        ir.build_format_string(_join_parts(parts, "")).with_type(_STRING)
        if parts
        else site.call_helper(_STRING.make_nullable())
    )


def _convert_specifier(specifier: str, value: Expression) -> Part | None:
    match, value_type = _PLAIN_SPECIFIER.fullmatch(specifier), value.type
    if match is None or value_type.is_nullable:
        return None
    width, precision, conversion = match.groups("")
    if conversion == "s":
        return (
            (value, "") if value_type.element == "character" and not (width or precision) else None
        )
    if not (value_type.is_count and value_type.is_finite):
        return None
    if conversion == "d":
        return (
            (to_int(value), width and f"{width}d")
            if value_type.is_whole and not precision
            else None
        )
    return value, f"{width}{precision}{conversion}"


@register(RULES, "message stopifnot writeLines write.csv write.table write str dir.create")
def lower_procedure(site: CallSite) -> Expression:
    if any(value.type.form is Form.FOREIGN for value in site.arguments.values()):
        raise Unsupported("an argument may be an R object")
    return site.call_helper(NULL)


@register(RULES, "toupper tolower trimws nchar grepl substr")
def lower_string_function(site: CallSite) -> Expression:
    value = site.arguments["x"].type if "x" in site.arguments else NULL
    if site.name == "grepl":
        length = value.length if value.is_vector else None
        return site.call_helper(
            make_type(Form.VECTOR, "logical", False, length=length, is_numpy=False)
        )
    if not all(v.type.is_scalar for name, v in site.arguments.items() if name != "x"):
        return site.call_helper()
    elements = make_type(
        Form.SCALAR,
        "integer" if site.name == "nchar" else "character",
        any(argument.type.is_nullable for argument in site.arguments.values()),
    )
    return site.call_helper(infer_elementwise_type(value, elements))


@register(STATEMENT_FORMS, "print Matrix::print")
def lower_print(context: Context, node: Call, sink: Sink) -> None:
    """R's `print` returns its argument."""
    if dispatch := lower_dispatch(context, node, "print"):
        emit_value(context, dispatch, sink if sink.kind != "print" else Sink("discard"))
        return
    matched, options = match_call(node, "x", "...")
    value = context.lower(matched["x"])
    if value.type.form is Form.HANDLE or (
        options and value.type.form in (Form.OBJECT, Form.FOREIGN)
    ):
        raise Unsupported("R prints the object")
    is_used = sink.kind == "assign" or (sink.kind == "return" and context.scope.is_result_used)
    if is_used and not (value.is_name or value.is_literal):
        name = context.get_temporary_name(node, "printed")
        context.scope.local_names.add(name)
        emit_assignment(context, name, value)
        value = context.read_variable(name) or value
    emit_print(context, value)
    emit_value(context, value if is_used else NONE, sink)
