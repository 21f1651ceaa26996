"""The static type of a value: its R type, its Python form, and what holds on any data."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Literal

Element = Literal["logical", "integer", "double", "numeric", "character", "factor", "Date"]
Storage = Literal["bool", "int", "float", "number"]
NUMERIC_ELEMENTS = ("integer", "double", "numeric")
MAX_INTEGER = 2**31 - 1
# The port assumes that no vector is longer, so that a sum of a few lengths cannot overflow.
MAX_LENGTH = 2**29
_STORAGE_BY_ELEMENT: dict[Element | None, Storage] = {
    "logical": "bool",
    "integer": "int",
    "double": "float",
    "numeric": "number",
}


class Form(Enum):
    """How Python holds a value."""

    NULL = auto()
    SCALAR = auto()
    ARRAY = auto()  # A one-dimensional array or Categorical.
    SERIES = auto()
    VECTOR = auto()  # Any of the three above.
    MATRIX = auto()
    NAMED_MATRIX = auto()
    FRAME = auto()
    LIST = auto()
    DICT = auto()
    FUNCTION = auto()
    FORMULA = auto()
    OBJECT = auto()  # A pysml model or result, whose fields are attributes.
    NATIVE = auto()  # Any of the above.
    HANDLE = auto()  # An object that stays in R.
    FOREIGN = auto()  # A result of R, which may be either.


VECTOR_FORMS = (Form.SCALAR, Form.ARRAY, Form.SERIES, Form.VECTOR)
MATRIX_FORMS = (Form.MATRIX, Form.NAMED_MATRIX)
TABLE_FORMS = (*MATRIX_FORMS, Form.FRAME)
R_FORMS = (Form.HANDLE, Form.FOREIGN)
MAYBE_NULL_FORMS = (Form.NULL, Form.NATIVE, *R_FORMS)


@dataclass(frozen=True)
class Size:
    """The integer `symbol + offset`, where a symbol stands for one unknown integer.

    Equal sizes are equal on any data. A constant has no symbol.
    """

    symbol: int | None
    offset: int = 0
    minimum: int = 0

    @classmethod
    def from_constant(cls, value: int) -> "Size":
        return cls(None, value, value)

    def shift(self, offset: int) -> "Size":
        return Size(self.symbol, self.offset + offset, self.minimum + offset)

    def is_equal(self, other: "Size | None") -> bool:
        return other is not None and (self.symbol, self.offset) == (other.symbol, other.offset)

    def is_at_most(self, other: "Size") -> bool:
        if self.symbol == other.symbol:
            return self.offset <= other.offset
        return self.symbol is None and self.offset <= other.minimum


@dataclass(frozen=True)
class Grouping:
    """The keys of dplyr's `group_by`, and whether a factor's unused levels are groups too."""

    names: tuple[str, ...] = ()
    keeps_empty: bool = False


UNGROUPED = Grouping()


@dataclass(frozen=True)
class ValueType:
    """What is known about a value on any data. Each default claims nothing.

    Attributes
    ----------
    element : str, optional
        R's type of the elements. "numeric" is integer or double.
    storage : str, optional
        The Python type of numbers. "number" is int or float. Only a scalar double may be an int.
    is_numpy : bool
        Whether a scalar follows numpy's rules, so that dividing by zero raises no error.
    is_nullable, is_finite, is_whole : bool
        Whether an element may be NA or NaN, and what holds for all the other elements.
    low, high : float
        Bounds on the elements.
    length, width : Size, optional
        The numbers of elements or rows, and of columns.
    value, bound : Size, optional
        The value of a whole scalar, and an upper bound on the elements.
    index : Size, optional
        Identifies the row labels. If it equals `length`, they are the default ones.
    identity : Size, optional
        Identifies the whole value, so that two subsets by one subscript have equal lengths.
    has_names : bool, optional
        Whether a Series has names in R, or a data frame has strings as its row names.
    parts : mapping
        The types of the known columns or components. `is_complete` says that there are no others.
    is_distinct : bool
        Whether no element occurs twice.
    level_count : int, optional
        The number of levels of a factor.
    has_text_labels : bool
        Of a model's response, whether pysml predicts its classes as strings.
    item : ValueType, optional
        The type of the components of a list. An empty list has none. Unless the list
        `is_complete`, the components that were never assigned are NULL.
    constant : object, optional
        The value of a string or logical scalar, or the strings of a constant vector as a tuple.
    origins : frozenset of int
        The syntax nodes that may have created the functions, formulas and models in the value.
    r_fields : frozenset of str
        The components of a handle that are vectors or matrices.
    grouping : Grouping, optional
        The grouping of a data frame, or None if that is unknown. The default claims that it has
        none.
    """

    form: Form
    element: Element | None = None
    storage: Storage | None = None
    is_numpy: bool = True
    is_nullable: bool = True
    is_finite: bool = False
    is_whole: bool = False
    low: float = -math.inf
    high: float = math.inf
    length: Size | None = None
    width: Size | None = None
    value: Size | None = None
    bound: Size | None = None
    index: Size | None = None
    identity: Size | None = None
    has_names: bool | None = None
    parts: Mapping[str, "ValueType"] = field(default_factory=dict)
    is_complete: bool = False
    is_distinct: bool = False
    level_count: int | None = None
    has_text_labels: bool = False
    item: "ValueType | None" = None
    r_class: str = ""
    constant: Any = None
    origins: frozenset[int] = frozenset()
    r_fields: frozenset[str] = frozenset()
    grouping: Grouping | None = UNGROUPED

    def update(self, **changes: Any) -> "ValueType":
        """Return the type with `changes`. A new length or a lost identity ends `constant`."""
        if "length" in changes or changes.get("identity", ...) is None:
            changes.setdefault("constant", None)
        # `dataclasses.replace` takes a third of the time of a translation.
        result = object.__new__(ValueType)
        vars(result).update(vars(self), **changes)
        may_be_string = result.element in ("character", None)
        if may_be_string and result.is_nullable and result.form is Form.SCALAR:
            vars(result)["form"] = Form.VECTOR  # A missing string is an array of length 1.
        return result

    @property
    def is_scalar(self) -> bool:
        return self.form is Form.SCALAR

    @property
    def is_vector(self) -> bool:
        return self.form in VECTOR_FORMS

    @property
    def is_number(self) -> bool:
        """Whether numpy can compute with it. A logical value with NA has no numpy dtype."""
        return self.storage is not None and not (self.element == "logical" and self.is_nullable)

    @property
    def is_mask(self) -> bool:
        return self.element == "logical" and not self.is_nullable

    @property
    def is_count(self) -> bool:
        """Whether it is one number that Python can use as an int after truncation."""
        return self.is_scalar and self.is_number and self.element != "logical"

    @property
    def number(self) -> float | None:
        """The value of a constant numeric scalar."""
        is_constant = self.is_count and self.low == self.high and not self.is_nullable
        return self.low if is_constant else None

    @property
    def minimum_length(self) -> int:
        return 1 if self.is_scalar else self.length.minimum if self.length else 0

    def has_length(self, length: Size | None) -> bool:
        return self.length is not None and self.length.is_equal(length)

    def is_within(self, length: Size | None) -> bool:
        """Return whether no element exceeds `length`."""
        sizes = filter(None, (self.value, self.bound))
        return length is not None and (
            self.high <= length.minimum or any(size.is_at_most(length) for size in sizes)
        )

    def to_form(self, form: Form, length: Size | None = None, **changes: Any) -> "ValueType":
        """Return the type of a container with some of this value's elements."""
        storage = self.storage
        if self.element == "double" and form is not Form.SCALAR:
            storage = "float"
        return ValueType(
            form,
            self.element,
            storage,
            True,
            self.is_nullable,
            self.is_finite,
            self.is_whole,
            self.low,
            self.high,
            ONE if form is Form.SCALAR else length,
            bound=self.bound or self.value,
        ).update(**changes)

    def get_item_type(self) -> "ValueType":
        """Return the type of any component of a list.

        A NULL in place of a model, function or record makes the port raise an error where it is
        used, so only the type of an array has to allow for it.
        """
        item = self.item
        may_be_null = item and not self.is_complete and item.form in (*VECTOR_FORMS, *MATRIX_FORMS)
        return item if item and not may_be_null else self.generalize()

    def make_nullable(self) -> "ValueType":
        """Return the type after some elements, or some cells of a data frame, became NA."""
        storage = "number" if self.storage == "int" else self.storage
        parts = {name: part.make_nullable() for name, part in self.parts.items()}
        return self.update(is_nullable=True, storage=storage, parts=parts)

    def map_sizes(self, convert: Callable[[Size], Size | None]) -> "ValueType":
        """Return the type with each symbolic size converted."""
        sizes = {name: getattr(self, name) for name in SIZE_FIELDS}
        return self.update(
            **{name: convert(s) for name, s in sizes.items() if s and s.symbol is not None},
            parts={name: part.map_sizes(convert) for name, part in self.parts.items()},
            item=self.item and self.item.map_sizes(convert),
        )

    def collect_origins(self) -> frozenset[int]:
        """Return `origins`, including those of the components."""
        children = filter(None, (*self.parts.values(), self.item))
        return self.origins.union(*(child.collect_origins() for child in children))

    def may_hold_handle(self) -> bool:
        children = filter(None, (*self.parts.values(), self.item))
        return self.form in R_FORMS or any(child.may_hold_handle() for child in children)

    def generalize(self) -> "ValueType":
        """Return the type of any value that can be made from parts of this one."""
        form = Form.FOREIGN if self.may_hold_handle() else Form.NATIVE
        return ValueType(form, origins=self.collect_origins())


