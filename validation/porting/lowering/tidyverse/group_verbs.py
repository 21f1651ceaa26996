"""dplyr's verbs that group rows, and those that apply a function to each group's data frame."""

from pysml._rlang.syntax import Call

from ...analysis.scopes import DOTS
from ...analysis.types import UNGROUPED, Form, Grouping, ValueType
from ..context import Context
from ..definitions import lower_callback
from ..errors import Unsupported
from ..registry import match_call
from .calls import get_flag, get_function_name
from .computed_columns import ColumnBuilder, Groups
from .frames import ANY_COLUMN, TIBBLE, Relation, lower_relation, register_verb, set_grouping
from .lambdas import to_function_node
from .row_verbs import compute_keys
from .table_calls import Parts, lower_column_dots, lower_options, omit_parts
from .vector_calls import make_tibble_type


@register_verb("dplyr::group_by")
def lower_group_by(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS, "_add", "_drop")
    source, is_added = (
        lower_relation(context, matched.get("_data")),
        get_flag(context, matched.get("_add")),
    )
    may_inherit = is_added or ("_drop" not in matched and ".drop" in context.facts.keywords)
    old = source.type.grouping or (None if may_inherit else UNGROUPED)
    if old and (computed := compute_keys(context, set_grouping(source, UNGROUPED), arguments)):
        relation, names = computed
        keys = tuple(dict.fromkeys([*(old.names if is_added else ()), *names]))
        drops_empty = get_flag(context, matched.get("_drop"), not old.keeps_empty)
        return set_grouping(relation, Grouping(keys, not drops_empty))
    builder = ColumnBuilder(context, source.type, Groups(()))
    options = lower_options(context, matched, "_add", "_drop")
    result = source.call_verb("group_by", builder.lower_keys(arguments), **options)
    result = result.set_columns(result.frame, builder.frame.parts, builder.frame.is_complete)
    return _set_unknown_grouping(result)


@register_verb("dplyr::rowwise")
def lower_rowwise(context: Context, node: Call) -> Relation:
    """The following verbs call the functions of `pysml.r.dplyr`, as for any unknown grouping."""
    matched, arguments = match_call(node, "data", DOTS)
    relation = lower_relation(context, matched.get("data"))
    selection = lower_column_dots(context, relation, arguments)
    return _set_unknown_grouping(relation.call_verb("rowwise", selection.arguments))


def _set_unknown_grouping(relation: Relation) -> Relation:
    return Relation(
        relation.update(r_class=TIBBLE, grouping=None, has_names=False, index=None).frame
    )


@register_verb("dplyr::ungroup")
def lower_ungroup(context: Context, node: Call) -> Relation:
    matched, _ = match_call(node, "x")
    relation = lower_relation(context, matched.get("x"), allows_lists=True)
    if relation.keys is None:
        return relation.call_verb("ungroup", []).update(grouping=UNGROUPED)
    return set_grouping(relation, UNGROUPED) if relation.keys else relation


@register_verb("dplyr::do dplyr::group_modify")
def lower_group_function(context: Context, node: Call) -> Relation:
    name = get_function_name(node)
    matched, _ = match_call(node, "_data", "_f")
    if "_f" not in matched or (name == "do" and node.keywords[-1]):
        raise Unsupported("the results would be columns of lists")
    relation, function = lower_relation(context, matched.get("_data")), matched["_f"]
    if not relation.keys:
        raise Unsupported("the data may have no groups")
    keys = {key: relation.type.parts[key] for key in relation.keys}
    keys = keys if relation.has_plain_groups else {k: p.make_nullable() for k, p in keys.items()}
    if name == "do":
        function = context.synthesize(
            (id(node), "do"), lambda: Call.from_arguments("~", matched["_f"])
        )
    types = _infer_group_types(context, relation.type, keys, name)
    callback, result = lower_callback(
        context, to_function_node(context, function, len(types)), types
    )
    if result.may_hold_handle() or result.form not in (Form.FRAME, Form.NATIVE):
        raise Unsupported("the function may not return a data frame")
    is_complete = result.form is Form.FRAME and result.is_complete
    # A column of the result replaces the key with its name.
    labels = (
        omit_parts(keys, result.parts)
        if is_complete or name != "do"
        else dict.fromkeys(keys, ANY_COLUMN)
    )
    columns = {key: part.to_form(Form.SERIES, bound=None) for key, part in result.parts.items()}
    length, called = context.symbols.create_size(), relation.call_verb(name, [("", callback)])
    called = called.set_columns(called.frame, labels | columns, is_complete)
    return Relation(called.update(length=length, index=length, has_names=False).frame)


def _infer_group_types(
    context: Context, frame: ValueType, keys: Parts, verb: str
) -> list[ValueType]:
    """Return the types of the arguments that the function of `verb` receives."""
    rows = make_tibble_type(context, omit_parts(frame.parts, keys if verb != "do" else ()))
    rows = rows if frame.is_complete else rows.update(is_complete=False, width=None)
    return [rows] if verb == "do" else [rows, make_tibble_type(context, keys)]
