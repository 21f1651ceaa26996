"""The lowering of a statement, and what happens to its value."""

from dataclasses import replace

from pysml._rlang.syntax import Call, Name, Node

from .. import ir
from ..analysis.scopes import is_call, list_assigned_names
from ..analysis.types import NATIVE, Form
from ..ir import Action, Expression, Operation
from .context import DISCARD, Context, Sink
from .conversions import NONE, relax, to_argument
from .delegation import (
    delegate_expression,
    delegate_statement,
    is_data_in_loop,
    set_delegation_method,
)
from .errors import NotDelegable, Unsupported
from .expressions import find_function_variable
from .ggplot.types import build_show
from .housekeeping import is_housekeeping
from .registry import STATEMENT_FORMS, get_function_key, register

_AUGMENTED_OPERATORS = ("+", "-", "*", "/")
_COPYABLE_FORMS = (Form.ARRAY, Form.SERIES, Form.MATRIX, Form.FRAME, Form.LIST, Form.DICT)
_INVISIBLE_FUNCTIONS = ("<-", "<<-", "invisible", "print", "for", "while", "repeat")


def lower_statement(context: Context, node: Node, sink: Sink) -> None:
    """Emit `node`, and pass its value to `sink`."""
    activation = context.activation
    start, is_compound = len(activation.block), is_call(node, "{", "if", "for", "while", "repeat")
    # Copying the state for each simple statement would take quadratic time.
    names = list_assigned_names(node)
    previous = {name: activation.state.get(name) for name in names}
    state = dict(activation.state) if is_compound else activation.state
    try:
        if id(node) in context.plan.delegated_statements:
            raise NotDelegable("its native translation failed")
        _lower_natively(context, node, sink)
    except (NotDelegable, Unsupported):
        del activation.block[start:]
        activation.state, activation.is_reachable = state, True
        for name, binding in previous.items():
            state.pop(name, None)
            state |= {name: binding} if binding else {}
        _delegate(context, node, sink, names)
    for index in range(start, len(activation.block)):
        if activation.block[index].origin is None:
            activation.block[index] = replace(activation.block[index], origin=id(node))


def emit_value(context: Context, value: Expression, sink: Sink) -> None:
    """Emit the statement that passes `value` to `sink`."""
    is_void = value.type.form is Form.NULL
    if sink.kind == "assign":
        emit_assignment(context, sink.name, value)
    elif sink.kind == "return":
        if is_void:
            emit_value(context, value, DISCARD)
        context.emit(ir.Statement(Action.RETURN, None, () if is_void else (value,)))
        context.activation.result_types.append(value.type)
        context.activation.is_reachable = False
    elif value.operation is Operation.DELEGATION:
        method = "run" if sink.kind == "print" else value.detail.method
        context.emit(ir.build_evaluation(set_delegation_method(value, method)))
    elif sink.kind == "print" and not is_void:
        emit_print(context, value)
    elif not (value.is_literal or value.is_name):
        context.emit(ir.build_evaluation(relax(value)))


def emit_print(context: Context, value: Expression) -> None:
    """Emit the statement that prints `value`, or draws it if it is a plot."""
    call = build_show(context, value) or ir.build_call("print", value.printed or relax(value))
    context.emit(ir.build_evaluation(call))


def emit_assignment(context: Context, name: str, value: Expression) -> None:
    """Emit `name = value`."""
    value = to_argument(value) if name in context.facts.label_list_names else value
    value = value.attributes or value
    if value.type.form is Form.FOREIGN and is_data_in_loop(context, name):
        value = value.with_type(NATIVE)
    value = build_copy(value) if _needs_copy(context, name, value) else value
    emit_store(context, context.bind_variable(name, value), value)


def emit_store(context: Context, target: Expression, value: Expression) -> None:
    """Emit `target = value`, or an augmented assignment if that updates a scalar."""
    is_arithmetic = value.operation is Operation.BINARY and value.detail in _AUGMENTED_OPERATORS
    if is_arithmetic and value.operands[0] == target and value.type.is_scalar:
        context.emit(ir.build_assignment(target, value.operands[1], value.detail))
    else:
        context.emit(ir.build_assignment(target, value))


def _needs_copy(context: Context, name: str, value: Expression) -> bool:
    """A copy at the assignment reads better than one before the first change."""
    if not (value.aliases - {name} and value.type.form in _COPYABLE_FORMS):
        return False
    if value.is_name:
        return not context.facts.modified_names.isdisjoint([name, *value.aliases])
    is_view = value.operation in (Operation.SUBSCRIPT, Operation.ATTRIBUTE)
    return is_view and name in context.facts.modified_names


def build_copy(value: Expression) -> Expression:
    # The `copy` method of a dict or list drops a subclass.
    is_subclass = value.type.form is Form.DICT and bool(value.type.r_class)
    copy = ir.build_call("copy", value) if is_subclass else ir.build_method(value, "copy")
    return copy.with_type(value.type)


