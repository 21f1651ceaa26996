"""dplyr's functions that depend on the order or the ranks of a vector's elements."""

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.types import (
    MAX_LENGTH,
    NUMERIC_ELEMENTS,
    Form,
    make_count_type,
    make_type,
)
from ...ir import Expression
from ..broadcasting import apply_shape
from ..context import Context
from ..conversions import infer_helper_elements, infer_negated_type, to_literal
from ..errors import Unsupported
from ..expressions import lower_helper_call
from ..registry import RULES, SPECIAL_FORMS, CallSite, register
from .calls import get_function_name
from .group_transforms import RANK_METHODS
from .vector_calls import (
    find_series,
    get_vector_length,
    has_one_na,
    infer_common_elements,
    infer_vector_type,
    register_vector_rule,
)


def _find_numeric_series(value: Expression) -> Expression | None:
    series = find_series(value)
    return series if series and series.type.element in NUMERIC_ELEMENTS else None


@register_vector_rule("dplyr", "lag lead")
def lower_offset(site: CallSite) -> Expression:
    vector, default = site.first, site.arguments.get("default")
    elements = infer_helper_elements(vector.type).make_nullable()
    if default and default.type.is_count and vector.type.element == "double":
        elements = infer_common_elements(site.context, [vector, default])
    elif default:
        is_nullable = vector.type.is_nullable or default.type.is_nullable
        elements = make_type(Form.ARRAY, elements.element, is_nullable)
        elements = (
            elements.update(storage="number") if vector.type.storage == "number" else elements
        )
    count = site.arguments["n"].type.number if "n" in site.arguments else 1
    series = _find_numeric_series(vector)
    is_filled = default is not None and default.type.is_count and vector.type.element == "double"
    if (
        series
        and count
        and count >= 1
        and "order_by" not in site.arguments
        and (is_filled or not default)
    ):
        period = int(count) if site.name == "dplyr::lag" else -int(count)
        options = {"fill_value": to_literal(default)} if default else {}
        shifted = ir.build_method(series, "shift", *[period] * (period != 1), **options)
        return shifted.with_type(apply_shape(series.type, elements))
    return site.call_helper(infer_vector_type(elements, get_vector_length(vector.type), [vector]))


@register(SPECIAL_FORMS, "dplyr::first dplyr::last dplyr::nth")
def lower_element(context: Context, node: Call) -> Expression:
    name = get_function_name(node)
    call = lower_helper_call(context, node, f"dplyr::{name}", f"dplyr.{name}")
    if len(call.operands) < 2 or call.detail[0] or call.operands[1].type.form is Form.FRAME:
        raise Unsupported("the first argument is no vector or list")
    vector = call.operands[1]
    if not vector.type.is_vector:
        return call
    is_present = name != "nth" and len(node.arguments) == 1 and vector.type.minimum_length > 0
    elements = infer_helper_elements(vector.type)
    if not is_present:
        elements = make_type(Form.SCALAR, elements.element)
    if elements.element in ("factor", "Date", None):
        form = Form.ARRAY if elements.element else Form.VECTOR
        return call.with_type(elements.to_form(form, make_type(Form.SCALAR, None).length))
    if is_present and (series := _find_numeric_series(vector)):
        element = ir.build_subscript(ir.build_attribute(series, "iloc"), -(name == "last"))
        return element.with_type(series.type.to_form(Form.SCALAR))
    return call.with_type(elements.to_form(Form.SCALAR, is_numpy=elements.element != "logical"))


@register_vector_rule("dplyr", "desc")
def lower_desc(site: CallSite) -> Expression:
    vector, old = site.first, site.first.type
    if old.element in NUMERIC_ELEMENTS and old.form in (Form.ARRAY, Form.SERIES):
        return ir.build_unary("-", vector).with_type(infer_negated_type(old))
    elements = make_type(Form.ARRAY, "numeric", old.is_nullable)
    return site.call_helper(infer_vector_type(elements, get_vector_length(old), [vector]))


@register(RULES, "dplyr::row_number")
@register_vector_rule("dplyr", "min_rank dense_rank ntile")
def lower_rank(site: CallSite) -> Expression:
    vector, name = site.first, site.name.removeprefix("dplyr::")
    elements = make_type(Form.ARRAY, "integer", vector.type.is_nullable, low=1, high=MAX_LENGTH)
    if name in RANK_METHODS and (series := _find_numeric_series(vector)):
        ranks = ir.build_method(series, "rank", method=RANK_METHODS[name])
        if not elements.is_nullable:
            ranks = ir.build_method(ranks, "astype", ir.build_name("int"))
        return ranks.with_type(apply_shape(series.type, elements))
    return site.call_helper(infer_vector_type(elements, get_vector_length(vector.type)))


@register_vector_rule("dplyr", "percent_rank cume_dist cummean")
def lower_proportion(site: CallSite) -> Expression:
    old = site.first.type
    elements = make_type(Form.ARRAY, "double", site.name != "dplyr::cume_dist" or old.is_nullable)
    return site.call_helper(infer_vector_type(elements, get_vector_length(old)))


@register_vector_rule("dplyr", "cumall cumany")
def lower_cumulative_condition(site: CallSite) -> Expression:
    old = site.first.type
    elements = make_type(Form.ARRAY, "logical", old.is_nullable or not old.storage)
    return site.call_helper(infer_vector_type(elements, get_vector_length(old)))


@register(SPECIAL_FORMS, "dplyr::n_distinct")
def lower_n_distinct(context: Context, node: Call) -> Expression:
    call = lower_helper_call(context, node, "dplyr::n_distinct", "dplyr.n_distinct")
    if set(call.detail) - {"", "na_rm"}:
        raise Unsupported("a vector has a keyword")
    series = find_series(call.operands[1]) if call.detail == ("",) else None
    if series and has_one_na(series.type):
        return ir.build_method(series, "nunique", dropna=False).with_type(make_count_type(None))
    return call.with_type(make_count_type(None).update(is_numpy=True))
