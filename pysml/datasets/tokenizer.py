"""Separator detection, and splitting of a text file into rows of uninterpreted cells."""

import csv
import io
import re
from collections import Counter

from .._core.errors import InputError
from .cells import Grid, QuotedCell, Row, drop_empty_rows
from .number_formats import is_number_like
from .source import Source

_WHITESPACE = " "
_SEPARATORS = ("\t", ";", ",", "|")
_SAMPLE_LINE_COUNT = 200
_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n')
_WORD = re.compile(r'"((?:\\.|""|[^"\\])*)"|(\S+)')
_COMMA_NUMBER = re.compile(r"[+-]?\d+(,\d+)?")
# The csv module does not report quoting, so quoted fields are tagged with a character that the
# text cannot contain.
_QUOTE_TAG = "\0"


def tokenize_text(source: Source, sep: str | None, encoding: str, header: int | None) -> Grid:
    """Split `source` at `sep`, which by default is detected from the lines from `header` on."""
    path = source.path
    try:
        text = io.TextIOWrapper(io.BytesIO(source.content), encoding).read()
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"{path} is not {encoding.removesuffix('-sig')} text ({error}). "
            'Pass its encoding, such as encoding="cp1252" or encoding="utf-16".'
        ) from None
    if "\0" in text:
        raise InputError(f'{path} is not plain text. If it is UTF-16, pass encoding="utf-16".')
    if hint := _EXCEL_SEPARATOR_LINE.match(text):
        sep, text = sep or hint[1], text[hint.end() - 1 :]
    sep = "\t" if sep == r"\t" else sep
    if sep is not None and len(sep) != 1:
        raise InputError(f"sep must be one character, not {sep!r}.")
    start = (header or 1) - 1
    end = start + _SAMPLE_LINE_COUNT
    sample = "\n".join(text.split("\n", end)[start:end])
    sep = sep or _detect_separator(sample, source.suffix in (".csv", ".tsv"))
    try:
        return Grid(_split_rows(text, sep, strict=True), sep)
    except csv.Error as error:
        raise InputError(f"{path} has a quote that is not closed or not doubled: {error}") from None


def _split_rows(text: str, sep: str, strict: bool = False) -> list[Row]:
    if sep == _WHITESPACE:
        lines = enumerate(text.split("\n"), 1)
        return drop_empty_rows(
            [Row(line_number, _split_words(line)) for line_number, line in lines]
        )
    if '"' in text:
        text = _normalize_quotes(text, re.escape(sep))
    reader = csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True, strict=strict)
    rows, line = [], 1
    try:
        for fields in reader:
            cells = [
                QuotedCell(field[1:].strip()) if field[:1] == _QUOTE_TAG else field.strip()
                for field in fields
            ]
            rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise csv.Error(f"see line {line} ({error}).") from None
    return drop_empty_rows(rows)


def _normalize_quotes(text: str, sep: str) -> str:
    """Return standard CSV with `_QUOTE_TAG` in each quoted field. `sep` is a regex."""
    # write.table puts a backslash before a quote, where CSV doubles it.
    text = re.sub(rf'\\"(?!"?(?:{sep}|$))|\\"(?=")', '""', text, flags=re.MULTILINE)
    text = re.sub(rf'(?<=") +(?={sep}|$)', "", text, flags=re.MULTILINE)
    quoted_field = rf'(?<![^\n{sep}]) *"((?:[^"]++|"")*+")'
    return re.sub(quoted_field, lambda match: f'"{_QUOTE_TAG}{match[1]}', text)


def _split_words(line: str) -> list[str]:
    return [
        unquoted or QuotedCell(re.sub(r'\\"|""', '"', quoted_text))
        for quoted_text, unquoted in _WORD.findall(line)
    ]


def _compute_modal_cell_count(rows: list[Row]) -> tuple[int, float]:
    """Return the most common number of cells in a row, and the fraction of rows that have it."""
    cell_counts = [len(row.cells) for row in rows]
    column_count, count = (
        Counter(reversed(cell_counts)).most_common(1)[0] if cell_counts else (0, 0)
    )
    return column_count, count / max(len(rows), 1)


def _detect_separator(sample: str, has_delimited_suffix: bool) -> str:
    """Return the separator that splits the most lines into equally many cells."""
    fractions = {}
    for sep in (*_SEPARATORS, _WHITESPACE):
        column_count, fraction = _compute_modal_cell_count(_split_rows(sample, sep))
        if column_count > 1 and fraction >= 0.5:
            fractions[sep] = fraction
    if "," in fractions and not _has_non_decimal_comma(sample):
        if len(fractions) > 1:
            del fractions[","]
        elif all(_COMMA_NUMBER.fullmatch(line) for line in sample.split()[1:]):
            raise InputError(
                f"{sample.split()[-1]!r} may be one number with a decimal comma, or two cells. "
                'Pass sep=";" and decimal="," for the first, or sep="," for the second.'
            )
    # Whitespace also occurs inside cells, so it is used only if no other separator matches.
    if list(fractions) == [_WHITESPACE] and _is_whitespace_separated(sample, has_delimited_suffix):
        return _WHITESPACE
    fractions.pop(_WHITESPACE, None)
    return max(fractions, key=fractions.__getitem__, default=",")


def _has_non_decimal_comma(sample: str) -> bool:
    """Return whether some comma is not between digits, and so cannot be a decimal comma."""
    return re.search(r",(?!\d)|\D,", sample) is not None


def _is_whitespace_separated(sample: str, has_delimited_suffix: bool) -> bool:
    """Distinguish several columns from one column whose values contain whitespace."""
    rows = _split_rows(sample, _WHITESPACE)
    column_count, fraction = _compute_modal_cell_count(rows)
    full_rows = [row.cells for row in rows if len(row.cells) == column_count]
    if all(isinstance(cells[0], QuotedCell) for cells in full_rows[-2:]):
        return True
    columns = list(zip(*full_rows, strict=True))
    is_numeric = [2 * sum(map(is_number_like, column)) >= len(column) for column in columns]
    has_header = any(is_numeric) and not any(map(is_number_like, full_rows[0]))
    if len(rows[0].cells) == 1 and not has_header:
        # Only write.table(quote = FALSE) writes one name for two columns, with row names first.
        has_row_names = (
            column_count == 2 and len(set(columns[0])) == len(full_rows) == len(rows) - 1
        )
        is_row_numbering = columns[0] == tuple(str(k + 1) for k in range(len(full_rows)))
        if has_delimited_suffix or not has_row_names:
            return False
        if is_row_numbering or is_numeric[1]:
            return True
    elif sum(is_numeric) > has_delimited_suffix:
        return True
    elif not any(is_numeric) and (has_delimited_suffix or fraction < 1):
        return False
    raise InputError(
        f"{' '.join(full_rows[-1])!r} may be one cell, or several cells separated by whitespace. "
        'Pass sep="," for the first, or sep=" " for the second.'
    )
