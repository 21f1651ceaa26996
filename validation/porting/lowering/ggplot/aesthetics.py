"""`aes`: each mapping becomes a column's name, a Python expression in a string, or a function."""

import keyword
from collections.abc import Collection, Mapping
from typing import NamedTuple

from pysml._rlang.syntax import Call, Constant, Name, Node, deparse

from ... import ir
from ...analysis.names import RESERVED_NAMES
from ...analysis.scopes import (
    DOTS,
    get_string,
    is_call,
    iterate_calls,
    iterate_nodes,
    list_read_names,
)
from ...analysis.types import Form, ValueType, make_type
from ...backend.python_ast import format_expression
from ...ir import Expression, Operation
from ..columns import get_column
from ..context import Context
from ..conversions import relax
from ..errors import Unsupported
from ..expressions import find_function_variable
from ..registry import check_native, list_arguments
from .arguments import NULL_NODE, get_function_name, lower_value, match_arguments, standardize_name
from .specification import PlotSpecification

TITLED_AESTHETICS = ("x", "y", "color", "fill", "alpha", "linetype", "shape", "size")
_CONSTANT_NAMES = ("T", "F", "pi", "letters", "LETTERS", "NaN", "month.name", "month.abb")
_TABLE_FORMS = (Form.FRAME, Form.OBJECT, Form.HANDLE)
_STAGE_FUNCTIONS = ("after_stat", "stat")
_NUMBERS = make_type(Form.SERIES, "numeric")
_STATISTIC_RESULTS = ValueType(
    Form.FRAME,
    parts=dict.fromkeys(
        ("count", "density", "prop", "ncount", "ndensity", "scaled", "n", "level", "x", "y"),
        make_type(Form.SERIES, "double"),
    ),
    is_complete=True,
)
_SCOPED_OPERATIONS = (Operation.LAMBDA, Operation.COMPREHENSION, Operation.FORMAT_STRING)


class _Symbols(NamedTuple):
    """The names in a mapping: columns, variables, and those that may be either."""

    columns: list[str]
    variables: list[str]
    ambiguous: list[str]


def list_mapped_nodes(node: Call) -> dict[str, Node]:
    """Return the arguments of `aes` or `aes_string` by aesthetic."""
    arguments = match_arguments(node, "x", "y", DOTS)
    return {standardize_name(name): item for name, item in arguments.items()}


def lower_mapping(
    plot: PlotSpecification,
    node: Node,
    data: ValueType,
    renamed: Mapping[str, str | None],
    constant_names: Collection[str] = (),
) -> Expression:
    """Lower a call of `aes` for `data`. An aesthetic `renamed` to None has no equivalent.

    As in R, a layer ignores its mapping of the aesthetics that it sets, `constant_names`.
    """
    function = get_function_name(node)
    if not isinstance(node, Call) or function not in ("aes", "aes_string"):
        raise Unsupported("the mapping is not written out")
    entries: dict[str, Expression] = {}
    for r_name, item in list_mapped_nodes(node).items():
        if (name := renamed.get(r_name, r_name)) is None or name in entries:
            raise Unsupported(f"plotnine has no aesthetic {r_name}")
        if name in constant_names:
            continue
        if item == NULL_NODE:
            entries[name] = ir.build_call(ir.build_import("plotnine", "stage"))
        elif function == "aes_string":
            entries[name] = _lower_column_name(plot, name, item)
        else:
            entries[name] = _lower_entry(plot, name, item, data)
    leading = [entries.pop("x")] if "x" in entries else []
    leading += [entries.pop("y")] if leading and "y" in entries else []
    return plot.build_call("aes", *leading, **entries)


def _lower_column_name(plot: PlotSpecification, name: str, node: Node) -> Expression:
    """The runtime rejects a string that is R code and no Python."""
    if (text := get_string(node)) and not text.replace(".", "_").isidentifier():
        raise Unsupported("the string is R code")
    plot.add_default_title(name, "", True)
    return lower_value(plot.context, node)


def _lower_entry(plot: PlotSpecification, name: str, node: Node, data: ValueType) -> Expression:
    context = plot.context
    if is_call(node, "[[", "$") and node.arguments[0] == Name(".data"):
        column = node.arguments[1]
        if node.function == "[[":
            return _lower_column_name(plot, name, column)
        node = column if isinstance(column, Name) else Name(str(get_string(column)))
    if any(call.function in ("{", "after_scale", "stage") for call in iterate_calls(node)):
        raise Unsupported("the mapping uses tidy evaluation or a later stage")
    is_staged = _remove_stages(node) != node
    if is_staged:
        staged, data = node, _STATISTIC_RESULTS
        node = context.synthesize((id(staged), "statistic"), lambda: _remove_stages(staged))
    entry = _lower_in_data(plot, node, data)
    if name in TITLED_AESTHETICS:
        title = node.name if isinstance(node, Name) else deparse(node)
        title = name.replace("color", "colour") if isinstance(node, Constant) else title
        plot.add_default_title(name, title, _get_entry_text(entry) == title)
    return plot.build_call("after_stat", entry) if is_staged else entry


