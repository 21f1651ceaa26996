"""dplyr's `arrange`."""

from collections.abc import Sequence
from dataclasses import replace

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import DOTS
from ...analysis.types import Form
from ...ir import Expression
from ..context import Context
from ..conversions import relax
from ..errors import Unsupported
from ..registry import match_call
from .calls import get_call_key, get_flag
from .column_functions import build_unary_function, lower_column_function
from .computed_columns import Groups
from .frames import Relation, lower_relation, register_verb
from .row_verbs import has_plain_rows, lower_key
from .selection import build_names


def _split_direction(context: Context, relation: Relation, node: Node) -> tuple[Node, bool]:
    """Return a key of `arrange` without its `desc` or minus sign, and whether it ascends."""
    if not isinstance(node, Call) or len(node.arguments) != 1:
        return node, True
    (operand,) = node.arguments
    column = relation.type.parts.get(operand.name) if isinstance(operand, Name) else None
    is_negated = node.function == "-" and column is not None and column.is_number
    return (
        (operand, False)
        if is_negated or get_call_key(context, node) == "dplyr::desc"
        else (node, True)
    )


@register_verb("dplyr::arrange")
def lower_arrange(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS, "_by_group", "_locale")
    relation = lower_relation(context, matched.get("_data"), allows_lists=True)
    is_by_group = get_flag(context, matched.get("_by_group"))
    if "_locale" in matched:
        raise Unsupported("the order depends on a locale")
    pairs = [_split_direction(context, relation, item) for _, item in arguments]
    if is_by_group and relation.keys is None:
        return _call_arrange(context, relation, pairs, is_by_group=True)
    pairs[:0] = ((Name(key), True) for key in relation.keys or () if is_by_group)
    return lower_sort(context, relation, pairs) if pairs else relation


def lower_sort(
    context: Context, relation: Relation, pairs: Sequence[tuple[Node, bool]]
) -> Relation:
    """Sort by the keys in `pairs`, each with whether it ascends."""
    directions = [is_ascending for _, is_ascending in pairs]
    names = [
        key.name for key, _ in pairs if isinstance(key, Name) and key.name in relation.type.parts
    ]
    options: dict[str, object] = {}
    if len(pairs) == 1 and not names and (key := _lower_sort_key(context, relation, pairs[0][0])):
        names, options["key"] = [key[0]], key[1]
    if len(set(names)) < len(pairs) or not has_plain_rows(relation):
        return _call_arrange(context, relation, pairs)
    if not all(directions):
        options["ascending"] = ir.build_list(directions) if any(directions) else False
    options |= {"kind": "stable"} if len(names) == 1 else {}
    result = relation.set_rows(context, relation.frame, relation.type.length)
    options |= {"ignore_index": True} if result.has_stale_index else {}
    frame = relation.call_method("sort_values", build_names(names), **options)
    changes = {"has_names": False, "index": result.type.length} if result.has_stale_index else {}
    return replace(result.update(frame, **changes), has_stale_index=False)


def _lower_sort_key(
    context: Context, relation: Relation, node: Node
) -> tuple[str, Expression] | None:
    """Return the column and the argument `key` of `sort_values` for a key such as `abs(x)`."""
    if not (function := lower_column_function(context, relation.type, node, 0)):
        return None
    key, parameter = relax(function.body), function.parameter
    is_column = key.type.form in (Form.SERIES, Form.ARRAY) and key.type.has_length(
        parameter.type.length
    )
    if not (is_column and key.type.is_number):
        return None
    return function.column, build_unary_function(parameter.detail, key)


def _call_arrange(
    context: Context,
    relation: Relation,
    pairs: Sequence[tuple[Node, bool]],
    is_by_group: bool = False,
) -> Relation:
    keys = [("", lower_key(context, relation, Groups(()), key)) for key, _ in pairs]
    directions = [is_ascending for _, is_ascending in pairs]
    result = relation.call_row_verb(
        context,
        "arrange",
        keys,
        ascending=None if all(directions) else ir.build_list(directions),
        _by_group=ir.to_expression(True) if is_by_group else None,
    )
    return result.update(length=relation.type.length)
