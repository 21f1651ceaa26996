"""Decompression of a file according to its signature."""

import bz2
import gzip
import lzma
import sys
import zlib
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from .._core.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")
# The file classes, unlike the `decompress` functions, all raise EOFError for a truncated stream.
_FORMATS: tuple[tuple[str, tuple[bytes, ...], Callable[[BytesIO], Any]], ...] = (
    ("gzip", (b"\x1f\x8b",), gzip.open),
    ("bzip2", tuple(b"BZh%d" % level for level in range(1, 10)), bz2.open),
    ("xz", (b"\xfd7zXZ\x00",), lzma.open),
    ("zstd", (b"\x28\xb5\x2f\xfd",), zstd.open),
)


def read_decompressed(path: Path) -> bytes:
    """Return the content of `path`, decompressed if it is gzip, bzip2, xz or zstd data."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    for name, signatures, open_stream in _FORMATS:
        if content.startswith(signatures):
            try:
                with open_stream(BytesIO(content)) as stream:
                    return stream.read()
            except EOFError:
                raise InputError(f"{path} is truncated: its {name} stream has no end.") from None
            except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
                raise InputError(f"{path} is damaged: invalid {name} data ({error}).") from None
    return content
