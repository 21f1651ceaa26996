"""dplyr's verbs that count rows."""

from dataclasses import replace

from pysml._rlang.syntax import Call, Constant, Name, Node
from pysml.r.dplyr._counts import find_count_name

from ... import ir
from ...analysis.scopes import DOTS, get_string
from ...analysis.types import UNGROUPED, Grouping
from ..context import Context
from ..registry import match_call
from .across import Assignments
from .calls import get_flag
from .column_verbs import add_columns
from .computed_columns import ColumnBuilder, Groups
from .frames import TIBBLE, Relation, lower_relation, register_verb, set_grouping
from .row_verbs import compute_keys, lower_key
from .sorting import lower_sort
from .summaries import summarise_groups
from .table_calls import lower_options


@register_verb("dplyr::tally")
def lower_tally(context: Context, node: Call) -> Relation:
    matched, _ = match_call(node, "x", "wt", "sort", "name")
    relation = lower_relation(context, matched.get("x"))
    if relation.keys is None or not _has_constant_name(matched):
        return _call_counting_verb(context, relation, "tally", [], matched)
    count = _build_count(context, node, matched, relation.keys)
    groups = Groups.from_argument(context, relation, None)
    result = summarise_groups(context, relation, [count], groups, "drop_last")
    return _sort_counts(context, result, count[0], matched)


@register_verb("dplyr::count")
def lower_count(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "x", DOTS, "wt", "sort", "name", "_drop")
    source = lower_relation(context, matched.get("x"))
    if not (computed := _compute_counted_keys(context, source, arguments, matched)):
        return _call_counting_verb(context, source, "count", arguments, matched)
    relation, keys, old = computed
    count = _build_count(context, node, matched, keys)
    keeps_empty = not get_flag(context, matched.get("_drop"), not old.keeps_empty)
    grouped = set_grouping(relation, Grouping(keys, keeps_empty))
    result = summarise_groups(context, grouped, [count], Groups(keys, None, keeps_empty), "drop")
    if source.type.r_class == TIBBLE:
        result = set_grouping(result, old)
    else:
        frame = result.call_function("pd.DataFrame", []) if result.has_class else result.frame
        result = Relation(result.update(frame, r_class="").frame)
    return _sort_counts(context, result, count[0], matched)


@register_verb("dplyr::add_count")
def lower_add_count(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "x", DOTS, "wt", "sort", "name")
    source = lower_relation(context, matched.get("x"))
    # The default name must differ from that of every column.
    is_named = arguments and ("name" in matched or source.type.is_complete)
    if not (is_named and (computed := _compute_counted_keys(context, source, arguments, matched))):
        return _call_counting_verb(context, source, "add_count", arguments, matched)
    relation, keys, old = computed
    count = _build_count(context, node, matched, tuple(relation.type.parts))
    result, _ = add_columns(context, relation, [count], Groups(keys, ir.build_list(keys)))
    result = set_grouping(result, old) if old.names else replace(result, has_stale_index=True)
    return _sort_counts(context, result, count[0], matched)


def _has_constant_name(matched: dict[str, Node]) -> bool:
    return "name" not in matched or bool(get_string(matched["name"]))


def _compute_counted_keys(
    context: Context, source: Relation, arguments: Assignments, matched: dict[str, Node]
) -> tuple[Relation, tuple[str, ...], Grouping] | None:
    """Return the ungrouped data, all the keys and the grouping of `source`, if they are known."""
    old = source.type.grouping
    if old is None or not (source.is_class_known and _has_constant_name(matched)):
        return None
    relation = set_grouping(source, UNGROUPED) if old.names else source
    if not (computed := compute_keys(context, relation, arguments)):
        return None
    return computed[0], tuple(dict.fromkeys([*old.names, *computed[1]])), old


def _build_count(
    context: Context, node: Call, matched: dict[str, Node], used_names: tuple[str, ...]
) -> tuple[str, Node]:
    """Return the name and the code of the column of counts."""
    weights = matched.get("wt", Constant(None))
    code = Call("base::sum", (weights, Constant(True)), (None, "na.rm"))
    code = Call.from_arguments("dplyr::n") if weights == Constant(None) else code
    name = get_string(matched.get("name")) or find_count_name(used_names)
    return name, context.synthesize((id(node), "count"), lambda: code)


def _sort_counts(
    context: Context, relation: Relation, name: str, matched: dict[str, Node]
) -> Relation:
    is_sorted = get_flag(context, matched.get("sort"))
    return lower_sort(context, relation, [(Name(name), False)]) if is_sorted else relation


def _call_counting_verb(
    context: Context, source: Relation, verb: str, arguments: Assignments, matched: dict[str, Node]
) -> Relation:
    """Call the function of `pysml.r.dplyr`, because the keys or the count's name are unknown."""
    builder = ColumnBuilder(context, source.type, Groups(()))
    pairs = builder.lower_keys(arguments)
    keyed, weights = source.update(parts=builder.frame.parts), None
    if "wt" in matched:
        weights = lower_key(context, keyed, Groups(None, keeps_empty=True), matched["wt"])
    # An option that the call omits still reserves its keyword.
    options = dict.fromkeys(("sort", "name")) | lower_options(
        context, matched, "sort", "name", "_drop"
    )
    result = source.call_verb(verb, pairs, wt=weights, **options)
    result = result.set_rows(context, result.frame).forget_columns().update(has_names=None)
    return replace(
        result.update(grouping=None) if verb == "tally" else result, has_stale_index=False
    )
