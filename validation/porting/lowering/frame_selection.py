"""The rows and columns that subscripts select from a data frame."""

from pysml._rlang.syntax import Call

from .. import ir
from ..analysis.joins import join_all
from ..analysis.types import Form, Size, ValueType
from ..ir import Expression, Operation
from .array_selection import build_exclusion, derive_index
from .columns import drop_row_names, get_column
from .context import Context
from .conversions import COLUMN
from .indices import Index, IndexKind

_ROW_NAME_READERS = ("rownames", "row.names", "dimnames", "rbind")


def extract_column(context: Context, node: Call, frame: Expression, name: str) -> Expression:
    column = get_column(context, frame, name)
    return drop_row_names(column) if context.is_name_observed(node) else column


def resolve_column_name(frame: ValueType, index: Index) -> str | None:
    if index.kind is IndexKind.LABEL and index.value.type.constant in frame.parts:
        return index.value.type.constant
    position = index.value.type.number
    if frame.is_complete and position and 1 <= position <= len(frame.parts):
        return list(frame.parts)[int(position) - 1]
    return None


def list_selected_columns(frame: ValueType, index: Index) -> list[str] | None:
    """Return the names of the columns that a constant subscript selects."""
    names = list(frame.parts)
    if index.kind in (IndexKind.LABEL, IndexKind.LABELS):
        labels = index.list_labels()
        return labels if set(labels) <= set(names) and len(set(labels)) == len(labels) else None
    value = index.value.negated or index.value
    numbers = [item.type.number for item in value.span or value.items or (value,)]
    if None in numbers or not (frame.is_complete and frame.width):
        return None
    positions = [int(number) for number in numbers if number is not None]
    positions = list(range(positions[0], positions[1] + 1)) if value.span else positions
    if index.kind is IndexKind.EXCLUSION:
        excluded = set(map(abs, positions))
        return [name for k, name in enumerate(names, 1) if k not in excluded]
    is_distinct = len(set(positions)) == len(positions)
    return [names[k - 1] for k in positions] if index.is_in_bounds and is_distinct else None


def select_columns(frame: Expression, index: Index) -> Expression | None:
    if index.kind is IndexKind.ALL:
        return frame
    if (names := list_selected_columns(frame.type, index)) is None:
        return None
    if index.kind is IndexKind.EXCLUSION:
        dropped = [name for name in frame.type.parts if name not in names]
        labels = dropped[0] if len(dropped) == 1 else ir.build_list(dropped)
        result = ir.build_method(frame, "drop", columns=labels)
    elif index.kind is IndexKind.SLICE:
        result = ir.build_subscript(
            ir.build_attribute(frame, "iloc"), ir.build_slice(), index.python
        )
    else:
        is_by_name = index.kind is IndexKind.LABELS
        result = ir.build_subscript(frame, index.python if is_by_name else ir.build_list(names))
    parts = {name: frame.type.parts[name] for name in names}
    width = Size.from_constant(len(names))
    return result.with_type(frame.type.update(parts=parts, is_complete=True, width=width)).as_view(
        frame
    )


def select_rows(context: Context, frame: Expression, rows: Index) -> Expression:
    """Build `frame[rows, , drop = FALSE]`."""
    frame_type = frame.type
    if rows.kind is IndexKind.ALL:
        return frame
    result_type = frame_type.update(
        length=rows.count, index=derive_index(context, frame_type, rows), identity=None
    )
    if rows.kind is IndexKind.EXCLUSION:
        result = build_exclusion(frame, rows)
    elif rows.kind is IndexKind.MASK:
        result = ir.build_subscript(frame, rows.python)
    elif rows.is_positional and rows.is_in_bounds and _has_same_labels(context, frame_type, rows):
        index = ir.build_list([rows.python]) if rows.is_single else rows.python
        result = ir.build_subscript(ir.build_attribute(frame, "iloc"), index)
    else:
        is_wide = len(frame_type.parts) > 1 or (frame_type.width and frame_type.width.minimum > 1)
        options = {} if is_wide or frame_type.r_class == "tibble" else {"drop": False}
        result = ir.build_call("base.get_items", frame, rows.value, ..., **options)
        if not rows.only_drops:
            # The rows for NA and for repeated positions have strings as their names.
            result_type = result_type.update(has_names=None)
            result_type = result_type if rows.is_in_bounds else result_type.make_nullable()
    return result.with_type(result_type).as_view(frame)


def _has_same_labels(context: Context, frame: ValueType, rows: Index) -> bool:
    """R names a second copy of row 1 "1.1", which only matters if the script uses row names."""
    if not rows.may_repeat:
        return True
    return frame.has_names is False and context.facts.called_names.isdisjoint(_ROW_NAME_READERS)


def select_columns_of_rows(rows: Expression, columns: Index) -> Expression | None:
    """Select `columns` of a selection of rows, with one `loc` if a mask selected those."""
    selected = select_columns(rows, columns)
    is_masked = rows.operation is Operation.SUBSCRIPT and rows.operands[1].type.is_mask
    if not (selected and is_masked and selected.operands[0] is rows):
        return selected
    frame, mask = rows.operands
    merged = ir.build_subscript(ir.build_attribute(frame, "loc"), mask, selected.operands[1])
    return merged.with_type(selected.type).as_view(frame)


def select_any_column(context: Context, frame: Expression, columns: Index) -> Expression:
    frame_type = frame.type
    parts = [part.to_form(Form.SERIES) for part in frame_type.parts.values()]
    elements = join_all(context.symbols, parts if frame_type.is_complete else ())
    column = ir.build_subscript(ir.build_attribute(frame, "iloc"), ir.build_slice(), columns.python)
    if frame_type.has_names is not False:
        call = ir.build_call("base.get_element", frame, columns.value)
        return call.with_type(elements.to_form(Form.ARRAY, frame_type.length)).as_view(frame)
    column_type = elements.to_form(
        Form.SERIES, frame_type.length, index=frame_type.index, has_names=False, r_class=COLUMN
    )
    return column.with_type(column_type).as_view(frame)
