"""The type of a container after a replacement."""

from collections.abc import Sequence

from pysml._rlang.syntax import Call

from ..analysis.joins import Joiner, erase_sizes
from ..analysis.types import (
    MATRIX_FORMS,
    NATIVE,
    NUMERIC_ELEMENTS,
    R_FORMS,
    Form,
    ValueType,
    make_type,
)
from .context import Context
from .conversions import (
    COLUMN,
    infer_helper_elements,
)
from .frame_selection import list_selected_columns
from .indices import Index, IndexKind
from .sizes import join_elements


def join_items(context: Context, item: ValueType | None, value: ValueType) -> ValueType:
    """A list holds values from many rounds of a loop, so their symbols would be ambiguous."""
    value = erase_sizes(value)
    return erase_sizes(Joiner(context.symbols).join_types(item, value)) if item else value


def infer_replaced_type(
    context: Context, target: Call, old: ValueType, indices: Sequence[Index], value: ValueType
) -> ValueType:
    """Return the type of a container after `value` replaces some of its elements."""
    is_numbered = all(index.kind is IndexKind.ALL or index.value.type.storage for index in indices)
    subscript = indices[0].value.type if indices else NATIVE
    is_mask = subscript.element == "logical" and subscript.has_length(old.length)
    keeps_length = is_mask or all(index.is_in_bounds for index in indices[:1])
    if old.form is Form.LIST and target.function == "[[" and is_numbered:
        # A position past the end adds NULL components.
        is_complete = old.is_complete and keeps_length
        return ValueType(
            Form.LIST, item=join_items(context, old.item, value), is_complete=is_complete
        )
    if old.form is Form.FRAME and indices:
        return _infer_replaced_frame(context, old, indices, value, keeps_length)
    if not (value.element and old.element and (old.is_vector or old.form in MATRIX_FORMS)):
        if old.is_vector and (value.is_vector or value.form in MATRIX_FORMS):
            return ValueType(Form.VECTOR)
        return Joiner(context.symbols).join_types(old.generalize(), value.generalize())
    elements = _infer_replaced_elements(context, old, value)
    if old.form in MATRIX_FORMS:
        # One subscript past the end turns a matrix into a vector.
        is_matrix = len(indices) == 2 or subscript.element == "logical"
        return (
            elements.to_form(old.form, old.length, width=old.width, origins=old.origins)
            if is_matrix
            else NATIVE
        )
    is_array = is_numbered and (old.form is Form.ARRAY or old.r_class == COLUMN)
    elements = elements if keeps_length else elements.make_nullable()
    length = old.length if keeps_length else None
    return elements.to_form(Form.ARRAY if is_array else Form.VECTOR, length, origins=old.origins)


def _infer_replaced_elements(context: Context, old: ValueType, value: ValueType) -> ValueType:
    if old.element == "factor":
        return old.make_nullable()
    if old.storage == "float" and value.storage:
        return join_elements(context, [old, value])
    return join_elements(context, map(infer_helper_elements, (old, value)))


def _infer_replaced_frame(
    context: Context, old: ValueType, indices: Sequence[Index], value: ValueType, keeps_rows: bool
) -> ValueType:
    keeps_rows = keeps_rows or len(indices) == 1
    names = list_selected_columns(old, indices[-1])
    may_delete = value.form in (Form.NULL, Form.NATIVE, *R_FORMS) and not value.element
    parts = {name: part if keeps_rows else part.make_nullable() for name, part in old.parts.items()}
    for name in old.parts if names is None else names:
        is_numeric = parts[name].element in NUMERIC_ELEMENTS and value.element in NUMERIC_ELEMENTS
        parts[name] = make_type(Form.SERIES, "numeric" if is_numeric else None)
    keeps_columns = (names is not None or indices[-1].is_in_bounds) and not may_delete
    result = old.update(
        parts={} if value.form is Form.NULL else parts,
        is_complete=old.is_complete and keeps_columns,
        width=old.width if keeps_columns else None,
        identity=None,
    )
    return result if keeps_rows else result.update(length=None, index=None, has_names=None)
