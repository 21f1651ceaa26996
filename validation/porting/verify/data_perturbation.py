"""Perturbed copies of the delimited text files that a script reads."""

import random
import re
from collections import Counter
from pathlib import Path

from .workspace import find_project_directory, list_quoted_files
from .written_files import iterate_files

_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data")
_READER = re.compile(r"\b(read[._](csv|table|delim|tsv)2?|fread|vroom)\b")
_QUOTED_PATH = re.compile(r"""["'](/[^"'\n]+)["']""")
_MAX_TOTAL_BYTES = 2**26
_MIN_ROW_COUNT = 4
_DROPPED_FRACTION = 0.1
_MISSING_CELL_COUNT = 3
_QUOTED_FIELD = r'"(?:[^"]|"")*"'
# Splitting by one of these gives the fields at the odd indices.
_FIELD_PATTERNS = [
    *(re.compile(rf"(?:^|(?<={d}))({_QUOTED_FIELD}|[^{d}\r]*)(?={d}|\r?$)") for d in "\t;,"),
    re.compile(rf"({_QUOTED_FIELD}|\S+)"),
]


def perturb_data_files(code: str, directory: Path) -> dict[str, bytes]:
    """Return, by absolute path, a perturbed copy of each table that the R `code` may read."""
    files, remaining_bytes = {}, _MAX_TOTAL_BYTES
    for path in _list_tables(code, directory.resolve()) if _READER.search(code) else ():
        if (size := path.stat().st_size) <= remaining_bytes:
            remaining_bytes -= size
            # Latin-1 preserves the bytes of any encoding.
            if text := perturb_table(path.read_bytes().decode("latin-1")):
                files[str(path)] = text.encode("latin-1")
    return files


def _list_tables(code: str, directory: Path) -> list[Path]:
    """If `code` names no table, it computes its paths, and every nearby table counts."""
    quoted = [
        directory / n for n in (*list_quoted_files(code, directory), *_QUOTED_PATH.findall(code))
    ]
    trees = dict.fromkeys([directory, find_project_directory(directory)])
    nearby = [path for tree in trees for path, _ in iterate_files(tree)]
    groups = [*quoted, *(path for path in nearby if path.name in code)], nearby
    for paths in groups if "://" not in code else groups[:1]:
        tables = [p.resolve() for p in paths if p.suffix.lower() in _SUFFIXES and p.is_file()]
        if tables:
            return list(dict.fromkeys(tables))
    return []


def perturb_table(text: str) -> str | None:
    """Shuffle the rows, drop some and make a few cells NA. Return None if `text` is no table.

    The first row with the usual number of fields may be a header, so it stays with all before it.
    """
    records = _split_records(text)
    unquoted_records = [re.sub(_QUOTED_FIELD, "text", record) for record in records[:200]]
    for pattern in _FIELD_PATTERNS:
        counts = Counter(len(pattern.findall(record)) for record in unquoted_records)
        field_count, frequency = max(counts.items(), key=lambda item: item[1], default=(0, 0))
        if field_count > 1 and frequency >= 0.8 * counts.total():
            break
    else:
        if field_count != 1 or len(counts) > 1:
            return None
    start = 1 + [len(pattern.findall(r)) for r in unquoted_records].index(field_count)
    header, rows = records[:start], records[start:]
    if len(rows) < _MIN_ROW_COUNT:
        return None
    generator = random.Random(0)
    rows = generator.sample(rows, len(rows) - max(int(_DROPPED_FRACTION * len(rows)), 1))
    for index in generator.sample(range(len(rows)), min(_MISSING_CELL_COUNT, len(rows) // 3)):
        # The first column may hold row names, which cannot be missing.
        fields = list(pattern.finditer(rows[index]))
        if candidates := fields[1:] or fields:
            begin, end = generator.choice(candidates).span(1)
            rows[index] = f"{rows[index][:begin]}NA{rows[index][end:]}"
    return "".join(f"{record}\n" for record in (*header, *rows))


def _split_records(text: str) -> list[str]:
    """Return the lines that are not blank. A line break inside quotes continues its record."""
    records, lines, quote_count = [], [], 0
    for line in text.split("\n"):
        lines.append(line)
        quote_count += line.count('"')
        if quote_count % 2 == 0:
            records.append("\n".join(lines))
            lines = []
    return [record for record in (*records, *lines) if record.strip()]