def _remove_stages(node: Node) -> Node:
    """Replace `after_stat(x)` and `..x..` with `x`."""
    if isinstance(node, Name) and node.name.startswith("..") and node.name[3:].endswith(".."):
        return Name(node.name[2:-2])
    if not isinstance(node, Call):
        return node
    if get_function_name(node) in _STAGE_FUNCTIONS and len(node.arguments) == 1:
        return _remove_stages(node.arguments[0])
    return Call(node.function, tuple(map(_remove_stages, node.arguments)), node.keywords)


def _get_entry_text(entry: Expression) -> str | None:
    if entry.operation is Operation.QUOTED:
        return format_expression(entry.operands[0], "")
    return entry.detail if entry.is_literal else None


def _lower_in_data(plot: PlotSpecification, node: Node, data: ValueType) -> Expression:
    context = plot.context
    symbols = _classify_symbols(context, node, data)
    if isinstance(node, Name) and symbols.columns:
        return ir.to_expression(node.name)
    if isinstance(node, Constant) and not isinstance(node.value, str):
        return lower_value(context, node)
    names = [*symbols.columns, *symbols.ambiguous]
    has_plain_names = all(map(_is_plain_name, names))
    has_plain_names &= all(context.get_python_name(name) == name for name in symbols.ambiguous)
    if has_plain_names and (plot.is_global or not (symbols.variables or symbols.ambiguous)):
        value = _lower_expression(context, node, data, symbols, None)
        if not any(item.operation in _SCOPED_OPERATIONS for item in value.iterate_tree()):
            return ir.build(Operation.QUOTED, None, value)
    parameter = context.names.find_free_name("d", "rows")
    value = _lower_expression(context, node, data, symbols, ir.build_name(parameter))
    # Each call in R has variables of its own, but a comprehension reuses its variable.
    overlays = (item for overlay in context.activation.overlays for item in overlay.values())
    bound = sorted(
        {item.detail for item in overlays if item.is_name and item in value.iterate_tree()}
    )
    return ir.build_lambda([parameter, *(f"{name}={name}" for name in bound)], value)


def _is_plain_name(name: str) -> bool:
    """Return whether a column can be a variable in an expression, without hiding another name."""
    return name.isidentifier() and not keyword.iskeyword(name) and name not in RESERVED_NAMES


def _classify_symbols(context: Context, node: Node, data: ValueType) -> _Symbols:
    """R looks a name up in the data first. A name that nothing else explains is a column."""
    symbols = _Symbols([], [], [])
    operands = {item.name for item in iterate_nodes(node) if isinstance(item, Name)}
    function_names = _list_function_arguments(node)
    for name in list_read_names(node):
        if name not in operands or (name in function_names and name not in data.parts):
            symbols.variables.extend([name] * bool(find_function_variable(context, name)))
            continue
        variable = None if name in data.parts else context.read_variable(name)
        # A data set such as mpg cannot be a whole mapping, although a column may have its name.
        is_shadowed = variable and isinstance(node, Name) and variable.type.form in _TABLE_FORMS
        if variable is None or variable.type.form is Form.FUNCTION or is_shadowed:
            symbols.columns.extend([name] * (name in data.parts or name not in _CONSTANT_NAMES))
        elif data.is_complete or not (variable.type.is_vector or variable.type.form is Form.NATIVE):
            symbols.variables.append(name)
        else:
            symbols.ambiguous.append(name)
    return symbols


def _list_function_arguments(node: Node) -> list[str]:
    """Return the names that `node` passes as functions, as in `reorder(a, b, median)`."""
    return [
        item.name
        for call in iterate_calls(node)
        for index, (key, item) in enumerate(list_arguments(call))
        if isinstance(item, Name)
        if key in ("FUN", ".fun") or (call.function.endswith("reorder") and index == 2 and not key)
    ]


def _lower_expression(
    context: Context, node: Node, data: ValueType, symbols: _Symbols, frame: Expression | None
) -> Expression:
    """Lower `node` with each column as an item of `frame`, or else as a variable."""
    length = context.symbols.create_size()
    parts = {name: _generalize_column(data.parts.get(name)) for name in symbols.columns}
    rows_type = ValueType(Form.FRAME, length=length, index=length, has_names=False, parts=parts)
    rows = (frame or ir.build_name("")).with_type(rows_type)
    values = {name: get_column(context, rows, name) for name in symbols.columns}
    for name in symbols.ambiguous:
        variable = context.lower(Name(name))
        value_type = variable.type if data.form is Form.NULL else ValueType(Form.VECTOR)
        values[name] = ir.build_method(rows, "get", name, variable).with_type(value_type)
    if frame is None:
        names = [*map(ir.ColumnName, symbols.columns), *symbols.ambiguous]
        values = {str(n): Expression(Operation.NAME, n, type=values[n].type) for n in names}
    with context.overlay_names(values), context.collect_block() as block:
        value = context.lower(node)
    check_native([value])
    if block or any(item.operation is Operation.DELEGATION for item in value.iterate_tree()):
        raise Unsupported("the mapping is not a native expression")
    return relax(value) if value.type.element == "double" else value


def _generalize_column(column: ValueType | None) -> ValueType:
    """A layer may inherit the mapping and have other data, so only the kind of a column is kept."""
    if column is None or column.element is None:
        return ValueType(Form.SERIES)
    return _NUMBERS if column.element == "integer" else make_type(Form.SERIES, column.element)
