"""Loops. A body is lowered until the types at the loop's head no longer change."""

from collections.abc import Callable

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.joins import Joiner, erase_sizes, join_all
from ...analysis.scopes import is_call, iterate_nodes, list_assigned_names, list_modified_names
from ...analysis.state import State, join_states, list_changed_names, merge_states
from ...analysis.types import Form, ValueType
from ...ir import Action, Expression
from ..context import Context, Sink
from ..conversions import NONE, relax, shift_integers, to_argument
from ..definitions import needs_statements
from ..errors import NotDelegable, Unsupported
from ..registry import STATEMENT_FORMS, register
from ..scope import Loop
from ..statements import build_copy, emit_assignment, emit_value
from .control import lower_branch, lower_condition, merge_branches

_MAX_ROUND_COUNT = 30
_IN_PLACE_FORMS = (Form.ARRAY, Form.MATRIX, Form.LIST, Form.FRAME)


def lower_iteration(context: Context, sequence: Expression) -> tuple[Expression, ValueType]:
    """Return the Python iterable for the elements of `sequence`, and the type of an element."""
    sequence_type = sequence.type
    if sequence_type.form in (Form.HANDLE, Form.OBJECT):
        raise Unsupported("the sequence is an R object")
    if sequence_type.form is Form.LIST:
        return sequence, erase_sizes(sequence_type.get_item_type())
    if sequence_type.form is Form.DICT and (item := _find_model_type(context, sequence_type)):
        return ir.build_call("base.iterate", sequence), item
    if sequence_type.element in (None, "factor", "Date") or sequence_type.form is Form.NATIVE:
        return ir.build_call("base.iterate", sequence), sequence_type.generalize()
    element_type = sequence_type.to_form(Form.SCALAR)
    if sequence.span:
        start, end = sequence.span
        return ir.build_call("range", start, shift_integers(end, 1)), element_type.update(
            is_numpy=False
        )
    if sequence.items is not None and sequence_type.is_number:
        storages = {item.type.storage for item in sequence.items}
        storage = storages.pop() if len(storages) == 1 else "number"
        return to_argument(sequence), element_type.update(storage=storage, is_numpy=False)
    is_plain = sequence_type.is_number or not sequence_type.is_nullable
    if sequence_type.form in (Form.ARRAY, Form.SERIES) and is_plain:
        is_numpy = sequence_type.form is Form.ARRAY
        return to_argument(sequence) if sequence.items else sequence, element_type.update(
            is_numpy=is_numpy
        )
    return ir.build_call("base.iterate", sequence), element_type


def _find_model_type(context: Context, container: ValueType) -> ValueType | None:
    """Return the type of any component of a named list, if all are models of one class."""
    item = erase_sizes(join_all(context.symbols, container.parts.values()))
    return item if container.is_complete and item.form is Form.OBJECT else None


def count_subscript_uses(body: Node, name: str) -> tuple[int, int]:
    """Return how often `name` is a whole subscript in `body`, and how often it occurs at all."""
    nodes = list(iterate_nodes(body))
    calls = (node for node in iterate_nodes(body, False) if is_call(node, "[", "[["))
    subscripts = [item for call in calls for item in call.arguments[1:]]
    return subscripts.count(Name(name)), sum(isinstance(n, Name) and n.name == name for n in nodes)


def _copy_modified_variables(context: Context, body: Node) -> None:
    """Copy each shared variable that `body` changes once, before the loop."""
    for name in sorted(list_modified_names(body) - context.scope.volatile_names):
        binding = context.state.get(name)
        is_copyable = binding and binding.is_certain and binding.type.form in _IN_PLACE_FORMS
        if is_copyable and not context.is_owned(name):
            emit_assignment(context, name, build_copy(context.lower(Name(name))))


