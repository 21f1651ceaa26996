"""Lists, and the functions that apply a function to many values."""

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.joins import erase_sizes, join_all
from ...analysis.scopes import DOTS, get_string, is_call
from ...analysis.types import NATIVE, TABLE_FORMS, Form, Size, ValueType, make_type
from ...ir import Expression, Operation
from ..columns import drop_row_labels
from ..context import Context
from ..conversions import NONE, build_number, infer_helper_elements, shift_integers, to_int
from ..definitions import lower_application, lower_callback, release_functions
from ..errors import Unsupported
from ..formulas import lower_model_input
from ..registry import (
    RULES,
    SPECIAL_FORMS,
    CallSite,
    build_variadic_pairs,
    check_native,
    find_helper,
    list_arguments,
    list_parameters,
    lower_dots,
    match_call,
    register,
)
from ..sizes import infer_size, is_unnamed
from .loops import lower_iteration
from .margins import build_margin_reduction, get_margin_sizes

# By R function: its parameters up to the dots, the one that is a function, and that one's arity.
_HIGHER_ORDER_FUNCTIONS = {
    "apply": (("X", "MARGIN", "FUN"), "FUN", 1),
    "tapply": (("X", "INDEX", "FUN"), "FUN", 1),
    "outer": (("X", "Y", "FUN"), "FUN", 2),
    "sweep": (("x", "MARGIN", "STATS", "FUN"), "FUN", 2),
    "aggregate": (("x", "by", "FUN"), "FUN", 1),
    "reorder": (("x", "X", "FUN"), "FUN", 1),
    "optimize": (("f", "interval"), "f", 1),
    "uniroot": (("f", "interval"), "f", 1),
    "Reduce": (("f", "x", "init", "right", "accumulate"), "f", 2),
    "Filter": (("f", "x"), "f", 1),
}


@register(SPECIAL_FORMS, "list")
def lower_list(context: Context, node: Call) -> Expression:
    pairs = lower_dots(context, list_arguments(node))
    keywords, values = [keyword for keyword, _ in pairs], [value for _, value in pairs]
    if not any(keywords):
        item = erase_sizes(join_all(context.symbols, (v.type for v in values))) if values else None
        result_type = ValueType(
            Form.LIST, item=item, length=Size.from_constant(len(values)), is_complete=True
        )
        return ir.build_list(values).with_type(result_type).as_view(*values)
    if all(keywords) and len(set(keywords)) == len(keywords) and "*" not in keywords:
        result_type = ValueType(
            Form.DICT, parts={key: value.type for key, value in pairs}, is_complete=True
        )
        return ir.build_dict(dict(pairs)).with_type(result_type).as_view(*values)
    call = ir.build_general_call("base.make_list", build_variadic_pairs(pairs))
    return call.with_type(join_all(context.symbols, (v.type.generalize() for v in values))).as_view(
        *values
    )


@register(RULES, "vector")
def lower_vector(site: CallSite) -> Expression:
    mode, count = site.arguments.get("mode"), site.arguments.get("length", build_number(0))
    length = infer_size(site.context, count)
    if mode and mode.type.constant == "list" and count.type.is_count:
        return ir.build_binary("*", ir.build_list([None]), to_int(count)).with_type(
            ValueType(Form.LIST, length=length)
        )
    is_numeric = mode and mode.type.constant in ("numeric", "double")
    return site.call_helper(
        make_type(Form.ARRAY, "double", False, length=length) if is_numeric else NATIVE
    )


def build_comprehension(
    variables: list[str], iterable: Expression, item: Expression, length: Size | None
) -> Expression:
    comprehension = ir.build(Operation.COMPREHENSION, tuple(variables), iterable, item)
    result_type = ValueType(Form.LIST, item=item.type, length=length, is_complete=True)
    return comprehension.with_type(result_type).as_view(item)


def _simplify_results(results: Expression) -> Expression:
    """Build `sapply`'s result from a list. That of an empty list is a list."""
    item = results.type.item or NATIVE
    if item.form in (Form.HANDLE, Form.OBJECT):
        raise Unsupported("R would combine the objects' components")
    if not (item.is_scalar and item.is_number and results.type.minimum_length):
        result_type = NATIVE if item.form is Form.FOREIGN else results.type.generalize()
        return ir.build_call("base.simplify", results).with_type(result_type).as_view(results)
    # A Python int may stand for a double.
    is_converted = item.element in ("double", "numeric") and item.storage != "float"
    options = {"dtype": ir.build_name("float")} if is_converted else {}
    array_type = item.to_form(Form.ARRAY, results.type.length)
    return ir.build_call("np.array", results, **options).with_type(array_type)