def is_invisible(context: Context, node: Node, depth: int = 0) -> bool:
    """Return whether R does not print the value of `node`, as far as its syntax shows."""
    while is_call(node, "{", "return", "if") and node.arguments:
        node = node.arguments[-1]
    if not isinstance(node, Call):
        return False
    definitions = context.facts.effects.definitions.get(node.function, []) if depth < 3 else []
    return node.function in _INVISIBLE_FUNCTIONS or any(
        is_invisible(context, definition.arguments[-1], depth + 1) for definition in definitions
    )


def _lower_natively(context: Context, node: Node, sink: Sink) -> None:
    if sink.kind in ("discard", "print") and is_housekeeping(context, node, sink.kind == "print"):
        return
    if isinstance(node, Call) and not find_function_variable(context, node.function):
        key = get_function_key(context, node.function)
        STATEMENT_FORMS.get(key, lower_plain_statement)(context, node, sink)
    else:
        lower_plain_statement(context, node, sink)


def lower_plain_statement(context: Context, node: Node, sink: Sink) -> None:
    """Lower `node` as an expression, and pass its value to `sink`."""
    if sink.kind == "print" and node is not context.visible_node and is_invisible(context, node):
        sink = DISCARD
    context.assigned_name = sink.name
    context.discarded_node = node if sink.kind == "discard" else None
    emit_value(context, context.lower(node), sink)


def _delegate(context: Context, node: Node, sink: Sink, assigned_names: list[str]) -> None:
    value_node = node
    target, value = node.arguments if is_call(node, "<-") else (None, node)
    if isinstance(target, Name) and sink.kind != "return" and not list_assigned_names(value):
        value_node, sink = value, Sink("assign", target.name)
    if is_call(value_node, "function"):
        context.plan.delegated_functions.add(id(value_node))
        context.plan.delegated_statements.discard(id(node))
    if value_node is not node or not assigned_names:
        emit_value(context, delegate_expression(context, value_node), sink)
    elif context.scope.parent or context.activation.loops or node is not context.root_node:
        # `run` uses R's global environment, which only suits a top-level statement.
        raise NotDelegable("it assigns variables")
    else:
        changed_names = context.trace.variables if context.trace.has_run else assigned_names
        delegate_statement(context, node, changed_names)


def list_comments(context: Context, first_line: int, last_line: int) -> list[ir.Statement]:
    comments = context.facts.program.comments
    lines = (line for line in range(first_line, last_line) if line in comments)
    return [ir.Statement(Action.COMMENT, comments[line]) for line in lines]


def attach_comments(context: Context, start: int, first_line: int, last_line: int) -> None:
    """Add the comments on a statement's own lines to its translation from index `start`."""
    block = context.activation.block
    written = {s.detail for s in ir.iterate_statements(block[start:]) if s.action is Action.COMMENT}
    written |= {statement.comment for statement in ir.iterate_statements(block[start:])}
    expressions = ir.iterate_expressions(block[start:])
    codes = [item.detail.code for item in expressions if item.operation is Operation.DELEGATION]
    comments = [
        comment
        for comment in list_comments(context, first_line, last_line + 1)
        if comment.detail not in written and not any(comment.detail in code for code in codes)
    ]
    is_simple = len(block) > start and not block[-1].list_blocks()
    if len(comments) == 1 and is_simple and block[-1].action is not Action.COMMENT:
        block[-1] = replace(block[-1], comment=comments[0].detail)
    elif not any(item.action is Action.DEFINE for item in block[start:]):
        block[start:start] = comments


@register(STATEMENT_FORMS, "{")
def lower_block(context: Context, node: Call, sink: Sink) -> None:
    line_ranges, previous_line = context.facts.program.line_ranges, None
    if not node.arguments:
        emit_value(context, NONE, sink)
    for child in node.arguments:
        first_line, last_line = line_ranges.get(id(child), (0, -1))
        if previous_line is None:
            previous_line = _find_opening_line(context, first_line)
        context.emit(*list_comments(context, previous_line + 1, first_line))
        start = len(context.activation.block)
        context.lower_statement(child, sink if child is node.arguments[-1] else DISCARD)
        attach_comments(context, start, max(first_line, previous_line + 1), last_line)
        previous_line = max(previous_line, last_line)
        if not context.activation.is_reachable:
            break


def _find_opening_line(context: Context, line: int) -> int:
    """Return the last line before `line` that has code."""
    lines = context.facts.program.lines
    line -= 1
    while line > 0 and lines[line - 1].strip()[:1] in ("", "#"):
        line -= 1
    return line


@register(STATEMENT_FORMS, "invisible suppressWarnings suppressMessages")
@register(STATEMENT_FORMS, "suppressPackageStartupMessages")
def lower_wrapper(context: Context, node: Call, sink: Sink) -> None:
    if node.function == "invisible" and sink.kind == "print":
        sink = DISCARD
    if node.arguments:
        context.lower_statement(node.arguments[0], sink)
    else:
        emit_value(context, NONE, sink)


@register(STATEMENT_FORMS, "return")
def lower_return(context: Context, node: Call, sink: Sink) -> None:
    if context.scope.parent is None:
        raise NotDelegable("it returns outside a function")
    if node.arguments:
        context.lower_statement(node.arguments[0], Sink("return"))
    else:
        emit_value(context, NONE, Sink("return"))
