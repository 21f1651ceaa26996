"""dplyr's verbs that take rows by position, by rank or at random."""

from pysml._rlang.syntax import Call

from ...analysis.scopes import DOTS, list_read_names
from ...ir import Expression
from ..context import Context
from ..conversions import to_argument
from ..errors import Unsupported
from ..registry import check_native, list_parameters, match_call
from .calls import get_function_name
from .computed_columns import Groups
from .frames import Relation, lower_relation, register_verb
from .row_verbs import has_plain_rows, lower_for_group, lower_key

_SLICING_VERBS = "slice_head slice_tail slice_min slice_max slice_sample sample_n sample_frac top_n"
_MASKED_PARAMETERS = ("order_by", "weight_by", "weight", "wt")


@register_verb("dplyr::slice")
def lower_slice(context: Context, node: Call) -> Relation:
    matched, arguments = match_call(node, "_data", DOTS, "_by")
    relation = lower_relation(context, matched.get("_data"))
    groups = Groups.from_argument(context, relation, matched.get("_by"))
    if any(keyword for keyword, _ in arguments):
        raise Unsupported("a position has a name")
    positions = [lower_for_group(context, relation, groups, item) for _, item in arguments]
    if len(positions) == 1 and groups.keys == () and has_plain_rows(relation):
        first, last = (item.type.number for item in positions[0].span or positions * 2)
        if first == 1 and last and last >= 1 and last.is_integer():
            return relation.set_rows(context, relation.call_method("head", int(last)))
    return relation.call_row_verb(
        context, "slice", [("", item) for item in positions], _by=groups.by
    )


@register_verb(" ".join(f"dplyr::{name}" for name in _SLICING_VERBS.split()))
def lower_slicing_verb(context: Context, node: Call) -> Relation:
    name = get_function_name(node)
    parameters = list_parameters(f"dplyr.{name}")[1:]
    if name.startswith("slice"):  # Their options follow the dots.
        parameters.insert(int("order_by" in parameters), DOTS)
    data_parameter = "_data" if name.startswith("slice") else "x" if name == "top_n" else "tbl"
    matched, others = match_call(node, data_parameter, *parameters)
    if others:
        raise Unsupported(f"{name} has an unknown argument")
    relation = lower_relation(context, matched.pop(data_parameter, None))
    groups = Groups.from_argument(context, relation, matched.pop("by", None))
    options: dict[str, Expression | None] = {}
    for key, item in matched.items():
        if key in _MASKED_PARAMETERS:
            options[key] = lower_key(context, relation, groups, item)
        elif not name.startswith("slice") and not relation.type.parts.keys().isdisjoint(
            list_read_names(item)
        ):
            raise Unsupported("the number of rows depends on the group")
        else:
            options[key] = to_argument(context.lower(item))
    check_native(list(filter(None, options.values())))
    count = options.get("n") if options.keys() == {"n"} else None
    is_plain = (
        groups.keys == () and has_plain_rows(relation) and name in ("slice_head", "slice_tail")
    )
    if (
        is_plain
        and count
        and count.type.storage == "int"
        and count.type.is_scalar
        and count.type.low >= 0
    ):
        return relation.set_rows(context, relation.call_method(name.removeprefix("slice_"), count))
    leading = options.pop(parameters[0], None)
    return relation.call_row_verb(
        context, name, [("", leading)] if leading else [], **options, by=groups.by
    )
