"""Calls of the R interface's models and graphics, whose functions have R's own arguments."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

from pysml._rlang.names import to_python_name
from pysml._rlang.syntax import Call, Name, Node

from ...core.call_conventions import (
    DATA_ARGUMENTS,
    INDEX_ARGUMENTS,
    OPTION_LIST_ARGUMENTS,
    get_function_values,
)
from .. import ir
from ..analysis.scopes import DOTS, is_call
from ..analysis.types import NATIVE, Form, ValueType
from ..ir import Expression, Operation
from .columns import find_column_or_variable, map_columns
from .context import Context
from .conversions import build_number, relax, shift_integers, to_argument, to_array, to_int
from .definitions import release_functions
from .errors import Unsupported
from .formulas import ModelInput, lower_model_input
from .indices import IndexKind, classify_index
from .registry import (
    IGNORED_ARGUMENT,
    Pairs,
    list_arguments,
    list_parameters,
    load_function,
    lower_dots,
    match_call,
)

_SCALAR_ANNOTATIONS = {"float", "int", "float | None", "int | None", "str", "bool"}
_ROW_ARGUMENTS = ("weights", "offset", "subset", "w")
_DATA_POSITIONS = ("y", "grouping", "train_y")  # As in `svm(y ~ ., d)`.


class _Argument(NamedTuple):
    """`has_keyword` says whether the script names the parameter."""

    name: str
    value: Expression
    has_keyword: bool


@dataclass(frozen=True)
class InterfaceCall:
    """The Python arguments, those by parameter, and the formula's data if there is a formula."""

    pairs: Pairs
    arguments: dict[str, Expression]
    model_input: ModelInput | None


def build_call_node(function: str, pairs: Sequence[tuple[str, Node]]) -> Call:
    return Call(function, tuple(node for _, node in pairs), tuple(key or None for key, _ in pairs))


def lower_interface_call(
    context: Context,
    node: Call,
    path: str,
    is_ignored: Callable[[str], bool] = lambda keyword: False,
) -> InterfaceCall:
    """Lower the arguments of `node` for the function `path` in `pysml.r`.

    `is_ignored` says whether an argument that the function lacks has no effect in R.
    """
    parameters = list_parameters(path)
    matched, dots = match_call(node, *parameters, *[DOTS] * (DOTS not in parameters))
    pairs = [(name, matched[name]) for name in parameters if name in matched]
    leading_names = parameters[: parameters.index(DOTS)] if DOTS in parameters else parameters
    dots_position = sum(name in leading_names for name, _ in pairs)
    for keyword, argument in dots:
        if keyword and is_ignored(keyword):
            if context.facts.effects.has_effects(argument):
                raise Unsupported("an ignored argument has side effects")
            context.emit_comment(IGNORED_ARGUMENT.format(keyword))
        elif DOTS in parameters and not keyword and argument != Name(DOTS):
            pairs.insert(dots_position, ("", argument))
            dots_position += 1
        elif DOTS in parameters or argument == Name(DOTS):
            pairs.append((keyword and to_python_name(keyword), argument))
        else:
            raise Unsupported(f"{path} has no argument {keyword}")
    keyed_ids = {id(argument) for keyword, argument in list_arguments(node) if keyword}
    values, model_input = _lower_arguments(context, path, pairs, keyed_ids)
    positional_count = _count_positional_arguments(parameters, values)
    python_pairs = [
        ("" if index < positional_count else name, value)
        for index, (name, value, _) in enumerate(values)
    ]
    # The data stays next to the formula if the script has it there.
    leading_keywords = ("", "formula", *["data"] * (node.keywords[1:2] in ((None,), ("data",))))
    if model_input:
        python_pairs.sort(key=lambda pair: pair[0] not in leading_keywords)
    python_pairs.sort(key=lambda pair: pair[0] == "**")
    return InterfaceCall(python_pairs, {name: value for name, value, _ in values}, model_input)


def _count_positional_arguments(parameters: list[str], values: list[_Argument]) -> int:
    """Return how many arguments Python receives by position."""
    is_in_order = [
        not name or parameters[index : index + 1] == [name]
        for index, (name, _, _) in enumerate(values)
    ]
    count = max((index + 1 for index, (name, _, _) in enumerate(values) if not name), default=0)
    if not all(is_in_order[:count]):
        raise Unsupported("a positional argument follows a named one")
    while count < len(values) and is_in_order[count] and not values[count].has_keyword:
        count += 1
    return count


def _is_formula(context: Context, node: Node) -> bool:
    if isinstance(node, Name):
        value = context.read_variable(node.name)
        return value is not None and value.type.form is Form.FORMULA
    return is_call(node, "~", "as.formula", "formula", "reformulate")


def _find_data_node(nodes: dict[str, Node], keyed_ids: set[int]) -> Node | None:
    """Return the data that belongs to a formula."""
    candidates = (nodes[name] for name in _DATA_POSITIONS if name in nodes)
    return nodes.get("data") or next((n for n in candidates if id(n) not in keyed_ids), None)


