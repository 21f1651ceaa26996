"""purrr's `map` and its variants."""

from collections.abc import Sequence
from typing import NamedTuple

from pysml._rlang.syntax import Call, Constant, Name, Node

from ... import ir
from ...analysis.scopes import DOTS, MISSING, get_parameters, is_call
from ...analysis.types import NATIVE, UNGROUPED, Element, Form, Size, ValueType, make_type
from ...ir import Expression
from ..columns import drop_row_labels, drop_row_names, get_column
from ..context import Context, Sink
from ..conversions import infer_helper_elements
from ..definitions import lower_application, lower_callback
from ..errors import Unsupported
from ..registry import SPECIAL_FORMS, STATEMENT_FORMS, check_native, match_call, register
from ..rules.applying import build_comprehension
from ..rules.loops import lower_iteration
from ..sizes import find_common_size, is_unnamed
from .calls import get_function_name
from .lambdas import is_lambda, to_function_node
from .vector_calls import make_tibble_type, strip_keyword_dots

_SOURCE_PARAMETERS = {"map": ("x",), "imap": ("x",), "map2": ("x", "y"), "pmap": ("l",)}
_ELEMENT_BY_SUFFIX: dict[str, tuple[Element, str]] = {
    "lgl": ("logical", "bool"),
    "int": ("integer", "int"),
    "dbl": ("double", "float"),
    "chr": ("character", "str"),
}
_Arguments = Sequence[tuple[str, Node]]


class _Results(NamedTuple):
    """A list of results, the type of each, and their number. The list may have names."""

    expression: Expression
    item: ValueType
    length: Size | None


def _list_keys(*suffixes: str) -> str:
    return " ".join(f"purrr::{stem}{suffix}" for stem in _SOURCE_PARAMETERS for suffix in suffixes)


def lower_sequence(context: Context, node: Node) -> Expression:
    """Lower a vector, list or data frame whose elements a function receives."""
    sequence = drop_row_labels(context.lower(node))
    check_native([sequence])
    return sequence


def infer_element_type(sequence: ValueType) -> ValueType:
    """Return the type of the elements that `base.lapply` and `purrr` pass to a function."""
    if sequence.form is Form.LIST:
        return sequence.get_item_type()
    if sequence.is_vector and sequence.element not in (None, "factor", "Date"):
        return sequence.to_form(Form.SCALAR, is_numpy=sequence.element != "logical")
    return sequence.generalize()


def _count_elements(sequence: ValueType) -> Size | None:
    if sequence.form is Form.DICT and sequence.is_complete:
        return Size.from_constant(len(sequence.parts))
    if sequence.form is Form.FRAME:
        return sequence.width
    return sequence.length if sequence.is_vector or sequence.form is Form.LIST else None


def _has_no_names(sequence: ValueType) -> bool:
    return sequence.form is Form.LIST or (sequence.is_vector and is_unnamed(sequence))


def _to_function(context: Context, node: Node, parameter_count: int) -> Node:
    """Convert a formula, and a name or position that selects a component, to a function."""
    if isinstance(node, Constant) or is_call(node, "c", "list"):
        path = node.arguments if isinstance(node, Call) else (node,)
        body = Call.from_arguments("purrr::pluck", Name(".x"), *path)
        node = context.synthesize((id(node), "pluck"), lambda: Call.from_arguments("~", body))
    return to_function_node(context, node, parameter_count)


def _lower_parallel_sources(context: Context, node: Node) -> tuple[list[str], list[Expression]]:
    """Return the names and the components of `pmap`'s first argument."""
    if is_call(node, "list"):
        keywords = [keyword or "" for keyword in node.keywords]
        return keywords, [lower_sequence(context, item) for item in node.arguments]
    frame = context.lower(node)
    if not (frame.is_name and frame.type.form is Form.FRAME and frame.type.is_complete):
        raise Unsupported("the arguments of the function are unknown")
    names = list(frame.type.parts)
    return names, [drop_row_names(get_column(context, frame, name)) for name in names]


