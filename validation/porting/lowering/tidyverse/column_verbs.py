"""dplyr's verbs that compute, select or rename columns."""

from dataclasses import replace

from pysml._rlang.syntax import Call, Constant, Name, Node
from pysml.r.dplyr._columns import add_missing_keys, apply_new_names, move_columns

from ... import ir
from ...analysis.scopes import DOTS, get_string
from ...analysis.types import NATIVE, Form, ValueType, make_type
from ...ir import Expression
from ..context import Context
from ..definitions import lower_callback
from ..errors import Unsupported
from ..frame_selection import extract_column
from ..registry import SPECIAL_FORMS, Pairs, match_call, register
from .across import Across, Assignments
from .aggregations import assume_column
from .column_functions import build_unary_function
from .computed_columns import ColumnBuilder, Groups, convert_for_pandas
from .data_masks import DataMask
from .frames import (
    ANY_COLUMN,
    Relation,
    get_list_columns,
    lower_relation,
    register_verb,
    reject_list_columns,
)
from .lambdas import to_function_node
from .selection import Selection, build_names, lower_selection, lower_selector


def add_columns(
    context: Context, relation: Relation, arguments: Assignments, groups: Groups
) -> tuple[Relation, list[str] | None]:
    """Lower the assignments of `mutate`, and return the names of their columns if known."""
    builder = ColumnBuilder(context, relation.type, groups)
    with context.collect_block() as comments:
        result = _assign_columns(relation, builder, arguments)
    if result is None:
        builder = ColumnBuilder(context, relation.type, groups)
        result = relation.call_verb("mutate", builder.lower_for_groups(arguments), _by=groups.by)
    else:
        context.emit(*comments)
    result = result.set_columns(result.frame, builder.frame.parts, builder.frame.is_complete)
    return result, None if builder.has_unknown_names else builder.names


def _assign_columns(
    relation: Relation, builder: ColumnBuilder, arguments: Assignments
) -> Relation | None:
    """Lower the assignments to pandas' `assign` and `drop`, if all of them have that form."""
    context, frame, pairs = builder.context, relation.frame, Pairs()

    def finish_call() -> Expression:
        return ir.build_general_call(ir.build_attribute(frame, "assign"), pairs) if pairs else frame

    for name, node in builder.iterate_assignments(arguments):
        if isinstance(node, Name) and node.name == name and name in builder.frame.parts:
            builder.set_column(name, builder.frame.parts[name])
            continue
        # Assigning a key would regroup the rows for the following expressions.
        if isinstance(node, Across) or name in ("self", *(builder.groups.keys or ())):
            return None
        if node == Constant(None) and name in builder.frame.parts:
            frame, pairs = ir.build_method(finish_call(), "drop", columns=name), []
            builder.set_column(name, None)
            continue
        mask = DataMask.for_frame(context, builder.frame)
        value = builder.groups.lower_in_frame(mask, node)
        if value is None or (column := _convert_column(value, mask)) is None:
            return None
        if name in dict(pairs):
            frame, pairs = finish_call(), []
        pairs.append((name, mask.build_function(column, context.facts.effects.has_effects(node))))
        builder.set_column(name, (value if value.type.form is Form.LIST else column).type)
    return relation.update(finish_call())


def _convert_column(value: Expression, mask: DataMask) -> Expression | None:
    """Return `value` in a form that pandas assigns as R does, or None if it may not have one."""
    frame = mask.variable
    if value.type.form is not Form.LIST:
        return convert_for_pandas(value, frame.type)
    if not value.type.has_length(frame.type.length):
        return None
    if value.operation is ir.Operation.COMPREHENSION and len(value.detail) == 1:
        cells, item = value.operands
        for name in get_list_columns(frame.type):
            if cells == mask.get_column(name):
                function = build_unary_function(value.detail[0], item)
                return ir.build_method(ir.build_subscript(frame, name), "map", function)
    index = ir.build_attribute(frame, "index")
    return ir.build_call("pd.Series", value, index, dtype=ir.build_name("object"))


