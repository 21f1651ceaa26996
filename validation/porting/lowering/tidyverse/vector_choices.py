"""dplyr's functions that choose each element among several vectors."""

from collections.abc import Sequence

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import DOTS, is_call, iterate_calls
from ...analysis.types import NUMERIC_ELEMENTS, Form, ValueType, make_type
from ...ir import Expression
from ..broadcasting import apply_shape, infer_recycled_type
from ..context import Context
from ..conversions import (
    NONE,
    build_nan,
    infer_helper_elements,
    is_na_literal,
    relax,
    to_argument,
    to_float,
    to_literal,
)
from ..errors import Unsupported
from ..masks import BOOLEAN, get_mask
from ..registry import SPECIAL_FORMS, CallSite, list_arguments, match_call, register
from ..rules.logic import build_plain_choice
from ..sizes import is_unnamed
from .calls import get_function_name
from .vector_calls import (
    find_series,
    get_vector_length,
    infer_common_elements,
    infer_common_length,
    infer_vector_type,
    is_na_constant,
    register_vector_rule,
    strip_keyword_dots,
    to_operand,
)

_Case = tuple[Expression, Expression]
_RECODE_OPTIONS = (".default", ".missing", ".ordered")


@register_vector_rule("dplyr", "if_else")
def lower_if_else(site: CallSite) -> Expression:
    if not site.has_only(3, "missing"):
        raise Unsupported("if_else lacks an argument")
    condition, *values = (site.arguments[name] for name in ("condition", "true", "false"))
    if "missing" not in site.arguments and all(is_unnamed(value.type) for value in values):
        choices = _convert_na_literals(values)
        elements = infer_common_elements(site.context, choices).to_form(Form.SCALAR)
        is_plain = all(item.type.element != "factor" for item in choices)
        is_plain &= all(item.type.element != "logical" for item in choices)
        if is_plain and not condition.type.is_scalar:
            elements = _restore_integers(elements, choices)
            if plain := build_plain_choice(condition, choices[0], choices[1], elements):
                return plain
    missing = site.arguments.get("missing", NONE)
    values += [missing] * (missing != NONE)
    elements = infer_common_elements(site.context, values)
    if condition.type.is_nullable and missing == NONE:
        elements = elements.make_nullable()
    return site.call_helper(infer_vector_type(elements, get_vector_length(condition.type), values))


def _convert_na_literals(values: Sequence[Expression]) -> list[Expression]:
    """Write `NA` as `np.nan` beside numbers."""
    has_numbers = any(value.type.element in NUMERIC_ELEMENTS for value in values)
    return [build_nan() if has_numbers and is_na_literal(value) else value for value in values]


def _restore_integers(elements: ValueType, values: Sequence[Expression]) -> ValueType:
    """Unlike `pysml.r.base`, numpy keeps a Python int an integer."""
    is_integer = all(v.type.element == "integer" and v.type.storage == "int" for v in values)
    return elements.update(element="integer", storage="int") if is_integer else elements


def _lower_cases(context: Context, formulas: Sequence[tuple[str, Node]]) -> list[_Case]:
    cases = []
    for _, formula in formulas:
        if not (is_call(formula, "~") and len(formula.arguments) == 2):
            raise Unsupported("a case is not written as a formula")
        # The analysis of names takes every formula for a model's, whose names have no effect.
        context.facts.observed_ids.update(map(id, iterate_calls(formula.arguments[1])))
        key, value = (to_operand(context.lower(side)) for side in formula.arguments)
        cases.append((key, value))
    if not cases:
        raise Unsupported("there is no case")
    return cases


def _lower_default(context: Context, matched: dict[str, Node]) -> Expression | None:
    if matched.keys() - {"x", "default"}:
        raise Unsupported("an option is not covered")
    default = to_operand(context.lower(matched["default"])) if "default" in matched else NONE
    return None if default == NONE else default