def _lower_results(
    context: Context, node: Call, stem: str, *options: str
) -> tuple[_Results, dict[str, Node]]:
    """Return the list of results, and the arguments of the parameters `options`."""
    parameters = [f"_{name}" for name in (*_SOURCE_PARAMETERS[stem], "f")]
    matched, extras = match_call(node, *parameters, DOTS, "_progress", *options)
    if not matched.keys() >= set(parameters) or Name(DOTS) in node.arguments:
        raise Unsupported("an argument is missing or forwarded")
    if stem == "pmap":
        keywords, sources = _lower_parallel_sources(context, matched["_l"])
    else:
        keywords, sources = [], [lower_sequence(context, matched[n]) for n in parameters[:-1]]
    function = _to_function(context, matched["_f"], len(sources) + (stem == "imap"))
    is_in_order = is_call(function, "function") and list(get_parameters(function)) == keywords
    keywords = [] if is_lambda(matched["_f"]) or is_in_order else keywords
    count = find_common_size([_count_elements(source.type) for source in sources])
    is_plain = stem != "imap" and all(_has_no_names(source.type) for source in sources)
    if is_plain and (count or len(sources) == 1):
        iterables, types = zip(*(lower_iteration(context, item) for item in sources), strict=True)
        variables, item = lower_application(context, function, types, extras, keywords)
        iterable = ir.build_call("zip", *iterables) if iterables[1:] else iterables[0]
        results = build_comprehension(variables, iterable, item, count)
        results = results if item.type.is_scalar else results.as_view(*sources)
        return _Results(results, item.type, count), matched
    call, item_type = _call_runtime(context, stem, sources, function, extras, keywords)
    return _Results(call.with_type(item_type.generalize()), item_type, count), matched


def _call_runtime(
    context: Context,
    stem: str,
    sources: list[Expression],
    function: Node,
    extras: _Arguments,
    keywords: Sequence[str],
) -> tuple[Expression, ValueType]:
    types = [infer_element_type(source.type) for source in sources]
    if stem == "imap":
        has_names = sources[0].type.form in (Form.DICT, Form.FRAME)
        element: Element | None = "integer" if _has_no_names(sources[0].type) else None
        label_type = make_type(Form.SCALAR, "character" if has_names else element, False)
        types.append(label_type if label_type.element else ValueType(Form.VECTOR))
    if any(keywords):
        variables, item = lower_application(context, function, types, extras, keywords)
        callback, item_type = ir.build_lambda(variables, item).as_view(item), item.type
    else:
        callback, item_type = lower_callback(context, function, types, extras)
    arguments = [ir.build_list(sources)] if stem == "pmap" else sources
    call = ir.build_call("base.lapply" if stem == "map" else f"purrr.{stem}", *arguments, callback)
    return call.as_view(*sources, callback), item_type


def _split_name(node: Call) -> tuple[str, str]:
    stem, _, suffix = get_function_name(node).partition("_")
    return stem, suffix


@register(SPECIAL_FORMS, _list_keys(""))
def lower_map(context: Context, node: Call) -> Expression:
    return _lower_results(context, node, _split_name(node)[0])[0].expression


@register(STATEMENT_FORMS, "purrr::walk purrr::iwalk purrr::walk2 purrr::pwalk")
def lower_walk(context: Context, node: Call, sink: Sink) -> None:
    if sink.kind not in ("discard", "print"):
        raise Unsupported("its value is used")
    stem = _split_name(node)[0].replace("walk", "map")
    (results, _, _), matched = _lower_results(context, node, stem)
    # The variable of a loop outlives it, and a function's parameter may be one of the script's.
    if results.operation is not ir.Operation.COMPREHENSION or is_call(matched["_f"], "function"):
        context.emit(ir.build_evaluation(results))
        return
    (iterable, item), variables = results.operands, list(map(ir.build_name, results.detail))
    target = ir.build_tuple(*variables) if variables[1:] else variables[0]
    body = [ir.build_evaluation(item)]
    context.emit(ir.Statement(ir.Action.FOR, None, (target, iterable), (body,)))


