"""The functions that evaluate an argument inside a data frame."""

from pysml._rlang.syntax import Call, Name, Node, quote_name

from ... import ir
from ...analysis.scopes import DOTS, is_call, iterate_nodes, list_assigned_names, list_read_names
from ...analysis.types import Form, Size, make_type
from ...ir import Expression
from ..columns import map_columns
from ..context import Context, Sink
from ..conversions import build_number, infer_helper_elements
from ..definitions import has_computed_data
from ..errors import Unsupported
from ..evaluation_order import store_in_temporary
from ..frame_selection import select_columns_of_rows, select_rows
from ..indices import classify_index
from ..masks import get_mask
from ..objects import OBJECT_CLASSES, ObjectClass, get_object_field
from ..registry import SPECIAL_FORMS, STATEMENT_FORMS, match_call, register
from ..statements import lower_plain_statement
from .subscripts import select_items


def _lower_data(context: Context, node: Call, data: Node) -> Expression:
    """Lower the data frame of `with`. Each column refers to it, so it must be a variable."""
    is_stored = has_computed_data(node) and data is node.arguments[0]
    return context.lower(store_in_temporary(context, data, "frame") if is_stored else data)


def _map_components(context: Context, data: Expression, body: Node) -> dict[str, Expression]:
    """Return the columns of a data frame, or the components of a list or model, in `body`."""
    if data.type.form not in (Form.DICT, Form.OBJECT) or not data.is_name:
        return map_columns(context, data, [body])
    symbols = {item.name for item in iterate_nodes(body) if isinstance(item, Name)}
    names = [name for name in list_read_names(body) if name in symbols]
    is_model = data.type.form is Form.OBJECT
    object_class = OBJECT_CLASSES.get(data.type.r_class, ObjectClass())
    parts = object_class.fields if is_model else data.type.parts
    # R's model may have components that pysml lacks, and those would hide a variable.
    if (is_model or not data.type.is_complete) and not parts.keys() >= set(names):
        raise Unsupported("a name may be a component or a variable")
    if is_model:
        return {name: get_object_field(context, data, name) for name in names}
    return {
        name: ir.build_subscript(data, name).with_type(parts[name]).as_view(data)
        for name in names
        if name in parts
    }


@register(SPECIAL_FORMS, "with")
def lower_with(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "data", "expr")
    columns = _map_components(context, _lower_data(context, node, matched["data"]), matched["expr"])
    with context.overlay_names(columns):
        return context.lower(matched["expr"])


@register(STATEMENT_FORMS, "with")
def lower_with_block(context: Context, node: Call, sink: Sink) -> None:
    matched, _ = match_call(node, "data", "expr")
    body = matched["expr"]
    if not is_call(body, "{") or list_assigned_names(body):
        lower_plain_statement(context, node, sink)
        return
    frame = _lower_data(context, node, matched["data"])
    with context.overlay_names(_map_components(context, frame, body)):
        context.lower_statement(body, sink)


@register(SPECIAL_FORMS, "subset")
def lower_subset(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "x", "subset", "select")
    result = context.lower(matched["x"])
    if "subset" in matched:
        result = _filter_rows(context, result, matched["subset"])
    if "select" not in matched:
        return result
    if not (result.type.is_complete and result.type.width):
        raise Unsupported("the columns are unknown")
    positions = {name: build_number(k, True) for k, name in enumerate(result.type.parts, 1)}
    with context.overlay_names(positions):
        columns = classify_index(context, context.lower(matched["select"]), result.type.width)
    selected = select_columns_of_rows(result, columns)
    return selected or select_items(context, node, result, [columns], {})


def _filter_rows(context: Context, frame: Expression, node: Node) -> Expression:
    """Unlike `[`, `subset` drops the rows for which the condition is NA."""
    with context.overlay_names(map_columns(context, frame, [node])):
        condition = context.lower(node)
    mask = get_mask(condition)
    if mask is None or mask.type.form not in (Form.ARRAY, Form.SERIES):
        length = condition.type.length if condition.type.is_vector else None
        mask_type = make_type(Form.ARRAY, "logical", False, length=length)
        mask = ir.build_call("base.is_true", condition).with_type(mask_type)
    labels = frame.type.index or context.symbols.create_size()
    return select_rows(context, frame, classify_index(context, mask, frame.type.length, labels))


@register(SPECIAL_FORMS, "transform")
def lower_transform(context: Context, node: Call) -> Expression:
    matched, changes = match_call(node, "_data", DOTS)
    frame = result = context.lower(matched["_data"])
    columns = map_columns(context, frame, [item for _, item in changes])
    for name, item in changes:
        with context.overlay_names(columns):
            value = context.lower(item)
        is_column = value.type.is_vector or value.type.form is Form.NATIVE
        if not (name and quote_name(name) == name and is_column):
            raise Unsupported("the new column is no vector")
        parts = {**result.type.parts, name: infer_helper_elements(value.type).to_form(Form.SERIES)}
        result_type = result.type.update(
            parts=parts, width=result.type.width and Size.from_constant(len(parts)), identity=None
        )
        result = ir.build_call("base.set_field", result, name, value).with_type(result_type)
    return result
