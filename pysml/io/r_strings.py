"""The elements of character vectors, each of which declares its own encoding."""

import codecs
from typing import Any

import numpy as np

from .._core.types import Array
from .errors import DamagedFileError
from .r_streams import BinaryStream, Stream

STRING_TYPE_CODE = 9
_BYTES_FLAG, _LATIN1_FLAG, _UTF8_FLAG, _ASCII_FLAG = 1 << 13, 1 << 14, 1 << 15, 1 << 18
# From this length, the compiled scan saves more time than loading it takes.
_MINIMUM_BULK_LENGTH = 200_000


def select_native_codec(name: str) -> str:
    """Return Python's codec for strings that R wrote in the session encoding `name`."""
    try:
        codec = codecs.lookup(name).name
    except (LookupError, ValueError):
        return "ascii"
    # R passes UTF-8 through in the C locale, and reads Latin-1 as its superset.
    return {"ascii": "utf-8", "iso8859-1": "cp1252"}.get(codec, codec)


def decode_string(content: bytes, flags: int, native_codec: str) -> str | bytes:
    """Decode `content` as `flags` declare, or return it unchanged if that is impossible."""
    codec = _select_codec(flags, native_codec)
    try:
        return content if codec is None else content.decode(codec)
    except UnicodeDecodeError:
        return content


def _select_codec(flags: int, native_codec: str) -> str | None:
    if flags & (_ASCII_FLAG | _UTF8_FLAG):
        return "utf-8"
    if flags & _BYTES_FLAG:
        return None
    return "cp1252" if flags & _LATIN1_FLAG else native_codec


def read_string_element(stream: Stream, flags: int, native_codec: str) -> str | bytes | None:
    """Read the string whose `flags` were just read. NA is None."""
    if flags & 0xFF != STRING_TYPE_CODE:
        raise DamagedFileError(f"a string is expected at {stream.unit} {stream.position}")
    length = stream.read_integer()
    return None if length == -1 else decode_string(stream.read_string(length), flags, native_codec)


def read_string_vector(stream: Stream, length: int, native_codec: str) -> Array:
    """Read `length` strings into an object array."""
    stream.require_remaining(length)
    if isinstance(stream, BinaryStream) and length >= _MINIMUM_BULK_LENGTH:
        strings = _read_utf8_in_bulk(stream, length, native_codec)
        if strings is not None:
            return strings
    elements = (
        read_string_element(stream, stream.read_integer(), native_codec) for _ in range(length)
    )
    return np.fromiter(elements, object, length)


def _read_utf8_in_bulk(stream: BinaryStream, length: int, native_codec: str) -> Array | None:
    """Decode all strings in one call, or return None unless all are valid UTF-8 or NA."""
    from .r_string_scan import join_strings

    stream.require_remaining(8 * length)
    content = np.frombuffer(stream.content, np.uint8)
    joined, flags = np.empty(stream.size - stream.position, np.uint8), np.empty(length, np.int64)
    end, joined_size = join_strings(
        content, stream.position, stream.byte_order == ">", joined, flags
    )
    is_na = flags < 0
    if end < 0 or not all(
        flag & 0xFF == STRING_TYPE_CODE and _select_codec(flag, native_codec) == "utf-8"
        for flag in np.flatnonzero(np.bincount(flags[~is_na])).tolist()
    ):
        return None
    try:
        elements: list[Any] = str(joined[: joined_size - 1].data, "utf-8").split("\0")
    except UnicodeDecodeError:
        return None
    if len(elements) != length:
        return None
    strings = np.fromiter(elements, object, length)
    strings[is_na] = None
    stream.position = end
    return strings
