"""Serialization versions 2 and 3, as the section "Serialization Formats" of R Internals describes.

Each object starts with a word of flags: its type code in the low byte, then bits that indicate
whether attributes and a tag follow, then the 16 general-purpose bits.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np

from ._recursion import Recursive
from .errors import DamagedFileError
from .r_altrep import build_altrep_vector
from .r_objects import (
    RBytecode,
    RCall,
    RClosure,
    REnvironment,
    RExternalPointer,
    RList,
    RObject,
    RPairlist,
    RPersistentReference,
    RPrimitive,
    RPromise,
    RSymbol,
    RValue,
    RVector,
)
from .r_streams import Stream
from .r_strings import read_string_element, read_string_vector


class TypeCode(IntEnum):
    """R's internal types, and from 238 the codes that exist only in serialized data."""

    SYMBOL = 1
    PAIRLIST = 2
    CLOSURE = 3
    ENVIRONMENT = 4
    PROMISE = 5
    LANGUAGE = 6
    SPECIAL = 7
    BUILTIN = 8
    CHAR = 9
    LOGICAL = 10
    INTEGER = 13
    DOUBLE = 14
    COMPLEX = 15
    CHARACTER = 16
    DOTS = 17
    LIST = 19
    EXPRESSION = 20
    BYTECODE = 21
    EXTERNALPTR = 22
    WEAKREF = 23
    RAW = 24
    OBJECT = 25
    ALTREP = 238
    PAIRLIST_WITH_ATTRIBUTES = 239
    LANGUAGE_WITH_ATTRIBUTES = 240
    BASE_ENVIRONMENT = 241
    EMPTY_ENVIRONMENT = 242
    SHARED_CELL_REFERENCE = 243
    SHARED_CELL_DEFINITION = 244
    PERSISTENT = 247
    PACKAGE = 248
    NAMESPACE = 249
    BASE_NAMESPACE = 250
    MISSING_ARGUMENT = 251
    UNBOUND_VALUE = 252
    GLOBAL_ENVIRONMENT = 253
    NULL = 254
    REFERENCE = 255


TYPE_NAMES = {code.value: code.name.lower() for code in TypeCode} | {TypeCode.DOTS: "..."}
CELL_CODES = frozenset((TypeCode.PAIRLIST, TypeCode.LANGUAGE, TypeCode.DOTS))
ARRAY_CODES = frozenset(
    (TypeCode.LOGICAL, TypeCode.INTEGER, TypeCode.DOUBLE, TypeCode.COMPLEX, TypeCode.RAW)
)
S4_FLAG = 1 << 16
_ATTRIBUTES_FLAG, _TAG_FLAG = 1 << 9, 1 << 10
_LOCKED_BINDING_FLAG, _ACTIVE_BINDING_FLAG = 1 << 26, 1 << 27
# For each code of a cell in a bytecode constant: the cell's type, and whether it has attributes.
_BYTECODE_CELLS: dict[int, tuple[int, bool]] = {
    TypeCode.PAIRLIST: (TypeCode.PAIRLIST, False),
    TypeCode.LANGUAGE: (TypeCode.LANGUAGE, False),
    TypeCode.PAIRLIST_WITH_ATTRIBUTES: (TypeCode.PAIRLIST, True),
    TypeCode.LANGUAGE_WITH_ATTRIBUTES: (TypeCode.LANGUAGE, True),
}


