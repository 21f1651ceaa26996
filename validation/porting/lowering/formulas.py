"""Formulas as strings, with the variables that they need from outside their data."""

import re
from dataclasses import dataclass, field

from pysml._rlang.syntax import Call, Constant, Name, Node, deparse
from pysml.formula.functions import STATEFUL_FUNCTIONS, STATELESS_FUNCTIONS

from .. import ir
from ..analysis.scopes import is_call, iterate_nodes
from ..analysis.types import Element, Form, ValueType
from ..ir import Expression
from .columns import get_column
from .context import Context
from .conversions import relax, to_argument, to_array
from .errors import Unsupported
from .registry import check_native, list_arguments

_OPERATORS = {*"~+-*/^:<>&|!", "%in%", "%%", "%/%", "==", "!=", "<=", ">="}
# The first argument of these is a variable, and the others are settings.
_BASES = {"poly", "bs", "ns", "cut", "factor", "relevel", "round", "scale", "lo"}
_SMOOTHS = {"s", "te", "ti", "lo", "list"}
_FORMULA_FUNCTIONS = {*_OPERATORS, *_SMOOTHS, *STATEFUL_FUNCTIONS, *STATELESS_FUNCTIONS}
_PLACEHOLDER = re.compile(r"value\.(\d+)\.here")
_BUILTIN_NAMES = (".", "pi", "T", "F")
_RESPONSE_ELEMENTS: dict[str, Element] = {
    **dict.fromkeys(("log", "log10", "log2", "log1p", "sqrt", "exp"), "double"),
    **dict.fromkeys(("factor", "as.factor"), "factor"),
}


def _is_setting(function: str, index: int, keyword: str) -> bool:
    """Return whether an argument of a formula's `function` is a constant such as a degree."""
    if function not in _BASES and function not in _SMOOTHS:
        return False
    return keyword not in ("", "by", "x") or (index > 0 and function not in _SMOOTHS)


@dataclass
class _Reader:
    """Collects the `values` that go into the text, and the `columns` that go into the data."""

    context: Context
    data: Expression | None
    values: list[Expression] = field(default_factory=list)
    columns: dict[str, Expression] = field(default_factory=dict)
    used_names: list[str] = field(default_factory=list)

    def format_formula(self, node: Node) -> Expression:
        pieces = _PLACEHOLDER.split(deparse(self._read_node(node, False), True))
        parts = [(self.values[int(p)], "") if k % 2 else p for k, p in enumerate(pieces) if p]
        return ir.build_format_string(parts)

    def _is_column(self, name: str) -> bool:
        """R looks in the data first, so a name is a column unless the data is known to lack it."""
        if self.data is None:
            return False
        return name in self.data.type.parts or not self.data.type.is_complete

    def _read_node(self, node: Node, is_setting: bool) -> Node:
        if isinstance(node, Constant):
            return node
        if isinstance(node, Name):
            return self._read_name(node, is_setting)
        is_setting = is_setting and node.function not in ("c", "-", "(", "list")
        if is_setting or node.function not in _FORMULA_FUNCTIONS:
            return self._read_outer_call(node, is_setting)
        arguments = tuple(
            self._read_node(item, _is_setting(node.function, index, keyword))
            for index, (keyword, item) in enumerate(list_arguments(node))
        )
        return Call(node.function, arguments, node.keywords)

    def _read_name(self, node: Name, is_setting: bool) -> Node:
        value = self.context.read_variable(node.name)
        is_known_column = self.data is not None and node.name in self.data.type.parts
        if value and not is_known_column and (is_setting or value.type.is_scalar):
            return self._insert_value(value)
        if value is None or self._is_column(node.name):
            self.used_names += [node.name] * (node.name not in _BUILTIN_NAMES[1:])
            return node
        self.columns[node.name] = value
        return node

    def _read_outer_call(self, node: Call, is_setting: bool) -> Node:
        """Python computes a call that pysml's formulas lack, unless it uses the data's columns."""
        names = {item.name for item in iterate_nodes(node) if isinstance(item, Name)}
        parts = self.data.type.parts if self.data else {}
        if is_setting and self.data and self.data.is_name:
            from_data = {
                name: get_column(self.context, self.data, name) for name in names & parts.keys()
            }
            with self.context.overlay_names(from_data):
                return self._insert_value(self.context.lower(node))
        is_outer_subscript = node.function in ("[", "[[") and names.isdisjoint(parts)
        if not (is_setting or is_outer_subscript or node.function == "$"):
            raise Unsupported(f"a formula cannot call {node.function}")
        value = self.context.lower(node)
        if is_setting or value.type.is_scalar:
            return self._insert_value(value)
        self.columns[deparse(node)] = value
        return Name(deparse(node))

    def _insert_value(self, value: Expression) -> Node:
        check_native([value])
        is_plain = value.type.is_count and value.type.is_finite and not value.type.is_nullable
        has_names = value.type.form in (Form.SERIES, Form.VECTOR, Form.NATIVE)
        unnamed = ir.build_call("base.unname", value) if has_names else to_argument(value)
        self.values.append(value if is_plain else ir.build_call("base.deparse", unnamed))
        placeholder = Name(f"value.{len(self.values) - 1}.here")
        # `x^-1` and `-1^2` would otherwise change their meaning.
        is_signed = is_plain and value.type.low < 0 and value.type.storage == "float"
        return Call.from_arguments("(", placeholder) if is_signed else placeholder


