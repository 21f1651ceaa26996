"""dplyr's verbs that select rows by their values."""

from pysml._rlang.syntax import Call, Constant, Name, Node

from ... import ir
from ...analysis.scopes import DOTS, is_call
from ...analysis.types import Form, make_type
from ...ir import Expression
from ..context import Context
from ..errors import Unsupported
from ..masks import get_mask
from ..registry import check_native, match_call
from .across import Assignments, expand_row_tests
from .aggregations import assume_column
from .calls import get_flag
from .column_verbs import add_columns, select_known_columns
from .computed_columns import Groups, get_key_column
from .data_masks import DataMask
from .frames import TIBBLE, Relation, lower_relation, register_verb
from .selection import build_names
from .vector_calls import has_one_na


def has_plain_rows(relation: Relation) -> bool:
    """Whether it is known if R keeps the row names or renumbers the rows."""
    return relation.type.has_names is not None or relation.type.r_class == TIBBLE


def lower_for_group(context: Context, relation: Relation, groups: Groups, node: Node) -> Expression:
    mask = groups.build_mask(context, relation.type)
    value = mask.lower(expand_row_tests(context, relation.type, groups.keys, node))
    check_native([value])
    return mask.build_function(value, context.facts.effects.has_effects(node))


def lower_key(context: Context, relation: Relation, groups: Groups, node: Node) -> Expression:
    """Return the name of a column, or else the function that computes the key."""
    if isinstance(node, Name) and node.name in relation.type.parts:
        return ir.to_expression(node.name)
    key = lower_for_group(context, relation, groups, node)
    return ir.build_lambda(["_"], key) if key.type.element == "character" else key


@register_verb("dplyr::filter")
def lower_filter(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS, "_by")
    if any(keyword for keyword, _ in arguments):
        raise Unsupported("a condition has a name")
    relation = lower_relation(context, matched.get("_data"), allows_lists=True)
    groups = Groups.from_argument(context, relation, matched.get("_by"))
    conditions = [
        expand_row_tests(context, relation.type, groups.keys, item) for _, item in arguments
    ]
    if not conditions:
        return relation
    frame = relation.frame
    mask = DataMask.for_frame(context, relation.type, frame if frame.is_name else None)
    tests = (
        [_lower_condition(mask, groups, item) for item in conditions]
        if has_plain_rows(relation)
        else [None]
    )
    test = tests[0]
    for other in tests[1:]:
        test = test and other and ir.build_binary("&", test, other)
    if test is None:
        pairs = [("", lower_for_group(context, relation, groups, item)) for item in conditions]
        return relation.call_row_verb(context, "filter", pairs, _by=groups.by)
    return relation.filter_rows(context, mask.variable, test)


def _lower_condition(mask: DataMask, groups: Groups, node: Node) -> Expression | None:
    """Return a boolean for each row that is true where `node` is TRUE, if there is a plain one."""
    value, frame = groups.lower_in_frame(mask, node), mask.variable.type
    if value is None or not (value.type.is_vector and value.type.has_length(frame.length)):
        return None
    test = get_mask(value) or _exclude_missing_values(mask, node, value)
    is_aligned = test and test.type.index and test.type.index.is_equal(frame.index)
    if test and (test.type.form is Form.ARRAY or (test.type.form is Form.SERIES and is_aligned)):
        return test
    return ir.build_call("base.is_true", value) if value.type.form is not Form.SCALAR else None


def _exclude_missing_values(mask: DataMask, node: Node, value: Expression) -> Expression | None:
    """pandas' `!=` is true for NA."""
    if not (is_call(node, "!=") and value.condition and isinstance(node.arguments[1], Constant)):
        return None
    if (
        not isinstance(column := node.arguments[0], Name)
        or column.name not in mask.variable.type.parts
    ):
        return None
    is_present = ir.build_method(ir.build_subscript(mask.variable, column.name), "notna")
    frame = mask.variable.type
    result_type = make_type(Form.SERIES, "logical", False, length=frame.length, index=frame.index)
    return ir.build_binary("&", is_present, value.condition).with_type(result_type)


@register_verb("dplyr::distinct")
def lower_distinct(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS, "_keep_all")
    relation = lower_relation(context, matched.get("_data"))
    keeps_all = get_flag(context, matched.get("_keep_all"))
    if not (computed := compute_keys(context, relation, arguments)):
        raise Unsupported("the compared columns are unknown")
    relation, names = computed
    compared = (
        [*dict.fromkeys([*(relation.keys or ()), *names])] if names else [*relation.type.parts]
    )
    is_exact = len(compared) > 1 or any(has_one_na(relation.type.parts[name]) for name in compared)
    if relation.keys is None or not (
        is_exact and relation.has_plain_groups and has_plain_rows(relation)
    ):
        pairs = [("", ir.to_expression(name)) for name in names]
        result = relation.call_row_verb(
            context, "distinct", pairs, _keep_all=ir.to_expression(True) if keeps_all else None
        )
        parts = {
            name: part
            for name, part in result.type.parts.items()
            if keeps_all or not names or name in compared
        }
        is_complete = result.type.is_complete and (keeps_all or not names)
        return result.set_columns(result.frame, parts, is_complete)
    names = [key for key in relation.keys if names and key not in names] + names
    if names and not keeps_all:
        relation = select_known_columns(relation, dict(zip(names, names, strict=True)))
    subset = [build_names(names)] if names and keeps_all else []
    return relation.set_rows(context, relation.call_method("drop_duplicates", *subset))


def compute_keys(
    context: Context, relation: Relation, arguments: Assignments
) -> tuple[Relation, list[str]] | None:
    """Add the columns that `arguments` compute, and return all their names if they are known."""
    names: list[str] = []
    for keyword, node in arguments:
        if name := get_key_column(relation.type, keyword, node):
            names.append(name)
            relation = relation.update(parts=assume_column(relation.type, name).parts)
            continue
        groups = Groups.from_argument(context, relation, None)
        relation, added_names = add_columns(context, relation, [(keyword, node)], groups)
        if added_names is None:
            return None
        names += added_names
    return relation, list(dict.fromkeys(names))
