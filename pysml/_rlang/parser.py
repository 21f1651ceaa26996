"""Parsing of formulas and other R expressions, with R's operator precedence."""

import math
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import lark

from .._core.errors import InputError
from .syntax import Call, Constant, Name, Node

MAX_DEPTH = 150
MAX_CHARACTERS = 200_000

_GRAMMAR = r"""
?start: tilde
?tilde: either | either TILDE either -> build_binary | TILDE either -> build_unary
?either: both | either OR both -> build_binary
?both: negation | both AND negation -> build_binary
?negation: comparison | NOT negation -> build_unary
?comparison: sum | sum COMPARE sum -> build_binary
?sum: product | sum SIGN product -> build_binary
?product: special | product TIMES special -> build_binary
?special: sequence | special SPECIAL sequence -> build_binary
?sequence: signed | sequence COLON signed -> build_binary
?signed: power | SIGN signed -> build_unary
?power: atom | atom POWER signed -> build_binary
?atom: NUMBER -> build_number | STRING -> build_string
     | NAME -> build_name | BACKTICKED -> build_backticked
     | "(" tilde ")" -> build_parentheses | atom "$" NAME -> build_field
     | NAME "(" (argument ("," argument)*)? ")" -> build_call
argument: tilde -> build_argument
        | (NAME | STRING | BACKTICKED) "=" tilde -> build_argument

TILDE: "~"
OR: "|"
AND: "&"
NOT: "!"
COLON: ":"
SIGN: /[+-]/
POWER.2: /\^|\*\*/
TIMES: /[*\/]/
COMPARE.2: /[<>=!]=|<(?!-)|>/
SPECIAL: /%(in|\/)?%/
NUMBER.2: /([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?L?/
NAME: /([^\W\d]|\.)[\w.]*(::[^\W\d][\w.]*)?/
STRING: /"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/
BACKTICKED: /`(\\.|[^`\\])+`/
%ignore /\s+/
"""
_KEYWORDS = {"TRUE": True, "FALSE": False, "NULL": None, "Inf": math.inf, "NA": math.nan}
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t"}


@dataclass(frozen=True)
class Formula:
    """A formula whose right side is a flat list of signed `parts`, so long sums do not nest."""

    response: Node | None
    parts: tuple[tuple[str, Node], ...]


@lru_cache(maxsize=256)
def _parse_formula(text: str) -> Formula:
    tree = _parse_text(text)
    if not (isinstance(tree, Call) and tree.function == "~"):
        raise InputError(f"{text[:80]!r} is not a formula: it has no '~'. Write it as 'y ~ x'.")
    rest, parts = tree.arguments[-1], []
    while isinstance(rest, Call) and rest.function in ("+", "-") and len(rest.arguments) == 2:
        parts.append((rest.function, _validate_depth(rest.arguments[1])))
        rest = rest.arguments[0]
    response = _validate_depth(tree.arguments[0]) if len(tree.arguments) == 2 else None
    return Formula(response, (("+", _validate_depth(rest)), *reversed(parts)))


def parse_formula(text: str) -> Formula:
    """Parse a formula. Raise `InputError` if `text` is anything else."""
    if not isinstance(text, str):
        raise InputError(f"A formula is a string such as 'y ~ x', not {type(text).__name__}.")
    return _parse_formula(text)


def parse_expression(text: str) -> Node:
    """Parse one expression."""
    return _validate_depth(_parse_text(text))


def _parse_text(text: str) -> Node:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The formula is longer than {MAX_CHARACTERS:,} characters. Use '.'.")
    try:
        return _build_parser().parse(text)
    except lark.UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise InputError(f"{text[-80:]!r} ends too early to be read as R.") from None
        offset = error.pos_in_stream or 0
        raise InputError(
            f"Cannot read {text[offset : offset + 20]!r} at character {offset + 1} "
            f"of {text[:80]!r}. "
            "Put column names with spaces or symbols in `backticks`."
        ) from None


def _validate_depth(node: Node) -> Node:
    level = [node]
    for _ in range(MAX_DEPTH):
        level = [child for item in level if isinstance(item, Call) for child in item.arguments]
        if not level:
            return node
    raise InputError(f"The formula nests more than {MAX_DEPTH} levels deep.")


def _unquote_token(token: str) -> str:
    if token[0] not in "\"'`":
        return str(token)
    return re.sub(r"\\(.)", lambda match: _ESCAPED.get(match[1], match[1]), token[1:-1])


@lark.v_args(inline=True)
class _TreeBuilder(lark.Transformer[Any, Node]):
    def build_binary(self, left: Node, operator: str, right: Node) -> Node:
        return Call.from_arguments("^" if operator == "**" else str(operator), left, right)

    def build_unary(self, operator: str, operand: Node) -> Node:
        return Call.from_arguments(str(operator), operand)

    def build_parentheses(self, operand: Node) -> Node:
        return Call.from_arguments("(", operand)

    def build_field(self, container: Node, name: str) -> Node:
        return Call.from_arguments("$", container, Name(str(name)))

    def build_number(self, token: str) -> Node:
        return Constant(float(token.removesuffix("L")))

    def build_string(self, token: str) -> Node:
        return Constant(_unquote_token(token))

    def build_name(self, token: str) -> Node:
        return Constant(_KEYWORDS[token]) if token in _KEYWORDS else Name(str(token))

    def build_backticked(self, token: str) -> Node:
        return Name(_unquote_token(token))

    def build_argument(self, *parts: Any) -> tuple[str | None, Node]:
        return (_unquote_token(parts[0]) if len(parts) == 2 else None), parts[-1]

    def build_call(self, function: str, *arguments: tuple[str | None, Node]) -> Node:
        values, keywords = [value for _, value in arguments], [key for key, _ in arguments]
        return Call(str(function), tuple(values), tuple(keywords))


@cache
def _build_parser() -> Any:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_TreeBuilder())