class SerializationParser:
    """Reads one object. `read_object` is a generator for `run_recursive`."""

    def __init__(self, stream: Stream, native_codec: str) -> None:
        self.stream, self.native_codec = stream, native_codec
        self.references: list[RObject] = []
        self.singletons: dict[int, RValue] = {
            TypeCode.NULL: None,
            TypeCode.MISSING_ARGUMENT: RSymbol(""),
            TypeCode.UNBOUND_VALUE: RObject("unbound"),
            TypeCode.GLOBAL_ENVIRONMENT: REnvironment("environment", "R_GlobalEnv"),
            TypeCode.EMPTY_ENVIRONMENT: REnvironment("environment", "R_EmptyEnv"),
            TypeCode.BASE_ENVIRONMENT: REnvironment("environment", "base"),
            TypeCode.BASE_NAMESPACE: REnvironment("environment", "namespace:base"),
        }
        # The flags of locked and active bindings, until their environment is complete.
        self.binding_flags: dict[tuple[RValue, int], int] = {}

    def read_object(self, flags: int | None = None) -> Recursive[RValue]:
        """Read the next object, or the rest of the one whose `flags` were just read."""
        flags = self.stream.read_integer() if flags is None else flags
        code = flags & 0xFF
        if code == TypeCode.REFERENCE:
            return self.get_reference(flags >> 8 or self.stream.read_integer())
        if code in self.singletons:
            return self.singletons[code]
        if code in (TypeCode.SYMBOL, TypeCode.NAMESPACE, TypeCode.PACKAGE, TypeCode.PERSISTENT):
            self.references.append(self._read_named_object(code))
            return self.references[-1]
        attributes: RValue = None
        value: RObject
        if code in CELL_CODES:
            value, attributes = yield from self._read_cells(flags)
        elif code in (TypeCode.CLOSURE, TypeCode.PROMISE):
            attributes = (yield self.read_object()) if flags & _ATTRIBUTES_FLAG else None
            environment = (yield self.read_object()) if flags & _TAG_FLAG else None
            first, second = (yield self.read_object()), (yield self.read_object())
            value = build_function_or_promise(code, environment, first, second)
        elif code == TypeCode.ENVIRONMENT:
            value = REnvironment("environment", is_locked=bool(self.stream.read_integer()))
            self.references.append(value)
            yield from self.read_environment_content(value)
            attributes = yield self.read_object()
        elif code == TypeCode.ALTREP:
            value = yield from self._read_altrep()
            attributes = yield self.read_object()
        else:
            value = yield from self._read_content(flags)
            attributes = (yield self.read_object()) if flags & _ATTRIBUTES_FLAG else None
        set_attributes(value, attributes)
        # An environment is stored without its general-purpose bits.
        value.is_s4 = bool(flags & S4_FLAG)
        return value

    def build_error(self, cause: str) -> DamagedFileError:
        """Return an error for `cause` at the current position."""
        return DamagedFileError(f"{cause} at {self.stream.unit} {self.stream.position}")

    def get_reference(self, index: int) -> RObject:
        """Return the symbol, environment or pointer with the 1-based `index`."""
        if not 1 <= index <= len(self.references):
            raise self.build_error(f"reference {index} is undefined")
        return self.references[index - 1]

    def read_environment_content(self, environment: REnvironment) -> Recursive[None]:
        """Read the parent, and the bindings from either a pairlist or a hash table of them."""
        environment.parent = yield self.read_object()
        frame, hash_table = (yield self.read_object()), (yield self.read_object())
        for chain in [frame, *(hash_table.values if isinstance(hash_table, RList) else ())]:
            if chain is None:
                continue
            if not isinstance(chain, RPairlist):
                raise self.build_error("the bindings of an environment are not a pairlist")
            for index, (name, value) in enumerate(zip(chain.names, chain.values, strict=True)):
                flags = self.binding_flags.pop((chain, index), 0)
                if value is not self.singletons[TypeCode.UNBOUND_VALUE]:
                    environment.bindings[name] = value
                if flags & _LOCKED_BINDING_FLAG:
                    environment.locked_bindings.add(name)
                if flags & _ACTIVE_BINDING_FLAG:
                    environment.active_bindings.add(name)

    def _read_length(self) -> int:
        length = self.stream.read_integer()
        if length == -1:  # A long vector's length follows in two words.
            length = self.stream.read_integer() << 32 | self.stream.read_integer() & 0xFFFFFFFF
        self.stream.require_remaining(length)
        return length

    def _read_name(self) -> str:
        name = read_string_element(self.stream, self.stream.read_integer(), self.native_codec)
        return format_name(name)

    def _read_named_object(self, code: int) -> RObject:
        if code == TypeCode.SYMBOL:
            return RSymbol(self._read_name())
        self.stream.read_integer()  # Reserved for the names of the strings; always 0.
        keys = [self._read_name() for _ in range(self._read_length())]
        if code == TypeCode.PERSISTENT:
            return RPersistentReference("persistent", keys)
        name, version = [*keys, None, None][:2]
        if code == TypeCode.PACKAGE:
            return REnvironment("environment", name)
        return REnvironment("environment", f"namespace:{name}", namespace_version=version)

    def _read_cells(self, flags: int) -> Recursive[tuple[RPairlist, RValue]]:
        """Read a linked list iteratively, and return it with its attributes."""
        cells = build_cells(flags & 0xFF)
        attributes = None
        while flags & 0xFF in CELL_CODES:
            if flags & _ATTRIBUTES_FLAG:
                cell_attributes = yield self.read_object()
                # R code can reach only those of the first cell.
                attributes = attributes if cells.values else cell_attributes
            if flags & (_LOCKED_BINDING_FLAG | _ACTIVE_BINDING_FLAG):
                self.binding_flags[cells, len(cells)] = flags
            cells.tags.append((yield self.read_object()) if flags & _TAG_FLAG else None)
            cells.values.append((yield self.read_object()))
            flags = self.stream.read_integer()
        cells.tail = yield self.read_object(flags)
        return cells, attributes

    def _read_content(self, flags: int) -> Recursive[RObject]:
        """Read an object of one of the types whose attributes follow the content."""
        code, stream = flags & 0xFF, self.stream
        r_type = TYPE_NAMES.get(code, "")
        if code in ARRAY_CODES:
            return RVector(r_type, stream.read_array(r_type, self._read_length()))
        if code == TypeCode.CHARACTER:
            strings = read_string_vector(stream, self._read_length(), self.native_codec)
            return RVector(r_type, strings)
        if code in (TypeCode.LIST, TypeCode.EXPRESSION):
            values = []
            for _ in range(self._read_length()):
                values.append((yield self.read_object()))
            return RList(r_type, values)
        if code == TypeCode.CHAR:
            string = read_string_element(stream, flags, self.native_codec)
            return RVector(r_type, np.array([string], object))
        if code in (TypeCode.BUILTIN, TypeCode.SPECIAL):
            return RPrimitive(r_type, format_name(stream.read_string(stream.read_integer())))
        if code == TypeCode.BYTECODE:
            stream.read_integer()  # The number of shared cells.
            return (yield self._read_bytecode({}))
        if code == TypeCode.EXTERNALPTR:
            self.references.append(pointer := RExternalPointer(r_type))
            pointer.protected, pointer.tag = (yield self.read_object()), (yield self.read_object())
            return pointer
        if code == TypeCode.WEAKREF:
            self.references.append(RObject(r_type))
            return self.references[-1]
        if code == TypeCode.OBJECT:
            return RObject("S4" if flags & S4_FLAG else r_type)
        raise self.build_error(f"type code {code} is unknown")

    def _read_altrep(self) -> Recursive[RObject]:
        description, state = (yield self.read_object()), (yield self.read_object())
        match description.values if isinstance(description, RPairlist) else None:
            case [RSymbol() as name, RSymbol() as package, RVector() as code] if len(code) == 1:
                r_type = TYPE_NAMES.get(code.values[0], "unknown")
                return build_altrep_vector(name.name, package.name, r_type, state)
        raise self.build_error("an ALTREP class has no name or package")

    def _read_bytecode(self, shared: dict[int, RPairlist]) -> Recursive[RBytecode]:
        instructions = yield self.read_object()
        constants = []
        for _ in range(self._read_length()):
            code = self.stream.read_integer()
            is_bytecode = code == TypeCode.BYTECODE
            reader = (
                self._read_bytecode(shared) if is_bytecode else self._read_constant(code, shared)
            )
            constants.append((yield reader))
        if not constants:
            raise self.build_error("bytecode has no source expression")
        return RBytecode("bytecode", instructions, constants)

    def _read_constant(self, code: int, shared: dict[int, RPairlist]) -> Recursive[RValue]:
        """Read a bytecode constant. The calls among them can share cells, by index in `shared`."""
        # For each cell: its type, attributes and index in `shared`.
        headers: list[tuple[int, RValue, int | None]] = []
        tags: list[RValue] = []
        values: list[RValue] = []
        while code in _BYTECODE_CELLS or code == TypeCode.SHARED_CELL_DEFINITION:
            shared_index = None
            if code == TypeCode.SHARED_CELL_DEFINITION:
                shared_index, code = self.stream.read_integer(), self.stream.read_integer()
            if code not in _BYTECODE_CELLS:
                raise self.build_error(f"a shared cell has the type code {code}")
            cell_code, has_attributes = _BYTECODE_CELLS[code]
            attributes = (yield self.read_object()) if has_attributes else None
            headers.append((cell_code, attributes, shared_index))
            tags.append((yield self.read_object()))
            values.append((yield self._read_constant(self.stream.read_integer(), shared)))
            code = self.stream.read_integer()
        if code != TypeCode.SHARED_CELL_REFERENCE:
            tail = yield self.read_object()
        elif (tail := shared.get(self.stream.read_integer())) is None:
            raise self.build_error("a shared cell is undefined")
        result = tail
        if headers and isinstance(tail, RPairlist):
            tags, values, tail = tags + tail.tags, values + tail.values, tail.tail
        for index, (cell_code, attributes, shared_index) in reversed(list(enumerate(headers))):
            if index == 0 or shared_index is not None:
                result = build_cells(cell_code)
                result.values, result.tags, result.tail = values[index:], tags[index:], tail
                set_attributes(result, attributes)
                if shared_index is not None:
                    shared[shared_index] = result
        return result