def _call_with_cases(
    function: str, leading: list[Expression], cases: list[_Case], default: Expression | None
) -> Expression:
    pairs = (ir.build_tuple(key, value) for key, value in cases)
    return ir.build_call(function, *leading, *pairs, **({"default": default} if default else {}))


def _infer_choice_type(
    context: Context, cases: list[_Case], default: Expression | None, shape: Sequence[Expression]
) -> ValueType:
    values = [*(value for _, value in cases), *filter(None, [default])]
    elements = infer_common_elements(context, values)
    is_exhaustive = default is not None or cases[-1][0].type.constant is True
    elements = elements if is_exhaustive else elements.make_nullable()
    return infer_vector_type(elements, infer_common_length(shape), values)


@register(SPECIAL_FORMS, "dplyr::case_when")
def lower_case_when(context: Context, node: Call) -> Expression:
    options = ("default", "ptype", "size", "unmatched")
    matched, formulas = match_call(strip_keyword_dots(context, node), DOTS, *options)
    cases, default = _lower_cases(context, formulas), _lower_default(context, matched)
    operands = [operand for case in cases for operand in case]
    result_type = _infer_choice_type(context, cases, default, operands)
    has_effects = any(map(context.facts.effects.has_effects, node.arguments))
    if not has_effects and (plain := _build_selection(cases, default, result_type)):
        return plain
    return _call_with_cases("dplyr.case_when", [], cases, default).with_type(result_type)


def _build_selection(
    cases: list[_Case], default: Expression | None, result_type: ValueType
) -> Expression | None:
    """Build `np.select`. A condition that is NA does not match, so its mask stands for it."""
    if default is None and len(cases) > 1 and cases[-1][0].type.constant is True:
        cases, default = cases[:-1], cases[-1][1]
    masks = [get_mask(condition) for condition, _ in cases]
    if result_type.form is not Form.ARRAY or not all(
        mask
        and mask.type.form in (Form.ARRAY, Form.SERIES)
        and mask.type.has_length(result_type.length)
        for mask in masks
    ):
        return None
    values = [*(value for _, value in cases), default or ir.build_name("pd.NA")]
    choices = [_convert_choice(value, result_type) for value in values]
    if None in choices:
        return None
    call = ir.build_call(
        "np.select", ir.build_list(masks), ir.build_list(choices[:-1]), default=choices[-1]
    )
    return call.with_type(result_type)


def _convert_choice(value: Expression, result_type: ValueType) -> Expression | None:
    """Return `value` in a form for which numpy infers the dtype of `result_type`."""
    is_text = result_type.element == "character"
    if not (is_text or result_type.element in NUMERIC_ELEMENTS):
        return None
    if is_na_literal(value) or is_na_constant(value):
        return NONE if is_text else build_nan()
    if not (value.type.is_scalar or value.type.has_length(result_type.length)):
        return None
    if is_text:
        return value if value.type.element == "character" and not value.type.is_nullable else None
    if value.type.element not in NUMERIC_ELEMENTS:
        return None
    if result_type.element != "double":
        return to_literal(value)
    return to_float(find_series(value) or value)


@register(SPECIAL_FORMS, "dplyr::case_match")
def lower_case_match(context: Context, node: Call) -> Expression:
    matched, formulas = match_call(strip_keyword_dots(context, node), "x", DOTS, "default", "ptype")
    if "x" not in matched:
        raise Unsupported("case_match lacks its first argument")
    vector = to_operand(context.lower(matched["x"]))
    cases = [(to_argument(keys), value) for keys, value in _lower_cases(context, formulas)]
    default = _lower_default(context, matched)
    result_type = _infer_choice_type(context, cases, default, [vector])
    result_type = result_type if default else result_type.make_nullable()
    return _call_with_cases("dplyr.case_match", [vector], cases, default).with_type(result_type)


