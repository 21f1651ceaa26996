"""Translation of R's regular expressions, POSIX extended and PCRE, to those of `re`."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from ..._core.errors import InputError

_CLASS_PREDICATES: dict[str, Callable[[str], bool]] = {
    "alpha": str.isalpha,
    "digit": lambda c: c in "0123456789",
    "alnum": lambda c: c.isalpha() or c.isdecimal(),
    "word": lambda c: c.isalpha() or c.isdecimal() or c == "_",
    "lower": str.islower,
    "upper": str.isupper,
    "space": lambda c: c.isspace() and c not in "\x1c\x1d\x1e\x1f\x85\xa0\u2007\u202f",
    "blank": lambda c: c in " \t",
    "punct": lambda c: unicodedata.category(c)[0] in "PS",
    "xdigit": lambda c: c in "0123456789abcdefABCDEF",
    "cntrl": lambda c: unicodedata.category(c) == "Cc",
    "print": str.isprintable,
    "graph": lambda c: c.isprintable() and c != " ",
}
_CLASS_BY_ESCAPE = {"d": "digit", "s": "space", "w": "word"}
_COMMON_TOKENS = r"\\x[0-9a-fA-F]{2}|\\.|\{\d*,?\d*\}|\(\?(?:<?[=!]|[:>]|i\))?|."
_POSIX_TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|" + _COMMON_TOKENS, re.DOTALL)
_PCRE_TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|" + _COMMON_TOKENS, re.DOTALL)
_WORD_BOUNDARIES = {r"\b": r"\b", r"\B": r"\B", r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}


@dataclass(frozen=True)
class Pattern:
    """A compiled regular expression with R's rules for choosing among matches.

    Attributes
    ----------
    regex : re.Pattern
        The translated expression.
    inner_regex : re.Pattern, optional
        For a POSIX expression with alternatives, which must match as much as possible, the
        variant for matches that end before the string does.
    has_posix_boundary : bool
        Whether it is a POSIX expression with a word boundary.
    has_ambiguous_groups : bool
        Whether it is a POSIX expression that repeats alternatives of variable length, for which
        R's engine may capture other substrings than `re` does.
    """

    regex: re.Pattern[str]
    inner_regex: re.Pattern[str] | None = None
    has_posix_boundary: bool = False
    has_ambiguous_groups: bool = False

    def find_match(self, text: str, start: int = 0) -> re.Match[str] | None:
        """Return the first match in `text` at or after the index `start`."""
        match = self.regex.search(text, start)
        if match is None or self.inner_regex is None:
            return match
        for end in range(len(text), match.end(), -1):
            regex = self.regex if end == len(text) else self.inner_regex
            if longer := regex.fullmatch(text, match.start(), end):
                if self.has_posix_boundary and end < len(text):
                    raise _reject_boundary()
                return longer
        return match

    def iterate_matches(self, text: str) -> Iterator[re.Match[str]]:
        """Yield the matches that `gsub` replaces. An empty one cannot adjoin the previous one."""
        start, previous_end = 0, -1
        while start <= len(text):
            match = self.find_match(text, start)
            # After a match, R's POSIX engine sees a word boundary as at the start of a string.
            if self.has_posix_boundary and start:
                is_adjacent = match is not None and match.start() == start
                if is_adjacent != bool(self.regex.match(text[start:])):
                    raise _reject_boundary()
            if match is None:
                return
            if self.has_posix_boundary and not match[0]:
                raise _reject_boundary()
            if match.end() > previous_end:
                yield match
            previous_end = match.end()
            start = match.end() + (not match[0])


@lru_cache(maxsize=256)
def compile_pattern(pattern: str, ignore_case: bool, is_perl: bool, is_fixed: bool) -> Pattern:
    """Compile R's `pattern`. Raise an InputError for syntax that `re` would read differently."""
    if is_fixed:
        return Pattern(re.compile(re.escape(pattern)))
    tokens = (_PCRE_TOKEN if is_perl else _POSIX_TOKEN).findall(pattern)
    flags = (re.IGNORECASE if ignore_case else 0) | (0 if is_perl else re.DOTALL)
    pairs = list(itertools.pairwise(tokens))
    try:
        parts = [_translate_token(token, is_perl) for token in tokens]
        if not is_perl and any(a[0] in "*+?{" and b == "+" for a, b in pairs):
            raise re.error("repeated quantifier")
        regex = re.compile("".join(parts), flags)
    except re.error as error:
        raise InputError(
            f"Invalid or unsupported regular expression {pattern!r}: {error}."
        ) from None
    if is_perl:
        return Pattern(regex)
    has_alternatives = "|" in tokens or any(a == ")" and b[0] in "*+?{" for a, b in pairs)
    is_lazy = any(a[0] in "*+?{" and b == "?" for a, b in pairs)
    # R's POSIX engine agrees with backtracking only if a lazy quantifier has no competitor.
    is_ambiguous = has_alternatives or sum(token[0] in "*+?{" for token in tokens) > 2
    if is_lazy and (is_ambiguous or pattern.rstrip(")").endswith("?")):
        raise InputError(f"R's result for the lazy quantifier in {pattern!r} needs perl=True.")
    inner_regex = None
    if has_alternatives:
        inner_regex = re.compile("".join("(?!)" if p == r"\Z" else p for p in parts), flags)
    outline = "".join("*" if t[0] in "*+?{" else t[0] if t[0] in "(|)" else "x" for t in tokens)
    is_repeated = any("|" in g and "*" in g for g in re.findall(r"\(([^()]*)\)\*", outline))
    return Pattern(regex, inner_regex, any(t in _WORD_BOUNDARIES for t in tokens), is_repeated)


