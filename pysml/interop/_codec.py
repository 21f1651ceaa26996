"""Conversion of any value to and from R: data, lists, handles, formulas and callables."""

import itertools
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .._core.errors import InputError
from .._rlang.containers import NamedList, S3Object, build_list, is_data_frame, split_list
from ..io.r_encoding import assemble_list, encode_data_frame, encode_vector
from ..io.r_objects import RList, RPersistentReference, RValue, RVector
from ..io.r_plain_data import convert_plain_frame, convert_plain_vector
from ._callbacks import Callback
from ._handles import Formula, HandleOwner, PairRegistry, RObject, create_handle

_DATA_TYPES = (pd.DataFrame, pd.Series, np.ndarray, NamedList, S3Object, str, float)


class Codec:
    """Converts the values that are exchanged with one R process."""

    def __init__(self, owner: HandleOwner, pairs: PairRegistry) -> None:
        self._owner, self._pairs = owner, pairs
        self.callbacks: dict[str, Callback] = {}
        self._callback_keys = map(str, itertools.count())

    def encode_value(self, value: Any) -> RValue:
        """Return the R object for `value`."""
        if value is None:
            return None
        if (handle := self._pairs.get_handle(value)) is not None:
            value = handle
        if isinstance(value, RObject):
            if value._owner is not self._owner:
                raise InputError(f"{value!r} belongs to another session, or R has exited since.")
            return _build_reference("handle", value._key)
        if isinstance(value, Formula):
            return _build_reference("formula", value.text)
        if callable(value):
            key = next(self._callback_keys)
            self.callbacks[key] = callback = Callback(value)
            return _build_reference("callback", key, *callback.list_formals())
        if is_data_frame(value):
            return encode_data_frame(value)
        if type(value).__module__.startswith("pysml.") and not isinstance(value, _DATA_TYPES):
            raise InputError(
                f"R cannot use pysml's {type(value).__name__}. Create the object in R with "
                "evaluate, or pair it with an R object: r.pair(r.evaluate_copy(code), model)."
            )
        if isinstance(value, list | tuple | Mapping):
            return self._encode_list(value)
        return encode_vector(os.fspath(value) if isinstance(value, os.PathLike) else value)

    def decode_value(self, value: RValue) -> Any:
        """Return the Python value for a result of `export_value` in server.R."""
        if value is None:
            return None
        if isinstance(value, RVector):
            return value.values.tobytes() if value.type == "raw" else convert_plain_vector(value)
        assert isinstance(value, RList)
        if value.classes == ("pysml_handle",):
            fields: list[Any] = value.values
            key, r_class, parameters = (None if f is None else f.values.tolist() for f in fields)
            assert key is not None
            return create_handle(self._owner, key[0], r_class or (), parameters)
        if "data.frame" in value.classes:
            return convert_plain_frame(value)
        return build_list(map(self.decode_value, value.values), value.names)

    def _encode_list(self, value: Any) -> RList:
        components, names = split_list(value)
        encoded = []
        for index, component in enumerate(components):
            try:
                encoded.append(self.encode_value(component))
            except ComponentError as error:
                raise error.add_parent(names[index] if names else index) from None
            except InputError as error:
                raise ComponentError(str(error), names[index] if names else index) from None
        return assemble_list(value, encoded)


class ComponentError(InputError):
    """A component of nested lists cannot be converted. `path` holds its keys, outermost first."""

    def __init__(self, message: str, *path: Any) -> None:
        super().__init__(message)
        self.path = path

    def add_parent(self, key: Any) -> "ComponentError":
        """Return the error for the list that holds the failing one under `key`."""
        return ComponentError(str(self), key, *self.path)


def _build_reference(*keys: str) -> RPersistentReference:
    return RPersistentReference("persistent", list(keys))
