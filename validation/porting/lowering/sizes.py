"""The sizes and element types of the vectors that functions create."""

from collections.abc import Iterable, Sequence

from ..analysis.joins import join_all
from ..analysis.types import MAX_LENGTH, Form, Size, ValueType, make_type
from ..ir import Expression
from .context import Context
from .conversions import COLUMN, to_size


def is_unnamed(value_type: ValueType) -> bool:
    return value_type.form in (Form.SCALAR, Form.ARRAY, Form.MATRIX) or value_type.r_class == COLUMN


def is_size(value: Expression | None) -> bool:
    return value is not None and value.type.is_count and not value.type.is_nullable


def find_common_size(sizes: Sequence[Size | None]) -> Size | None:
    """Return the size that all of `sizes` are known to have."""
    return sizes[0] if sizes and all(size and size.is_equal(sizes[0]) for size in sizes) else None


def sum_sizes(context: Context, sizes: Sequence[Size | None]) -> Size:
    minimum = sum(size.minimum for size in sizes if size)
    is_constant = all(size and size.symbol is None for size in sizes)
    return Size.from_constant(minimum) if is_constant else context.symbols.create_size(minimum)


def infer_size(context: Context, value: Expression) -> Size | None:
    """Return the length that the argument `value` asks for."""
    if not value.type.is_count:
        return None
    minimum = int(min(max(value.type.low, 0), MAX_LENGTH))
    return to_size(value) or context.symbols.create_size(minimum)


def join_elements(context: Context, vectors: Iterable[ValueType]) -> ValueType:
    """Return the type of the elements of the vector that `vectors` are combined into."""
    types = [item.to_form(Form.ARRAY) for item in vectors]
    joined, kinds = join_all(context.symbols, types), {item.element for item in types}
    if kinds <= {"logical", "integer", "double", "numeric"} and "double" in kinds:
        return joined.update(element="double", storage="float")
    if "character" in kinds and None not in kinds:
        return make_type(Form.ARRAY, "character", joined.is_nullable)
    if kinds <= {"logical", "integer", "numeric"} and len(kinds) > 1:
        return joined.update(element="numeric", storage="number")
    return joined


def get_size(context: Context, value: Expression, axis: int = 0) -> Size:
    """Return the size of an axis. If it is unknown, it is still the same for the same value."""
    known = value.type.width if axis else value.type.length
    return known or context.symbols.derive_size(("size", axis), value.type.identity)
