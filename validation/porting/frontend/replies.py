"""The file of replies that scripts.R writes: serialized lists, each after its length in bytes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pysml.io.r_file import parse_r_file
from pysml.io.r_objects import NA_INTEGER, RList, RValue, RVector

Reply = dict[str, Any]
_LENGTH_BYTES = 4


def iterate_replies(content: bytes) -> Iterator[Reply]:
    """Yield the complete replies in `content`, in the form that `RSession.call` returns."""
    start = _LENGTH_BYTES
    while start <= len(content):
        end = start + int.from_bytes(content[start - _LENGTH_BYTES : start])
        if end > len(content):  # R was killed while it wrote this reply.
            return
        yield _convert_value(parse_r_file(content[start:end], Path("R's reply"), None).value)
        start = end + _LENGTH_BYTES


def _convert_value(value: RValue) -> Any:
    if isinstance(value, RList):
        keys = value.names or range(1, len(value) + 1)
        pairs = zip(keys, value.values, strict=True)
        return {_decode_text(key) or "NA": _convert_value(item) for key, item in pairs}
    if not isinstance(value, RVector):
        return None
    values = value.values
    if value.type == "character":
        has_bytes = bytes in map(type, values)
        return np.array([x and _decode_text(x) for x in values], object) if has_bytes else values
    if value.type not in ("logical", "integer"):
        return values
    if NA_INTEGER in values:
        return np.where(values == NA_INTEGER, np.nan, values)
    return values.astype(bool if value.type == "logical" else np.int64)


def _decode_text(text: str | bytes | int | None) -> str:
    """A script can read text that is not valid UTF-8."""
    return text.decode(errors="replace") if isinstance(text, bytes) else str(text or "")
