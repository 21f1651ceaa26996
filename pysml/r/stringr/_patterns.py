"""Patterns, and the translation of ICU's regular expressions to those of `re`."""

import itertools
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from ..._core.errors import InputError
from ..._rlang.vector_tools import to_flag
from ..base._regex_syntax import format_character_ranges

_LINE_TERMINATORS = "\n\v\f\r\x85\u2028\u2029"
WHITESPACE = f" \t{_LINE_TERMINATORS}\xa0\u1680\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
# The empty pattern matches each character, together with its combining accents.
CHARACTER_REGEX = re.compile("\r\n|.[\u0300-\u036f]*", re.DOTALL)
_CATEGORIES_BY_CLASS = {
    "alpha": ("L", "Nl"),
    "alnum": ("L", "Nl", "Nd"),
    "digit": ("Nd",),
    "punct": ("P",),
    "cntrl": ("Cc",),
    "word": ("L", "M", "Nl", "Nd", "Pc"),
}
_PREDICATE_BY_CLASS: dict[str, Callable[[str], bool]] = {
    "lower": str.islower,
    "upper": str.isupper,
    "space": WHITESPACE.__contains__,
    "blank": lambda character: character == "\t" or unicodedata.category(character) == "Zs",
}
_CLASS_BY_ESCAPE = {"d": "digit", "s": "space", "w": "word"}
_ESCAPE = r"\\[pP]\{\w+\}|\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\."
_SET_ITEM = re.compile(rf"\[:\w+:\]|{_ESCAPE}|.", re.DOTALL)
_TOKEN = re.compile(
    rf"\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|{_ESCAPE}|\(\?<(?![=!])|\{{,|.", re.DOTALL
)


@dataclass(frozen=True)
class Pattern:
    """The result of `fixed` or `regex`.

    Parameters
    ----------
    source : str or array-like of str
        The text of the patterns.
    is_fixed : bool, default=False
        Whether they are literal strings.
    flags : int, default=0
        The flags of `re`.
    """

    source: Any
    is_fixed: bool = False
    flags: int = 0

    def compile(self, text: str) -> re.Pattern[str]:
        """Compile one of the patterns.

        Parameters
        ----------
        text : str
            An element of `source`.

        Returns
        -------
        re.Pattern
            The equivalent expression.
        """
        return _compile_pattern(text, self.is_fixed, self.flags)


def fixed(pattern: Any, ignore_case: bool = False) -> Pattern:
    """Mark a pattern as a literal string.

    Parameters
    ----------
    pattern : str or array-like of str
        The text to find.
    ignore_case : bool, default=False
        Whether matching is case-insensitive.

    Returns
    -------
    Pattern
        A value for the argument `pattern` of the other functions.
    """
    return Pattern(pattern, True, re.IGNORECASE * to_flag("ignore_case", ignore_case))


def regex(pattern: Any, ignore_case: bool = False, *, dotall: bool = False) -> Pattern:
    """Set the options of a regular expression.

    Parameters
    ----------
    pattern : str or array-like of str
        The expression, in ICU's syntax.
    ignore_case : bool, default=False
        Whether matching is case-insensitive.
    dotall : bool, default=False
        Whether "." also matches a line terminator.

    Returns
    -------
    Pattern
        A value for the argument `pattern` of the other functions.
    """
    case_flag = re.IGNORECASE * to_flag("ignore_case", ignore_case)
    return Pattern(pattern, False, case_flag | re.DOTALL * to_flag("dotall", dotall))


def to_pattern(value: Any) -> Pattern:
    """Return the argument `pattern`, in which plain strings are regular expressions."""
    return value if isinstance(value, Pattern) else Pattern(value)


@lru_cache(maxsize=256)
def _compile_pattern(text: str, is_fixed: bool, flags: int) -> re.Pattern[str]:
    if not text:
        return CHARACTER_REGEX
    if is_fixed:
        return re.compile(re.escape(text), flags)
    source = text.removeprefix("(?i)")
    flags |= re.IGNORECASE * (source != text)
    try:
        if re.search(r"(?<!\\)\(\?(?![:=!<>])", source):
            raise re.error("inline flags")
        return re.compile(
            "".join(_translate_token(t, flags) for t in _TOKEN.findall(source)), flags
        )
    except re.error as error:
        raise InputError(f"Invalid or unsupported regular expression {text!r}: {error}.") from None


def _translate_token(token: str, flags: int) -> str:
    if token == "." and not flags & re.DOTALL:
        return f"[^{_LINE_TERMINATORS}]"
    if token in ("$", r"\Z"):
        return rf"(?=(?:\r\n|(?<!\r)\n|[{_LINE_TERMINATORS[1:]}])?\Z)"
    if token[0] == "[" and len(token) > 1:
        return _translate_set(token)
    if token[0] == "\\" and (members := _list_escape_members(token)):
        return f"[{members}]"
    if token == "{," or re.fullmatch(r"\\[0vN]", token):
        raise re.error(f"unsupported syntax {token}")
    return {"(?<": "(?P<", r"\z": r"\Z"}.get(token, token)


def _translate_set(token: str) -> str:
    if re.fullmatch(r"\[:\w+:\]", token):
        return f"[{_list_class_members(token[2:-2])}]"
    is_negated = token[1] == "^"
    items = _SET_ITEM.findall(token[1 + is_negated : -1])
    operators = {first for first, second in itertools.pairwise(items) if first == second}
    if "[" in items or operators & {"&", "-"}:
        raise re.error(f"unsupported set operation in {token}")
    parts = []
    for item in items:
        if item.startswith("[:"):
            parts.append(_list_class_members(item[2:-2]))
        elif item[0] == "\\":
            parts.append(_list_escape_members(item) or item)
        else:
            parts.append(item if item == "-" else re.escape(item))
    return f"[{'^' * is_negated}{''.join(parts)}]"


def _list_escape_members(escape: str) -> str | None:
    """Return the characters of an escape such as `\\d` or `\\p{Lu}`, if it stands for a class."""
    letter = escape[1:2]
    name = escape[3:-1] if letter in "pP" else _CLASS_BY_ESCAPE.get(letter.lower())
    return _list_class_members(name, letter.isupper()) if name else None


@cache
def _list_class_members(name: str, is_negated: bool = False) -> str:
    """Return a POSIX class or a Unicode category as the ranges of a bracket expression."""
    if name in _PREDICATE_BY_CLASS:
        return format_character_ranges(lambda c: _PREDICATE_BY_CLASS[name](c) != is_negated)
    if not (name in _CATEGORIES_BY_CLASS or re.fullmatch("[LMNPSZ][a-u]?", name)):
        raise re.error(f"unknown class {name}")
    categories = _CATEGORIES_BY_CLASS.get(name, (name,))
    return format_character_ranges(
        lambda character: unicodedata.category(character).startswith(categories) != is_negated
    )