@register(SPECIAL_FORMS, _list_keys("_lgl", "_int", "_dbl", "_chr"))
def lower_typed_map(context: Context, node: Call) -> Expression:
    stem, suffix = _split_name(node)
    (results, item, count), _ = _lower_results(context, node, stem)
    element, python_type = _ELEMENT_BY_SUFFIX[suffix]
    is_list = results.type.form is Form.LIST
    is_exact = item.element == element or (element == "double" and item.is_number)
    elements = make_type(Form.ARRAY, element, item.is_nullable or not item.is_vector)
    if is_list and item.is_scalar and is_exact and (element == "double" or not item.is_nullable):
        dtype = ir.build_name("object" if element == "character" else python_type)
        call = ir.build_call("np.array", results, dtype=dtype)
    else:
        call = ir.build_call("purrr.list_simplify", results, ptype=ir.build_name(python_type))
    return call.with_type(elements.to_form(Form.ARRAY if is_list else Form.VECTOR, count))


@register(SPECIAL_FORMS, _list_keys("_df", "_dfr", "_dfc"))
def lower_frame_map(context: Context, node: Call) -> Expression:
    stem, suffix = _split_name(node)
    results, matched = _lower_results(context, node, stem, *["_id"] * (suffix != "dfc"))
    if suffix == "dfc":
        return _bind_results(results, "dplyr.bind_cols", NATIVE)
    return _bind_rows(context, results, context.lower(matched["_id"]) if "_id" in matched else None)


@register(SPECIAL_FORMS, "purrr::list_rbind")
def lower_list_rbind(context: Context, node: Call) -> Expression:
    matched, _ = match_call(strip_keyword_dots(context, node), "x")
    frames = lower_sequence(context, matched.get("x", MISSING))
    if frames.type.form is not Form.LIST or not frames.type.minimum_length:
        raise Unsupported("the list may be empty, or have names")
    return _bind_rows(context, _Results(frames, frames.type.get_item_type(), frames.type.length))


def _bind_results(
    results: _Results, function: str, result_type: ValueType, **options: Expression
) -> Expression:
    if results.item.may_hold_handle() or results.item.collect_origins():
        raise Unsupported("the results may hold R objects or models")
    return ir.build_call(function, results.expression, **options).with_type(result_type)


def _bind_rows(context: Context, results: _Results, label: Expression | None = None) -> Expression:
    """Without any result there are no columns, and with unknown results the class is unknown."""
    item, result_type = results.item, NATIVE
    name = label.type.constant if label else ""
    has_columns = item.form in (Form.FRAME, Form.DICT) and item.is_complete
    has_columns &= all(part.is_vector for part in item.parts.values())
    is_plain = item.form is Form.DICT or item.r_class in ("", "tibble")
    is_plain &= item.grouping == UNGROUPED
    if (
        has_columns
        and is_plain
        and isinstance(name, str)
        and results.length
        and results.length.minimum
    ):
        parts = {name: make_type(Form.SERIES, "character", False)} if name else {}
        parts |= {
            key: infer_helper_elements(part).to_form(Form.SERIES, bound=None)
            for key, part in item.parts.items()
            if key != name
        }
        result_type = make_tibble_type(context, parts)
        if item.form is Form.FRAME:
            index = result_type.index if item.has_names is False else None
            has_names = False if index else None
            result_type = result_type.update(r_class=item.r_class, index=index, has_names=has_names)
        result_type = NATIVE if name in item.parts else result_type
    return _bind_results(
        results, "dplyr.bind_rows", result_type, **({"_id": label} if label else {})
    )