@register_verb("dplyr::mutate")
def lower_mutate(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS, "_by", "_keep", "_before", "_after")
    source = lower_relation(context, matched.get("_data"), allows_lists=True)
    groups = Groups.from_argument(context, source, matched.get("_by"))
    kept = get_string(matched.get("_keep", Constant("all")))
    if kept is None:
        raise Unsupported("the kept columns are computed")
    result, names = add_columns(context, source, arguments, groups)
    if not matched.keys() & {"_keep", "_before", "_after"}:
        return result
    is_known = kept in ("all", "none") and source.type.is_complete
    if names is None or groups.keys is None or not is_known:
        options = _lower_anchors(context, result.type, matched)
        pairs = ColumnBuilder(context, source.type, groups).lower_for_groups(arguments)
        selectors = {key: anchor.to_selector() for key, anchor in options.items()}
        keep = None if kept == "all" else ir.to_expression(kept)
        result = source.call_verb("mutate", pairs, _by=groups.by, _keep=keep, **selectors)
        return result.forget_columns()
    if matched.keys() & {"_before", "_after"}:
        added = [("", Constant(name)) for name in names if name not in source.type.parts]
        result = _move_columns(
            context, result, lower_selection(context, result.type, added), matched
        )
    columns = [
        name for name in result.type.parts if kept == "all" or name in (*groups.keys, *names)
    ]
    return select_known_columns(result, dict(zip(columns, columns, strict=True)))


@register_verb("dplyr::transmute")
def lower_transmute(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS)
    source = lower_relation(context, matched.get("_data"), allows_lists=True)
    result, names = add_columns(
        context, source, arguments, Groups.from_argument(context, source, None)
    )
    if names is None:
        builder = ColumnBuilder(context, source.type, Groups.from_argument(context, source, None))
        return source.call_verb("transmute", builder.lower_for_groups(arguments)).forget_columns()
    return _select_columns(
        result, lower_selection(context, result.type, [("", Constant(name)) for name in names])
    )


def select_known_columns(relation: Relation, columns: dict[str, str]) -> Relation:
    """Select `columns`, which has their present names by new name and includes any keys."""
    old = relation.type
    renamed = {present: new for new, present in columns.items() if new != present}
    names, frame = list(columns.values()), relation.frame
    dropped = [name for name in old.parts if name not in names]
    is_ordered = old.is_complete and names == [name for name in old.parts if name in names]
    if (
        len(set(names)) < len(names)
        or not relation.has_plain_groups
        or (renamed and relation.is_marked)
    ):
        pairs = [
            ("" if new == name else new, ir.to_expression(name)) for new, name in columns.items()
        ]
        relation = relation.call_verb("select", pairs)
        frame, renamed = relation.frame, {}
    elif not is_ordered or len(dropped) >= len(names):
        frame = ir.build_subscript(frame, ir.build_list(names)).as_view(frame)
    elif dropped:
        frame = relation.call_method("drop", columns=build_names(dropped))
    frame = ir.build_method(frame, "rename", columns=ir.build_dict(renamed)) if renamed else frame
    parts = {new: old.parts.get(name, ANY_COLUMN) for new, name in columns.items()}
    return _rename_keys(relation.set_columns(frame, parts, relation.keys is not None), columns)


def _rename_keys(relation: Relation, columns: dict[str, str]) -> Relation:
    if not (grouping := relation.type.grouping):
        return relation
    new_names = {present: new for new, present in reversed(columns.items())}
    return relation.update(
        grouping=replace(grouping, names=tuple(new_names.get(key, key) for key in grouping.names))
    )


def _forget_names(relation: Relation) -> Relation:
    """After a selection at run time, a key may have any name."""
    reject_list_columns(relation.type)
    result = relation.set_columns(relation.frame, {}, False)
    return result.update(grouping=None) if relation.keys else result


def _select_columns(relation: Relation, selection: Selection) -> Relation:
    excluded = selection.list_excluded_names()
    if selection.columns is not None:
        return select_known_columns(
            relation, add_missing_keys(selection.columns, list(relation.keys or ()))
        )
    if excluded and relation.has_plain_groups and set(excluded).isdisjoint(relation.keys or ()):
        parts = {name: part for name, part in relation.type.parts.items() if name not in excluded}
        return relation.set_columns(
            relation.call_method("drop", columns=build_names(excluded)), parts, False
        )
    return _forget_names(relation.call_verb("select", selection.arguments))


