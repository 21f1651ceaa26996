"""Backward analyses of how a script uses the value of each expression."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from pysml._rlang.syntax import Call, Name, Node

from .scopes import ASSIGNMENTS, get_string, get_target_name, is_call, iterate_calls, iterate_nodes

# The result has the names of the arguments.
_PROPAGATING_FUNCTIONS = {
    *("(", "+", "-", "*", "/", "^", "%%", "%/%", "==", "!=", "<", ">", "<=", ">=", "!", "&", "|"),
    *("abs", "sqrt", "exp", "log", "round", "floor", "ceiling", "sign", "sin", "cos", "sort"),
    *("ifelse", "is.na", "head", "tail", "rev", "pmin", "pmax", "factor", "as.factor", "cumsum"),
    *("which", "which.min", "which.max", "sample", "scale", "invisible", "rep", "$"),
    *("plogis", "qlogis", "pnorm", "dnorm", "with"),
}
_DISCONTINUOUS_FUNCTIONS = {"==", "!=", "<", ">", "<=", ">=", "sign", "floor", "ceiling", "cut"}
_ORDERING_FUNCTIONS = {
    *("arrange", "slice_min", "slice_max", "top_n", "rank", "min_rank", "dense_rank", "order"),
    *("which.min", "which.max", "distinct", "n_distinct", "group_by", "count", "round"),
}
_IGNORING_FUNCTIONS = {
    *("sum", "mean", "median", "sd", "var", "cor", "min", "max", "range", "prod", "quantile"),
    *("any", "all", "length", "cat", "paste", "paste0", "sprintf", "seq", "seq_len", ":", "&&"),
    *("||", "as.numeric", "as.integer", "as.character", "as.vector", "unname", "unique", "table"),
    *("order", "cut", "matrix", "numeric", "rnorm", "runif", "print", "while", "for", "~", "%in%"),
    *("plot", "lines", "points", "abline", "hist", "text", "segments", "legend", "summary"),
    *("rbinom", "rpois", "rexp"),
    *("filter", "mutate", "transmute", "summarise", "summarize", "arrange", "group_by", "count"),
}


def find_observed_nodes(statements: Iterable[Node]) -> set[int]:
    """Return the `id` of each node whose names may affect a result."""
    return _propagate_use(statements, _list_observed_arguments)


def find_stored_nodes(statements: Iterable[Node]) -> set[int]:
    """Return the `id` of each node whose names may affect a result, or end up in a variable."""
    return _propagate_use(statements, _list_observed_arguments, uses_all_variables=True)


def find_compared_nodes(statements: Iterable[Node]) -> set[int]:
    """Return the `id` of each node whose last bit may decide a comparison."""
    return _propagate_use(statements, _list_compared_arguments)


def find_classified_nodes(statements: Iterable[Node]) -> set[int]:
    """Return the `id` of each node whose class attribute may reach `class` or `inherits`."""
    return _propagate_use(statements, _list_classified_arguments)


def find_compared_names(statements: Sequence[Node], compared_ids: set[int]) -> set[str]:
    """Return the variables and columns whose last bit may decide a comparison or an order."""
    nodes = [n for root in statements for n in iterate_nodes(root) if id(n) in compared_ids]
    for call in (call for root in statements for call in iterate_calls(root)):
        if call.function.rpartition(":")[2] in _ORDERING_FUNCTIONS:
            nodes += (item for item in call.arguments if not _has_named_arguments(item))
    return {leaf.name for node in nodes for leaf in iterate_nodes(node) if isinstance(leaf, Name)}


def _has_named_arguments(node: Node) -> bool:
    """This distinguishes the earlier steps of a pipeline, which define columns, from a key."""
    return any(any(call.keywords) for call in iterate_calls(node))


def find_receiving_functions(statements: Iterable[Node]) -> dict[str, set[str]]:
    """Return by variable the functions whose first argument it is, and "" for any other use.

    A statement that only prints the variable is no use.
    """
    functions: dict[str, set[str]] = {}
    other_counts = Counter[str]()
    for root in (node for node in statements if isinstance(node, Call)):
        other_counts.update(leaf.name for leaf in iterate_nodes(root) if isinstance(leaf, Name))
        for call in iterate_calls(root):
            if call.arguments and isinstance(first := call.arguments[0], Name):
                functions.setdefault(first.name, set()).add(call.function.rpartition(":")[2])
                other_counts[first.name] -= 1
    for name in +other_counts:
        functions.setdefault(name, set()).add("")
    return functions


def _propagate_use(
    statements: Iterable[Node],
    list_used_arguments: Callable[[Call, bool], list[bool]],
    uses_all_variables: bool = False,
) -> set[int]:
    """Follow a use from calls to their arguments, and from variables to their values."""
    used_ids, used_variables = set[int](), set[str]()
    values_by_variable: dict[str, list[Node]] = {}
    pending: list[tuple[Node, bool]] = [(node, False) for node in statements]
    while pending:
        node, is_used = pending.pop()
        if is_used:
            if id(node) in used_ids:
                continue
            used_ids.add(id(node))
        if isinstance(node, Name) and is_used and node.name not in used_variables:
            used_variables.add(node.name)
            pending += ((value, True) for value in values_by_variable.get(node.name, ()))
        if not isinstance(node, Call):
            continue
        if name := _get_assigned_variable(node, uses_all_variables):
            target, value = node.arguments
            values_by_variable.setdefault(name, []).append(value)
            is_stored = uses_all_variables or name in used_variables
            pending += [(target, False), (value, is_used or is_stored)]
        else:
            pending += zip(node.arguments, list_used_arguments(node, is_used), strict=True)
    return used_ids


def _get_assigned_variable(call: Call, includes_fields: bool) -> str | None:
    """Return the variable that keeps the whole value of an assignment, with its names."""
    if call.function not in ASSIGNMENTS:
        return None
    target = call.arguments[0]
    is_whole = isinstance(target, Name) or is_call(target, "[[", *["$"] * includes_fields)
    return get_target_name(target) if is_whole else None


def _list_compared_arguments(call: Call, is_compared: bool) -> list[bool]:
    is_propagated = is_compared and call.function in _PROPAGATING_FUNCTIONS
    return [is_propagated or call.function in _DISCONTINUOUS_FUNCTIONS] * len(call.arguments)


def _list_classified_arguments(call: Call, is_classified: bool) -> list[bool]:
    """A function may give its result the class of its first argument."""
    is_used = is_classified or call.function in ("class", "inherits")
    return [is_used and index == 0 for index in range(len(call.arguments))]


def _uses_container_names(call: Call) -> bool:
    """A string selects by name, and a replacement may extend a single value that has a name."""
    if call.function not in ("[", "<-") or len(call.arguments) != 2:
        return False
    first, second = call.arguments
    if call.function == "<-":
        return (
            is_call(first, "[")
            and len(first.arguments) == 2
            and isinstance(first.arguments[0], Name)
        )
    return any(map(get_string, second.arguments if is_call(second, "c") else (second,)))


def _list_observed_arguments(call: Call, is_observed: bool) -> list[bool]:
    count = len(call.arguments)
    if _uses_container_names(call):
        return [True, False]
    if call.function in ("[", "[[", "<-"):
        return [is_observed, *[False] * (count - 1)][:count]
    if call.function == "{":
        return [*[False] * (count - 1), is_observed][:count]
    if call.function == "if":
        return [False, *[is_observed] * (count - 1)][:count]
    if call.function in _PROPAGATING_FUNCTIONS:
        return [is_observed] * count
    return [call.function not in _IGNORING_FUNCTIONS] * count