def format_name(name: str | bytes | None) -> str:
    """Return the text of a symbol. Undecodable bytes are escaped as in R's messages."""
    if isinstance(name, bytes):
        return name.decode("utf-8", "backslashreplace")
    return "NA" if name is None else name


def build_cells(code: int) -> RPairlist:
    """Return an empty call, pairlist or `...` list."""
    constructor: Callable[..., Any] = RCall if code == TypeCode.LANGUAGE else RPairlist
    return constructor(TYPE_NAMES[code], [], [])


def build_function_or_promise(
    code: int, environment: RValue, first: RValue, second: RValue
) -> RObject:
    """Build a closure from formals and body, or a promise from value and code, in that order."""
    bytecode = second if isinstance(second, RBytecode) else None
    source = second if bytecode is None else bytecode.constants[0]
    if code == TypeCode.CLOSURE:
        return RClosure("closure", first, source, environment, bytecode)
    is_evaluated = first is None or first.type != "unbound"
    return RPromise("promise", source, environment, first if is_evaluated else None, is_evaluated)


def set_attributes(value: RObject, attributes: RValue) -> None:
    """Replace the attributes of `value` by those in the pairlist `attributes`."""
    if attributes is None:
        value.attributes = {}
    elif isinstance(attributes, RPairlist):
        value.attributes = dict(zip(attributes.names, attributes.values, strict=True))
    else:
        raise DamagedFileError(f"the attributes of a {value.type} object are not a pairlist")