def _lower_rounds(
    context: Context, lower_round: Callable[[], object]
) -> tuple[list[ir.Statement], State | None, list[State]]:
    """Return the loop's block, the state after a round, and the states at `break`."""
    activation = context.activation
    head, pool, names = context.state, list[int](), dict[str, None]()
    for _ in range(_MAX_ROUND_COUNT):
        activation.loops.append(loop := Loop())
        try:
            block, end_state = lower_branch(context, head, lower_round)
        finally:
            activation.loops.pop()
        end_state = merge_states(context.symbols, [end_state, *loop.next_states])
        if end_state is None:
            return block, None, loop.break_states
        names |= dict.fromkeys(list_changed_names(head, end_state))
        joined = join_states(Joiner(context.symbols, pool), head, end_state, names)
        if all(joined.get(name) == head.get(name) for name in names):
            return block, end_state, loop.break_states
        head = joined
    raise NotDelegable("the types in the loop do not converge")


@register(STATEMENT_FORMS, "for")
def lower_for(context: Context, node: Call, sink: Sink) -> None:
    variable, sequence_node, body = node.arguments
    assert isinstance(variable, Name)
    name, activation = variable.name, context.activation
    sequence = context.lower(sequence_node)
    iterable, element_type = lower_iteration(context, sequence)
    context.mark_shared(sequence.aliases)
    subscript_count, use_count = count_subscript_uses(body, name)
    is_private = context.facts.free_read_counts[name] <= 0 and name not in list_assigned_names(body)
    starts_at_one = sequence.span is not None and sequence.span[0].type.number == 1
    element = ir.build_name(name).with_type(element_type, aliases=sequence.aliases)
    is_zero_based = starts_at_one and is_private and subscript_count == use_count

    def lower_round() -> None:
        context.bind_variable(name, element)
        context.lower_statement(body)

    _copy_modified_variables(context, body)
    entry_state = None if sequence.type.minimum_length else context.state
    activation.zero_based_names |= {name} if is_zero_based else set()
    try:
        block, end_state, break_states = _lower_rounds(context, lower_round)
    finally:
        activation.zero_based_names.discard(name)
    if is_zero_based and sequence.span:
        iterable = ir.build_call("range", relax(sequence.span[1]))
    target = ir.build_name(context.get_python_name(name))
    context.emit(ir.Statement(Action.FOR, None, (target, iterable), (block,)))
    merge_branches(context, [entry_state, end_state, *break_states])
    _finish_loop(context, sink)


@register(STATEMENT_FORMS, "while repeat")
def lower_while(context: Context, node: Call, sink: Sink) -> None:
    *tests, body = node.arguments
    conditions, exit_states = [ir.to_expression(True)], list[State]()

    def lower_round() -> None:
        for test in tests:
            start = len(context.activation.block)
            condition = lower_condition(context, test)
            exit_states[:] = [] if condition.type.constant is True else [dict(context.state)]
            if len(context.activation.block) > start or needs_statements(test):
                exit_statement = ir.Statement(Action.KEYWORD, "break")
                context.emit(ir.build_if(ir.build_unary("not", condition), [exit_statement]))
            else:
                conditions[0] = condition
        context.lower_statement(body)

    _copy_modified_variables(context, body)
    block, _, break_states = _lower_rounds(context, lower_round)
    context.emit(ir.Statement(Action.WHILE, None, (conditions[0],), (block,)))
    merge_branches(context, [*exit_states, *break_states])
    _finish_loop(context, sink)


def _finish_loop(context: Context, sink: Sink) -> None:
    if context.activation.is_reachable:
        emit_value(context, NONE, sink)


@register(STATEMENT_FORMS, "break next")
def lower_jump(context: Context, node: Call, sink: Sink) -> None:
    if not context.activation.loops:
        raise NotDelegable("it is outside a loop")
    loop = context.activation.loops[-1]
    (loop.break_states if node.function == "break" else loop.next_states).append(
        dict(context.state)
    )
    context.emit(ir.Statement(Action.KEYWORD, "break" if node.function == "break" else "continue"))
    context.activation.is_reachable = False
