"""tidyr's `nest` and `unnest`. A column of lists has the type of a list of its cells."""

from pysml._rlang.syntax import Call, Node

from ...analysis.scopes import DOTS
from ...analysis.types import Form, ValueType
from ..context import Context
from ..conversions import infer_helper_elements
from ..errors import Unsupported
from ..registry import Pairs, match_call
from .frames import Relation, get_list_columns, lower_relation, register_verb
from .table_calls import (
    call_table_function,
    insert_parts,
    lower_column_dots,
    mark_as_tibble,
    omit_parts,
)
from .vector_calls import make_tibble_type


@register_verb("tidyr::nest")
def lower_nest(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS, "_by")
    relation = lower_relation(context, matched.get("_data"))
    old = relation.type
    name, inner_names, pairs = _lower_nested_columns(
        context, relation, arguments, matched.get("_by")
    )
    cells = make_tibble_type(context, {key: old.parts[key] for key in inner_names})
    cells = cells.update(length=None, index=None)  # They differ between the cells.
    parts = omit_parts(old.parts, inner_names) | {
        name: ValueType(Form.LIST, item=cells, is_complete=True)
    }
    length = context.symbols.create_size(min(old.minimum_length, 1))
    return mark_as_tibble(
        call_table_function(context, relation, "tidyr.nest", pairs, parts, True, length=length)
    )


def _lower_nested_columns(
    context: Context, relation: Relation, arguments: list[tuple[str, Node]], by: Node | None
) -> tuple[str, list[str], Pairs]:
    """Return the name of the new column, those of the nested ones, and the arguments for both."""
    frame, selections = relation.type, [*arguments, *([("_by", by)] if by else [])]
    if not (frame.is_complete and relation.has_plain_groups) or len(selections) > 1:
        raise Unsupported("the nested columns are unknown")
    if not selections:
        return "data", list(omit_parts(frame.parts, relation.keys or ())), []
    keyword, code = selections[0]
    selection = lower_column_dots(context, relation, [("", code)])
    if selection.names is None or not keyword or keyword.startswith("."):
        raise Unsupported("the nested columns are unknown")
    pairs = [(keyword, selection.to_selector())]
    if by:
        return "data", list(omit_parts(frame.parts, selection.names)), pairs
    return keyword, selection.names, pairs


@register_verb("tidyr::unnest")
def lower_unnest(context: Context, node: Call) -> Relation:
    matched, _ = match_call(node, "data", "cols")
    relation = lower_relation(context, matched.get("data"), allows_lists=True)
    old, lists = relation.type, get_list_columns(relation.type)
    selection = lower_column_dots(
        context, relation, [("", matched["cols"])] if "cols" in matched else []
    )
    names = selection.names or []
    if len(names) != 1 or names[0] not in lists:
        raise Unsupported("it does not select one column of lists")
    cell = lists[names[0]].get_item_type()
    if not (cell.is_vector or cell.form is Form.FRAME):
        raise Unsupported("the cells may be neither vectors nor data frames")
    inner = {names[0]: infer_helper_elements(cell)} if cell.is_vector else cell.parts
    # Without any row, there is no cell to take the columns from.
    columns = {
        k: part.to_form(Form.SERIES, bound=None) for k, part in inner.items() if old.minimum_length
    }
    is_complete = old.is_complete and bool(columns) and (cell.is_vector or cell.is_complete)
    parts = insert_parts(omit_parts(old.parts, names), list(old.parts).index(names[0]), columns)
    pairs = [("", selection.to_selector())]
    return mark_as_tibble(
        call_table_function(context, relation, "tidyr.unnest", pairs, parts, is_complete)
    )
