"""The numbers and strings of R's three serialization formats: XDR, native binary and ASCII.

Every length is checked against the remaining input before memory is allocated for it.
"""

import codecs
import struct
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from .._core.types import Array
from .errors import DamagedFileError, TruncatedFileError
from .r_objects import NA_INTEGER, NA_REAL_LOW_WORD

_NA_REAL = struct.unpack(">d", struct.pack(">II", 0x7FF80000, NA_REAL_LOW_WORD))[0]
_DTYPES = {"logical": "i4", "integer": "i4", "double": "f8", "complex": "c16", "raw": "u1"}


class Stream(ABC):
    """A cursor at `position` in a sequence of `size` bytes or tokens."""

    unit: str
    position: int
    size: int

    def require_remaining(self, count: int) -> None:
        """Raise an error unless `count` more bytes or tokens remain."""
        if count < 0:
            raise DamagedFileError(f"a length is negative at {self.unit} {self.position}")
        if count > self.size - self.position:
            raise TruncatedFileError(
                f"at {self.unit} {self.position} it declares at least {count} more {self.unit}s, "
                f"but {self.size - self.position} remain"
            )

    def advance_position(self, count: int) -> int:
        """Move past `count` bytes or tokens, and return the index of the first."""
        self.require_remaining(count)
        self.position += count
        return self.position - count

    @abstractmethod
    def read_integer(self) -> int:
        """Read one 32-bit integer."""

    @abstractmethod
    def read_string(self, length: int) -> bytes:
        """Read a string of `length` bytes."""

    @abstractmethod
    def read_array(self, r_type: str, length: int) -> Array:
        """Read `length` elements of the atomic type `r_type`."""

    @abstractmethod
    def is_at_object_boundary(self) -> bool:
        """Return whether the input ends here, or another serialized object starts."""


class BinaryStream(Stream):
    """XDR, whose `byte_order` is ">", or the native format of the machine that wrote it."""

    unit = "byte"

    def __init__(self, content: bytes, position: int, byte_order: str) -> None:
        self.content, self.position, self.size = content, position, len(content)
        self.byte_order = byte_order
        self._unpack_integer = struct.Struct(f"{byte_order}i").unpack_from

    def read_integer(self) -> int:
        return self._unpack_integer(self.content, self.advance_position(4))[0]

    def read_string(self, length: int) -> bytes:
        return self.content[self.advance_position(length) : self.position]

    def read_array(self, r_type: str, length: int) -> Array:
        dtype = np.dtype(_DTYPES[r_type])
        offset = self.advance_position(length * dtype.itemsize)
        stored = np.frombuffer(self.content, dtype.newbyteorder(self.byte_order), length, offset)  # type: ignore[arg-type]
        return stored.astype(dtype)

    def is_at_object_boundary(self) -> bool:
        following = self.content[self.position : self.position + 2]
        return following in (b"", b"X\n", b"B\n", b"RD")


class AsciiStream(Stream):
    """The ASCII format. Whitespace separates all values, because R escapes it inside strings."""

    unit = "token"

    def __init__(self, content: bytes, position: int) -> None:
        self._tokens = content[position:].split()
        if self._tokens and not content[-1:].isspace():
            self._tokens.pop()  # The last token is incomplete.
        self.position, self.size = 0, len(self._tokens)

    def read_integer(self) -> int:
        return _parse_integer(self._tokens[self.advance_position(1)])

    def read_string(self, length: int) -> bytes:
        if length == 0:
            return b""
        token = self._tokens[self.advance_position(1)]
        if b"\\" in token:
            # Python has every C escape that R writes except \?, and R escapes every ?.
            token = codecs.decode(token.replace(b"\\?", b"?"), "unicode_escape").encode("latin-1")
        if len(token) != length:
            raise DamagedFileError(f"token {self.position} is not a string of {length} bytes")
        return token

    def read_array(self, r_type: str, length: int) -> Array:
        if r_type == "complex":
            return self.read_array("double", 2 * length).view(np.complex128)
        tokens = self._tokens[self.advance_position(length) : self.position]
        parse: Any = {"double": _parse_double, "raw": _parse_byte}.get(r_type, _parse_integer)
        return np.fromiter(map(parse, tokens), _DTYPES[r_type], length)

    def is_at_object_boundary(self) -> bool:
        return self.position == self.size or self._tokens[self.position].startswith((b"A", b"RD"))


def _parse_integer(token: bytes) -> int:
    return NA_INTEGER if token == b"NA" else int(token)


def _parse_byte(token: bytes) -> int:
    return int(token, 16)


def _parse_double(token: bytes) -> float:
    if token == b"NA":
        return _NA_REAL
    return float.fromhex(token.decode()) if b"x" in token else float(token)
