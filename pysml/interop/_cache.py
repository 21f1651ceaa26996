"""A cache of large variables in R, so that unchanged data cross the pipe once."""

import hashlib

import numpy as np

from ..io.r_objects import RList, RPersistentReference, RValue, RVector
from ..io.r_serializer import serialize_object

_MINIMUM_BYTES = 2**18
_CAPACITY_BYTES = 2**28


class TransferCache:
    """Tracks the serialized variables that R holds, by their content hash.

    R keeps the bytes and unserializes them for each call. It cannot keep the object itself,
    because packages such as data.table modify their arguments in place.
    """

    def __init__(self, released_keys: list[str]) -> None:
        self._released_keys = released_keys
        self._sizes: dict[str, int] = {}  # In order of last use.
        self._unsent: dict[str, RValue] = {}

    def replace_large_values(self, variables: RList) -> None:
        """Replace each large component of `variables` by a reference to the cache."""
        self._evict_entries()
        for index, value in enumerate(variables.values):
            if _estimate_size(value) >= _MINIMUM_BYTES:
                content = serialize_object(value)
                key = hashlib.sha256(content).hexdigest()
                if self._sizes.pop(key, None) is None:
                    self._unsent[key] = RVector("raw", np.frombuffer(content, np.uint8))
                self._sizes[key] = len(content)
                variables.values[index] = RPersistentReference("persistent", ["cached", key])

    def take_unsent_entries(self) -> RList:
        """Return the entries that the next request must carry, by key."""
        unsent, self._unsent = self._unsent, {}
        return RList.from_mapping(unsent)

    def _evict_entries(self) -> None:
        while sum(self._sizes.values()) > _CAPACITY_BYTES:
            key = next(iter(self._sizes))
            del self._sizes[key]
            if self._unsent.pop(key, None) is None:
                self._released_keys.append(key)


def _estimate_size(value: RValue) -> int:
    if isinstance(value, RList):
        return sum(map(_estimate_size, value.values))
    return value.values.nbytes if isinstance(value, RVector) else 0
