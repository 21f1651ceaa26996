"""Validated access to the fields of a model that R saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

import numpy as np

from .._core.errors import InputError
from .._core.types import Floats, Ints
from .errors import DamagedFileError
from .r_objects import RList, RObject, RValue, RVector
from .r_times import convert_numbers
from .r_vectors import decode_strings

_MALFORMED_OBJECT_ERRORS = (
    ArithmeticError,
    AttributeError,
    DamagedFileError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)
_MAXIMUM_LENGTH = 2**31 - 1


class RModelFields:
    """The named elements of an R list. `description` names it in errors, as in "the R glm".

    A field that is NULL or has length 0 counts as absent, because that is how users strip models.
    """

    def __init__(self, value: RValue, description: str) -> None:
        if not isinstance(value, RList | None):
            raise InputError(f"Cannot convert {description}: it is not a list.")
        self.description, self.classes = description, () if value is None else value.classes
        pairs = [] if value is None else zip(read_names(value), value.values, strict=False)
        self._values = dict(reversed(list(pairs)))

    @classmethod
    def from_attributes(cls, value: RObject, description: str) -> "RModelFields":
        """Return the attributes of `value`, which for an S4 object are its slots."""
        fields = cls(None, description)
        fields._values = dict(value.attributes)
        return fields

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def raise_conversion_error(self, cause: str) -> NoReturn:
        """Raise the error for an object that cannot be converted."""
        raise InputError(f"Cannot convert {self.description}: {cause}.")

    def get(self, name: str) -> RValue:
        """Return the field, or None if it is absent."""
        value = self._values.get(name)
        return None if isinstance(value, RList | RVector) and not len(value) else value

    def require_field(self, name: str) -> RObject:
        """Return the field, which must be present."""
        value = self.get(name)
        if value is None:
            self.raise_conversion_error(f"its field {name!r} is missing")
        return value

    def read_list(self, name: str) -> "RModelFields":
        """Return the fields of a nested list, which has none if it is absent."""
        return RModelFields(self.get(name), f"the field {name!r} of {self.description}")

    def read_numbers(
        self, name: str, length: int | None = None, require_finite: bool = True
    ) -> Floats:
        """Return a numeric field as a flat array, in column-major order."""
        value = self.require_field(name)
        if not isinstance(value, RVector) or value.type not in ("logical", "integer", "double"):
            self.raise_conversion_error(f"its field {name!r} is not numeric")
        if len(value) > _MAXIMUM_LENGTH or length not in (None, len(value)):
            self.raise_conversion_error(f"its field {name!r} has {len(value)} values, not {length}")
        values = convert_numbers(value)
        if require_finite and not np.isfinite(values).all():
            self.raise_conversion_error(f"its field {name!r} has missing or infinite values")
        return values

    def read_number(
        self,
        name: str,
        require_finite: bool = True,
        minimum: float = -np.inf,
        maximum: float = np.inf,
    ) -> float:
        """Return a field that holds one number from `minimum` to `maximum`."""
        value = float(self.read_numbers(name, 1, require_finite)[0])
        if value < minimum or value > maximum:
            self.raise_conversion_error(
                f"its field {name!r} must be from {minimum:g} to {maximum:g}"
            )
        return value

    def read_integers(
        self, name: str, length: int | None = None, minimum: int = 0, maximum: int = _MAXIMUM_LENGTH
    ) -> Ints:
        """Return a field of integers from `minimum` to `maximum`."""
        values = self.read_numbers(name, length)
        if ((values < minimum) | (values > maximum) | (values % 1 != 0)).any():
            self.raise_conversion_error(
                f"its field {name!r} must contain integers from {minimum} to {maximum}"
            )
        return values.astype(np.int64)

    def read_integer(self, name: str, minimum: int = 0, maximum: int = _MAXIMUM_LENGTH) -> int:
        """Return a field that holds one integer from `minimum` to `maximum`."""
        return int(self.read_integers(name, 1, minimum, maximum)[0])

    def read_matrix(
        self,
        name: str,
        shape: tuple[int | None, int | None] = (None, None),
        require_finite: bool = True,
    ) -> Floats:
        """Return a numeric matrix in C order. An extent of None in `shape` is not checked."""
        values = self.read_numbers(name, None, require_finite)
        actual = self.require_field(name).get_attribute_values("dim") or [len(values), 1]
        is_valid = len(actual) == 2 and actual[0] * actual[1] == len(values)
        if not is_valid or any(e not in (None, a) for e, a in zip(shape, actual, strict=True)):
            self.raise_conversion_error(
                f"its field {name!r} has the dimensions {actual}, not {list(shape)}"
            )
        return np.ascontiguousarray(values.reshape(actual, order="F"))

    def read_strings(self, name: str) -> list[str]:
        """Return a character field. NA becomes "NA"."""
        value = self.require_field(name)
        if not isinstance(value, RVector) or value.type != "character":
            self.raise_conversion_error(f"its field {name!r} is not a character vector")
        return _decode_with_na_label(value.values)


def read_names(value: RObject) -> list[str]:
    """Return the `names` attribute as strings."""
    return _decode_with_na_label(value.names)


def _decode_with_na_label(strings: Any) -> list[str]:
    return ["NA" if item is None else str(item) for item in decode_strings(strings, None)]


@contextmanager
def report_malformed_model(description: str) -> Iterator[None]:
    """Convert the exceptions caused by inconsistent fields to an InputError."""
    try:
        yield
    except InputError:
        raise
    except _MALFORMED_OBJECT_ERRORS as error:
        raise InputError(f"Cannot convert {description}: it is malformed ({error!r}).") from error
