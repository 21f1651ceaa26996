"""purrr's functions that filter, reduce and index lists, and magrittr's names for operators."""

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import DOTS, get_string
from ...analysis.types import NATIVE, Form, ValueType
from ...ir import Expression
from ..context import Context
from ..conversions import infer_helper_elements
from ..definitions import lower_callback
from ..errors import Unsupported
from ..objects import OBJECT_CLASSES, get_object_field, narrow_to_model
from ..registry import SPECIAL_FORMS, check_native, match_call, register
from .calls import get_function_name
from .lambdas import to_function_node
from .mapping import infer_element_type, lower_sequence
from .vector_calls import infer_vector_type

_FUNCTION_BY_ALIAS = {
    **{"extract": "[", "extract2": "[[", "use_series": "$", "add": "+", "subtract": "-"},
    **{"multiply_by": "*", "divide_by": "/", "raise_to_power": "^", "mod": "%%", "not": "!"},
    **{"divide_by_int": "%/%", "multiply_by_matrix": "%*%", "is_in": "%in%", "equals": "=="},
    **{"is_greater_than": ">", "is_weakly_greater_than": ">=", "and": "&", "or": "|"},
    **{"is_less_than": "<", "is_weakly_less_than": "<="},
}


@register(SPECIAL_FORMS, " ".join(f"magrittr::{alias}" for alias in _FUNCTION_BY_ALIAS))
def lower_operator_alias(context: Context, node: Call) -> Expression:
    operator = _FUNCTION_BY_ALIAS[get_function_name(node)]
    call = context.synthesize(
        (id(node), "operator"), lambda: Call(operator, node.arguments, node.keywords)
    )
    context.facts.observed_ids.add(id(call))
    return context.lower(call)


@register(SPECIAL_FORMS, "magrittr::set_colnames magrittr::set_rownames")
def lower_axis_names(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "x", "value")
    if len(matched) != 2:
        raise Unsupported("an argument is missing")
    table, names = (context.lower(matched[name]) for name in ("x", "value"))
    check_native([table, names])
    return ir.build_call(f"base.{get_function_name(node)}", table, names).as_view(table)


@register(SPECIAL_FORMS, "purrr::set_names rlang::set_names magrittr::set_names")
def lower_set_names(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "x", "nm")
    if "x" not in matched or ("nm" not in matched and context.facts.effects.has_effects(node)):
        raise Unsupported("the vector would be evaluated twice")
    names = matched.get("nm") or context.synthesize(
        (id(node), "values"), lambda: Call.from_arguments("as.character", matched["x"])
    )
    with context.collect_block():
        names_type = context.lower(names).type
    if not (names_type.is_vector or names_type.element or names_type.form is Form.NULL):
        raise Unsupported("the names may be a function")
    call = context.synthesize(
        (id(node), "names"), lambda: Call.from_arguments("setNames", matched["x"], names)
    )
    return context.lower(call)


@register(SPECIAL_FORMS, "purrr::pluck")
def lower_pluck(context: Context, node: Call) -> Expression:
    matched, path = match_call(node, "_x", DOTS, "_default")
    if "_x" not in matched or Name(DOTS) in node.arguments:
        raise Unsupported("an argument is missing or forwarded")
    value, keys = narrow_to_model(context, context.lower(matched["_x"])), [key for _, key in path]
    while keys and "_default" not in matched and (part := _get_part(context, value, keys[0])):
        value, keys = part, keys[1:]
    if not keys and "_default" not in matched:
        return value
    operands = [value, *map(context.lower, keys)]
    options = {"default": context.lower(matched["_default"])} if "_default" in matched else {}
    check_native(operands)
    if any(key.type.form is Form.FUNCTION for key in operands) or value.type.may_hold_handle():
        raise Unsupported("a component is an R object, or a function selects it")
    call = ir.build_call("purrr.pluck", *operands, **options)
    return call.with_type(value.type.generalize()).as_view(value, *options.values())


def _get_part(context: Context, value: Expression, key: Node) -> Expression | None:
    """Return the component with the constant name `key`, if `value` is known to have it."""
    name, owner = get_string(key) or "", value.type
    if owner.form is Form.OBJECT and owner.r_class in OBJECT_CLASSES:
        is_field = name in OBJECT_CLASSES[owner.r_class].fields
        return get_object_field(context, value, name) if is_field else None
    if owner.form is Form.DICT and name in owner.parts:
        return ir.build_subscript(value, name).with_type(owner.parts[name]).as_view(value)
    return None


@register(SPECIAL_FORMS, "purrr::keep purrr::discard")
def lower_selection(context: Context, node: Call) -> Expression:
    matched, extras = match_call(node, "_x", "_p", DOTS)
    if len(matched) != 2 or Name(DOTS) in node.arguments:
        raise Unsupported("an argument is missing or forwarded")
    sequence = lower_sequence(context, matched["_x"])
    old, function = sequence.type, to_function_node(context, matched["_p"])
    predicate, _ = lower_callback(context, function, [infer_element_type(old)], extras)
    result_type = old.generalize()
    if old.is_vector:
        result_type = infer_vector_type(infer_helper_elements(old), None, [sequence])
    elif old.form is Form.LIST:
        result_type = ValueType(Form.LIST, item=old.item, is_complete=old.is_complete)
    call = ir.build_call(f"purrr.{get_function_name(node)}", sequence, predicate)
    return call.with_type(result_type).as_view(sequence)


@register(SPECIAL_FORMS, "purrr::reduce")
def lower_reduce(context: Context, node: Call) -> Expression:
    matched, extras = match_call(node, "_x", "_f", DOTS, "_init", "_dir")
    if not {"_x", "_f"} <= matched.keys() or Name(DOTS) in node.arguments:
        raise Unsupported("an argument is missing or forwarded")
    sequence, function = lower_sequence(context, matched.pop("_x")), matched.pop("_f")
    options = {name[1:]: context.lower(item) for name, item in matched.items()}
    operands = [sequence, *options.values()]
    if any(v.type.form is Form.NULL or v.type.generalize() != NATIVE for v in operands):
        raise Unsupported("an operand is NULL, or may hold R objects or models")
    callback, item = lower_callback(
        context, to_function_node(context, function, 2), [NATIVE, NATIVE], extras
    )
    if item.generalize() != NATIVE:
        raise Unsupported("the function returns objects")
    return ir.build_call("purrr.reduce", sequence, callback, **options).as_view(*operands)
