"""dplyr's verbs that reduce each group to a row."""

from dataclasses import replace

from pysml._rlang.syntax import Call, Constant, Node

from ... import ir
from ...analysis.scopes import DOTS, get_string, list_read_names
from ...analysis.types import NUMERIC_ELEMENTS, ONE, UNGROUPED
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..registry import get_function_key, match_call
from .across import Across, Assignments
from .aggregations import Aggregation, build_groupby, match_aggregation
from .column_functions import lower_column_function
from .computed_columns import ColumnBuilder, Groups, convert_for_pandas
from .data_masks import DataMask
from .frames import ANY_COLUMN, TIBBLE, Relation, lower_relation, register_verb

_AGG_PARAMETERS = ("func", "engine", "engine_kwargs", "self")


@register_verb("dplyr::summarise dplyr::summarize dplyr::reframe")
def lower_summarise(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS, "_by", "_groups")
    relation = lower_relation(context, matched.get("_data"))
    groups = Groups.from_argument(context, relation, matched.get("_by"))
    if get_function_key(context, node.function) == "dplyr::reframe":
        return _call_summary_verb(context, relation, arguments, groups, "reframe", "drop")
    kept = get_string(matched.get("_groups", Constant("drop_last")))
    if kept not in ("drop_last", "drop", "keep"):
        raise Unsupported("the result has an unknown grouping")
    return summarise_groups(context, relation, arguments, groups, kept)


def summarise_groups(
    context: Context, relation: Relation, arguments: Assignments, groups: Groups, kept: str
) -> Relation:
    """Lower `summarise`. `kept` is its argument `.groups`."""
    builder, result = ColumnBuilder(context, relation.type, groups), None
    with context.collect_block() as comments:
        if groups.keys and not groups.keeps_empty and relation.is_class_known:
            result = _aggregate_groups(relation, builder, arguments)
        elif groups.keys == () and relation.is_class_known:
            result = _aggregate_rows(relation, builder, arguments)
    if result is None:
        return _call_summary_verb(context, relation, arguments, groups, "summarise", kept)
    context.emit(*comments)
    # pandas gives a plain DataFrame, even for a `GroupedTibble`.
    frame = _set_summary_type(context, relation.update(result), builder, kept).frame
    return Relation(frame, has_class=relation.type.r_class != TIBBLE)


def _aggregate_rows(
    relation: Relation, builder: ColumnBuilder, arguments: Assignments
) -> Expression | None:
    """Return a DataFrame with one row, if each assignment gives one number from the columns."""
    source = relation.frame
    mask = DataMask.for_frame(builder.context, relation.type, source if source.is_name else None)
    columns = {}
    for name, node in builder.iterate_assignments(arguments):
        if isinstance(node, Across) or not set(builder.names).isdisjoint(list_read_names(node)):
            return None
        if name in columns or not (value := _to_number(mask.lower(node))):
            return None
        columns[name] = ir.build_list([value])
        builder.set_column(name, value.type)
    if not columns:
        return None
    table = ir.build_call("pd.DataFrame", ir.build_dict(columns))
    return (
        table if source.is_name else relation.call_method("pipe", mask.build_function(table, True))
    )


def _to_number(value: Expression) -> Expression | None:
    """Return `value` in the form that pandas stores as R does, if it is one number."""
    if not (value.type.is_scalar and value.type.element in NUMERIC_ELEMENTS):
        return None
    return value if value.type.is_numpy else convert_for_pandas(value, value.type)


def _aggregate_groups(
    relation: Relation, builder: ColumnBuilder, arguments: Assignments
) -> Expression | None:
    """Return pandas' `agg`, if each assignment is a statistic of one column."""
    keys, aggregations = builder.groups.keys or (), dict[str, Aggregation]()
    for name, node in builder.iterate_assignments(arguments, expands_all=True):
        if isinstance(node, Across) or name in (*keys, *builder.names, *_AGG_PARAMETERS):
            return None
        aggregation = match_aggregation(builder.context, builder.frame, node, keys, name)
        aggregation = aggregation or _lower_aggregation(builder, node)
        if aggregation is None or aggregation.column in builder.names:
            return None
        aggregations[name] = aggregation
        # Without any row, pandas calls no function, and keeps the dtype of the column.
        has_type = aggregation.function.is_literal or relation.type.minimum_length > 0
        any_numbers = aggregation.type.update(element="numeric", storage="number")
        builder.set_column(name, aggregation.type if has_type else any_numbers)
    options = {"as_index": False} | ({"sort": False} if builder.groups.by else {})
    return _build_agg(build_groupby(relation.frame, keys, **options), aggregations)


def _lower_aggregation(builder: ColumnBuilder, node: Node) -> Aggregation | None:
    """Return the aggregation for an expression of one column, such as `sd(x) / sqrt(n())`."""
    function = lower_column_function(builder.context, builder.frame, node, 1)
    if function is None or not (value := _to_number(function.body)):
        return None
    return Aggregation(
        function.column, ir.build_lambda([function.parameter.detail], value), value.type
    )


def _build_agg(groups: Expression, aggregations: dict[str, Aggregation]) -> Expression | None:
    if not aggregations:
        return None
    function, *others = (item.function for item in aggregations.values())
    keeps_names = all(name == item.column for name, item in aggregations.items())
    if keeps_names and others and function.is_literal and all(f == function for f in others):
        columns = ir.build_subscript(groups, ir.build_list(aggregations))
        return ir.build_method(columns, function.detail)
    pairs = [(name, ir.build_tuple(a.column, a.function)) for name, a in aggregations.items()]
    return ir.build_general_call(ir.build_attribute(groups, "agg"), pairs)


def _call_summary_verb(
    context: Context,
    relation: Relation,
    arguments: Assignments,
    groups: Groups,
    verb: str,
    kept: str,
) -> Relation:
    builder = ColumnBuilder(context, relation.type, groups)
    pairs = builder.lower_for_groups(arguments, is_summary=True)
    has_option = verb == "summarise" and kept != "drop_last" and relation.keys != ()
    result = relation.call_verb(
        verb, pairs, _by=groups.by, _groups=ir.to_expression(kept) if has_option else None
    )
    result = replace(result, has_stale_index=False)
    return _set_summary_type(context, result, builder, kept, has_one_row=verb == "summarise")


def _set_summary_type(
    context: Context, result: Relation, builder: ColumnBuilder, kept: str, has_one_row: bool = True
) -> Relation:
    groups, columns, grouping = builder.groups, builder.frame.parts, result.type.grouping
    parts = {key: columns.get(key, ANY_COLUMN) for key in groups.keys or ()}
    if groups.keeps_empty:
        parts = {key: part.make_nullable() for key, part in parts.items()}
    parts |= {name: columns[name] for name in builder.names}
    is_complete = groups.keys is not None and not builder.has_unknown_names
    if kept == "drop" or groups.by:
        grouping = UNGROUPED
    elif grouping and kept == "drop_last":
        grouping = replace(grouping, names=grouping.names[:-1]) if grouping.names[1:] else UNGROUPED
    length = ONE if groups.keys == () and has_one_row else context.symbols.create_size()
    result = result.set_columns(result.frame, parts, is_complete)
    return result.update(length=length, index=length, has_names=False, grouping=grouping)
