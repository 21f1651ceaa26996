"""The layout of the R code that a port delegates."""

import re
import textwrap

from pysml._rlang.syntax import Call, Node, deparse, quote_name

from ..analysis.scopes import get_string, iterate_nodes

_MAX_WIDTH = 80
_INDENT = "  "


def format_source(source: str, node: Node) -> str:
    """Return `source`, the script's own text of `node`, with regular breaks and indentation."""
    if _has_string_with(node, "\n"):
        return source
    if len(source) > _MAX_WIDTH and "\n" not in source:
        # The syntax tree has no native pipes.
        if "|>" not in source:
            return format_node(node)
        if not _has_string_with(node, "|>"):
            source = re.sub(r"\s*\|>\s*", " |>\n", source)
    first_line, *other_lines = (line.rstrip() for line in source.split("\n"))
    rest = textwrap.dedent("\n".join(other_lines))
    is_closed = rest.endswith(("\n}", "\n)", "\n})"))
    return f"{first_line}\n{rest if is_closed else textwrap.indent(rest, _INDENT)}".rstrip()


def format_node(node: Node) -> str:
    """Deparse `node`, and break a long line after its operators or between its arguments."""
    text = deparse(node, True)
    if len(text) <= _MAX_WIDTH or "\n" in text or not isinstance(node, Call):
        return text
    return _break_chain(node, text) or _break_arguments(node, text) or text


def _has_string_with(node: Node, part: str) -> bool:
    return any(part in text for text in filter(None, map(get_string, iterate_nodes(node))))


def _break_chain(node: Node, text: str) -> str | None:
    """Give each step of a pipeline, or each layer of a plot, a line."""
    lines = []
    while isinstance(node, Call) and len(node.arguments) == 2:
        operator, (left, right) = node.function, node.arguments
        left_text = deparse(left, True)
        is_plain = text == f"{left_text} {operator} {deparse(right, True)}"
        if not (is_plain and operator.startswith(("+", "%"))):
            break
        lines.append(f" {operator}\n{textwrap.indent(format_node(right), _INDENT)}")
        node, text = left, left_text
    return format_node(node) + "".join(reversed(lines)) if lines else None


def _break_arguments(node: Call, text: str) -> str | None:
    prefixes = [f"{quote_name(keyword)} = " if keyword else "" for keyword in node.keywords]
    pairs = list(zip(prefixes, node.arguments, strict=True))
    if text != f"{node.function}({', '.join(p + deparse(item, True) for p, item in pairs)})":
        return None
    arguments = ",\n".join(prefix + format_node(item) for prefix, item in pairs)
    return f"{node.function}(\n{textwrap.indent(arguments, _INDENT)}\n)"
