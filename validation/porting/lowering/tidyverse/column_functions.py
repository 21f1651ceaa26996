"""Expressions of one numeric column, as the functions of a Series that pandas' methods take."""

from typing import NamedTuple

from pysml._rlang.syntax import Node

from ... import ir
from ...analysis.scopes import iterate_calls, list_read_names
from ...analysis.types import NUMERIC_ELEMENTS, Form, ValueType, make_count_type
from ...ir import Expression
from ..context import Context
from .calls import get_call_key
from .data_masks import DataMask

_MASK_READING_NAMES = {".data", "row_number", "across", "c_across", "if_any", "if_all"}


class ColumnFunction(NamedTuple):
    """The `body` of a function whose `parameter` is some rows of `column`."""

    column: str
    parameter: Expression
    body: Expression


def lower_column_function(
    context: Context, frame: ValueType, node: Node, minimum_length: int
) -> ColumnFunction | None:
    """Lower `node`, if it reads one numeric column of `frame` and at most its length."""
    names = {name.rpartition(":")[2] for name in list_read_names(node)}
    columns = [name for name in frame.parts if name in names]
    is_plain = names.isdisjoint(_MASK_READING_NAMES) and not context.facts.effects.has_effects(node)
    if not (is_plain and frame.is_complete and len(columns) == 1):
        return None
    if (elements := frame.parts[columns[0]]).element not in NUMERIC_ELEMENTS:
        return None
    length, index = context.symbols.create_size(minimum_length), context.symbols.create_size()
    depth = len(context.activation.overlays) or ""
    parameter = ir.build_name(context.names.find_free_name(f"x{depth}", f"values{depth}"))
    series = elements.to_form(Form.SERIES, length, index=index, has_names=False)
    parameter = parameter.with_type(series, aliases=ir.SHARED)
    count = ir.build_call("len", parameter).with_type(make_count_type(length))
    calls = (call for call in iterate_calls(node) if get_call_key(context, call) == "dplyr::n")
    mask = DataMask.for_frame(context, frame)
    with (
        mask.enter([node]),
        context.overlay_names({columns[0]: parameter}),
        context.substitute_nodes({id(call): count for call in calls}),
    ):
        body = mask.check_expression(context.lower(node))
    return ColumnFunction(columns[0], parameter, body)


def build_unary_function(parameter: str, body: Expression) -> Expression:
    """Return `lambda parameter: body`, or the function to which that only passes its argument."""
    is_forwarding = body.operation is ir.Operation.CALL and body.detail == ("",)
    uses = [item for item in body.iterate_tree() if item == ir.build_name(parameter)]
    if is_forwarding and uses == [body.operands[1]]:
        return body.operands[0]
    return ir.build_lambda([parameter], body)
