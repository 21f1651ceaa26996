"""Conversion of the calls in R files to syntax trees, and to the text that R prints."""

import math
from dataclasses import dataclass, field

from .._core.errors import InputError
from .._rlang.parser import MAX_DEPTH
from .._rlang.syntax import (
    SPACED_OPERATORS,
    TIGHT_OPERATORS,
    Call,
    Constant,
    Name,
    Node,
    deparse,
    quote_name,
)
from ..io.r_objects import RCall, RObject, RSymbol, RValue, RVector
from ..io.r_times import convert_numbers
from ..io.r_vectors import decode_strings

_MAX_CONSTANT_LENGTH = 10_000
_MAX_PRINTED_LENGTH = 100


def get_function_name(call: RValue) -> str | None:
    """Return the name of the called function, as in "splines::ns", or None if it has none."""
    function = call.function if isinstance(call, RCall) else None
    if isinstance(function, RCall) and get_function_name(function) in ("::", ":::"):
        return "::".join(str(getattr(part, "name", "")) for part in function.values[1:])
    return function.name if isinstance(function, RSymbol) else None


def convert_expression(expression: RValue, depth: int = 0) -> Node:
    """Convert an unevaluated R expression. A vector inside it becomes a call of `c`."""
    if expression is None:
        return Constant(None)
    if isinstance(expression, RSymbol):
        return Name(expression.name)
    if isinstance(expression, RVector) and len(expression) <= _MAX_CONSTANT_LENGTH:
        constants = _convert_constants(expression)
        return constants[0] if len(constants) == 1 else Call.from_arguments("c", *constants)
    name = get_function_name(expression)
    if not isinstance(expression, RCall) or name is None or depth > MAX_DEPTH:
        raise InputError(f"pysml cannot evaluate the R expression {format_call(expression)[:200]}.")
    arguments = tuple(convert_expression(value, depth + 1) for _, value in expression.arguments)
    return Call(name, arguments, tuple(keyword or None for keyword, _ in expression.arguments))


def _convert_constants(vector: RVector) -> list[Constant]:
    if vector.type == "character":
        strings = decode_strings(vector.values, None)
        return [Constant(math.nan if string is None else string) for string in strings]
    numbers = convert_numbers(vector).tolist()
    is_logical = vector.type == "logical"
    return [Constant(bool(x) if is_logical and not math.isnan(x) else x) for x in numbers]


def format_call(call: RValue, width: float = 60) -> str:
    """Format `call` as R's `deparse` does, starting a new line after `width` characters.

    Data and functions that `do.call` has embedded in the call are abbreviated to their class.
    """
    writer = _CallWriter(width)
    writer.write_expression(call)
    return "\n".join(writer.lines)


@dataclass
class _CallWriter:
    width: float
    lines: list[str] = field(default_factory=lambda: [""])
    depth: int = 0

    def write_expression(self, value: RValue) -> None:
        name = get_function_name(value)
        if not isinstance(value, RCall):
            self.lines[-1] += _format_leaf(value)
        elif _is_binary_operation(value):
            self._write_operations(value)
        elif name in ("+", "-", "!", "~", "(") and len(value) == 2:
            self.lines[-1] += name
            self.write_expression(value[1])
            self.lines[-1] += ")" * (name == "(")
        elif name in ("[", "[[") and len(value) > 1:
            self.write_expression(value[1])
            self._write_arguments(name, value.arguments[1:], "]" * len(name))
        elif name in ("function", "{"):
            self.lines[-1] += "<function>"
        else:
            self.write_expression(value.function)
            self._write_arguments("(", value.arguments, ")")

    def _write_operations(self, call: RValue) -> None:
        """Write a chain of binary operations iteratively, because a long sum nests deeply."""
        operations = []
        while isinstance(call, RCall) and _is_binary_operation(call):
            operations.append((str(get_function_name(call)), call[2]))
            call = call[1]
        self.write_expression(call)
        for operator, operand in reversed(operations):
            is_tight, depth = operator in TIGHT_OPERATORS or operator == "::", self.depth
            self.lines[-1] += operator if is_tight else f" {operator} "
            if not is_tight and not operator.startswith("%"):
                self._break_long_line(depth + 1)
            self.write_expression(operand)
            self.depth = depth

    def _write_arguments(self, start: str, arguments: list[tuple[str, RValue]], end: str) -> None:
        self.lines[-1] += start
        depth = self.depth
        for index, (keyword, value) in enumerate(arguments):
            if index:
                self.lines[-1] += ", "
                self._break_long_line(depth + 1)
            self.lines[-1] += f"{quote_name(keyword)} = " if keyword else ""
            self.write_expression(value)
        self.lines[-1] += end
        self.depth = depth

    def _break_long_line(self, depth: int) -> None:
        if len(self.lines[-1]) > self.width:
            self.depth = depth
            self.lines.append("    " * depth)


def _is_binary_operation(call: RCall) -> bool:
    name = get_function_name(call) or ""
    is_operator = name in SPACED_OPERATORS | TIGHT_OPERATORS | {"::", "&&", "||"}
    return len(call) == 3 and (is_operator or name.startswith("%"))


def _format_leaf(value: RValue) -> str:
    if isinstance(value, RSymbol):
        return value.name and quote_name(value.name)
    is_short = isinstance(value, RVector) and len(value) <= _MAX_PRINTED_LENGTH
    if isinstance(value, RObject) and (not is_short or value.type in ("raw", "complex")):
        return f"<{(value.classes or [value.type])[0]}>"
    is_integer = isinstance(value, RVector) and value.type == "integer" and len(value) == 1
    return deparse(convert_expression(value)) + "L" * is_integer
