"""Replacements that change a variable's memory, which nothing else shares."""

from collections.abc import Sequence

from pysml._rlang.syntax import Call, Name, Node

from ... import ir
from ...analysis.scopes import is_call
from ...analysis.types import (
    MATRIX_FORMS,
    MAYBE_NULL_FORMS,
    Form,
    Size,
    ValueType,
)
from ...ir import Expression, Operation
from ..context import Context
from ..conversions import (
    build_nan,
    is_na_literal,
    relax,
    to_array,
)
from ..indices import Index, IndexKind, classify_index
from ..replaced_types import join_items
from ..sizes import join_elements
from ..statements import build_copy, emit_assignment
from .arithmetic import build_arithmetic
from .subscripts import lower_indices


def update_in_place(context: Context, target: Node, value: Node, name: str) -> bool:
    """Lower `x[i] <- x[i] + 1` to `x[i] += 1`, for which it does not matter if R drops an axis."""
    if (
        not (is_call(target, "[") and is_call(value, "+", "-", "*", "/"))
        or name not in context.state
    ):
        return False
    is_update = value.arguments[0] == target and target.arguments[0] == Name(name)
    if not is_update or len(value.arguments) != 2 or context.facts.effects.has_effects(value):
        return False
    container, operand = context.lower(Name(name)), context.lower(value.arguments[1])
    old = container.type
    indices, options = lower_indices(context, target, old)
    if options or old.form not in MATRIX_FORMS or len(indices) != 2 or old.storage != "float":
        return False
    if name in context.scope.volatile_names or not _is_update_plain(old, indices, operand.type):
        return False
    take_ownership(context, container, name)
    part = _build_part(container, indices)
    context.emit(ir.build_assignment(part, to_array(operand), value.function))
    cell = operand.with_type(operand.type.to_form(Form.SCALAR))
    changed = build_arithmetic(context, value.function, container, cell).type
    elements = join_elements(context, [old, changed])
    update_variable(context, name, elements.to_form(old.form, old.length, width=old.width))
    return True


def _is_update_plain(matrix: ValueType, indices: Sequence[Index], operand: ValueType) -> bool:
    """Return whether a number updates masked lines, or a vector one whole line of its length."""
    kinds = {index.kind for index in indices}
    if kinds == {IndexKind.MASK, IndexKind.ALL}:
        return matrix.form is Form.MATRIX and operand.is_count
    length = indices[indices[0].is_single].count
    is_line = operand.form in (Form.ARRAY, Form.SERIES) and operand.has_length(length)
    return kinds == {IndexKind.POSITION, IndexKind.ALL} and is_line and operand.is_number


def _build_part(container: Expression, indices: Sequence[Index]) -> Expression:
    if container.type.form is Form.NAMED_MATRIX:
        container = ir.build_attribute(container, "iloc")
    subscripts = [to_array(index.python) for index in indices if index.python]
    return ir.build_subscript(
        container, *subscripts[: 1 if indices[-1].kind is IndexKind.ALL else 2]
    )


def take_ownership(context: Context, container: Expression, name: str) -> None:
    if not context.is_owned(name):
        emit_assignment(context, name, build_copy(container))


def update_variable(context: Context, name: str, value_type: ValueType) -> None:
    context.bind_variable(name, ir.build_name(name).with_type(value_type.update(identity=None)))


def _is_storable(container: ValueType, value: ValueType) -> bool:
    """Return whether an array can hold `value` without changing its R type or its dtype."""
    if container.element == "double":
        return value.is_number
    is_same = value.element == container.element and not value.is_nullable
    return (
        is_same
        and container.storage == value.storage
        and container.element in ("integer", "logical")
        and not container.is_nullable
    )


def _use_mask(context: Context, index: Index, length: Size | None, value: ValueType) -> Index:
    """R skips the NA of a logical subscript when it assigns a single value."""
    mask = index.value.mask
    return classify_index(context, mask, length) if mask and value.is_scalar else index


def replace_in_place(
    context: Context,
    target: Call,
    container: Expression,
    indices: Sequence[Index],
    value: Expression,
    name: str,
) -> bool:
    old = container.type
    if old.form is Form.LIST and target.function == "[[" and len(indices) == 1:
        return _replace_component(context, container, indices[0], value, name)
    if old.element == "logical" and value.type.element in ("double", "integer", "numeric"):
        context.plan.filled_vectors.update(old.origins)
    if (old.form, len(indices)) not in ((Form.ARRAY, 1), (Form.MATRIX, 2), (Form.NAMED_MATRIX, 2)):
        return False
    value = build_nan() if is_na_literal(value) else value.flattened or value
    indices = [
        _use_mask(context, i, size, value.type)
        for i, size in zip(indices, (old.length, old.width), strict=False)
    ]
    if not (_is_storable(old, value.type) and _is_assignable(old, indices, value.type)):
        return False
    take_ownership(context, container, name)
    _emit_part_assignment(context, container, indices, value)
    elements = join_elements(context, [old, value.type])
    update_variable(
        context, name, elements.to_form(old.form, old.length, width=old.width, origins=old.origins)
    )
    return True


def _is_assignable(container: ValueType, indices: Sequence[Index], value: ValueType) -> bool:
    """Return whether numpy selects the same elements as R, and `value` needs no recycling."""
    is_matrix = container.form in MATRIX_FORMS  # R does not extend a matrix.
    if not all(index.is_positional and (index.is_in_bounds or is_matrix) for index in indices):
        return False
    if sum(index.is_fancy for index in indices) > 1:
        return False
    if value.form not in (Form.ARRAY, Form.SERIES, Form.MATRIX):
        return value.is_scalar
    counts = [index.count for index in indices if not index.is_single]
    shape = [value.length, value.width] if value.form is Form.MATRIX else [value.length]
    return len(counts) == len(shape) and all(
        count and count.is_equal(size) for count, size in zip(counts, shape, strict=True)
    )


def _emit_part_assignment(
    context: Context, container: Expression, indices: Sequence[Index], value: Expression
) -> None:
    part = _build_part(container, indices)
    value = to_array(value) if container.type.form is Form.NAMED_MATRIX else value
    is_arithmetic = value.operation is Operation.BINARY and value.detail in ("+", "-", "*", "/")
    is_update = is_arithmetic and value.operands[0] == part and container.type.storage == "float"
    if is_update and not any(index.kind is IndexKind.POSITIONS for index in indices):
        context.emit(ir.build_assignment(part, value.operands[1], value.detail))
    else:
        context.emit(ir.build_assignment(part, relax(value)))


def _replace_component(
    context: Context, container: Expression, index: Index, value: Expression, name: str
) -> bool:
    old = container.type
    if value.type.form in MAYBE_NULL_FORMS or index.kind is not IndexKind.POSITION:
        return False
    position = index.value.type.value
    is_appended = old.length is not None and old.length.shift(1).is_equal(position)
    if not (index.is_in_bounds or is_appended):
        return False
    take_ownership(context, container, name)
    if is_appended:
        context.emit(ir.build_evaluation(ir.build_method(container, "append", value)))
    else:
        context.emit(ir.build_assignment(ir.build_subscript(container, index.python), value))
    item = join_items(context, old.item, value.type)
    update_variable(
        context, name, old.update(item=item, length=position if is_appended else old.length)
    )
    return True
