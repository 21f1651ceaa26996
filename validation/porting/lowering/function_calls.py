"""Calls of the script's own functions. A function has one body, which suits all its calls."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeAlias

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Name, Node

from .. import ir
from ..analysis.effects import list_returned_functions
from ..analysis.joins import Joiner, erase_sizes, join_all
from ..analysis.scopes import DOTS, MISSING, get_parameters, iterate_calls, list_read_names
from ..analysis.types import NATIVE, Form, Size, ValueType
from ..ir import Expression
from .context import Context
from .errors import Unsupported
from .function_bodies import lower_function_body
from .registry import Pairs, list_arguments, lower_dots
from .scope import Scope, VariableKey

MatchedArgument: TypeAlias = tuple[str | None, str, Node]  # Its parameter, keyword and value.
_NAMING_FUNCTIONS = ("c", "list", "data.frame", "cbind", "rbind")


def lower_function_call(context: Context, node: Call, callee: Expression) -> Expression:
    """Lower a call of `callee`. `node` has its arguments."""
    origins = sorted(callee.type.collect_origins())
    if callee.type.may_hold_handle():
        raise Unsupported("the function is defined in R")
    scopes = [context.scopes[origin] for origin in origins if origin in context.scopes]
    if callee.type.form is Form.FUNCTION and len(scopes) == 1 and not callee.type.r_class:
        return _lower_known_call(context, node, callee, scopes[0])
    pairs = lower_dots(context, list_arguments(node))
    argument_type = join_all(context.symbols, (value.type.generalize() for _, value in pairs))
    results = [apply_to_unknown_arguments(context, origin, argument_type) for origin in origins]
    call = ir.build_general_call(callee, convert_keywords(pairs))
    result_type = join_all(context.symbols, [NATIVE, *results])
    return call.with_type(result_type).as_view(*(value for _, value in pairs))


def apply_to_unknown_arguments(
    context: Context, origin: int, argument_type: ValueType
) -> ValueType:
    """Prepare the function `origin` for any call at any time, and return its result type."""
    if (scope := context.scopes.get(origin)) is None or scope.definition is None:
        return NATIVE
    parameters = get_parameters(scope.definition)
    optional_names = {name for name, default in parameters.items() if default != MISSING}
    _add_names(scope, scope.omitted_names, optional_names)
    _mark_result_used(scope)
    argument_types = dict.fromkeys(parameters.keys() - {DOTS}, argument_type)
    return apply_function(context, scope, argument_types, is_called_now=False)


def apply_function(
    context: Context,
    scope: Scope,
    argument_types: Mapping[str, ValueType],
    is_called_now: bool = True,
) -> ValueType:
    """Widen the function's body to `argument_types`, and return the type of its result."""
    assert scope.definition
    assert scope.parent
    actual_types: dict[VariableKey, ValueType | None] = {
        (scope, name): argument_types.get(name) for name in get_parameters(scope.definition)
    }
    for name in context.facts.effects.list_reachable_names(scope.definition):
        key = scope.parent.find_owner(name), name
        if name not in key[0].volatile_names:
            found = context.find_type(*key) if is_called_now else context.read_summary(key)
            actual_types[key] = found
    joiner, entry_types = Joiner(context.symbols, scope.symbol_pool, renames_all=True), {}
    for key, actual in actual_types.items():
        previous = scope.entry_types.get(key)
        if actual or previous:
            entry_types[key] = (
                joiner.join_types(previous or actual, actual)
                if actual
                else erase_sizes(previous or NATIVE)
            )
    scope.is_stale |= entry_types != scope.entry_types
    scope.entry_types = entry_types
    if scope.is_active:
        # A recursive call sees the result of the previous round, in its most general form.
        return (scope.result_type or NATIVE).generalize()
    if scope.is_stale or not scope.is_lowered:
        previous_result = scope.result_type if scope.is_lowered else None
        lower_function_body(context, scope)
        if previous_result and scope.result_type:
            context.needs_pass |= erase_sizes(previous_result) != erase_sizes(scope.result_type)
    sizes = dict(joiner.second_sizes)

    def convert_size(size: Size) -> Size:
        assert size.symbol is not None
        if size.symbol not in sizes:
            sizes[size.symbol] = context.symbols.create_size(size.minimum - size.offset)
        return sizes[size.symbol].shift(size.offset)

    return (scope.result_type or NATIVE).map_sizes(convert_size)


def match_parameters(
    parameters: list[str], arguments: list[tuple[str, Node]]
) -> list[MatchedArgument]:
    """Return each argument with its parameter, or with None if it belongs to the dots."""
    leading = parameters[: parameters.index(DOTS)] if DOTS in parameters else parameters
    matched = {k: key for k, (key, _) in enumerate(arguments) if key in parameters}
    for index, (keyword, _) in enumerate(arguments):
        candidates = [n for n in leading if n.startswith(keyword) and n not in matched.values()]
        if keyword and index not in matched and len(candidates) == 1:
            matched[index] = candidates[0]
    free_names = [name for name in leading if name not in matched.values()]
    for index, (keyword, node) in enumerate(arguments):
        if not keyword and free_names and node != Name(DOTS):
            matched[index] = free_names.pop(0)
    unmatched = (node for index, (_, node) in enumerate(arguments) if index not in matched)
    if DOTS not in parameters and any(node != Name(DOTS) for node in unmatched):
        raise Unsupported("the call has an unused argument")
    return [(matched.get(k), *pair) for k, pair in enumerate(arguments) if pair[1] != MISSING]


def convert_keywords(pairs: Pairs) -> Pairs:
    return [(key if key in ("", "*", "**") else to_python_name(key), value) for key, value in pairs]


