"""The splitting of text into records of fields, by readr's rules."""

import csv
import io
import itertools
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..._core.errors import InputError
from ..._rlang.vector_tools import to_number, to_string
from ..base._files import read_text

Record = tuple[int, list[str]]  # The number of its first line, and its fields.
BLANKS = " \t"
_DELIMITERS = ",\t |:;"


def load_text(file: Any, encoding: str) -> str:
    """Return the content with Unix line ends. A string with a line break is its own content."""
    source = file if isinstance(file, Path) else to_string("file", file)
    is_literal = isinstance(source, str) and "\n" in source
    text = str(source) if is_literal else read_text(source, encoding, "encoding")
    if "\0" in text:
        raise InputError('It has NUL characters. For UTF-16, set encoding="UTF-16LE".')
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def to_limit(n_max: Any) -> int | None:
    """Return the argument `n_max`, or None if it sets no limit."""
    limit = math.inf if n_max is None else to_number("n_max", n_max)
    return int(limit) if 0 <= limit < math.inf else None


def remove_comments(text: str, comment: str, quote: str) -> str:
    if not comment:
        return text
    quoted = f"{re.escape(quote)}[^{re.escape(quote)}]*{re.escape(quote)}" if quote else "(?!)"
    return re.sub(f"({quoted})|{re.escape(comment)}.*", lambda match: match[1] or "", text)


def guess_delimiter(text: str) -> str:
    """Return the most frequent delimiter that occurs equally often in each of the first lines."""
    lines = [re.sub(r'"[^"]*"', "", line) for line in text.split("\n", 20)[:20] if line]
    counts = {delimiter: {line.count(delimiter) for line in lines} for delimiter in _DELIMITERS}
    consistent = {
        key: min(items) for key, items in counts.items() if len(items) == 1 and min(items)
    }
    if not consistent:
        raise InputError("The delimiter is not evident. Set delim.")
    return max(consistent, key=consistent.__getitem__)


def iterate_records(
    text: str, delimiter: str, quote: str, trims: bool, skip: int, skips_empty: bool
) -> Iterator[Record]:
    """Yield each record after the first `skip`. `trims` allows spaces before an opening quote."""
    if len(delimiter) != 1 or len(quote) > 1:
        raise InputError(f"delim and quote must be one character, not {delimiter!r} and {quote!r}.")
    # The appended line is a record of its own unless a quote is still open.
    reader = csv.reader(
        io.StringIO(text.removesuffix("\n") + "\n\n"),
        delimiter=delimiter,
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        skipinitialspace=trims and delimiter != " ",
    )
    line_count, line_number = text.removesuffix("\n").count("\n") + 1, 1
    max_blank_width = math.inf if delimiter in BLANKS else 1
    for index, fields in enumerate(reader):
        if reader.line_num > line_count:
            break
        is_empty = len(fields) <= max_blank_width and not "".join(fields).strip(BLANKS)
        if index >= skip and not (is_empty and skips_empty):
            yield line_number, fields
        line_number = reader.line_num + 1
    if line_number <= line_count:
        raise InputError(
            f'A quote in line {line_number} is not closed. Use quote="" if it is data.'
        )


def iterate_words(text: str, skip: int, skips_empty: bool) -> Iterator[Record]:
    """Yield the number and the words of each line. Trailing blanks give an empty last word."""
    lines = enumerate(text.removesuffix("\n").split("\n"), 1)
    for number, line in itertools.islice(lines, skip, None):
        if (content := line.lstrip(BLANKS)) or not skips_empty:
            yield number, re.split(r"[ \t]+", content)
