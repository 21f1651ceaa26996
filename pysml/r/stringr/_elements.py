"""The recycling of stringr's arguments, and the containers of its results."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..._rlang.atomic import Atomic, AtomicType, format_names, to_atomic
from ..._rlang.containers import build_list
from ..._rlang.vector_tools import is_scalar, to_numeric_vector
from ..base._text_vectors import to_character_vector
from ..dplyr._vector_types import find_common_length, recycle_vector
from ._patterns import to_pattern

Rows = Sequence[Sequence[str | None]]


def map_elements(
    type: AtomicType,
    function: Callable[..., Any],
    *strings: Any,
    numbers: Sequence[Any] = (),
    skips_missing: bool = True,
    keeps_names: bool = True,
) -> Any:
    """Apply `function` to the corresponding elements of `strings` and then `numbers`.

    With `skips_missing`, the result is NA where an element is. Scalars give a scalar.
    """
    rows, names = _zip_elements(strings, numbers)
    result_by_row = {
        row: None if skips_missing and None in row else function(*row)
        for row in dict.fromkeys(rows)
    }
    results = list(map(result_by_row.__getitem__, rows))
    values = np.array(results, object if type == "character" else float)
    axes = (names,) if keeps_names and names is not None else ()
    return Atomic(type, values, axes=axes).to_python(all(map(is_scalar, (*strings, *numbers))))


def map_matches(
    type: AtomicType, function: Callable[[str, re.Pattern[str]], Any], string: Any, pattern: Any
) -> Any:
    """Apply `function` to each string and its compiled pattern."""
    patterns = to_pattern(pattern)
    return map_elements(
        type, lambda text, source: function(text, patterns.compile(source)), string, patterns.source
    )


def zip_patterns(
    string: Any, pattern: Any
) -> tuple[list[tuple[str | None, re.Pattern[str] | None]], pd.Index | None]:
    """Return each string with its compiled pattern, and the names of the strings."""
    patterns = to_pattern(pattern)
    rows, names = _zip_elements([string, patterns.source], ())
    pairs = [(text, None if source is None else patterns.compile(source)) for text, source in rows]
    return pairs, names


def to_list(rows: Rows, names: pd.Index | None) -> Any:
    """Return a list with one character vector for each of `rows`."""
    vectors = [np.array(row, object) for row in rows]
    return build_list(vectors, None if names is None else format_names(names))


def to_matrix(
    rows: Rows, names: pd.Index | None, width: int | None = None, padding: str | None = ""
) -> Any:
    """Return `rows` as a character matrix. The default `width` is that of the longest row."""
    grid = np.full((len(rows), width or max(map(len, rows), default=0)), padding, object)
    for cells, row in zip(grid, rows, strict=True):
        cells[: len(row)] = row
    return Atomic("character", grid.ravel("F"), grid.shape, (names, None)).to_python()


def _zip_elements(
    strings: Sequence[Any], numbers: Sequence[Any]
) -> tuple[list[tuple[Any, ...]], pd.Index | None]:
    """Return the recycled rows, with None for NA, and the names of the first vector."""
    vectors = [to_character_vector(item) for item in strings]
    vectors += (to_numeric_vector("Each position or count", item) for item in numbers)
    length = find_common_length([len(vector) for vector in vectors])
    columns = [recycle_vector(vector, length).values for vector in vectors]
    rows = zip(*(np.where(pd.isna(c), np.array(None), c).tolist() for c in columns), strict=True)
    is_factor = isinstance(getattr(strings[0], "dtype", None), pd.CategoricalDtype)
    names = to_atomic(strings[0]).names if is_factor else vectors[0].names
    return list(rows), names if len(vectors[0]) == length else None
