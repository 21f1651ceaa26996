"""Conditionals and error handling."""

from collections.abc import Callable, Sequence

from pysml._rlang.syntax import Call, Constant, Name, Node

from ... import ir
from ...analysis.joins import Joiner
from ...analysis.scopes import DOTS, MISSING, get_parameters, is_call, list_assigned_names
from ...analysis.state import Binding, State, merge_states
from ...analysis.types import NATIVE, Form, make_type
from ...ir import Action, Expression, Operation
from ..context import DISCARD, Context, Sink
from ..conversions import NONE, to_condition, to_literal
from ..definitions import needs_statements
from ..errors import Unsupported
from ..expressions import lower_helper_call, lower_through_variable
from ..registry import SPECIAL_FORMS, STATEMENT_FORMS, list_arguments, match_call, register
from ..statements import emit_value, lower_plain_statement

_TRY_ERROR = Call(
    "structure",
    (
        Call("list", (Call.from_arguments("conditionMessage", Name("error")),), ("message",)),
        Constant("try-error"),
    ),
    (None, "class"),
)
Branch = tuple[list[ir.Statement], State | None]


def lower_condition(context: Context, node: Node) -> Expression:
    return to_condition(context.lower(node), is_strict=context.activation.try_depth > 0)


def lower_branch(context: Context, state: State, lower_body: Callable[[], object]) -> Branch:
    """Lower one alternative from `state`, and return it with the state in which it ends."""
    activation = context.activation
    activation.state, activation.is_reachable = dict(state), True
    with context.collect_block() as block:
        lower_body()
    return block, activation.state if activation.is_reachable else None


def merge_branches(context: Context, states: Sequence[State | None]) -> None:
    merged = merge_states(context.symbols, states)
    context.activation.is_reachable = merged is not None
    context.activation.state = context.state if merged is None else merged


def _emit_alternatives(
    context: Context, cases: Sequence[tuple[Expression, Node]], default: Node | None, sink: Sink
) -> None:
    state, branches = context.state, list[Branch]()
    for node in [*(node for _, node in cases), default]:

        def lower_body(node: Node | None = node) -> None:
            emit_value(context, NONE, sink) if node is None else context.lower_statement(node, sink)

        branches.append(lower_branch(context, state, lower_body))
    merge_branches(context, [end_state for _, end_state in branches])
    block = branches[-1][0]
    for (condition, _), (body, _) in reversed(list(zip(cases, branches, strict=False))):
        block = [ir.build_if(condition, body, block)]
    context.emit(*block)


@register(STATEMENT_FORMS, "if")
def lower_if_statement(context: Context, node: Call, sink: Sink) -> None:
    condition, body, *alternative = node.arguments
    has_braces = any(is_call(item, "{", "if") for item in node.arguments[1:])
    if sink.kind == "assign" and alternative and not (has_braces or needs_statements(node)):
        lower_plain_statement(context, node, sink)
        return
    cases = [(lower_condition(context, condition), body)]
    _emit_alternatives(context, cases, alternative[0] if alternative else None, sink)


@register(SPECIAL_FORMS, "if")
def lower_if_expression(context: Context, node: Call) -> Expression:
    if needs_statements(node):
        return lower_through_variable(context, node)
    condition = lower_condition(context, node.arguments[0])
    first, second = [*map(context.lower, node.arguments[1:]), NONE][:2]
    return _build_conditional(context, condition, first, second)


def _build_conditional(
    context: Context, condition: Expression, first: Expression, second: Expression
) -> Expression:
    result_type = Joiner(context.symbols).join_types(first.type, second.type)
    result = ir.build(Operation.CONDITIONAL, None, condition, first, second)
    return result.with_type(result_type).as_view(first, second)


@register(SPECIAL_FORMS, "( { invisible suppressWarnings suppressMessages force")
def lower_transparent_call(context: Context, node: Call) -> Expression:
    if len(node.arguments) == 1:
        return context.lower(node.arguments[0])
    return lower_through_variable(context, node)


@register(STATEMENT_FORMS, "switch")
def lower_switch_statement(context: Context, node: Call, sink: Sink) -> None:
    selector = _lower_selector(context, node)
    is_optional = not selector.type.is_scalar
    if not (selector.is_name or selector.is_literal):
        variable = ir.build_name(context.get_temporary_name(node.arguments[0], "selector"))
        context.emit(ir.build_assignment(variable, selector))
        selector = variable
    _emit_alternatives(context, *_list_cases(node, selector, is_optional), sink)


@register(SPECIAL_FORMS, "switch")
def lower_switch_expression(context: Context, node: Call) -> Expression:
    # A statement would run too early for a lazy argument, so a pure selector is repeated instead.
    is_repeatable = not context.facts.effects.has_effects(node.arguments[0])
    if any(map(needs_statements, node.arguments)) or (needs_statements(node) and not is_repeatable):
        return lower_through_variable(context, node)
    selector = _lower_selector(context, node)
    cases, default = _list_cases(node, selector, not selector.type.is_scalar)
    result = context.lower(default) if default else NONE
    for condition, body in reversed(cases):
        result = _build_conditional(context, condition, context.lower(body), result)
    return result


