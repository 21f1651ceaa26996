"""R's mathematical annotation as plain text."""

import unicodedata
from collections.abc import Mapping

from pysml._rlang.syntax import Call, Name, Node, deparse

from .. import ir
from ..analysis.scopes import get_string
from ..analysis.types import Form, make_type
from ..ir import Expression
from .context import Context
from .registry import list_arguments

_INFIX_SYMBOLS = {
    **{sign: f" {sign} " for sign in "+-<>"},
    **{"==": " = ", "!=": " ≠ ", "<=": " ≤ ", ">=": " ≥ ", "%+-%": " ± ", "%in%": " ∈ "},
    **{"%*%": " \N{MULTIPLICATION SIGN} ", "*": "", "~": " ", "/": "/", "frac": "/"},
    **{"^": "^", "[": "_"},
}
_AFFIXES = {
    **dict.fromkeys(("paste", "{", "italic", "bold", "plain", "bolditalic"), ("", "")),
    "hat": ("", "\N{COMBINING CIRCUMFLEX ACCENT}"),
    "bar": ("", "\N{COMBINING MACRON}"),
    "tilde": ("", "\N{COMBINING TILDE}"),
    "(": ("(", ")"),
    "sqrt": ("√(", ")"),
}


def lower_label(context: Context, node: Node, values: Mapping[str, Node]) -> Expression:
    """Return a string, with the value of each `.()` of `bquote` and of each name in `values`."""
    parts = (
        part if isinstance(part, str) else (ir.build_call("base.format", context.lower(part)), "")
        for part in _list_parts(node, values)
    )
    return ir.build_format_string(parts).with_type(make_type(Form.SCALAR, "character", False))


def _list_parts(node: Node, values: Mapping[str, Node]) -> list[str | Node]:
    if isinstance(node, Name):
        return [values.get(node.name) or _find_greek_letter(node.name)]
    if not isinstance(node, Call):
        return [text if (text := get_string(node)) is not None else deparse(node)]
    name = node.function
    if name == ".":
        return [node.arguments[0]]
    inner = [_list_parts(item, values) for key, item in list_arguments(node) if key != "sep"]
    if name == "^" and inner[1] in (["2"], ["3"]):
        return [*inner[0], "²" if inner[1] == ["2"] else "³"]
    if name in _INFIX_SYMBOLS and len(inner) == 2:
        return [*inner[0], _INFIX_SYMBOLS[name], *inner[1]]
    if name in _INFIX_SYMBOLS or name in _AFFIXES:
        prefix, suffix = _AFFIXES.get(name, (_INFIX_SYMBOLS.get(name, "").strip(), ""))
        return [prefix, *(part for parts in inner for part in parts), suffix]
    callee = [_find_greek_letter(name)] if name else inner.pop(0)
    listed = [part for parts in inner for part in (", ", *parts)][1:]
    return listed if name == "list" else [*callee, "(", *listed, ")"]


def _find_greek_letter(name: str) -> str:
    """Return the Greek letter that is called `name`, or else `name`."""
    case, spelling = "CAPITAL" if name[:1].isupper() else "SMALL", name.upper().replace("MBD", "MD")
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {spelling}")
    except KeyError:
        return name
