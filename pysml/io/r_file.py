"""The container around a serialized R object: compression, workspace signature and header."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from .._core.errors import InputError
from ._recursion import run_recursive
from .compression import read_decompressed
from .errors import DamagedFileError, TruncatedFileError
from .r_objects import RPairlist, RValue
from .r_parser import SerializationParser
from .r_streams import AsciiStream, BinaryStream, Stream
from .r_strings import select_native_codec
from .r_version1 import Version1Parser

_VERSION_1_HEADER = re.compile(rb"RD([XA])1\r?\n")
_HEADER = re.compile(rb"(RD[XAB]\d\r?\n)?([XB]\n|A\r?\n)")
# The ASCII header could start a column named A, so the minimum R version must match too.
_SIGNATURE = re.compile(rb"RD[XAB]\d\r?\n|[XB]\n.?\0|A\s+[23]\s+\d+\s+(131840|197888)\s")
_MAXIMUM_PLAUSIBLE_VERSION = 9


@dataclass(frozen=True)
class RFile:
    """The content of a file that R wrote.

    Parameters
    ----------
    value : RObject or None
        The object that `saveRDS` wrote, or the pairlist of variables that `save` wrote.
        `pysml.io.r_objects` defines the classes.
    is_workspace : bool
        Whether `save` wrote the file, regardless of the file name.
    format_version : int
        The serialization version: 1, 2 or 3.
    r_version : tuple of int or None
        The version of R that wrote the file, such as (4, 5, 3). Version 1 does not record it.
    """

    value: RValue
    is_workspace: bool
    format_version: int
    r_version: tuple[int, int, int] | None

    @property
    def variables(self) -> dict[str, RValue]:
        """The objects of a workspace by name. Empty for a file that `saveRDS` wrote."""
        if self.is_workspace and isinstance(self.value, RPairlist):
            return dict(zip(self.value.names, self.value.values, strict=True))
        return {}


def read_r_file(path: str | Path, *, encoding: str | None = None) -> RFile:
    """Read a file that R wrote with `save`, `saveRDS` or `serialize`, without running any code.

    Parameters
    ----------
    path : str or pathlib.Path
        The file, in any of R's formats and compressions.
    encoding : str, optional
        The encoding of strings that declare none. By default it is the one that a version 3 file
        records, and UTF-8 for earlier versions.

    Returns
    -------
    RFile
        The objects with all their attributes.

    Raises
    ------
    InputError
        If the file is unreadable, truncated, damaged, or was not written by R.
    """
    return parse_r_file(read_decompressed(Path(path)), Path(path), encoding)


def has_r_signature(content: bytes) -> bool:
    """Return whether the decompressed `content` starts with a signature unique to R's files."""
    return _SIGNATURE.match(content) is not None


def parse_r_file(content: bytes, path: Path, encoding: str | None) -> RFile:
    """Parse the decompressed `content` of `path`."""
    try:
        codec = None if encoding is None else codecs.lookup(encoding).name
    except LookupError:
        raise InputError(f"encoding={encoding!r} is not a known encoding.") from None
    try:
        return _parse_content(content, codec, path)
    except TruncatedFileError as error:
        raise InputError(f"{path} is truncated, or a length in it is damaged: {error}.") from None
    except InputError:
        raise
    except (DamagedFileError, ValueError, OverflowError) as error:  # Also an invalid ASCII token.
        raise InputError(f"{path} is damaged: {error}.") from None


def _parse_content(content: bytes, codec: str | None, path: Path) -> RFile:
    if header := _VERSION_1_HEADER.match(content):
        stream = _open_stream(content, header.end(), header[1])
        variables = run_recursive(Version1Parser(stream, codec or "utf-8").read_workspace())
        return RFile(variables, True, 1, None)
    if not (header := _HEADER.match(content)):
        cause = f"it starts with {content[:16]!r}" if content else "it is empty"
        raise InputError(f"{path} is damaged, or was not written by R's save or saveRDS: {cause}.")
    stream = _open_stream(content, header.end(), header[2][:1])
    version, writer_version, _ = (stream.read_integer() for _ in range(3))
    r_version = (writer_version >> 16, writer_version >> 8 & 0xFF, writer_version & 0xFF)
    if 3 < version <= _MAXIMUM_PLAUSIBLE_VERSION:
        raise InputError(
            f"{path} has serialization version {version}, but pysml reads versions up to 3. "
            "In R, save it again with version = 3."
        )
    if version not in (2, 3):
        raise DamagedFileError(f"its serialization version is {version}")
    native_encoding = stream.read_string(stream.read_integer()) if version == 3 else b"UTF-8"
    parser = SerializationParser(
        stream, codec or select_native_codec(native_encoding.decode("ascii"))
    )
    value = run_recursive(parser.read_object())
    if not stream.is_at_object_boundary():
        raise parser.build_error("unexpected data follow the object")
    if header[1] and not (value is None or isinstance(value, RPairlist)):
        raise DamagedFileError("its variables are not a pairlist")
    return RFile(value, bool(header[1]), version, r_version)


def _open_stream(content: bytes, position: int, format_letter: bytes) -> Stream:
    if format_letter == b"A":
        return AsciiStream(content, position)
    # In native format, the first byte of the small version number is 0 only if it is big-endian.
    is_big_endian = format_letter == b"X" or content[position : position + 1] == b"\0"
    return BinaryStream(content, position, ">" if is_big_endian else "<")
