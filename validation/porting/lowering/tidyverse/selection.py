"""tidyselect's language for choosing columns, as the selectors of `pysml.r.dplyr`."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from pysml import InputError
from pysml._rlang.syntax import Call, Name, Node
from pysml.r.dplyr._selectors import locate_columns

from ... import ir
from ...analysis.scopes import is_call
from ...analysis.types import Form, ValueType
from ...ir import Expression, Operation
from ..context import Context
from ..conversions import to_argument
from ..definitions import lower_callback
from ..errors import Unsupported
from ..registry import (
    Pairs,
    build_variadic_pairs,
    check_native,
    get_function_key,
    list_arguments,
    list_parameters,
    load_function,
    match_call,
)
from .calls import get_function_name
from .lambdas import to_function_node

_HELPERS = ("starts_with", "ends_with", "contains", "matches", "num_range", "everything")
_HELPERS_BY_NAME = {
    **{name: name for name in (*_HELPERS, "last_col", "any_of")},
    "one_of": "any_of",
}
_OPERATORS: dict[str, Callable[..., Any]] = {
    "~": operator.invert,
    "&": operator.and_,
    "|": operator.or_,
}
# For each type of column, a dtype for which the predicates of `pysml.r.base` have the same result.
_DTYPES = {
    **{"logical": "bool", "integer": "int64", "double": "float64", "numeric": "float64"},
    **{"character": "object", "factor": "category", "Date": "datetime64[s]"},
}
_TYPE_PREDICATES = ("is_numeric", "is_character", "is_factor", "is_logical")


@dataclass(frozen=True)
class Selection:
    """The `arguments` of a function of `pysml.r.dplyr` that selects columns.

    `columns` has the present name of each column by its new name, if that holds on any data.
    """

    arguments: Pairs
    columns: dict[str, str] | None

    @property
    def names(self) -> list[str] | None:
        return None if self.columns is None else list(dict.fromkeys(self.columns.values()))

    def to_selector(self) -> Expression:
        """Return the selection as one argument."""
        items = [ir.build_call("base.Named", k, v) if k else v for k, v in self.arguments]
        return items[0] if len(items) == 1 else ir.build_list(items)

    def list_excluded_names(self) -> list[str] | None:
        """Return the names of a selection such as `-a, -b`."""
        function = ir.build_name("dplyr.exclude")
        if not all(value.operands[:1] == (function,) for _, value in self.arguments):
            return None
        items = [item for _, value in self.arguments for item in value.operands[1:]]
        names = [item.detail for item in items if item.is_literal and isinstance(item.detail, str)]
        return list(dict.fromkeys(names)) if len(names) == len(items) > 0 else None


def lower_selection(
    context: Context, frame: ValueType, arguments: Sequence[tuple[str, Node]]
) -> Selection:
    """Lower `arguments`, each with its keyword or "", which select columns of `frame`."""
    pairs = [(key, _lower_selector(context, frame, node)) for key, node in arguments]
    return Selection(build_variadic_pairs(pairs), _locate_statically(frame, pairs))


def lower_selector(context: Context, frame: ValueType, node: Node) -> Selection:
    """Lower one argument that selects columns of `frame`."""
    return lower_selection(context, frame, [("", node)])


def build_names(names: Sequence[str]) -> Expression:
    """Return one name, or a list of several, as pandas' methods accept them."""
    return ir.to_expression(names[0]) if len(names) == 1 else ir.build_list(names)


def _lower_selector(context: Context, frame: ValueType, node: Node) -> Expression:
    def lower_items(call: Call) -> list[Expression]:
        pairs = ((key, _lower_selector(context, frame, item)) for key, item in list_arguments(call))
        return [ir.build_call("base.Named", key, item) if key else item for key, item in pairs]

    if isinstance(node, Name):
        return _lower_name(context, frame, node)
    if not isinstance(node, Call):
        return _lower_value(context, node)
    name, argument_count = get_function_name(node), len(node.arguments)
    if name == "(":
        return lower_items(node)[0]
    if name in ("c", "vars"):
        return ir.build_list(lower_items(node))
    if name == ":":
        return ir.build_call("dplyr.column_range", *lower_items(node))
    if name in ("-", "!") and argument_count == 1:
        (item,) = lower_items(node)
        items = item.operands if item.operation is Operation.LIST else (item,)
        if name == "-":
            return ir.build_call("dplyr.exclude", *items)
        return ir.build_unary("~", _to_selector(item))
    if name in ("&", "|"):
        left, right = lower_items(node)
        return ir.build_binary(name, _to_selector(left), right)
    if name == "where" and argument_count == 1:
        return ir.build_call("dplyr.where", _lower_predicate(context, node.arguments[0]))
    if name == "all_of" and argument_count == 1:
        return _lower_value(context, node.arguments[0])
    return (
        _lower_helper(context, node, _HELPERS_BY_NAME[name])
        if name in _HELPERS_BY_NAME
        else _lower_value(context, node)
    )


