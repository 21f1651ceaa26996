"""Temporary variables that keep R's order of evaluation where Python's would differ."""

from pysml._rlang.syntax import Call, Name, Node

from ..analysis.scopes import list_assigned_names
from .context import Context, Sink
from .definitions import needs_statements


def is_order_dependent(context: Context, first: Node, second: Node) -> bool:
    """Return whether it matters that `first` is evaluated before `second`."""
    effects = context.facts.effects
    if not set(list_assigned_names(second)).isdisjoint(effects.list_reachable_names(first)):
        return True
    if effects.has_effects(first) and effects.has_effects(second):
        return True
    return effects.may_change(first, second) or effects.may_change(second, first)


def store_in_temporary(context: Context, node: Node, stem: str = "value") -> Name:
    """Emit the evaluation of `node`, and return the variable that has its value."""
    name = context.get_temporary_name(node, stem)
    context.scope.local_names.add(name)
    context.lower_statement(node, Sink("assign", name))
    return context.synthesize((id(node), "temporary"), lambda: Name(name))


def order_operands(context: Context, call: Call) -> Call:
    """An operand's statements precede the whole call, so store the earlier operands before them."""
    hoisted = {k: node for k, node in enumerate(call.arguments) if k and needs_statements(node)}
    if not hoisted or context.activation.overlays:
        return call
    operands = tuple(
        store_in_temporary(context, node)
        if any(k > position and is_order_dependent(context, node, hoisted[k]) for k in hoisted)
        else node
        for position, node in enumerate(call.arguments)
    )
    if operands == call.arguments:
        return call
    ordered = context.synthesize(
        (id(call), "ordered"), lambda: Call(call.function, operands, call.keywords)
    )
    context.facts.observed_ids.add(id(ordered))
    return ordered
