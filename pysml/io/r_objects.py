"""R's objects as they are serialized: every value, attribute and reference, uninterpreted.

R's NULL is None. Objects compare by identity, and an environment that R shares between objects is
one Python object, so the graph can have cycles. The constructors only store their fields.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from .._core.types import Array, Bools

NA_INTEGER = -(2**31)
# R's NA_real_ is the NaN whose low word is 1954.
NA_REAL_LOW_WORD = 1954
RValue: TypeAlias = "RObject | None"


class RObject:
    """The base class of the objects in an R file.

    The subclasses in `pysml.io.r_objects`, such as `RVector` and `RList`, hold the values.

    Attributes
    ----------
    type : str
        The result of R's `typeof`.
    attributes : dict
        R's attributes by name. Each is an `RObject`, or None for NULL.
    is_s4 : bool
        Whether R flags the object as an instance of an S4 class.
    """

    def __init__(self, type: str) -> None:
        self.type = type
        self.attributes: dict[str, RValue] = {}
        self.is_s4 = False

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {' '.join((self.type, *self.classes))}>"

    @property
    def classes(self) -> tuple[str, ...]:
        """The `class` attribute, or an empty tuple."""
        return tuple(map(str, self.get_attribute_values("class")))

    @property
    def names(self) -> list[Any]:
        """The `names` attribute, or an empty list."""
        return self.get_attribute_values("names")

    def get_attribute_values(self, name: str) -> list[Any]:
        """Return the elements of an atomic attribute.

        Parameters
        ----------
        name : str
            The name of the attribute, such as "levels".

        Returns
        -------
        list
            The elements. It is empty if the attribute is absent or is not an atomic vector.
        """
        attribute = self.attributes.get(name)
        return attribute.values.tolist() if isinstance(attribute, RVector) else []


class RVector(RObject):
    """An atomic vector. `values` is flat, in column-major order if there is a `dim` attribute.

    Logicals and integers are int32, with `NA_INTEGER` for NA. Doubles keep their bits. Strings are
    `str`, None for NA, or `bytes` if they are marked as bytes or are invalid in their encoding.
    """

    def __init__(self, type: str, values: Array) -> None:
        super().__init__(type)
        self.values = values

    def __len__(self) -> int:
        return len(self.values)

    def find_na(self) -> Bools:
        """Return the mask of R's NA, which excludes other NaN values."""
        if self.type == "character":
            return np.equal(self.values, np.array(None))
        if self.type in ("double", "complex"):
            real = self.values.real
            return np.isnan(real) & (real.view(np.uint64) & 0xFFFFFFFF == NA_REAL_LOW_WORD)
        return self.values.astype(np.int32, copy=False) == NA_INTEGER


class RLazyVector(RVector):
    """A vector that R stored in compact form, such as `1:1e9`. `values` is computed lazily."""

    def __init__(self, type: str, length: int, compute_values: Callable[[], Array]) -> None:
        RObject.__init__(self, type)
        self._length, self._compute_values = length, compute_values

    def __len__(self) -> int:
        return self._length

    @cached_property
    def values(self) -> Array:  # type: ignore[override]
        """The expanded elements."""
        return self._compute_values()


class RList(RObject):
    """A list or an expression vector. Index it by 0-based integer or by name."""

    def __init__(self, type: str, values: list[RValue]) -> None:
        super().__init__(type)
        self.values = values

    @staticmethod
    def from_mapping(elements: Mapping[str, RValue]) -> "RList":
        """Build a named list."""
        result = RList("list", list(elements.values()))
        result.attributes["names"] = RVector("character", np.array(list(elements), object))
        return result

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, key: int | str) -> RValue:
        if isinstance(key, int):
            return self.values[key]
        names = self.names
        if key not in names:
            raise KeyError(key)
        return self.values[names.index(key)]


class RPairlist(RList):
    """A pairlist, or the value of `...`. Each of `tags` is a symbol or None.

    Only R's internal structures, such as hash tables, have other tags or a non-NULL `tail`.
    """

    def __init__(
        self, type: str, values: list[RValue], tags: list[RValue], tail: RValue = None
    ) -> None:
        super().__init__(type, values)
        self.tags, self.tail = tags, tail

    @property
    def names(self) -> list[Any]:
        """The name of each element, with "" for an unnamed one."""
        return [tag.name if isinstance(tag, RSymbol) else "" for tag in self.tags]


class RCall(RPairlist):
    """A call, whose first element is the function. A formula is a call with attributes."""

    @property
    def function(self) -> RValue:
        """The symbol or other expression that is called."""
        return self.values[0]

    @property
    def arguments(self) -> list[tuple[str, RValue]]:
        """The name and the expression of each argument, with "" for a positional one."""
        return list(zip(self.names[1:], self.values[1:], strict=True))


class RSymbol(RObject):
    """A name. A missing argument is the symbol whose name is ""."""

    def __init__(self, name: str) -> None:
        super().__init__("symbol")
        self.name = name

    def __repr__(self) -> str:
        return f"<RSymbol {self.name}>"


@dataclass(eq=False, repr=False)
class _RRecord(RObject):
    """The base of the objects that have a fixed set of fields."""

    type: str
    attributes: dict[str, RValue] = field(default_factory=dict, init=False)
    is_s4: bool = field(default=False, init=False)


@dataclass(eq=False, repr=False)
class REnvironment(_RRecord):
    """An environment. R stores only the `name` of one that every session can look up.

    Those names are "R_GlobalEnv", "R_EmptyEnv", "base", "namespace:stats" and "package:stats".
    The value of an active binding is its function.
    """

    name: str | None = None
    parent: RValue = None
    bindings: dict[str, RValue] = field(default_factory=dict)
    is_locked: bool = False
    locked_bindings: set[str] = field(default_factory=set)
    active_bindings: set[str] = field(default_factory=set)
    namespace_version: str | None = None


@dataclass(eq=False, repr=False)
class RBytecode(_RRecord):
    """Compiled code. Its first constant is the source expression."""

    instructions: RValue
    constants: list[RValue]


@dataclass(eq=False, repr=False)
class RClosure(_RRecord):
    """A function. `body` is the source expression, even if there is `bytecode` for it."""

    formals: RValue
    body: RValue
    environment: RValue
    bytecode: RBytecode | None = None


@dataclass(eq=False, repr=False)
class RPromise(_RRecord):
    """A lazy argument. `value` is meaningful only if `is_evaluated`."""

    expression: RValue
    environment: RValue
    value: RValue
    is_evaluated: bool


@dataclass(eq=False, repr=False)
class RPrimitive(_RRecord):
    """A function of type "builtin" or "special"."""

    name: str


@dataclass(eq=False, repr=False)
class RExternalPointer(_RRecord):
    """An external pointer, whose address R does not store."""

    protected: RValue = None
    tag: RValue = None


@dataclass(eq=False, repr=False)
class RPersistentReference(_RRecord):
    """An object that the `refhook` of `saveRDS` replaced by `keys`."""

    keys: list[str]


@dataclass(eq=False, repr=False)
class RForeignVector(_RRecord):
    """An ALTREP vector that only the code of `package` can expand from its `state`."""

    class_name: str
    package: str
    state: RValue