def _reject_boundary() -> InputError:
    return InputError("R's result for this word boundary is not reproduced. Pass perl=True.")


@cache
def _list_class_ranges(name: str, is_ascii: bool) -> str:
    """Return the members of the POSIX class `name`, as ranges for a bracket expression."""
    if name not in _CLASS_PREDICATES:
        raise re.error(f"unknown class [:{name}:]")
    return format_character_ranges(_CLASS_PREDICATES[name], 0x80 if is_ascii else 0x20000)


def format_character_ranges(predicate: Callable[[str], bool], limit: int = 0x20000) -> str:
    """Return the characters below the code point `limit` that satisfy `predicate`, as ranges."""
    ranges = []
    for is_member, group in itertools.groupby(map(chr, range(limit)), predicate):
        if is_member:
            members = list(group)
            ranges.append(f"{re.escape(members[0])}-{re.escape(members[-1])}")
    return "".join(ranges)


def _translate_token(token: str, is_perl: bool) -> str:
    if token[0] == "[" and len(token) > 1:
        return _translate_bracket(token, is_perl)
    if token[0] == "\\" and len(token) == 2:
        return _translate_escape(token, is_perl)
    if token.startswith("(?") and not is_perl and token not in ("(?:", "(?i)"):
        raise re.error(f"{token} needs perl=True")
    if token.startswith("{,") or token == "(?" or (token in ("{", "{}") and not is_perl):
        raise re.error(f"unsupported syntax {token}")
    return r"\Z" if token == "$" and not is_perl else token


def _translate_escape(token: str, is_perl: bool) -> str:
    letter = token[1]
    if letter.lower() in _CLASS_BY_ESCAPE:
        ranges = _list_class_ranges(_CLASS_BY_ESCAPE[letter.lower()], is_perl)
        return f"[{'^' * letter.isupper()}{ranges}]"
    if not is_perl and token in _WORD_BOUNDARIES:
        return _WORD_BOUNDARIES[token]
    if is_perl and letter in "bBAzZ":
        return {"z": r"\Z", "Z": "$"}.get(letter, f"(?a:{token})")
    if letter.isalnum() and letter not in "123456789afnrt":
        raise re.error(f"unsupported escape {token}")
    return f"(?:{token})" if letter.isdigit() else token


def _translate_bracket(token: str, is_perl: bool) -> str:
    """In a POSIX bracket expression, a backslash is an ordinary character."""
    is_negated = token[1] == "^"
    body = token[1 + is_negated : -1]
    if re.search(r"\[[.=].*[.=]$", body) or (is_perl and re.fullmatch(r":\w+:", body)):
        raise re.error(f"unsupported bracket expression {token}")
    parts = []
    for item in re.findall(r"\[:\w+:\]|" + (r"\\.|." if is_perl else "."), body, re.DOTALL):
        if item.startswith("[:"):
            parts.append(_list_class_ranges(item[2:-2], is_perl))
        elif len(item) == 2 and item[1] in _CLASS_BY_ESCAPE:
            parts.append(_list_class_ranges(_CLASS_BY_ESCAPE[item[1]], True))
        elif len(item) == 2 and item[1].lower() in _CLASS_BY_ESCAPE:
            members = re.compile(item, re.ASCII)
            parts.append(re.escape("".join(filter(members.match, map(chr, range(0x80))))))
            parts.append("\x80-\U0010ffff")
        else:
            is_range = item == "-" and parts and parts[-1] != "-"
            parts.append(item if len(item) == 2 or is_range else re.escape(item))
    return f"[{'^' * is_negated}{''.join(parts)}]"