@register(SPECIAL_FORMS, "lapply sapply vapply")
def lower_lapply(context: Context, node: Call) -> Expression:
    name = node.function.rpartition(":")[2]
    leading = ["X", "FUN", *["FUN_VALUE"] * (name == "vapply")]
    matched, extras = match_call(
        node, *leading, DOTS, *["simplify", "USE_NAMES"] * (name != "lapply")
    )
    sequence = drop_row_labels(context.lower(matched["X"]))
    iterable, element_type = lower_iteration(context, sequence)
    old = sequence.type
    has_no_names = old.form is Form.LIST or (
        is_unnamed(old) and old.element != "factor" and (name == "lapply" or old.storage)
    )
    if has_no_names and name != "vapply" and len(matched) == 2:
        variables, item = lower_application(context, matched["FUN"], [element_type], extras)
        results = build_comprehension(
            variables, iterable, item, old.length if old.form is not Form.MATRIX else None
        )
        results = results if item.type.is_scalar else results.as_view(sequence)
        return results if name == "lapply" else _simplify_results(results)
    if old.element == "factor":
        element_type = NATIVE
    elif old.form is Form.FRAME:
        element_type = ValueType(Form.VECTOR)
    elif element_type.is_scalar:
        element_type = old.to_form(Form.SCALAR)
    function, result_type = lower_callback(context, matched["FUN"], [element_type], extras)
    options = {key: context.lower(item) for key, item in matched.items() if key not in ("X", "FUN")}
    call = ir.build_call(f"base.{name}", sequence, function, **options)
    if name != "lapply" and result_type.form in (Form.HANDLE, Form.OBJECT):
        raise Unsupported("R would combine the objects' components")
    if name == "lapply":
        return call.with_type(result_type.generalize()).as_view(sequence, function)
    count = old.width if old.form is Form.FRAME else old.length if old.is_vector else None
    simplified_type = _infer_simplified_type(result_type, None if options else count)
    return call.with_type(simplified_type).as_view(sequence, function)


def _infer_simplified_type(result: ValueType, count: Size | None) -> ValueType:
    """Return the type of `count` results after simplification. Without any, it is not a vector."""
    if result.is_scalar and result.is_number and count and count.minimum:
        return infer_helper_elements(result).to_form(Form.VECTOR, count)
    return NATIVE.update(origins=result.collect_origins())


@register(SPECIAL_FORMS, "replicate")
def lower_replicate(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "n", "expr", "simplify")
    count, body = context.lower(matched["n"]), matched["expr"]
    simplifies = context.lower(matched["simplify"]).type.constant if "simplify" in matched else True
    if not isinstance(simplifies, bool):
        raise Unsupported("the result may be an array")
    function = context.synthesize(
        (id(node), "replicate"), lambda: Call("function", (body,), (None,))
    )
    _, item = lower_application(context, function, [])
    total = to_int(
        count
        if count.type.is_scalar
        else ir.build_call("base.as_scalar", count).with_type(make_type(Form.SCALAR, "numeric"))
    )
    results = build_comprehension(
        ["_"], ir.build_call("range", total), item, infer_size(context, count)
    )
    return _simplify_results(results) if simplifies else results


@register(SPECIAL_FORMS, "mapply Map")
def lower_mapply(context: Context, node: Call) -> Expression:
    is_map = node.function.endswith("Map")
    matched, dots = match_call(
        node, *(["f", DOTS] if is_map else ["FUN", DOTS, "MoreArgs", "SIMPLIFY", "USE_NAMES"])
    )
    if "MoreArgs" in matched or Name(DOTS) in node.arguments:
        raise Unsupported("the function has further arguments")
    values = [drop_row_labels(context.lower(item)) for _, item in dots]
    check_native(values)
    types = [value.type.generalize() for value in values]
    function = matched.pop("f" if is_map else "FUN")
    variables, item = lower_application(context, function, types, keywords=[key for key, _ in dots])
    options = {key: context.lower(option) for key, option in matched.items()}
    call = ir.build_call(
        f"base.{'Map' if is_map else 'mapply'}",
        ir.build_lambda(variables, item),
        *values,
        **options,
    )
    return call.with_type(item.type.generalize()).as_view(item, *values)


