"""A writer of R's binary serialization formats, for vectors, lists and persistent references."""

import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._core.errors import InputError
from .r_objects import RList, RPersistentReference, RValue, RVector
from .r_parser import TypeCode

_OBJECT_FLAG, _ATTRIBUTES_FLAG, _TAG_FLAG = 1 << 8, 1 << 9, 1 << 10
_UTF8_FLAG, _ASCII_FLAG = 1 << 15, 1 << 18
_DTYPES = {"logical": "i4", "integer": "i4", "double": "f8", "complex": "c16", "raw": "u1"}
_R_3_5_0 = 0x030500  # The first release that reads version 3 of the format.


def serialize_object(value: RValue, *, xdr: bool = False) -> bytes:
    """Return `value` as R's `serialize` does. Without `xdr`, the byte order is native."""
    serializer = _Serializer(xdr)
    serializer.write_object(value)
    return b"".join(serializer.parts)


def serialize_workspace(variables: Mapping[str, RValue]) -> bytes:
    """Return `variables` as R's `save` writes them."""
    serializer = _Serializer(xdr=True)
    serializer.write_pairlist(variables)
    return b"".join([b"RDX3\n", *serializer.parts])


class _Serializer:
    def __init__(self, xdr: bool) -> None:
        self._byte_order = ">" if xdr else "="
        self._pack_pair = struct.Struct(f"{self._byte_order}ii").pack
        self.parts: list[Any] = [b"X\n" if xdr else b"B\n"]
        self._write_integers(3, _R_3_5_0, _R_3_5_0, len(b"UTF-8"))
        self.parts.append(b"UTF-8")

    def write_object(self, value: RValue) -> None:
        if value is None:
            self._write_integers(TypeCode.NULL)
        elif isinstance(value, RPersistentReference):
            self._write_integers(TypeCode.PERSISTENT, 0, len(value.keys))
            self.parts += map(self._encode_string, value.keys)
        else:
            assert isinstance(value, RVector | RList)
            flags = TypeCode[value.type.upper()] | _ATTRIBUTES_FLAG * bool(value.attributes)
            self._write_integers(flags | _OBJECT_FLAG * ("class" in value.attributes), len(value))
            self._write_elements(value)
            if value.attributes:
                self.write_pairlist(value.attributes)

    def write_pairlist(self, items: Mapping[str, RValue]) -> None:
        for name, value in items.items():
            self._write_integers(TypeCode.PAIRLIST | _TAG_FLAG, TypeCode.SYMBOL)
            self.parts.append(self._encode_string(name))
            self.write_object(value)
        self._write_integers(TypeCode.NULL)

    def _write_elements(self, value: RVector | RList) -> None:
        if isinstance(value, RList):
            for element in value.values:
                self.write_object(element)
        elif value.type == "character":
            strings = value.values.tolist()
            encoded = {string: self._encode_string(string) for string in set(strings)}
            self.parts.append(b"".join(map(encoded.__getitem__, strings)))
        else:
            dtype = self._byte_order + _DTYPES[value.type]
            self.parts.append(np.ascontiguousarray(value.values, dtype).data)

    def _write_integers(self, *values: int) -> None:
        self.parts.append(struct.pack(f"{self._byte_order}{len(values)}i", *values))

    def _encode_string(self, string: str | None) -> bytes:
        if string is None:
            return self._pack_pair(TypeCode.CHAR, -1)
        if "\0" in string:
            raise InputError(f"An R string cannot hold a NUL character, as {string!r} does.")
        content = string.encode("utf-8", "surrogateescape")
        flags = TypeCode.CHAR | (_ASCII_FLAG if string.isascii() else _UTF8_FLAG)
        return self._pack_pair(flags, len(content)) + content