@register_verb("dplyr::select")
def lower_select(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS)
    relation = lower_relation(context, matched.get("_data"), allows_lists=True)
    return _select_columns(relation, lower_selection(context, relation.type, arguments))


@register_verb("dplyr::rename")
def lower_rename(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS)
    relation = lower_relation(context, matched.get("_data"), allows_lists=True)
    old, selection = relation.type, lower_selection(context, relation.type, arguments)
    if selection.columns is None:
        return _forget_names(relation.call_verb("rename", selection.arguments))
    columns = apply_new_names(
        list(dict.fromkeys([*old.parts, *selection.columns.values()])), selection.columns
    )
    if relation.is_marked:
        frame = relation.call_verb("rename", selection.arguments).frame
    else:
        renamed = {present: new for new, present in selection.columns.items()}
        frame = relation.call_method("rename", columns=ir.build_dict(renamed))
    parts = {new: old.parts.get(name, ANY_COLUMN) for new, name in columns.items()}
    return _rename_keys(relation.set_columns(frame, parts, old.is_complete), columns)


@register_verb("dplyr::rename_with")
def lower_rename_with(context: Context, node: Call) -> Relation:
    matched, extra_arguments = match_call(node, "_data", "_fn", "_cols", DOTS)
    relation = lower_relation(context, matched.get("_data"))
    names_type = make_type(Form.ARRAY, "character", False)
    function, _ = lower_callback(
        context, to_function_node(context, matched["_fn"]), [names_type], extra_arguments
    )
    columns = (
        lower_selector(context, relation.type, matched["_cols"]).to_selector()
        if "_cols" in matched
        else None
    )
    return _forget_names(relation.call_verb("rename_with", [("", function)], columns=columns))


@register_verb("dplyr::relocate")
def lower_relocate(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS, "_before", "_after")
    relation = lower_relation(context, matched.get("_data"))
    return _move_columns(
        context, relation, lower_selection(context, relation.type, arguments), matched
    )


def _lower_anchors(
    context: Context, frame: ValueType, matched: dict[str, Node]
) -> dict[str, Selection]:
    keys = (key for key in ("_before", "_after") if key in matched)
    return {key: lower_selector(context, frame, matched[key]) for key in keys}


def _move_columns(
    context: Context, relation: Relation, moved: Selection, matched: dict[str, Node]
) -> Relation:
    anchors = _lower_anchors(context, relation.type, matched)
    if (
        moved.columns is not None
        and relation.type.is_complete
        and all(item.names for item in anchors.values())
    ):
        before, after = (
            (anchors[key].names or []) if key in anchors else [] for key in ("_before", "_after")
        )
        return select_known_columns(
            relation, move_columns(list(relation.type.parts), moved.columns, before, after)
        )
    options = {key: anchor.to_selector() for key, anchor in anchors.items()}
    return _forget_names(relation.call_verb("relocate", moved.arguments, **options))


@register(SPECIAL_FORMS, "dplyr::pull")
def lower_pull(context: Context, node: Call) -> Expression:
    matched, _ = match_call(node, "_data", "var")
    relation, variable = lower_relation(context, matched.get("_data")), matched.get("var")
    frame, names = relation.type, list(relation.type.parts)
    if isinstance(variable, Name) and (
        variable.name in names or not context.read_variable(variable.name)
    ):
        variable = Constant(variable.name)
    value = context.lower(variable or Constant(-1.0))
    name, position = value.type.constant, value.type.number
    if position and frame.is_complete and abs(position) <= len(names):
        name = names[int(position) - (position > 0)]
    if not isinstance(name, str):
        if isinstance(variable, Name) and not frame.is_complete:
            raise Unsupported(f"{variable.name} may be a column or a variable")
        return relation.call_function("dplyr.pull", [("", value)]).with_type(NATIVE)
    known = assume_column(frame, name).update(index=frame.index or context.symbols.create_size())
    return extract_column(context, node, relation.frame.with_type(known), name)
