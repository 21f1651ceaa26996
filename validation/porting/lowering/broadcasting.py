"""When numpy's broadcasting and pandas' alignment equal R's recycling."""

from .. import ir
from ..analysis.types import MATRIX_FORMS, NATIVE, ONE, Form, ValueType
from ..ir import Expression
from .conversions import COLUMN, infer_elementwise_type, to_array

_LABELED_FORMS = (Form.SERIES, Form.VECTOR)


def align_operands(
    left: Expression, right: Expression
) -> tuple[Expression, Expression, ValueType] | None:
    """Return operands for a Python operator, and the type of the one that gives the shape.

    Returns None unless the operator pairs the same elements as R does, on any data.
    """
    first, second = left.type, right.type
    if first.is_scalar or second.is_scalar:
        return left, right, second if first.is_scalar else first
    if first.is_vector and second.is_vector:
        return _align_vectors(left, right)
    if first.form in MATRIX_FORMS and second.form in MATRIX_FORMS:
        # R raises an error unless the dimensions are equal.
        if first.form is Form.NAMED_MATRIX:
            return (left, right, first) if second.form is Form.MATRIX else None
        return left, right, second
    matrix, vector = (left, right) if first.form in MATRIX_FORMS else (right, left)
    is_column = vector.type.form in (Form.ARRAY, Form.SERIES) and vector.type.element != "factor"
    if (
        matrix.type.form in MATRIX_FORMS
        and is_column
        and vector.type.has_length(matrix.type.length)
    ):
        column_type = vector.type.to_form(Form.MATRIX, vector.type.length, width=ONE)
        column = ir.build_subscript(to_array(vector), ir.build_slice(), None).with_type(column_type)
        return (matrix, column, first) if matrix is left else (column, matrix, second)
    return None


def _align_vectors(
    left: Expression, right: Expression
) -> tuple[Expression, Expression, ValueType] | None:
    first, second = left.type, right.type
    if first.form is Form.ARRAY and first.has_length(ONE) and second.form is Form.ARRAY:
        return left, right, second
    if second.form is Form.ARRAY and second.has_length(ONE) and first.form is Form.ARRAY:
        return left, right, first
    if not first.has_length(second.length):
        return None
    if Form.ARRAY in (first.form, second.form):
        shape = second if first.form is Form.ARRAY else first
        # A VECTOR of length 1 may be a scalar, and then the result is an array.
        return left, right, shape
    if first.index and first.index.is_equal(second.index):
        shape = first if first.form is Form.SERIES else second
        has_names = first.has_names or second.has_names
        return left, right, shape.update(r_class="", has_names=has_names)
    if first.form is Form.SERIES and first.has_names is False:
        return to_array(left), right, second
    if second.form is Form.SERIES and (first.has_names or second.has_names is False):
        return left, to_array(right), first
    return None


def apply_shape(shape: ValueType, elements: ValueType) -> ValueType:
    """Return the type of a plain operation that has the container of `shape`."""
    if shape.is_scalar:
        return elements
    return elements.to_form(
        shape.form,
        shape.length,
        storage=elements.storage,
        width=shape.width,
        index=shape.index,
        has_names=shape.has_names,
        r_class=shape.r_class * (shape.r_class == COLUMN),
    )


def infer_recycled_type(first: ValueType, second: ValueType, elements: ValueType) -> ValueType:
    """Return the type of a helper's result for two operands of any lengths."""
    if first.is_scalar or second.is_scalar:
        shaped = infer_elementwise_type(second if first.is_scalar else first, elements)
    elif first.is_vector and second.is_vector:
        is_array = all(t.form is Form.ARRAY or t.r_class == COLUMN for t in (first, second))
        labeled = [t for t in (first, second) if t.form in _LABELED_FORMS and t.r_class != COLUMN]
        is_equal = first.has_length(second.length)
        shaped = elements.to_form(
            Form.ARRAY if is_array else Form.VECTOR,
            first.length if is_equal else None,
            index=labeled[0].index if is_equal and len(labeled) == 1 else None,
        )
    else:
        shaped = NATIVE
    if shaped.form is Form.NATIVE and elements.element in ("double", "numeric"):
        # Whatever the container is, it supports arithmetic with a scalar.
        return elements.to_form(Form.NATIVE)
    return shaped
