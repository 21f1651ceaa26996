"""The body and the parameters of a function."""

from dataclasses import replace

from pysml._rlang.syntax import Call, Constant, Name, Node

from .. import ir
from ..analysis.joins import Joiner, join_all
from ..analysis.scopes import (
    DOTS,
    MISSING,
    get_parameters,
    get_target_name,
    is_call,
    iterate_calls,
    list_assigned_names,
)
from ..analysis.state import Binding
from ..analysis.types import MAYBE_NULL_FORMS, NATIVE, NULL
from ..ir import Action, Expression
from .context import RETURN, Context
from .conversions import NONE
from .errors import NotDelegable, Unsupported
from .scope import Activation, Scope


def lower_function_body(context: Context, scope: Scope) -> None:
    """Fill in `scope.function` and `scope.result_type` for the types of the calls so far."""
    outer = context.activation, context.discarded_node
    scope.is_active = scope.is_stale = True
    try:
        while scope.is_stale:
            scope.is_stale = False
            assumed_type = (scope.result_type or NATIVE).generalize()
            context.activation = Activation(scope, renamed_names=frozenset(scope.renamed))
            _lower_once(context, scope)
            if _is_recursive(scope):
                scope.is_stale |= (scope.result_type or NATIVE).generalize() != assumed_type
    except (NotDelegable, Unsupported) as error:
        context.facts.delegation_reasons[id(scope.definition)] = str(error)
        context.plan.delegated_functions.add(id(scope.definition))
    finally:
        scope.is_active, scope.is_stale, scope.is_lowered = False, False, True
        context.activation, context.discarded_node = outer


def build_missing_test(context: Context, name: str) -> Expression:
    """Return the test for whether the caller omitted the parameter `name`."""
    parameter = ir.build_name(context.get_python_name(name))
    return ir.build_binary("is", parameter, _select_sentinel(context, name))


def _is_recursive(scope: Scope) -> bool:
    return any(id(scope.definition) in item.origins for item in scope.entry_types.values())


def _lower_once(context: Context, scope: Scope) -> None:
    definition, activation = scope.definition, context.activation
    assert definition
    parameters, body = get_parameters(definition), definition.arguments[-1]
    _declare_outer_names(context, definition)
    for name in sorted(scope.renamed):
        if name in parameters:
            value = ir.build_name(context.names[name])
            context.emit(ir.build_assignment(ir.build_name(scope.renamed[name]), value))
        elif name in scope.inherited_names and (outer := context.read_outer_variable(name)):
            context.emit(ir.build_assignment(context.bind_variable(name, outer), outer))
            context.mark_shared(frozenset([name]))
    for name in parameters.keys() - {DOTS}:
        value_type = scope.entry_types.get((scope, name), NULL)
        activation.state[name] = Binding(value_type)
        if (scope, name) in scope.entry_types:
            context.update_summary((scope, name), value_type)
    scope.function.parameters = _lower_parameters(context, definition)
    context.lower_statement(body, RETURN)
    scope.function.body = _remove_final_returns(activation.block)
    scope.result_type = join_all(context.symbols, activation.result_types)


def _declare_outer_names(context: Context, definition: Call) -> None:
    assert context.scope.parent
    calls = iterate_calls(definition.arguments[-1], False)
    for name in dict.fromkeys(get_target_name(call) for call in calls if call.function == "<<-"):
        if name is None or name in context.scope.local_names:
            raise NotDelegable("it assigns a name both locally and outside")
        owner = context.scope.parent.find_owner(name)
        keyword = "nonlocal" if owner.parent else "global"
        context.emit(
            ir.Statement(Action.KEYWORD, f"{keyword} {context.get_python_name(name, owner)}")
        )


def _select_sentinel(context: Context, name: str) -> Expression:
    """None can stand for a missing argument unless a caller may pass NULL."""
    passed_type = context.scope.entry_types.get((context.scope, name))
    may_be_null = passed_type is not None and passed_type.form in MAYBE_NULL_FORMS
    return ir.build_name("base.MISSING") if may_be_null or _is_forwarded(context, name) else NONE


def _is_forwarded(context: Context, name: str) -> bool:
    """Return whether a parameter is passed on to a function that may test if it is missing."""
    assert context.scope.definition
    effects, calls = context.facts.effects, iterate_calls(context.scope.definition)
    return "missing" in context.facts.called_names and any(
        Name(name) in call.arguments
        and call.function in effects.definitions
        and "missing" in effects.list_reachable_names(Name(call.function))
        for call in calls
    )


