"""Conversion between objects and states.

A state is made of None, booleans, numbers, strings, lists, numeric arrays, and dicts whose "type"
is a tag. The tag of a pysml object is in `_stored_types`, and that of any other value in
`_value_codecs`. A value that has no tag is left unchanged under the tag "opaque": pickle can store
it, but `save_model` cannot.
"""

import enum
import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._core.errors import InputError
from ._stored_types import find_tag, get_schema_version, import_stored_type, migrate_fields
from ._value_codecs import CONTAINER_TAGS, decode_value, encode_value

OPAQUE = "opaque"
_MALFORMED_STATE_ERRORS = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


def encode_state(value: Any) -> Any:
    """Return the state of `value`. An instance of a user-defined subclass is opaque."""
    return _Encoder().encode_node(value)


def encode_instance(model: Any) -> dict[str, Any]:
    """Return the state of `model` under the tag of its class or nearest registered base class."""
    return _Encoder().encode_object(model, _find_nearest_tag(type(model)))


def from_state(state: Any, subclass: type | None = None) -> Any:
    """Restore a model or result from the state of this or an earlier release.

    Parameters
    ----------
    state : dict
        The result of `to_state`.
    subclass : type, optional
        A user-defined subclass of the stored class. The object is restored as an instance of it.

    Returns
    -------
    object
        The restored object.

    Raises
    ------
    InputError
        If `state` is malformed or from a newer release.
    """
    try:
        restored = _Decoder().decode_node(state)
    except InputError:
        raise
    except _MALFORMED_STATE_ERRORS as error:
        raise InputError(f"The stored state is malformed: {error!r}.") from error
    if subclass is not None:
        object.__setattr__(restored, "__class__", subclass)
    return restored


# Pickles name this function, so they must name its public location.
from_state.__module__ = "pysml.io"


def reduce_to_state(model: Any) -> tuple[Callable[..., Any], tuple[Any, ...]]:
    """Return the result of `__reduce_ex__` for a public object."""
    subclass = () if find_tag(type(model)) else (type(model),)
    return from_state, (encode_instance(model), *subclass)


def migrate_attributes(
    cls: type, attributes: dict[str, Any], migrated_base: type
) -> dict[str, Any]:
    """Migrate the attributes of an instance of `cls` that were pickled without a state.

    They and the internal objects among them are the fields of schema version 0. Instances of
    `migrated_base` among them are skipped, because unpickling has already migrated them.
    """
    encoder, decoder = _Encoder(is_version_zero=True, migrated_types=(migrated_base,)), _Decoder()
    fields = {
        name: decoder.decode_node(encoder.encode_node(value))
        for name, value in attributes.items()
        if name not in _list_cached_names(cls)
    }
    return migrate_fields(_find_nearest_tag(cls), 0, fields)


def _find_nearest_tag(cls: type) -> str:
    return next(filter(None, map(find_tag, cls.__mro__)))


@functools.cache
def _list_cached_names(cls: type) -> frozenset[str]:
    members = inspect.getmembers_static(cls)
    return frozenset(name for name, item in members if isinstance(item, functools.cached_property))


def _is_primitive(value: Any) -> bool:
    if type(value) is np.ndarray:
        return not value.dtype.hasobject and value.dtype.names is None
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (bool, int, str)


class _Encoder:
    def __init__(
        self, is_version_zero: bool = False, migrated_types: tuple[type, ...] = ()
    ) -> None:
        self._is_version_zero = is_version_zero
        self._migrated_types = migrated_types
        # Each entry also references its value, because the id of a freed temporary could be reused.
        self._nodes: dict[int, tuple[Any, Any]] = {}

    def encode_node(self, value: Any) -> Any:
        if _is_primitive(value):
            return value
        if id(value) not in self._nodes:
            self._nodes[id(value)] = value, self._build_node(value)
        return self._nodes[id(value)][1]

    def _build_node(self, value: Any) -> Any:
        if type(value) is list:
            return [self.encode_node(item) for item in value]
        if inspect.isfunction(value) and (tag := find_tag(value)):
            return {"type": "function", "name": tag}
        is_migrated = isinstance(value, self._migrated_types)
        if not is_migrated and (tag := find_tag(type(value))):
            return self.encode_object(value, tag)
        tag, parts = encode_value(value) or (OPAQUE, {})
        if tag == OPAQUE or (self._is_version_zero and tag not in CONTAINER_TAGS):
            return {"type": OPAQUE, "value": value}
        return {"type": tag} | {name: self.encode_node(part) for name, part in parts.items()}

    def encode_object(self, value: Any, tag: str) -> dict[str, Any]:
        if hasattr(type(value), "_export_fields"):
            fields = value._export_fields()
        elif isinstance(value, enum.Enum):
            fields = {"value": value.value}
        elif isinstance(value, tuple):
            fields = value._asdict()  # type: ignore[attr-defined]
        else:
            cls: type = type(value)
            cached_names = _list_cached_names(cls)
            fields = {name: item for name, item in vars(value).items() if name not in cached_names}
        return {
            "type": tag,
            "version": 0 if self._is_version_zero else get_schema_version(tag),
            "fields": {name: self.encode_node(item) for name, item in fields.items()},
        }


class _Decoder:
    def __init__(self) -> None:
        self._values: dict[int, tuple[Any, Any]] = {}

    def decode_node(self, node: Any) -> Any:
        if not isinstance(node, (list, dict)):
            return node
        if id(node) not in self._values:
            self._values[id(node)] = node, self._build_value(node)
        return self._values[id(node)][1]

    def _build_value(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self.decode_node(item) for item in node]
        tag = node["type"]
        if tag == OPAQUE:
            return node["value"]
        if tag == "function":
            return import_stored_type(node["name"])
        if "fields" not in node:
            parts = {name: self.decode_node(part) for name, part in node.items() if name != "type"}
            return decode_value(tag, parts)
        cls = import_stored_type(tag)
        fields = {name: self.decode_node(item) for name, item in node["fields"].items()}
        fields = migrate_fields(tag, node["version"], fields)
        if hasattr(cls, "_import_fields"):
            return cls._import_fields(**fields)
        if issubclass(cls, (enum.Enum, tuple)):
            return cls(**fields)
        instance = object.__new__(cls)
        vars(instance).update(fields)
        return instance
