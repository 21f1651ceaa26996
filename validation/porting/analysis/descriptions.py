"""The types of values that enter a port, from their descriptions in the trace."""

from ..frontend.trace import Description
from .joins import Symbols
from .types import FOREIGN, HANDLE, NATIVE, Element, Form, Grouping, Size, ValueType, make_type

_ELEMENTS: dict[str, Element] = {
    name: name for name in ("logical", "integer", "double", "character", "factor", "Date")
}


def infer_constant_type(description: Description, symbols: Symbols) -> ValueType:
    """Return the type of a package's data set, which is part of the program and never changes."""
    if not description.is_data:
        return HANDLE
    shape = [Size.from_constant(size) for size in description.dim or (description.length,)]
    if "data.frame" in description.r_class:
        parts = {name: _infer_constant_elements(part) for name, part in description.parts.items()}
        return _make_frame_type(description, parts, shape[0], symbols).update(width=shape[1])
    if description.parts:
        parts = {n: infer_constant_type(part, symbols) for n, part in description.parts.items()}
        return ValueType(Form.DICT, parts=parts, is_complete=True)
    if description.type not in _ELEMENTS or len(shape) > 2:
        return NATIVE
    elements = _infer_constant_elements(description)
    if len(shape) == 2:
        form = Form.NAMED_MATRIX if description.has_names else Form.MATRIX
        return elements.to_form(form, shape[0], width=shape[1])
    is_array = not description.has_names and description.length > 1
    return elements.to_form(Form.ARRAY if is_array else Form.VECTOR, shape[0])


def infer_table_type(description: Description, symbols: Symbols) -> ValueType:
    """Return the type of a file's table, with any rows. The port checks its columns' types."""
    parts = {
        name: make_type(Form.SERIES, _ELEMENTS.get(part.type))
        for name, part in description.parts.items()
    }
    frame = _make_frame_type(description, parts, symbols.create_size(1), symbols)
    return frame.update(width=Size.from_constant(description.dim[1]))


def infer_result_type(description: Description, symbols: Symbols) -> ValueType:
    """Return the type of a value that R computed. Only its class is assumed."""
    if not description.is_data:
        fields = (name for name, part in description.parts.items() if _is_plain_array(part))
        return HANDLE.update(r_fields=frozenset(fields))
    if "data.frame" in description.r_class:
        parts = {name: _infer_result_elements(part) for name, part in description.parts.items()}
        return _make_frame_type(description, parts, symbols.create_size(), symbols)
    if description.parts:
        parts = {n: infer_result_type(part, symbols) for n, part in description.parts.items()}
        return ValueType(Form.DICT, parts=parts)
    return NATIVE if description.type in _ELEMENTS else FOREIGN


def _is_plain_array(description: Description) -> bool:
    return description.is_data and description.type in _ELEMENTS


def _infer_constant_elements(description: Description) -> ValueType:
    result = make_type(Form.SERIES, _ELEMENTS.get(description.type), description.has_missing)
    if description.type in ("integer", "double") and not description.has_missing:
        return result.update(is_finite=True, low=description.minimum, high=description.maximum)
    return result.update(level_count=len(description.levels) or None)


def _infer_result_elements(description: Description) -> ValueType:
    is_number = description.type in ("integer", "double")
    return make_type(Form.SERIES, "numeric" if is_number else _ELEMENTS.get(description.type))


def _make_frame_type(
    description: Description, parts: dict[str, ValueType], length: Size, symbols: Symbols
) -> ValueType:
    grouping = Grouping(description.group_names, description.keeps_empty_groups)
    return ValueType(
        Form.FRAME,
        length=length,
        index=symbols.create_size(),
        has_names=description.has_names,
        parts=parts,
        is_complete=len(parts) == description.dim[1],
        r_class="tibble" if "tbl_df" in description.r_class else "",
        grouping=None if "rowwise_df" in description.r_class else grouping,
    )
