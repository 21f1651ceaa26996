"""Workspace files."""

from pysml._rlang.syntax import Call

from ... import ir
from ...analysis.descriptions import infer_result_type
from ..context import Context, Sink
from ..errors import NotDelegable
from ..registry import STATEMENT_FORMS, match_call, register
from ..statements import emit_assignment


@register(STATEMENT_FORMS, "load")
def lower_load(context: Context, node: Call, sink: Sink) -> None:
    """Assign each variable that the file had in the traced run, if they are all data."""
    descriptions = context.trace.variables
    if node is not context.root_node or not descriptions:
        raise NotDelegable("the variables in the file are unknown")
    types = {name: infer_result_type(item, context.symbols) for name, item in descriptions.items()}
    if any(item.may_hold_handle() for item in types.values()):
        raise NotDelegable("the file may hold an R object")
    path = context.lower(match_call(node, "file")[0]["file"])
    stored = ir.build_name(context.names[context.get_temporary_name(node, "stored")])
    context.emit(ir.build_assignment(stored, ir.build_call("base.readRDS", path)))
    for name, value_type in types.items():
        emit_assignment(context, name, ir.build_subscript(stored, name).with_type(value_type))