@dataclass(frozen=True)
class ModelInput:
    """The arguments `formula` and `data`, with the type of the rows and of the response."""

    formula: Expression
    data: Expression | None
    rows: ValueType
    response: ValueType | None
    is_response_computed: bool = False


def lower_formula(context: Context, node: Call) -> Expression:
    """Return a formula that is not yet beside its data."""
    unknown_data = ir.build_name("").with_type(ValueType(Form.FRAME))
    text = _Reader(context, unknown_data).format_formula(node)
    return text.with_type(ValueType(Form.FORMULA, origins=frozenset([id(node)])))


def lower_model_input(context: Context, node: Node, data: Expression | None) -> ModelInput:
    """Return the formula `node` and `data` with the variables that R finds outside it."""
    formula = None if is_call(node, "~") else context.lower(node)
    if formula:
        origins = [context.facts.nodes.get(origin) for origin in formula.type.origins]
        if formula.type.may_hold_handle() or (data is None and len(origins) != 1):
            raise Unsupported("the formula's variables are unknown")
        if len(origins) != 1 or not is_call(origins[0], "~"):
            return ModelInput(formula, data, ValueType(Form.FRAME), None)
        node = origins[0]
    reader = _Reader(context, data)
    text = reader.format_formula(node)
    check_native(list(reader.columns.values()))
    parts = dict(data.type.parts) if data else {}
    used_names = parts if "." in reader.used_names else reader.used_names
    types = [parts.get(name, ValueType(Form.SERIES)) for name in used_names]
    types += [value.type for value in reader.columns.values()]
    is_known = data is None or data.type.is_complete or "." not in reader.used_names
    source = data or next(iter(reader.columns.values()), None)
    rows = (source.type if source else ValueType(Form.FRAME)).update(
        is_nullable=not is_known or any(item.is_nullable for item in types) or _may_create_na(node)
    )
    rows = rows if data else rows.update(index=rows.length)
    response = node.arguments[0] if isinstance(node, Call) and len(node.arguments) == 2 else None
    response_type = None
    if isinstance(response, Name):
        outer = reader.columns.get(response.name)
        response_type = outer.type if outer else parts.get(response.name)
    elif isinstance(response, Call) and response.function in _RESPONSE_ELEMENTS:
        response_type = ValueType(Form.SERIES, _RESPONSE_ELEMENTS[response.function])
    data = _add_columns(data, reader.columns)
    return ModelInput(formula or text, data, rows, response_type, isinstance(response, Call))


def _may_create_na(node: Node) -> bool:
    return any(
        is_call(item, "log", "sqrt", "cut", "factor", "/", "log10", "log2")
        for item in iterate_nodes(node)
    )


def _add_columns(data: Expression | None, columns: dict[str, Expression]) -> Expression | None:
    if not columns:
        return data and relax(data)
    values = {
        name: relax(value) if value.type.form is Form.NAMED_MATRIX else to_array(value)
        for name, value in columns.items()
    }
    if data is None:
        return ir.build_dict(values)
    if data.type.form is Form.FRAME and all(v.type.form is Form.ARRAY for v in values.values()):
        return ir.build_general_call(ir.build_attribute(data, "assign"), list(values.items()))
    return ir.build_general_call("dict", [("", ir.build_method(data, "items")), *values.items()])
