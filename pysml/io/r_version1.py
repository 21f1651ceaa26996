"""Version 1 workspaces, which `save(version = 1)` still writes although it is deprecated.

Tables of all symbols and environments precede the objects. Strings declare no encoding, and NA is
stored as the string "NA".
"""

import numpy as np

from ._recursion import Recursive
from .r_objects import (
    REnvironment,
    RExternalPointer,
    RList,
    RObject,
    RPairlist,
    RPrimitive,
    RSymbol,
    RValue,
    RVector,
)
from .r_parser import (
    ARRAY_CODES,
    CELL_CODES,
    S4_FLAG,
    TYPE_NAMES,
    SerializationParser,
    TypeCode,
    build_cells,
    build_function_or_promise,
    format_name,
    set_attributes,
)
from .r_streams import BinaryStream
from .r_strings import decode_string

_SINGLETON_CODES = {
    -1: TypeCode.NULL,
    -2: TypeCode.GLOBAL_ENVIRONMENT,
    -3: TypeCode.UNBOUND_VALUE,
    -4: TypeCode.MISSING_ARGUMENT,
}


class Version1Parser(SerializationParser):
    """`references` holds the symbols, followed by the environments."""

    symbol_count = 0

    def read_workspace(self) -> Recursive[RValue]:
        """Read the two tables, and return the pairlist of variables."""
        self.symbol_count, environment_count = self._read_count(), self._read_count()
        self.references += [
            RSymbol(format_name(self._read_text())) for _ in range(self.symbol_count)
        ]
        environments = [REnvironment("environment") for _ in range(environment_count)]
        self.references += environments
        for environment in environments:
            yield from self.read_environment_content(environment)
            if environment.parent is None:
                environment.parent = self.singletons[TypeCode.EMPTY_ENVIRONMENT]
        return (yield self.read_object())

    def read_object(self, flags: int | None = None) -> Recursive[RValue]:
        """Read the next object: its type code, two words of flags, content and attributes."""
        code = self.stream.read_integer()
        if code in _SINGLETON_CODES:
            return self.singletons[_SINGLETON_CODES[code]]
        general_purpose_bits, _ = self.stream.read_integer(), self.stream.read_integer()
        value = yield from self._read_typed_content(code)
        set_attributes(value, (yield self.read_object()))
        value.is_s4 = bool(general_purpose_bits << 12 & S4_FLAG)
        return value

    def _read_count(self) -> int:
        self.stream.require_remaining(count := self.stream.read_integer())
        return count

    def _read_text(self) -> str | bytes:
        length = self.stream.read_integer()
        if isinstance(self.stream, BinaryStream):  # XDR repeats the length and pads to 4 bytes.
            content = self.stream.read_string(self.stream.read_integer())
            self.stream.advance_position(-length % 4)
        else:
            content = self.stream.read_string(length)
        return decode_string(content, 0, self.native_codec)

    def _read_typed_content(self, code: int) -> Recursive[RObject]:
        r_type = TYPE_NAMES.get(code, "")
        if code in (TypeCode.SYMBOL, TypeCode.ENVIRONMENT):
            offset = self.symbol_count if code == TypeCode.ENVIRONMENT else 0
            return self.get_reference(offset + self.stream.read_integer())
        if code in CELL_CODES or code in (TypeCode.CLOSURE, TypeCode.PROMISE):
            tag, first = (yield self.read_object()), (yield self.read_object())
            tail = yield self.read_object()
            if code not in CELL_CODES:
                return build_function_or_promise(code, tag, first, tail)
            cells = build_cells(code)
            cells.tags, cells.values, cells.tail = [tag], [first], tail
            if isinstance(tail, RPairlist):
                cells.tags, cells.values = [tag, *tail.tags], [first, *tail.values]
                cells.tail = tail.tail
            return cells
        if code in ARRAY_CODES:
            return RVector(r_type, self.stream.read_array(r_type, self._read_count()))
        if code == TypeCode.CHARACTER:
            strings = [self._read_text() for _ in range(self._read_count())]
            return RVector(r_type, np.array(strings, object))
        if code in (TypeCode.LIST, TypeCode.EXPRESSION):
            values = []
            for _ in range(self._read_count()):
                values.append((yield self.read_object()))
            return RList(r_type, values)
        if code in (TypeCode.BUILTIN, TypeCode.SPECIAL):
            return RPrimitive(r_type, format_name(self._read_text()))
        if code == TypeCode.EXTERNALPTR:
            return RExternalPointer(r_type, (yield self.read_object()), (yield self.read_object()))
        if code == TypeCode.WEAKREF:
            return RObject(r_type)
        raise self.build_error(f"type code {code} is unknown")
