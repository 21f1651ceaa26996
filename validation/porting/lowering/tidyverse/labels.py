"""The names of the columns that expressions without a name give."""

import re

from pysml._rlang.syntax import Call, Name, Node, deparse

from ..errors import Unsupported

_MAX_LINE_LENGTH = 60
_QUOTED_TEXT = re.compile(r'"(\\.|[^"\\])*"|`[^`]*`')
_BREAKING_OPERATORS = ("+", "-", "*", "<", ">", "<=", ">=", "==", "!=", "&", "|", "&&", "||", "~")
_BREAK_POINT = re.compile(f", | ({'|'.join(map(re.escape, _BREAKING_OPERATORS))}) ")


def format_label(node: Node) -> str:
    """Return the code of `node`, or only its function if R would write it on several lines."""
    if isinstance(node, Name):
        return node.name
    label = deparse(node)
    code = _QUOTED_TEXT.sub(lambda match: "_" * len(match[0]), label)
    fits_line = all(match.end() <= _MAX_LINE_LENGTH for match in _BREAK_POINT.finditer(code))
    if fits_line or not isinstance(node, Call):
        return label
    if node.function in (*_BREAKING_OPERATORS, "!"):
        return f"{node.function}..."
    if node.function == "(" or re.fullmatch(r"[\w.]+", node.function):
        return f"{node.function.strip('(')}(...)"
    raise Unsupported("a long expression has no name")
