"""Abbreviation of names, with the results of R's `abbreviate`."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence


def abbreviate_names(names: Sequence[str], min_length: int) -> list[str]:
    """Shorten `names` to `min_length` characters, or to more where they would not be distinct."""
    stripped_names = [name.strip(" ") for name in names]
    abbreviations = dict.fromkeys(stripped_names, "")
    pending = list(abbreviations)
    while pending:
        abbreviations |= {name: _shorten_name(name, min_length) for name in pending}
        counts = Counter(abbreviations.values())
        pending = [name for name, short in abbreviations.items() if counts[short] > 1]
        min_length += 1
    return [abbreviations[name] for name in stripped_names]


def _is_vowel(character: str) -> bool:
    return unicodedata.normalize("NFD", character)[0] in "aeiou"


# The classes of characters in order of removal, and whether only the end of a word is removed.
_REMOVAL_ORDER: tuple[tuple[Callable[[str], bool], bool], ...] = (
    (_is_vowel, True),
    (_is_vowel, False),
    (str.islower, True),
    (str.islower, False),
    (lambda character: not character.isspace(), False),
)


def _shorten_name(name: str, length: int) -> str:
    """Remove characters from right to left, but never the first of a word. Spaces go last."""
    characters = list(name)
    excess = sum(not character.isspace() for character in name) - length
    for is_removable, is_word_end_only in _REMOVAL_ORDER:
        for index in range(len(characters) - 1, 0, -1):
            is_word_end = not "".join(characters[index + 1 : index + 2]).strip()
            is_candidate = not characters[index - 1].isspace() and is_removable(characters[index])
            if excess > 0 and is_candidate and (is_word_end or not is_word_end_only):
                del characters[index]
                excess -= 1
    shortened = "".join(characters)
    return shortened if len(shortened) <= length else "".join(shortened.split())
