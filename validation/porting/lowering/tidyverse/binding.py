"""dplyr's concatenation of data frames."""

from collections.abc import Sequence
from dataclasses import replace

from pysml._rlang.syntax import Call, Name
from pysml.r.dplyr._tables import repair_names

from ... import ir
from ...analysis.scopes import DOTS
from ...analysis.types import NATIVE, ONE, Form, Size, ValueType
from ...ir import Expression, Operation
from ..context import Context
from ..conversions import infer_helper_elements
from ..errors import Unsupported
from ..registry import Pairs, build_variadic_pairs, match_call
from ..sizes import find_common_size, sum_sizes
from .frames import ANY_COLUMN, Relation, register_table_rule, to_relation
from .table_calls import (
    TEXT_COLUMN,
    Parts,
    RowNames,
    build_result,
    get_constant_name,
    has_default_index,
    has_numbered_rows,
    infer_common_column,
    lower_options,
    lower_value,
)
from .tibbles import build_tibble


def _lower_tables(
    context: Context, node: Call, *options: str
) -> tuple[Pairs, dict[str, Expression]]:
    matched, arguments = match_call(node, DOTS, *options)
    if Name(DOTS) in node.arguments or any(name.startswith(".") for name, _ in arguments):
        raise Unsupported("an argument is not covered")
    pairs = [(name, lower_value(context, item)) for name, item in arguments]
    return pairs, lower_options(context, matched, *options)


def _list_frame_types(values: Sequence[Expression]) -> list[ValueType] | None:
    """Return the types of `values` and of their lists' items, if all of them are data frames."""
    types = []
    for value in values:
        old = value.type
        if value.operation in (Operation.LIST, Operation.DICT):
            types += [item.type for item in value.operands]
        elif old.form is Form.LIST and old.is_complete and old.minimum_length and old.item:
            types.append(old.item.update(length=None))
        else:
            types.append(old)
    return types if types and all(item.form is Form.FRAME for item in types) else None


def _infer_stacked_columns(context: Context, frames: list[ValueType]) -> Parts:
    parts = Parts()
    for name in dict.fromkeys(name for frame in frames for name in frame.parts):
        sources = [
            f.parts.get(name, ANY_COLUMN) for f in frames if name in f.parts or not f.is_complete
        ]
        column = infer_common_column(context, sources)
        parts[name] = column if len(sources) == len(frames) else column.make_nullable()
    return parts


def _is_concatenation(frames: list[ValueType]) -> bool:
    """Return whether pandas' `concat` keeps the types. It turns different factors into objects."""
    layouts = [{name: part.element for name, part in frame.parts.items()} for frame in frames]
    has_same_columns = all(layout == layouts[0] for layout in layouts)
    has_plain_types = not set(layouts[0].values()) & {"factor", None}
    is_plain = all(f.is_complete and has_numbered_rows(f) for f in frames) and bool(layouts[0])
    return has_same_columns and has_plain_types and is_plain


@register_table_rule("dplyr::bind_rows")
def lower_bind_rows(context: Context, node: Call) -> Expression:
    pairs, options = _lower_tables(context, node, "_id")
    values = [value for _, value in pairs]
    call = ir.build_general_call(
        "dplyr.bind_rows", [*build_variadic_pairs(pairs, ["_id"]), *options.items()]
    )
    if (frames := _list_frame_types(values)) is None:
        return call.with_type(NATIVE)
    first, parts = to_relation(call.with_type(frames[0])), _infer_stacked_columns(context, frames)
    is_complete = all(frame.is_complete for frame in frames)
    if options:
        name = get_constant_name(options["_id"], "")
        parts = (parts if name in parts else {name: TEXT_COLUMN} | parts) | {name: TEXT_COLUMN}
    elif (
        all(v.type.form is Form.FRAME for v in values)
        and _is_concatenation(frames)
        and not first.is_marked
    ):
        operands = [values[0], *(value.printed or value for value in values[1:])]
        call = ir.build_call("pd.concat", ir.build_list(operands), ignore_index=True)
    length = sum_sizes(context, [frame.length for frame in frames])
    return _finish(context, first, call, parts, is_complete, frames, length)


def _finish(
    context: Context,
    first: Relation,
    call: Expression,
    parts: Parts,
    is_complete: bool,
    frames: Sequence[ValueType],
    length: Size | None,
) -> Expression:
    """Return the result, which has row names if one of `frames` has them and it is no tibble."""
    has_names = False if all(map(has_numbered_rows, frames)) else None
    source = replace(first.update(has_names=has_names), has_stale_index=not first.has_class)
    return build_result(
        context, source, call, parts, is_complete, RowNames.STRINGS_KEPT, length
    ).finish()


@register_table_rule("dplyr::bind_cols")
def lower_bind_columns(context: Context, node: Call) -> Expression:
    pairs, _ = _lower_tables(context, node)
    call = ir.build_general_call("dplyr.bind_cols", build_variadic_pairs(pairs))
    types = [value.type for _, value in pairs]
    frames = [item for item in types if item.form is Form.FRAME]
    if not types or not all(item.is_vector or item.form is Form.FRAME for item in types):
        return call.with_type(NATIVE)
    columns: list[tuple[str, ValueType]] = []
    for (name, _), item in zip(pairs, types, strict=True):
        vector = infer_helper_elements(item).to_form(Form.SERIES)
        columns += [(name, vector)] if item.is_vector else item.parts.items()
    # An unknown column may repeat the name of any other.
    is_complete, names = all(frame.is_complete for frame in frames), [name for name, _ in columns]
    parts = (
        dict(zip(repair_names(names), (part for _, part in columns), strict=True))
        if is_complete
        else {}
    )
    length = find_common_size(
        [item.length for item in types if not ONE.is_equal(item.length)] or [ONE]
    )
    if not frames:
        return build_tibble(context, call, parts, length).finish()
    first = to_relation(call.with_type(frames[0]))
    is_aligned = length and all(
        item.form is Form.FRAME
        and item.has_length(length)
        and has_default_index(to_relation(value))
        for item, (_, value) in zip(types, pairs, strict=True)
    )
    if is_aligned and list(parts) == names and is_complete and not first.is_marked:
        call = ir.build_call("pd.concat", ir.build_list(value for _, value in pairs), axis=1)
    return _finish(context, first, call, parts, is_complete, frames, length)
