"""A generated case as a JSON file. It holds all its data, so it reruns under later releases."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from pysml import InputError
from pysml._core.r_json import decode_value, encode_value
from pysml.io.atomic_write import replace_file

from .generated_case import GeneratedCase

FORMAT_VERSION = 1
_TABLES = ("train", "new", "row_arguments")
# The fields whose key in the file is not their name.
_KEYS = {"row_arguments": "per_row", "skipped_draw_count": "skipped", "tuned_function": "tuned"}


def save_case(case: GeneratedCase, path: Path) -> None:
    """Write `case`. The key "call" is for the reader, and "parts" defines the case."""
    fields = vars(case) | {name: _encode_table(getattr(case, name)) for name in _TABLES}
    parts = {_KEYS.get(name, name): value for name, value in fields.items()}
    document = {"format_version": FORMAT_VERSION, "call": case.format_call(), "parts": parts}
    replace_file(path, json.dumps(document, ensure_ascii=False, allow_nan=False).encode())


def load_case(path: Path) -> GeneratedCase:
    """Read a case that `save_case` wrote."""
    names = {key: name for name, key in _KEYS.items()}
    try:
        document = json.loads(path.read_bytes())
        if document["format_version"] != FORMAT_VERSION:
            raise ValueError(f"its format_version is not {FORMAT_VERSION}")
        fields: dict[str, Any] = {names.get(k, k): v for k, v in dict(document["parts"]).items()}
        tables = {name: _decode_table(fields[name]) for name in _TABLES}
        fields |= tables | {"terms": tuple(fields["terms"])}
        return GeneratedCase(**fields)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} cannot be read as a saved case: {error}") from None


def _encode_table(table: pd.DataFrame) -> dict[str, Any]:
    return {"index": table.index.tolist(), "columns": encode_value(table.reset_index(drop=True))}


def _decode_table(encoded: dict[str, Any]) -> pd.DataFrame:
    index = encoded["index"]
    return decode_value(encoded["columns"]).reindex(range(len(index))).set_axis(index)