def _infer_slice_type(name: str, data: ValueType) -> ValueType:
    """Return the type of the argument that `apply` and the like pass to the function."""
    if name in ("optimize", "uniroot"):
        return make_type(Form.SCALAR, "double", is_numpy=False)
    if name == "apply" and data.form is Form.MATRIX:
        return data.to_form(Form.ARRAY)
    if name == "apply" and data.form is Form.NAMED_MATRIX:
        return data.to_form(Form.VECTOR)
    return data.generalize()


def _match_formula_method(matched: dict[str, Node]) -> None:
    """`aggregate` has `data` in place of `by` after a formula."""
    if "by" in matched and "data" in matched:
        matched["FUN"] = matched.pop("by")
    elif "by" in matched and is_call(matched.get("x"), "~"):
        matched["data"] = matched.pop("by")


def _convert_margin(margin: Expression) -> Expression:
    """Return the 0-based axes for R's `MARGIN`."""
    items = margin.items or margin.span or (margin,)
    if not all(item.type.number for item in items):
        raise Unsupported("the axes are not constant")
    axes = [shift_integers(to_int(item), -1) for item in items]
    return ir.build_list(axes) if len(axes) > 1 else axes[0]


@register(SPECIAL_FORMS, " ".join(_HIGHER_ORDER_FUNCTIONS))
def lower_higher_order_call(context: Context, node: Call) -> Expression:
    name = node.function.rpartition(":")[2]
    leading, function_name, arity = _HIGHER_ORDER_FUNCTIONS[name]
    helper = find_helper(name) or ""
    own_names = [item for item in list_parameters(helper) if item not in (*leading, DOTS)]
    matched, extras = match_call(node, *leading, DOTS, *own_names)
    if name == "aggregate":
        _match_formula_method(matched)
    function = matched.pop(function_name, None)
    is_formula = is_call(matched.get("x"), "~")
    arguments = {
        key: context.lower(item) for key, item in matched.items() if not (is_formula and key == "x")
    }
    check_native(list(arguments.values()))
    if is_formula and "data" in matched and context.facts.effects.has_effects(matched["data"]):
        raise Unsupported("R evaluates the data twice")
    if "subset" in arguments or (function is None and extras):
        raise Unsupported("an argument is not covered")
    if is_formula:
        model_input = lower_model_input(context, matched["x"], arguments.get("data"))
        arguments |= {"x": model_input.formula, "data": model_input.data or NONE}
    if "MARGIN" in arguments:
        arguments["MARGIN"] = _convert_margin(arguments["MARGIN"])
    result_type, count = NATIVE, None
    if function is not None:
        data = arguments.get(leading[function_name == "f"], NONE).type
        if name == "apply" and len(arguments) == 2 and arguments["MARGIN"].detail in (0, 1):
            axis = arguments["MARGIN"].detail
            count = get_margin_sizes(data, axis)[0] if data.form in TABLE_FORMS else None
            if not extras and (
                plain := build_margin_reduction(context, node, arguments["X"], axis, function)
            ):
                return plain
        is_single_axis = "MARGIN" not in arguments or arguments["MARGIN"].is_literal
        slice_type = _infer_slice_type(name, data) if is_single_axis else NATIVE
        arguments[function_name], result_type = lower_callback(
            context, function, [slice_type] * arity, extras
        )
        if result_type.form in (Form.HANDLE, Form.OBJECT):
            raise Unsupported("the function returns objects")
    call = CallSite(context, node, name, helper, arguments).call_helper()
    return call.with_type(
        ValueType(Form.FRAME) if name == "aggregate" else _infer_simplified_type(result_type, count)
    )


@register(SPECIAL_FORMS, "do.call")
def lower_do_call(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "what", "args")
    function, arguments = matched["what"], matched["args"]
    name = get_string(function) or (function.name if isinstance(function, Name) else "")
    if name and is_call(arguments, "list"):
        return context.lower(
            context.synthesize(
                (id(node), "call"), lambda: Call(name, arguments.arguments, arguments.keywords)
            )
        )
    callee, values = context.lower(Name(name) if name else function), context.lower(arguments)
    if (
        callee.type.form is not Form.FUNCTION
        or values.type.may_hold_handle()
        or values.type.collect_origins()
    ):
        raise Unsupported("the function or its arguments are R objects")
    release_functions(context, [callee])
    return ir.build_call("base.do_call", callee, values).as_view(values)