@register(SPECIAL_FORMS, "dplyr::recode dplyr::recode_factor")
def lower_recode(context: Context, node: Call) -> Expression:
    name, arguments = get_function_name(node), list_arguments(node)
    if not arguments or arguments[0][0] not in ("", ".x") or Name(DOTS) in node.arguments:
        raise Unsupported("the vector is not the first argument")
    (_, vector), *pairs = ((key, to_operand(context.lower(item))) for key, item in arguments)
    options = {key[1:]: value for key, value in pairs if key in _RECODE_OPTIONS}
    pairs = [pair for pair in pairs if pair[0] not in _RECODE_OPTIONS]
    keys, values = [key for key, _ in pairs], [value for _, value in pairs]
    if all(keys) and len(set(keys)) == len(keys):
        replacements = ir.build_dict(dict(pairs))
    elif not any(keys) and vector.type.element in NUMERIC_ELEMENTS:
        replacements = ir.build_list(values)
    else:
        raise Unsupported("the replacements have no distinct names")
    kinds = {value.type.element for value in values}
    is_factor = name == "recode_factor" or (vector.type.element, kinds) == ("factor", {"character"})
    elements = make_type(Form.ARRAY, "factor" if is_factor else None)
    if not is_factor and kinds and kinds <= set(NUMERIC_ELEMENTS):
        elements = make_type(Form.ARRAY, "numeric")
    elif not is_factor and vector.type.element and kinds == {"character"}:
        elements = make_type(Form.ARRAY, "character")
    # Only a factor keeps its names.
    name_sources = [vector] * (vector.type.element in ("factor", None))
    result_type = infer_vector_type(elements, get_vector_length(vector.type), name_sources)
    return ir.build_call(f"dplyr.{name}", vector, replacements, **options).with_type(result_type)


@register_vector_rule("dplyr", "coalesce")
def lower_coalesce(site: CallSite) -> Expression:
    values = site.values
    if any(keyword and keyword.startswith(("ptype", "size")) for keyword in site.node.keywords):
        raise Unsupported("an option is not covered")
    is_nullable = all(value.type.is_nullable for value in values)
    elements = infer_common_elements(site.context, values).update(is_nullable=is_nullable)
    if len(values) == 2 and values[1].type.is_scalar and (series := find_series(values[0])):
        kinds = {series.type.element, values[1].type.element}
        if kinds == {"character"} or (series.type.element == "double" and values[1].type.is_count):
            filled = ir.build_method(series, "fillna", to_literal(values[1]))
            return filled.with_type(apply_shape(series.type, elements))
    return site.call_helper(infer_vector_type(elements, infer_common_length(values), values))


@register_vector_rule("dplyr", "na_if")
def lower_na_if(site: CallSite) -> Expression:
    vector = site.first
    elements = infer_helper_elements(vector.type).make_nullable()
    return site.call_helper(infer_vector_type(elements, get_vector_length(vector.type), [vector]))


@register_vector_rule("dplyr", "between")
def lower_between(site: CallSite) -> Expression:
    if not site.has_only(3):
        raise Unsupported("between lacks an argument")
    vector, *ends = (site.arguments[name] for name in ("x", "left", "right"))
    is_nullable = any(value.type.is_nullable for value in (vector, *ends))
    series, mask = find_series(vector), None
    if series and series.type.element in NUMERIC_ELEMENTS and all(e.type.is_count for e in ends):
        mask = ir.build_method(series, "between", *map(to_literal, ends))
        mask = mask.with_type(apply_shape(series.type, BOOLEAN))
        if not is_nullable:
            return mask
    elements = make_type(Form.ARRAY, "logical", is_nullable)
    call = site.call_helper(infer_vector_type(elements, get_vector_length(vector.type)))
    return call.with_type(call.type, mask=mask and relax(mask))


@register_vector_rule("dplyr", "near")
def lower_near(site: CallSite) -> Expression:
    tolerance = site.arguments.get("tol")
    if not site.has_only(2, "tol") or (tolerance and not tolerance.type.is_scalar):
        return site.call_helper()
    first, second = (site.arguments[name].type for name in ("x", "y"))
    return site.call_helper(infer_recycled_type(first, second, make_type(Form.SCALAR, "logical")))
