"""Conversion and elementwise mapping of character vectors, shared by the text functions."""

import itertools
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..._core.number_format import format_number
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_data_frame, is_list
from ..._rlang.vector_tools import is_scalar
from ._vectors import as_character


def to_character_vector(x: Any) -> Atomic:
    """Return `x` as strings. As in R, only a character vector keeps its attributes."""
    if is_list(x) or is_data_frame(x):
        return Atomic("character", as_character(x))
    vector = to_atomic(x)
    return vector if vector.type == "character" else vector.drop_attributes().coerce("character")


def to_labels(x: Any) -> list[str]:
    """Return the elements of `x` as strings, in which a missing value is "NA"."""
    if isinstance(x, str):
        return [x]
    if isinstance(x, float):
        return [format_number(x, 15)]
    return ["NA" if text is None else text for text in to_character_vector(x).values.tolist()]


def pack_strings(strings: Iterable[str | None], inputs: Iterable[Any]) -> Any:
    """Return a scalar if all `inputs` are scalars, and otherwise an array of `strings`."""
    return Atomic("character", np.array(list(strings), object)).to_python(
        all(map(is_scalar, inputs))
    )


def map_strings(x: Any, function: Callable[[str], Any]) -> Any:
    """Apply `function` to the strings of `x` other than NA, and keep the attributes."""
    vector = to_character_vector(x)
    strings = [None if text is None else function(text) for text in vector.values.tolist()]
    return replace(vector, values=np.array(strings, object)).to_python(is_scalar(x))


def zip_recycled(vectors: list[Any]) -> list[tuple[Any, ...]]:
    """Zip `vectors`, recycling each to the longest. The result is empty if any of them is."""
    length = max(map(len, vectors)) if vectors and all(map(len, vectors)) else 0
    columns = (list(vector) * -(-length // (len(vector) or 1)) for vector in vectors)
    return list(itertools.islice(zip(*columns, strict=False), length))


def compute_width(text: str) -> int:
    """Return the number of terminal columns that `text` occupies."""
    if text.isascii() and text.isprintable():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf", "Cc")
    )


def compute_escaped_width(text: str) -> int:
    """Return the width of `text` as R prints it, with two columns for each escape sequence."""
    return compute_width(re.sub(r"[\\\a\b\f\n\r\t\v]", "..", text))
