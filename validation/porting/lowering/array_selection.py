"""The plain Python forms of subscripts on vectors and matrices. None means that there is none."""

from pysml._rlang.syntax import Call

from .. import ir
from ..analysis.types import Form, Size, ValueType
from ..ir import Expression
from .context import Context
from .conversions import relax, to_array
from .indices import Index, IndexKind


def select_scalar(vector: Expression, index: Index) -> Expression | None:
    """A missing string or logical value has another form as an element than as a scalar."""
    vector_type = vector.type
    is_plain = vector_type.is_number or (
        vector_type.element == "character" and not vector_type.is_nullable
    )
    if not is_plain or vector_type.form not in (Form.ARRAY, Form.SERIES):
        return None
    source = relax(vector) if vector_type.element != "double" else vector
    if source.type.form is Form.SERIES:
        source = ir.build_attribute(source, "iloc")
    return ir.build_subscript(source, index.python).with_type(vector_type.to_form(Form.SCALAR))


def derive_index(context: Context, container: ValueType, index: Index) -> Size | None:
    """Return the identity of the row labels after a selection."""
    if index.kind is IndexKind.ALL:
        return container.index
    value = index.value.negated or index.value
    operation = "labels", index.kind, bool(index.value.negated)
    return context.symbols.derive_size(operation, container.index, value.type.identity)


def build_exclusion(container: Expression, index: Index, axis: int = 0) -> Expression:
    if index.python == ir.to_expression(0) and not axis and container.type.form is Form.ARRAY:
        return ir.build_subscript(container, ir.build_slice(1))
    return ir.build_call("base.without", container, index.python, **({"axis": 1} if axis else {}))


def select_from_vector(
    context: Context, node: Call, vector: Expression, index: Index
) -> Expression | None:
    vector_type = vector.type
    if vector_type.form not in (Form.ARRAY, Form.SERIES) or not index.is_in_bounds:
        return None
    if vector.printed and vector.items and (position := index.value.type.number) and position >= 1:
        return vector.items[int(position) - 1]  # As in `dim(x)[1]`.
    if index.kind is IndexKind.POSITION:
        may_have_name = vector_type.form is Form.SERIES and vector_type.has_names is not False
        if not (may_have_name and context.is_name_observed(node)):
            return select_scalar(vector, index)
        result = ir.build_subscript(
            ir.build_attribute(vector, "iloc"), ir.build_list([index.python])
        )
    elif index.kind is IndexKind.EXCLUSION:
        result = build_exclusion(vector, index)
    else:
        is_iloc = vector_type.form is Form.SERIES and index.kind is not IndexKind.MASK
        result = ir.build_subscript(
            ir.build_attribute(vector, "iloc") if is_iloc else vector, index.python
        )
    is_series = vector_type.form is Form.SERIES
    result_type = vector_type.update(
        length=index.count,
        is_distinct=vector_type.is_distinct and not index.may_repeat,
        index=derive_index(context, vector_type, index) if is_series else None,
        identity=context.symbols.derive_size(
            "items", vector_type.identity, index.value.type.identity
        ),
    )
    result = result.with_type(result_type)
    return result if index.is_fancy else result.as_view(vector)


def select_from_matrix(
    context: Context, node: Call, matrix: Expression, rows: Index, columns: Index
) -> Expression | None:
    """R raises an error for a position outside a matrix, so none needs to be in bounds."""
    matrix_type, is_named = matrix.type, matrix.type.form is Form.NAMED_MATRIX
    if matrix_type.element is None or not (matrix_type.is_number or not matrix_type.is_nullable):
        return None
    # R drops an axis of length 1, so the form is known only if no other axis can have that length.
    counts = [index.count.minimum if index.count else 0 for index in (rows, columns)]
    if not (rows.is_single or columns.is_single) and min(counts) < 2:
        return None
    for axis, (index, other) in enumerate([(rows, columns), (columns, rows)]):
        if index.kind is IndexKind.EXCLUSION and other.kind is IndexKind.ALL:
            result_type = matrix_type.update(
                length=rows.count, width=columns.count, identity=None, index=None
            )
            return build_exclusion(matrix, index, axis).with_type(result_type)
    if is_named and columns.kind is IndexKind.LABEL and not context.is_name_observed(node):
        return _select_labeled_column(context, matrix, rows, columns)
    if not (rows.is_positional and columns.is_positional) or (rows.is_fancy and columns.is_fancy):
        return None
    if is_named and (context.is_name_observed(node) or not (rows.is_single or columns.is_single)):
        return None
    if is_named and IndexKind.ALL in (rows.kind, columns.kind):
        return _select_named_line(context, matrix, rows, columns)
    if is_named and not (rows.is_single and columns.is_single) and context.is_name_stored(node):
        return None
    source = to_array(matrix) if is_named and not (rows.is_single and columns.is_single) else matrix
    source = (
        ir.build_attribute(relax(matrix), "iloc")
        if source.type.form is Form.NAMED_MATRIX
        else source
    )
    subscripts = [to_array(i.python) for i in (rows, columns) if i.python]
    result = ir.build_subscript(source, *subscripts[: 1 if columns.kind is IndexKind.ALL else 2])
    if rows.is_single and columns.is_single:
        return result.with_type(matrix_type.to_form(Form.SCALAR))
    if rows.is_single or columns.is_single:
        result_type = matrix_type.to_form(Form.ARRAY, (columns if rows.is_single else rows).count)
    else:
        result_type = matrix_type.to_form(Form.MATRIX, rows.count, width=columns.count)
    result = result.with_type(result_type)
    return result if rows.is_fancy or columns.is_fancy else result.as_view(matrix)


def _select_labeled_column(
    context: Context, matrix: Expression, rows: Index, columns: Index
) -> Expression | None:
    """Select from one column of a model's table, whose column names are distinct."""
    if not matrix.relaxed or rows.kind not in (IndexKind.ALL, IndexKind.POSITION):
        return None
    labels = context.symbols.derive_size(("labels", 0), matrix.type.identity)
    column = ir.build_subscript(matrix.relaxed, columns.python).with_type(
        matrix.type.to_form(Form.SERIES, matrix.type.length, index=labels)
    )
    return column.as_view(matrix) if rows.kind is IndexKind.ALL else select_scalar(column, rows)


def _select_named_line(
    context: Context, matrix: Expression, rows: Index, columns: Index
) -> Expression:
    """Select one whole row or column of a matrix with names."""
    axis = int(rows.is_single)
    labels = context.symbols.derive_size(("labels", axis), matrix.type.identity)
    subscripts = [rows.python] if rows.is_single else [rows.python, columns.python]
    line = ir.build_subscript(ir.build_attribute(relax(matrix), "iloc"), *subscripts)
    line_type = matrix.type.to_form(Form.SERIES, (rows, columns)[axis].count, index=labels)
    return line.with_type(line_type).as_view(matrix)