def _is_literal(node: Node) -> bool:
    if is_call(node, "-") and len(node.arguments) == 1:
        node = node.arguments[0]
    return isinstance(node, Constant) or node in (Name("T"), Name("F"))


def _lower_parameters(context: Context, definition: Call) -> list[tuple[str, Expression | None]]:
    """Return the Python parameters, and emit the statements that compute defaults."""
    scope, parameters = context.scope, get_parameters(definition)
    calls = iterate_calls(definition.arguments[-1], False)
    tested_names = {get_target_name(call) for call in calls if call.function == "missing"}
    result: list[tuple[str, Expression | None]] = []
    computed_names = []
    for name, default in parameters.items():
        if name == DOTS:
            result.append(("*args", None))
            continue
        python_default = None
        if default != MISSING and name in tested_names:
            raise NotDelegable("it tests a parameter with a default for being missing")
        if _is_literal(default):
            python_default = context.lower(default)
            _add_default_type(context, name, python_default)
        elif default != MISSING:
            python_default = _select_sentinel(context, name)
            computed_names.append(name)
        elif name in scope.omitted_names or name in tested_names or any(d for _, d in result):
            python_default = _select_sentinel(context, name)
            _add_default_type(context, name, python_default)
        result.append((context.names[name], python_default))
    for name in _order_defaults(context, definition, computed_names):
        _emit_default(context, definition, name)
    return result + [("**kwargs", None)] * (DOTS in parameters)


def _add_default_type(context: Context, name: str, default: Expression) -> None:
    scope, value_type = context.scope, default.type
    if (scope, name) in scope.entry_types:
        if name not in scope.omitted_names:
            return
        value_type = Joiner(context.symbols).join_types(scope.entry_types[scope, name], value_type)
    context.state[name] = Binding(value_type)
    context.update_summary((scope, name), value_type)


def _order_defaults(context: Context, definition: Call, names: list[str]) -> list[str]:
    """Sort `names` so that a default comes after the other defaults that it reads."""
    parameters, effects = get_parameters(definition), context.facts.effects
    ordered: list[str] = []
    while pending := [name for name in names if name not in ordered]:
        ready = [
            name
            for name in pending
            if set(pending).isdisjoint(effects.list_reachable_names(parameters[name]))
        ]
        if not ready:
            raise NotDelegable("its defaults depend on each other")
        ordered += ready
    return ordered


def _emit_default(context: Context, definition: Call, name: str) -> None:
    scope, effects = context.scope, context.facts.effects
    default, body = get_parameters(definition)[name], definition.arguments[-1]
    assigned_names = set(list_assigned_names(body)) - {name}
    read_names = set(effects.list_reachable_names(default))
    is_lazy = effects.has_effects(default) or bool(read_names & (assigned_names | scope.lazy_names))
    test, state = build_missing_test(context, name), dict(context.state)
    if is_lazy:
        scope.lazy_names.add(name)
        # The promise may be forced at any point, so its variables may have any of their values.
        for other in sorted(read_names & assigned_names):
            context.facts.captured_names.add(other)
            context.state[other] = Binding(context.read_summary((scope, other)) or NATIVE)
    with context.collect_block() as block:
        value = context.lower(default)
    context.activation.state = state
    _add_default_type(context, name, value)
    if is_lazy:
        if block:
            raise NotDelegable("a lazy default needs statements")
        value = ir.build_call("base.delay", ir.build_lambda((), value))
    block.append(ir.build_assignment(ir.build_name(context.get_python_name(name)), value))
    context.emit(ir.build_if(test, block))


def _remove_final_returns(block: list[ir.Statement]) -> list[ir.Statement]:
    """Remove each `return` without a value that the end of the function follows."""
    index = next(
        (k for k in reversed(range(len(block))) if block[k].action is not Action.COMMENT), None
    )
    if index is None:
        return block
    last, replacement = block[index], [block[index]]
    if last.action is Action.RETURN and not last.expressions:
        replacement = []
    elif last.action is Action.IF:
        branches = tuple(_remove_final_returns(list(branch)) for branch in last.blocks)
        replacement = [replace(last, blocks=branches)]
    return [*block[:index], *replacement, *block[index + 1 :]]