def _lower_predicate(context: Context, node: Node) -> Expression:
    """For a column, two of rlang's type predicates equal those of base R."""
    if isinstance(node, Name) and not context.read_variable(node.name):
        package, _, name = get_function_key(context, node.name).partition("::")
        if package in ("rlang", "purrr") and name in ("is_character", "is_logical"):
            return ir.build_name(f"base.{name}")
    return lower_callback(context, to_function_node(context, node), [ValueType(Form.ARRAY)])[0]


def _to_selector(value: Expression) -> Expression:
    """Only a `Selector` has the operators."""
    callee = value.operands[0] if value.operation is Operation.CALL else value
    is_selector = callee.operands[:1] == (ir.build_name("dplyr"),) or (
        value.detail in ("~", "&", "|") and not value.is_literal
    )
    items = value.operands if value.operation is Operation.LIST else (value,)
    return value if is_selector else ir.build_call("dplyr.all_of", *items)


def _lower_name(context: Context, frame: ValueType, node: Name) -> Expression:
    """A name is a column if there is one, and otherwise a variable with names or positions."""
    variable = None if node.name in frame.parts else context.read_variable(node.name)
    if variable is None or not (variable.type.is_vector or variable.type.form is Form.NATIVE):
        return ir.to_expression(node.name)
    value = _lower_value(context, node)
    if frame.is_complete:
        return value
    return ir.build_call("dplyr.column_or_value", node.name, value)


def _lower_value(context: Context, node: Node) -> Expression:
    value = context.lower(node)
    check_native([value])
    if value.type.may_hold_handle():
        raise Unsupported("the selection is computed in R")
    if isinstance(constant := value.type.constant, (str, tuple)) and not value.is_literal:
        return value.with_type(
            value.type, listed=build_names([constant] if isinstance(constant, str) else constant)
        )
    return value


def _lower_helper(context: Context, node: Call, name: str) -> Expression:
    path = f"dplyr.{name}"
    if is_call(node, "one_of") and len(node.arguments) > 1:
        combined = context.synthesize(
            (id(node), "c"), lambda: Call("c", node.arguments, node.keywords)
        )
        return ir.build_call(path, to_argument(context.lower(combined)))
    parameters = list_parameters(path)
    matched, _ = match_call(node, *parameters)
    values = {
        key: to_argument(_lower_value(context, matched[key]))
        for key in parameters
        if key in matched
    }
    return ir.build_general_call(
        path, [("" if key == parameters[0] else key, value) for key, value in values.items()]
    )


def _locate_statically(frame: ValueType, pairs: Pairs) -> dict[str, str] | None:
    """Run the selectors on a data frame without rows, if their code is constant."""
    try:
        values = [(key, _evaluate_constant(frame, value)) for key, value in pairs]
    except Unsupported:
        return None
    arguments = [load_function("base.Named")(key, value) if key else value for key, value in values]
    names = list(frame.parts) if frame.is_complete else _list_plain_names(arguments)
    if names is None:
        return None
    elements = {name: frame.parts[name].element if name in frame.parts else None for name in names}
    prototype = pd.DataFrame(
        {name: pd.Series(dtype=_DTYPES[item or "character"]) for name, item in elements.items()}
    )
    try:
        return locate_columns(prototype, *arguments)
    except InputError as error:
        raise Unsupported(str(error)) from None


def _list_plain_names(value: Any) -> list[str] | None:
    """Return the names in a selection that has nothing but names."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, tuple):  # A `Named`.
        return _list_plain_names(value[1])
    groups = list(map(_list_plain_names, value)) if isinstance(value, list) else [None]
    return None if None in groups else [name for group in groups for name in group or ()]


def _evaluate_constant(frame: ValueType, code: Expression) -> Any:
    code = code.listed or code
    if code.is_literal:
        return code.detail
    if code.type.number is not None:
        return code.type.number
    if code.span:
        start, end = (int(_evaluate_constant(frame, item)) for item in code.span)
        return list(range(start, end + 1))
    if code.operation is Operation.ATTRIBUTE and code.operands[0].is_name:
        return _load_constant_function(frame, code.operands[0].detail, code.detail)
    if code.operation not in (Operation.LIST, Operation.CALL) and code.detail not in tuple(
        _OPERATORS
    ):
        raise Unsupported("the selection is not constant")
    operands = [_evaluate_constant(frame, item) for item in code.operands]
    if code.operation is Operation.LIST:
        return operands
    if code.operation is not Operation.CALL:
        return _OPERATORS[code.detail](*operands)
    pairs = list(zip(code.detail, operands[1:], strict=True))
    return operands[0](*(v for key, v in pairs if not key), **{key: v for key, v in pairs if key})


def _load_constant_function(frame: ValueType, module: str, name: str) -> Any:
    has_types = all(part.element for part in frame.parts.values())
    is_constant = name == "Named" or (name in _TYPE_PREDICATES and has_types)
    selectors = (*_HELPERS_BY_NAME.values(), "all_of", "exclude", "column_range", "where")
    if (module == "base" and is_constant) or (module == "dplyr" and name in selectors):
        return load_function(f"{module}.{name}")
    raise Unsupported("the selection is not constant")
