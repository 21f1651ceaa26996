"""The insertion of rows and columns, the row names of a data frame, and `glimpse`."""

from collections.abc import Mapping
from dataclasses import replace

from pysml._rlang.syntax import Call, Name

from ... import ir
from ...analysis.scopes import DOTS
from ...analysis.types import NATIVE, UNGROUPED, Form, make_type
from ...ir import Expression
from ..context import Context, Sink
from ..evaluation_order import store_in_temporary
from ..registry import SPECIAL_FORMS, STATEMENT_FORMS, build_variadic_pairs, match_call, register
from ..statements import emit_value
from .calls import get_function_name
from .frames import ANY_COLUMN, Relation, lower_relation, register_verb
from .table_calls import (
    TEXT_COLUMN,
    call_table_function,
    get_constant_name,
    infer_common_column,
    insert_parts,
    lower_options,
    lower_value,
    omit_parts,
)
from .tibbles import NewColumns, list_keys

_POSITIONS = ("_before", "_after")


@register_verb(list_keys("add_column add_row"))
def lower_insertion(context: Context, node: Call) -> Relation:
    name = get_function_name(node)
    matched, arguments = match_call(node, "_data", DOTS, *_POSITIONS)
    relation = lower_relation(context, matched.get("_data"))
    columns, old = NewColumns.from_arguments(context, arguments), relation.type
    options = lower_options(context, matched, *_POSITIONS)
    pairs = [*build_variadic_pairs(columns.pairs, _POSITIONS), *options.items()]
    if name == "add_column":
        index = _find_index(list(old.parts), options)
        parts = insert_parts(old.parts, index or 0, columns.parts)
        is_complete = old.is_complete and columns.is_complete and index is not None
        return call_table_function(
            context, relation, "tibble.add_column", pairs, parts, is_complete, length=old.length
        )
    parts = {
        key: part.make_nullable() if columns.is_complete else ANY_COLUMN
        for key, part in old.parts.items()
    }
    for key in old.parts.keys() & columns.parts.keys():
        parts[key] = infer_common_column(context, [old.parts[key], columns.parts[key]])
    return call_table_function(context, relation, "tibble.add_row", pairs, parts, old.is_complete)


def _find_index(names: list[str], options: Mapping[str, Expression]) -> int | None:
    """Return the index among `names` at which new columns are inserted, if that is constant."""
    for option, value in options.items():
        constant = value.type.constant
        number = names.index(constant) + 1 if constant in names else value.type.number
        return None if number is None else max(int(number) - (option == "_before"), 0)
    return len(names)


@register_verb("tibble::rownames_to_column tibble::rowid_to_column")
def lower_row_labels(context: Context, node: Call) -> Relation:
    function = get_function_name(node)
    matched, _ = match_call(node, "_data", "var")
    relation = lower_relation(context, matched.get("_data"))
    options, is_text = lower_options(context, matched, "var"), function == "rownames_to_column"
    if is_text and relation.has_stale_index:
        frame = relation.call_method("reset_index", drop=True)
        relation = replace(relation.update(frame), has_stale_index=False)
    name = get_constant_name(options.get("var"), "rowname" if is_text else "rowid")
    labels = TEXT_COLUMN if is_text else make_type(Form.SERIES, "integer", False, low=1)
    old, pairs = relation.type, [("", value) for value in options.values()]
    parts = {name: labels, **old.parts}
    return call_table_function(
        context, relation, f"tibble.{function}", pairs, parts, old.is_complete, length=old.length
    )


@register_verb("tibble::column_to_rownames")
def lower_column_to_row_names(context: Context, node: Call) -> Relation:
    matched, _ = match_call(node, "_data", "var")
    relation = lower_relation(context, matched.get("_data"))
    options, old = lower_options(context, matched, "var"), relation.type
    name = get_constant_name(options.get("var"), "rowname")
    call = relation.call_function("tibble.column_to_rownames", [("", v) for v in options.values()])
    result = relation.set_columns(call, omit_parts(old.parts, [name]), old.is_complete)
    index = context.symbols.create_size()
    return Relation(
        result.update(r_class="", grouping=UNGROUPED, index=index, has_names=None).frame
    )


@register(SPECIAL_FORMS, "tibble::deframe")
def lower_deframe(context: Context, node: Call) -> Expression:
    relation = lower_relation(context, match_call(node, "x")[0].get("x"))
    old, result_type = relation.type, NATIVE
    if old.is_complete and len(old.parts) > 1:
        values = list(old.parts.values())[1]
        result_type = values.to_form(Form.SERIES, old.length, has_names=True)
    return relation.call_function("tibble.deframe", []).with_type(result_type)


@register(STATEMENT_FORMS, f"{list_keys('glimpse')} pillar::glimpse")
def lower_glimpse(context: Context, node: Call, sink: Sink) -> None:
    """R's `glimpse` returns its argument invisibly."""
    matched, _ = match_call(node, "x", "width")
    data = matched["x"]
    if sink.kind == "assign":
        context.lower_statement(data, sink)
        data = Name(sink.name)
    elif sink.kind == "return" and not isinstance(data, Name):
        data = store_in_temporary(context, data)
    value = lower_value(context, data)
    if value.type.form is Form.FRAME:
        call = ir.build_method(value.printed or value, "info")
    else:
        call = ir.build_call("base.str", value)
    context.emit(ir.build_evaluation(call))
    if sink.kind == "return":
        emit_value(context, value, sink)
