"""The syntax tree of R expressions, and its conversion to text as by R's `deparse`."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from .._core.number_format import format_number


@dataclass(frozen=True)
class Name:
    """A symbol."""

    name: str


class VerbatimName(Name):
    """`package::name` or `NaN`, which is written without backticks. It equals the plain `Name`.

    A plain `Name` with that text is a symbol, such as the column `BCR::ABL1`.
    """

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Name) and self.name == other.name

    __hash__ = Name.__hash__


@dataclass(frozen=True)
class Constant:
    """A literal: a number, a string, TRUE or FALSE, or None for NULL."""

    value: float | str | bool | None


@dataclass(frozen=True)
class IntegerConstant(Constant):
    """An integer literal, such as `1L`."""

    value: int


@dataclass(frozen=True)
class Call:
    """A function call. As in R, operators, parentheses, braces and control flow are calls too.

    A function definition is a call of "function" with the defaults and then the body, and with
    the parameters' names as keywords. A missing argument or an absent default is `Name("")`. If
    `function` is "", the first argument computes the function.
    """

    function: str
    arguments: tuple["Node", ...]
    keywords: tuple[str | None, ...]

    @classmethod
    def from_arguments(cls, function: str, *arguments: "Node") -> "Call":
        """Build a call whose arguments have no keywords."""
        return cls(function, arguments, (None,) * len(arguments))

    @property
    def named_arguments(self) -> dict[str, "Node"]:
        """The arguments that have a keyword."""
        pairs = zip(self.keywords, self.arguments, strict=True)
        return {keyword: argument for keyword, argument in pairs if keyword}

    def set_arguments(self, arguments: Mapping[str, "Node"]) -> "Call":
        """Return the call with the keyword `arguments` replaced or appended."""
        pairs = zip(self.keywords, self.arguments, strict=True)
        merged = [*((k, node) for k, node in pairs if k not in arguments), *arguments.items()]
        return Call(self.function, tuple(node for _, node in merged), tuple(k for k, _ in merged))


Node: TypeAlias = Name | Constant | Call

TIGHT_OPERATORS = {"^", ":", "/", "%%", "%/%", "$", "@"}
SPACED_OPERATORS = {"+", "-", "*", "~", "==", "!=", "<", ">", "<=", ">=", "&", "|", "%in%"}
_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break"} | {
    *("TRUE", "FALSE", "NULL", "Inf", "NaN", "NA")
}
_SYNTACTIC = re.compile(r"([^\W\d_]|\.(?!\d))[\w.]*")
_QUALIFIED = re.compile(r"([^\W\d_][\w.]*)(:::?)(.+)", re.DOTALL)
_SPECIAL_OPERATOR = re.compile(r"%[^%\n]*%")
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_CONTROL_CODES = (*range(1, 32), 127)
# R's parser rejects a string with unescaped bidirectional formatting.
_BIDIRECTIONAL_CODES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_TRANSLATIONS = {
    '"': {code: f"\\u{code:04x}" for code in (*_CONTROL_CODES, *_BIDIRECTIONAL_CODES)},
    "`": {code: f"\\{code:03o}" for code in _CONTROL_CODES},
}
for _quote, _translation in _TRANSLATIONS.items():
    _translation |= {ord(key): text for key, text in {**_ESCAPES, _quote: "\\" + _quote}.items()}

# The precedences. An `if` without `else` is lowest, because it would absorb a following `else`.
_OPEN_IF, _BODY, _ASSIGNMENT, _COMPARISON, _SPECIAL, _SIGN, _POWER, _ATOM = (
    0,
    1,
    2,
    7,
    10,
    12,
    13,
    14,
)
_UNARY_PRECEDENCES = {"~": 3, "!": 6, "+": _SIGN, "-": _SIGN}
_BINARY_PRECEDENCES = {
    **dict.fromkeys(("<-", "<<-", ":="), _ASSIGNMENT),
    **{"~": 3, "|": 4, "||": 4, "&": 5, "&&": 5},
    **dict.fromkeys(("==", "!=", "<", ">", "<=", ">="), _COMPARISON),
    **{"+": 8, "-": 8, "*": 9, "/": 9, ":": 11, "^": _POWER},
}


class _Code(NamedTuple):
    """The `text` of an expression, with the lowest precedence that is exposed at each end."""

    text: str
    left: int = _ATOM
    right: int = _ATOM

    def parenthesize_if(self, is_needed: bool) -> "_Code":
        return _Code(f"({self.text})") if is_needed else self

    @property
    def primary_text(self) -> str:
        """The text before `$`, a subscript or an argument list."""
        return self.parenthesize_if(self.right < _ATOM).text


def deparse(node: Node, is_exact: bool = False) -> str:
    """Return `node` as R code. Numbers have up to 15 digits, or all they need if `is_exact`."""
    return _Deparser(is_exact, "\n").format_node(node).text


@dataclass(frozen=True)
class _Deparser:
    is_exact: bool
    line_break: str  # It includes the indentation.

    def format_node(self, node: Node) -> _Code:
        if isinstance(node, VerbatimName):
            return _Code(node.name if node.name == "NaN" else _quote_qualified_name(node.name))
        if isinstance(node, Name):
            return _Code(node.name and quote_name(node.name))
        if isinstance(node, Constant):
            text = _deparse_constant(node.value, self.is_exact)
            text = f"{node.value}L" if isinstance(node, IntegerConstant) else text
            return _Code(text, right=_SIGN if text.startswith("-") else _ATOM)
        if _get_binary_precedence(node):
            return self._format_operations(node)
        if _has_plain_operands(node) and (code := self._format_construct(node)):
            return code
        match node:
            case Call("function", (*defaults, body), (*names, None)) if all(names):
                parameters = (
                    quote_name(str(name)) + (text and f" = {text}")
                    for name, text in zip(names, map(self._format_text, defaults), strict=True)
                )
                return self._format_body(f"function({', '.join(parameters)})", body)
            case Call("[" | "[[" as bracket, (value, _, *_), (None, *_)) if value != Name(""):
                opening = self.format_node(value).primary_text + bracket
                return _Code(opening + self._format_arguments(node, 1) + "]" * len(bracket))
            case Call("", (callee, *_)):
                opening = self.format_node(callee).primary_text
                return _Code(f"{opening}({self._format_arguments(node, 1)})")
        return _Code(f"{_quote_qualified_name(node.function)}({self._format_arguments(node, 0)})")

    def _format_text(self, node: Node) -> str:
        return self.format_node(node).text

    def _format_arguments(self, call: Call, start: int) -> str:
        parts = []
        for keyword, argument in zip(call.keywords[start:], call.arguments[start:], strict=True):
            prefix = f"{quote_name(keyword)} = " if keyword else ""
            parts.append(prefix + self.format_node(argument).text)
        return ", ".join(parts)

    def _format_operations(self, node: Node) -> _Code:
        """Format a chain of binary operations iteratively, because a long sum nests deeply."""
        operations = []
        while isinstance(node, Call) and (precedence := _get_binary_precedence(node)):
            operations.append((node.function, precedence, node.arguments[1]))
            node = node.arguments[0]
        code = self.format_node(node)
        for operator, precedence, operand in reversed(operations):
            is_right_associative = precedence in (_ASSIGNMENT, _POWER)
            is_left_associative = not is_right_associative and precedence != _COMPARISON
            left = code.parenthesize_if(code.right < precedence + (not is_left_associative))
            right = self.format_node(operand)
            right = right.parenthesize_if(right.left < precedence + (not is_right_associative))
            separator = operator if operator in TIGHT_OPERATORS else f" {operator} "
            text = left.text + separator + right.text
            code = _Code(text, precedence, min(precedence, right.right))
        return code

    def _format_construct(self, call: Call) -> _Code | None:
        """Format a call with special syntax and without keywords, or return None."""
        match call.function, call.arguments:
            case "(", (value,):
                return _Code(f"({self._format_text(value)})")
            case "{", statements:
                inner = _Deparser(self.is_exact, self.line_break + "  ")
                lines = [inner.line_break + inner.format_node(item).text for item in statements]
                return _Code("{" + "".join(lines) + self.line_break * bool(lines) + "}")
            case operator, (value,) if precedence := _UNARY_PRECEDENCES.get(operator):
                operand = self.format_node(value)
                operand = operand.parenthesize_if(operand.left <= precedence)
                return _Code(operator + operand.text, right=min(precedence, operand.right))
            case "$" | "@", (value, Name() | Constant(str()) as field):
                text = quote_name(field.name) if isinstance(field, Name) else deparse(field)
                return _Code(self.format_node(value).primary_text + call.function + text)
            case "if", (condition, body):
                code = self._format_body(f"if ({self._format_text(condition)})", body)
                return _Code(code.text, right=_OPEN_IF)
            case "if", (condition, body, alternative):
                code = self.format_node(body)
                text = code.parenthesize_if(code.right == _OPEN_IF).text
                opening = f"if ({self._format_text(condition)}) {text} else"
                return self._format_body(opening, alternative)
            case "for", (Name(name), sequence, body):
                opening = f"for ({quote_name(name)} in {self._format_text(sequence)})"
                return self._format_body(opening, body)
            case "while", (condition, body):
                return self._format_body(f"while ({self._format_text(condition)})", body)
            case "repeat", (body,):
                return self._format_body("repeat", body)
            case "break" | "next", ():
                return _Code(call.function)
        return None

    def _format_body(self, opening: str, body: Node) -> _Code:
        code = self.format_node(body)
        return _Code(f"{opening} {code.text}", right=min(_BODY, code.right))


def _has_plain_operands(call: Call) -> bool:
    """Return whether no argument is missing or has a keyword."""
    return not any(call.keywords) and Name("") not in call.arguments


def _get_binary_precedence(call: Call) -> int | None:
    if len(call.arguments) != 2 or not _has_plain_operands(call):
        return None
    is_special = _SPECIAL_OPERATOR.fullmatch(call.function)
    return _SPECIAL if is_special else _BINARY_PRECEDENCES.get(call.function)


def quote_name(name: str) -> str:
    """Return `name`, in backticks unless it is syntactic."""
    return name if _SYNTACTIC.fullmatch(name) and name not in _RESERVED else _quote_text(name, "`")


def _quote_qualified_name(name: str) -> str:
    match = _QUALIFIED.fullmatch(name)
    return match[1] + match[2] + quote_name(match[3]) if match else quote_name(name)


def iterate_names(node: Node) -> Iterator[str]:
    """Yield the symbols in `node`, except for function names."""
    if isinstance(node, Name):
        yield node.name
    elif isinstance(node, Call):
        for argument in node.arguments:
            yield from iterate_names(argument)


def _deparse_constant(value: float | str | None, is_exact: bool) -> str:
    if value is None or isinstance(value, bool):
        return "NULL" if value is None else str(value).upper()
    if isinstance(value, str):
        return _quote_text(value, '"')
    if is_exact and math.isfinite(value):
        return repr(value).removesuffix(".0")
    return format_number(value, 15)


def _quote_text(text: str, quote: str) -> str:
    return quote + text.translate(_TRANSLATIONS[quote]) + quote