SIZE_FIELDS = ("length", "width", "value", "bound", "index", "identity")
ONE = Size.from_constant(1)
NULL = ValueType(Form.NULL, length=Size.from_constant(0))
NATIVE = ValueType(Form.NATIVE)
HANDLE = ValueType(Form.HANDLE)
FOREIGN = ValueType(Form.FOREIGN)


def make_type(
    form: Form, element: Element | None, is_nullable: bool = True, **facts: Any
) -> ValueType:
    """Return the type of `element` values in `form`, stored as `pysml.r.base` stores them."""
    result = ValueType(form, element, _STORAGE_BY_ELEMENT.get(element), is_nullable=False)
    if element in ("logical", "integer"):
        low, high = (0, 1) if element == "logical" else (-MAX_INTEGER, MAX_INTEGER)
        result = result.update(is_finite=True, is_whole=True, low=low, high=high)
    if form is Form.SCALAR:
        result = result.update(length=ONE)
    return (result.make_nullable() if is_nullable else result).update(**facts)


def make_count_type(size: Size | None) -> ValueType:
    """Return the type of the Python int that has the value `size`."""
    low = size.minimum if size else 0
    high = low if size and size.symbol is None else MAX_LENGTH
    return make_type(Form.SCALAR, "integer", False, is_numpy=False, low=low, high=high, value=size)


def make_object_type(r_class: str, **facts: Any) -> ValueType:
    return ValueType(Form.OBJECT, r_class=r_class, **facts)