def _lower_selector(context: Context, node: Call) -> Expression:
    selector, is_by_name = to_literal(context.lower(node.arguments[0])), any(node.keywords[1:])
    if is_by_name and not (selector.type.is_scalar and selector.type.element == "character"):
        names = [keyword or "" for keyword in node.keywords[1:]]
        if len(set(names)) < len(names):
            raise Unsupported("a number may select the second alternative of a name")
        return ir.build_call("base.match_alternative", selector, ir.build_list(names))
    if not selector.type.is_scalar:
        selector = ir.build_call("base.as_scalar", selector)
    return selector if is_by_name or selector.type.is_whole else ir.build_call("np.trunc", selector)


def _list_cases(
    node: Call, selector: Expression, is_optional: bool
) -> tuple[list[tuple[Expression, Node]], Node | None]:
    """Return the condition and the body of each alternative of `switch`, and the default.

    If it `is_optional`, the selector may be None, which does not even select the default.
    """
    is_by_name = any(node.keywords[1:])
    cases, default, labels = [], None, list[str | int]()
    for position, (keyword, body) in enumerate(list_arguments(node)[1:], 1):
        if is_by_name and not keyword:
            default = body
            continue
        labels.append(keyword if is_by_name else position)
        if body != MISSING:
            operator, operand = ("in", ir.build_tuple(*labels)) if labels[1:] else ("==", labels[0])
            cases.append((ir.build_binary(operator, selector, operand), body))
            labels = []
    if labels:
        raise Unsupported("the last alternative is empty")
    if default and is_optional:
        cases.append((ir.build_binary("is not", selector, NONE), default))
        return cases, None
    return cases, default


@register(STATEMENT_FORMS, "stop")
def lower_stop_statement(context: Context, node: Call, sink: Sink) -> None:
    context.emit(ir.build_evaluation(context.lower(node)))
    context.activation.is_reachable = False


@register(SPECIAL_FORMS, "stop warning")
def lower_stop(context: Context, node: Call) -> Expression:
    pairs = [pair for pair in list_arguments(node) if pair[0] not in ("call.", "call")]
    call = Call(node.function, tuple(n for _, n in pairs), tuple(k or None for k, _ in pairs))
    return lower_helper_call(context, call, node.function).with_type(NONE.type)


@register(STATEMENT_FORMS, "tryCatch try")
def lower_try(context: Context, node: Call, sink: Sink) -> None:
    if node.function == "try":
        matched, _ = match_call(node, "expr", "silent")
        failure = _TRY_ERROR if sink.kind in ("assign", "return") else Constant(None)
        handler: Node | None = Call("function", (MISSING, failure), ("error", None))
    else:
        matched, handlers = match_call(node, "expr", DOTS, "finally_")
        if [keyword for keyword, _ in handlers] not in ([], ["error"]):
            raise Unsupported("Python does not raise R's warnings")
        handler = handlers[0][1] if handlers else None
    if handler is not None and not is_call(handler, "function"):
        raise Unsupported("the handler is not written out")
    state, activation = context.state, context.activation
    activation.try_depth += 1
    try:
        body, end_state = lower_branch(
            context, state, lambda: context.lower_statement(matched["expr"], sink)
        )
    finally:
        activation.try_depth -= 1
    states, handler_block, variable_name = [end_state], list[ir.Statement](), None
    if handler is not None:
        failed_state = _infer_failed_state(context, state, matched["expr"])
        variable_name, (handler_block, handled_state) = _lower_handler(
            context, handler, failed_state, sink
        )
        states.append(handled_state)
    merge_branches(context, states)
    with context.collect_block() as finalizer:
        if "finally_" in matched:
            is_reachable, activation.is_reachable = activation.is_reachable, True
            context.lower_statement(matched["finally_"], DISCARD)
            activation.is_reachable = is_reachable
    context.emit(ir.Statement(Action.TRY, variable_name, (), (body, handler_block, finalizer)))


def _infer_failed_state(context: Context, state: State, body: Node) -> State:
    """An error can occur before or after any assignment in `body`."""
    result = dict(state)
    for name in list_assigned_names(body):
        types = [item[name].type for item in (state, context.state) if name in item]
        if types:
            joined = Joiner(context.symbols).join_types(types[0], types[-1])
            result[name] = Binding(joined.generalize(), name in state and state[name].is_certain)
    return result


def _lower_handler(context: Context, handler: Call, state: State, sink: Sink) -> tuple[str, Branch]:
    """The handler's body becomes the `except` block, so it cannot have a scope of its own."""
    name, body = next(iter(get_parameters(handler)), ""), handler.arguments[-1]
    while is_call(body, "{", "return") and len(body.arguments) == 1:
        body = body.arguments[0]
    names = context.facts.effects.list_reachable_names(body)
    if "return" in names or list_assigned_names(body, ("<-", "<<-", "for")):
        raise Unsupported("the handler needs its own scope")
    python_name = context.names.find_free_name("error") if name in names else ""
    error = ir.build_name(python_name).with_type(NATIVE.update(r_class="condition"))
    with context.overlay_names({name: error} if python_name else {}):
        return python_name, lower_branch(
            context, state, lambda: context.lower_statement(body, sink)
        )


@register(SPECIAL_FORMS, "conditionMessage")
def lower_condition_message(context: Context, node: Call) -> Expression:
    if not isinstance(node.arguments[0], Name):
        raise Unsupported("the condition is no variable")
    message = ir.build_call("str", context.lower(node.arguments[0]))
    return message.with_type(make_type(Form.SCALAR, "character", False))
