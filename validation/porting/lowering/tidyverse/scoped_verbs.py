"""The older verbs such as `mutate_if` and `summarise_all`, as their forms with `across`."""

from pysml._rlang.syntax import Call, Constant, Name, Node, deparse

from ...analysis.scopes import DOTS, is_call
from ..context import Context
from ..errors import Unsupported
from ..registry import get_function_key, list_arguments, match_call
from .across import INCLUDES_KEYS, IS_SCOPED
from .frames import Relation, lower_relation, register_verb

_VERBS = ("mutate", "transmute", "summarise", "summarize", "select", "rename", "group_by")
_SELECTING_PARAMETERS = {"all": (), "at": ("_vars",), "if": ("_predicate",)}


@register_verb(
    " ".join(f"dplyr::{verb}_{scope}" for verb in _VERBS for scope in _SELECTING_PARAMETERS)
)
def lower_scoped_verb(context: Context, node: Call) -> Relation:
    verb, _, scope = get_function_key(context, node.function).rpartition("_")
    matched, extra_arguments = match_call(
        node, "_tbl", *_SELECTING_PARAMETERS[scope], "_funs", DOTS
    )
    if "_tbl" not in matched:
        raise Unsupported("the verb has no data")
    call = context.synthesize(
        (id(node), "across"), lambda: _build_call(verb, matched, extra_arguments)
    )
    return lower_relation(context, call)


def _build_call(
    verb: str, matched: dict[str, Node], extra_arguments: list[tuple[str, Node]]
) -> Call:
    data, columns, function = matched["_tbl"], _build_selector(matched), matched.get("_funs")
    if function is None:
        selected = (
            columns if verb == "dplyr::select" else Call.from_arguments("dplyr::across", columns)
        )
        return Call.from_arguments(verb, data, selected)
    extra_nodes = tuple(item for _, item in extra_arguments)
    keywords = tuple(key or None for key, _ in extra_arguments)
    if verb == "dplyr::rename":
        return Call(
            "dplyr::rename_with",
            (data, function, columns, *extra_nodes),
            (None, None, None, *keywords),
        )
    if verb == "dplyr::select":
        raise Unsupported("the selected columns are also renamed")
    arguments = (columns, _convert_functions(function), *extra_nodes)
    across = Call("dplyr::across", arguments, (None, None, *keywords))
    across = across.set_arguments({IS_SCOPED: Constant(True)})
    if verb == "dplyr::mutate" and "_vars" in matched:
        across = across.set_arguments({INCLUDES_KEYS: Constant(True)})
    return Call.from_arguments(verb, data, across)


def _build_selector(matched: dict[str, Node]) -> Node:
    if "_predicate" in matched:
        return Call.from_arguments("where", matched["_predicate"])
    columns = matched.get("_vars", Call.from_arguments("everything"))
    is_value = not is_call(columns, "vars", "everything", "-") and not isinstance(columns, Constant)
    return Call.from_arguments("all_of", columns) if is_value else columns


def _convert_functions(functions: Node) -> Node:
    """Return one function, or a list of functions by the labels that the verb gives them."""
    if not is_call(functions, "funs", "list", "c"):
        return functions
    is_quoted, pairs = functions.function == "funs", list_arguments(functions)
    items = tuple(
        Call.from_arguments("~", item) if is_quoted and isinstance(item, Call) else item
        for _, item in pairs
    )
    if len(pairs) == 1 and not pairs[0][0]:
        return items[0]
    if all(keyword for keyword, _ in pairs):
        return Call("list", items, functions.keywords)
    if any(functions.keywords) or not all(isinstance(item, Name) for item in items):
        raise Unsupported("the labels of the functions depend on their code")
    labels = (deparse(item) if is_quoted else f"fn{k}" for k, item in enumerate(items, 1))
    return Call("list", items, tuple(labels))
