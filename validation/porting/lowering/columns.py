"""The columns of a data frame as values."""

from collections.abc import Sequence

from pysml._rlang.syntax import Name, Node, quote_name

from .. import ir
from ..analysis.scopes import iterate_nodes, list_read_names
from ..analysis.types import NATIVE, Form, ValueType
from ..ir import Expression
from .context import Context
from .conversions import COLUMN, to_array
from .errors import Unsupported

_BUILTIN_VALUES = ("T", "F", "pi", "letters", "LETTERS")


def get_column(context: Context, frame: Expression, name: str) -> Expression:
    """Return the column `name`, which exists."""
    frame_type = frame.type
    column_type = frame_type.parts[name].to_form(
        Form.SERIES,
        frame_type.length,
        index=frame_type.index,
        has_names=False,
        level_count=frame_type.parts[name].level_count,
        identity=context.symbols.derive_size(("column", name), frame_type.identity),
        r_class=COLUMN if frame_type.has_names is False else "",
    )
    return ir.build_subscript(frame, name).with_type(column_type).as_view(frame)


def map_columns(
    context: Context, frame: Expression, nodes: Sequence[Node]
) -> dict[str, Expression]:
    """Return the columns that `nodes` may refer to when R evaluates them inside `frame`."""
    if frame.type.form is not Form.FRAME:
        raise Unsupported("the data may not be a data frame")
    symbols = {
        item.name for node in nodes for item in iterate_nodes(node) if isinstance(item, Name)
    }
    names = [name for node in nodes for name in list_read_names(node) if name in symbols]
    columns = {name: _find_column(context, frame, name) for name in names}
    found = {name: column for name, column in columns.items() if column}
    if found and not frame.is_name:
        raise Unsupported("the data frame would be evaluated repeatedly")
    return found


def find_column_or_variable(context: Context, data: Expression, node: Node) -> Expression | None:
    """Look up a variable as R does, in `data` first, if the columns are only known at run time."""
    if not (
        isinstance(node, Name) and data.is_name and data.type.form in (Form.FRAME, Form.NATIVE)
    ):
        return None
    if data.type.is_complete or node.name in data.type.parts or data.type.may_hold_handle():
        return None
    if (variable := context.read_variable(node.name)) is None or not variable.type.is_vector:
        return None
    return ir.build_method(data, "get", node.name, variable).with_type(NATIVE)


def _find_column(context: Context, frame: Expression, name: str) -> Expression | None:
    if name in frame.type.parts:
        return drop_row_names(get_column(context, frame, name))
    if frame.type.is_complete or name in _BUILTIN_VALUES or quote_name(name) != name:
        return None
    if context.read_variable(name):
        raise Unsupported(f"{name} may be a column or a variable")
    if context.find_package(name):
        raise Unsupported(f"{name} may be a column or a function")
    known_frame = frame.with_type(frame.type.update(parts={name: ValueType(Form.SERIES)}))
    return drop_row_names(get_column(context, known_frame, name))


def drop_row_names(column: Expression) -> Expression:
    """pandas keeps the row names in a column, and R does not."""
    if column.type.r_class == COLUMN:
        return column
    array = to_array(column)
    return array.with_type(array.type, relaxed=column)


def drop_row_labels(value: Expression) -> Expression:
    """`pysml.r.base` takes the labels of a computed column, such as `x + y`, for its names."""
    is_unnamed_series = value.type.form is Form.SERIES and value.type.has_names is False
    return drop_row_names(value) if is_unnamed_series else value