def _has_named_dots(definition: Call) -> bool:
    """Return whether the keywords in the dots become the names of a value, and not parameters."""
    calls = (call for call in iterate_calls(definition) if Name(DOTS) in call.arguments)
    return all(call.function in _NAMING_FUNCTIONS for call in calls)


def _add_names(scope: Scope, names: set[str], added_names: set[str]) -> None:
    scope.is_stale |= not added_names <= names
    names |= added_names


def _mark_result_used(scope: Scope) -> None:
    scope.is_stale |= not scope.is_result_used
    scope.is_result_used = True


def _lower_known_call(context: Context, node: Call, callee: Expression, scope: Scope) -> Expression:
    assert scope.definition
    if context.discarded_node is not node:
        _mark_result_used(scope)
    parameters = list(get_parameters(scope.definition))
    matched = match_parameters(parameters, list_arguments(node))
    pairs, argument_types = _lower_arguments(context, scope, matched)
    values = [value for _, value in pairs]
    omitted_names = set(parameters) - argument_types.keys() - {DOTS}
    _add_names(scope, scope.omitted_names, omitted_names)
    if any(argument == Name(DOTS) for _, _, argument in matched):
        argument_types |= dict.fromkeys(omitted_names, NATIVE)
    for _, value in pairs[len(argument_types) :]:
        for origin in value.type.collect_origins():
            apply_to_unknown_arguments(context, origin, NATIVE)
    result_type = apply_function(context, scope, argument_types)
    outer_names = frozenset(name for owner, name in scope.entry_types if owner is not scope)
    call = ir.build_general_call(callee, pairs).with_type(result_type).as_view(*values)
    if context.facts.effects.has_outer_assignments(scope.definition):
        context.mark_shared(outer_names.union(*(value.aliases for value in values)))
    return call.as_view(call.with_type(result_type, aliases=outer_names))


def _lower_arguments(
    context: Context, scope: Scope, matched: list[MatchedArgument]
) -> tuple[Pairs, dict[str, ValueType]]:
    """Return the Python arguments, and the type that each parameter receives."""
    definition = scope.definition
    assert definition
    parameters = list(get_parameters(definition))
    lazy_names = _select_lazy_parameters(context, definition, matched)
    _add_names(scope, scope.lazy_names, lazy_names)
    if any(name is None and not keyword for name, keyword, _ in matched):
        matched = _order_by_position(parameters, matched)
    pairs, argument_types = Pairs(), dict[str, ValueType]()
    for name, keyword, argument in matched:
        if name is None:
            forwarded = lower_dots(context, [(keyword, argument)])
            pairs += forwarded if _has_named_dots(definition) else convert_keywords(forwarded)
            continue
        if name in lazy_names:
            value = _lower_promise(context, argument, bool(list_returned_functions(definition)))
        else:
            value = context.lower(argument)
        argument_types[name] = value.type
        is_positional = not keyword and parameters.index(name) == len(pairs)
        is_positional = is_positional and not any(key for key, _ in pairs)
        pairs.append(("" if is_positional else context.names[name], value))
    return pairs, argument_types


def _order_by_position(
    parameters: list[str], matched: list[MatchedArgument]
) -> list[MatchedArgument]:
    """Python needs the parameters before the dots by position if the dots get such a value."""
    leading = parameters[: parameters.index(DOTS)] if DOTS in parameters else parameters
    nodes = {name: node for name, _, node in matched if name in leading}
    others = [item for item in matched if item[0] not in leading]
    return [*((name, "", nodes[name]) for name in leading if name in nodes), *others]


def _lower_promise(context: Context, node: Node, outlives_call: bool) -> Expression:
    """A closure may force the promise after its variables have got values of other types."""
    names = _list_changing_variables(context, node) if outlives_call else []
    bindings = {name: context.state[name] for name in names}
    context.state.update((n, replace(b, type=b.type.generalize())) for n, b in bindings.items())
    try:
        with context.collect_block() as block:
            value = context.lower(node)
    finally:
        context.state.update(bindings)
    if block:
        raise Unsupported("a lazy argument needs statements")
    promise = ir.build_call("base.delay", ir.build_lambda((), value))
    return promise.with_type(value.type).as_view(value)


def _list_changing_variables(context: Context, node: Node) -> list[str]:
    """Return the variables that `node` reads and that may be assigned again."""
    counts, is_in_loop = context.facts.effects.assignment_counts, bool(context.activation.loops)
    names = (name for name in list_read_names(node) if name in context.state)
    return [name for name in names if is_in_loop or counts[name] > 1]


def _select_lazy_parameters(
    context: Context, definition: Call, matched: list[MatchedArgument]
) -> set[str]:
    """Return the parameters whose arguments give another result if they are evaluated first."""
    effects = context.facts.effects
    arguments = {name: node for name, _, node in matched if name}
    effectful = [name for name, node in arguments.items() if effects.has_effects(node)]
    writers = [definition, *(arguments[name] for name in effectful)]
    unstable = [
        name
        for name, node in arguments.items()
        if name in effectful or any(effects.may_change(writer, node) for writer in writers)
    ]
    # A closure first reads the argument of the function that made it when it is called.
    is_factory = bool(list_returned_functions(definition))
    captured = {
        name
        for name, node in arguments.items()
        if is_factory and _list_changing_variables(context, node)
    }
    if not (unstable or captured):
        return set()
    strict_names = effects.list_strict_parameters(definition)
    is_in_order = [name for name in strict_names if name in unstable] == unstable
    return (captured - set(strict_names)) | (set() if is_in_order else set(unstable))