def _lower_arguments(
    context: Context, path: str, pairs: list[tuple[str, Node]], keyed_ids: set[int]
) -> tuple[list[_Argument], ModelInput | None]:
    formulas = (node for name, node in pairs if name == "formula" or _is_formula(context, node))
    formula = next(formulas, None)
    # Elsewhere than in a fitting function, a later formula only selects variables of a model.
    is_fitting = "." not in path.removeprefix("e1071.").removeprefix("stats.")
    if not (formula and "data" in list_parameters(path) and (is_fitting or formula is pairs[0][1])):
        formula = None
    data_node = _find_data_node(dict(pairs), keyed_ids) if formula else dict(pairs).get("data")
    data = context.lower(data_node) if data_node else None
    if data and data.type.form is Form.HANDLE:
        raise Unsupported("the data is an R object")
    model_input = lower_model_input(context, formula, data) if formula else None
    full_data = model_input.data if model_input else data
    values: list[_Argument] = []
    for name, node in pairs:
        has_keyword = id(node) in keyed_ids
        if node == Name(DOTS):
            values += [_Argument(*pair, False) for pair in lower_dots(context, [("", node)])]
        elif node is formula and model_input:
            values.append(_Argument(name, model_input.formula, has_keyword and name != "formula"))
        elif node is data_node and full_data:
            values.append(_Argument("data", full_data, bool(model_input) or has_keyword))
        else:
            value = _lower_argument(context, path, name, node, data)
            values.append(_Argument(name, value, has_keyword))
    if full_data and not data_node:
        values.append(_Argument("data", full_data, True))
    return values, model_input


def _lower_argument(
    context: Context, path: str, name: str, node: Node, data: Expression | None
) -> Expression:
    if isinstance(node, Name) and context.read_variable(node.name) is None:
        function_paths, function = get_function_values(), node.name.rpartition(":")[2]
        if function in function_paths:
            return ir.build_name(function_paths[function])
    if is_call(node, "list") and all(node.keywords) and node.arguments:
        convert = to_python_name if name in OPTION_LIST_ARGUMENTS else str
        items = list_arguments(node)
        return ir.build_dict(
            {convert(k): _lower_argument(context, "", k, n, None) for k, n in items}
        )
    columns = None
    if name in DATA_ARGUMENTS and data and (value := find_column_or_variable(context, data, node)):
        if name in INDEX_ARGUMENTS:
            return ir.build_call("base.positions", value, ir.build_call("base.nrow", data))
        return value
    if name in DATA_ARGUMENTS and data:
        columns = map_columns(context, data, [node]) if data.is_name else None
        if columns is None and not isinstance(node, Name):
            raise Unsupported("the argument may refer to the data's columns")
    with context.overlay_names(columns) if columns else nullcontext():
        value = context.lower(node)
    if value.type.form is Form.HANDLE or (value.type.form is Form.FOREIGN and context.handle_node):
        raise Unsupported("an argument is an R object")
    release_functions(context, [value])
    if name in INDEX_ARGUMENTS and value.type.element != "character":
        return _convert_indices(context, name, value, data)
    return _convert_value(path, name, value)


def _convert_indices(
    context: Context, name: str, value: Expression, data: Expression | None
) -> Expression:
    if mask := value if value.type.is_mask else value.mask:
        return to_array(mask)
    index = classify_index(context, value, None)
    if index.python and index.kind in (IndexKind.POSITION, IndexKind.POSITIONS):
        return index.python
    if name != "subset" or data is None or not data.is_name:
        raise Unsupported("the indices may be negative or missing")
    return ir.build_call("base.positions", value, ir.build_call("len", data))


def _convert_value(path: str, name: str, value: Expression) -> Expression:
    value_type = value.type
    if name == "ranges" and value_type.form is Form.FRAME:
        return ir.build_method(value, "to_dict", "list")
    if name == "class_weights" and value_type.form is Form.SERIES:
        return ir.build_method(value, "to_dict")
    if name in _ROW_ARGUMENTS:
        return to_array(value)
    annotation = _get_annotation(path, name)
    if annotation in _SCALAR_ANNOTATIONS and value_type.form not in (Form.SCALAR, Form.NULL):
        scalar = _select_at_extremum(value) or ir.build_call("base.as_scalar", relax(value))
        return scalar.with_type(NATIVE)
    if annotation.startswith(("float", "int")) and isinstance(value_type.constant, str):
        return build_number(float(value_type.constant))  # R converts the string.
    if annotation.startswith("int") and value_type.is_count and value_type.is_whole:
        return to_int(value)
    is_coordinate = name in ("x", "y") and path.startswith("graphics")
    argument = to_argument(value.flattened if is_coordinate and value.flattened else value)
    return argument.with_type(value_type) if argument.type is NATIVE else argument


def _select_at_extremum(value: Expression) -> Expression | None:
    """Return `x[which.min(y)]` as a subscript, for a parameter that rejects an empty array."""
    if not _is_call_of(value, "base.get_items") or len(value.operands) != 3:
        return None
    _, vector, position = value.operands
    if vector.type.form is not Form.ARRAY or not vector.type.is_number:
        return None
    if not position.type.is_within(vector.type.length):
        return None
    index = shift_integers(position, -1)
    is_extremum = _is_call_of(index, "base.which_min", "base.which_max")
    is_unnamed = is_extremum and index.operands[1].type.form is Form.ARRAY
    return ir.build_subscript(vector, index) if is_unnamed else None


def _is_call_of(value: Expression, *paths: str) -> bool:
    return value.operation is Operation.CALL and value.operands[0] in map(ir.build_name, paths)


def _get_annotation(path: str, name: str) -> str:
    parameter = inspect.signature(load_function(path)).parameters.get(name) if path else None
    annotation = parameter.annotation if parameter else ""
    return annotation.__name__ if isinstance(annotation, type) else str(annotation)


def infer_rows(value: ValueType) -> ValueType:
    """Return the type of the rows of a data frame or matrix, nullable if any cell may be NA."""
    if value.form is not Form.FRAME:
        return value if value.form in (Form.MATRIX, Form.NAMED_MATRIX) else NATIVE
    is_nullable = not value.is_complete or any(part.is_nullable for part in value.parts.values())
    return value.update(is_nullable=is_nullable)
