"""The join of two types, where control flow merges."""

import itertools
import math
from collections.abc import Hashable, Iterable

from .types import NATIVE, NUMERIC_ELEMENTS, R_FORMS, SIZE_FIELDS, Element, Form, Size, ValueType

_MAX_DEPTH = 4  # A loop can nest lists without limit.


class Symbols:
    """The source of symbols for sizes."""

    def __init__(self) -> None:
        self._counter = itertools.count(1)
        self._derived: dict[Hashable, int] = {}

    def create_symbol(self) -> int:
        """Return a symbol that is greater than all earlier ones."""
        return next(self._counter)

    def create_size(self, minimum: int = 0) -> Size:
        return Size(self.create_symbol(), 0, minimum)

    def derive_size(self, operation: Hashable, *operands: Size | None, minimum: int = 0) -> Size:
        """Return the size that `operation` gives, which is the same for the same `operands`."""
        if None in operands:
            return self.create_size(minimum)
        key = operation, *((size.symbol, size.offset) for size in operands if size)
        if key not in self._derived:
            self._derived[key] = self.create_symbol()
        return Size(self._derived[key], 0, minimum)


class Joiner:
    """Joins several pairs of types, and keeps the equalities of sizes that hold on both sides.

    Parameters
    ----------
    pool : list of int, optional
        The symbols of a loop or function. Repeated joins reuse them in order and widen the
        bounds, so that they reach a fixed point.
    renames_all : bool
        Whether a size that is equal on both sides gets a new symbol too.
    """

    def __init__(
        self, symbols: Symbols, pool: list[int] | None = None, renames_all: bool = False
    ) -> None:
        self._symbols, self._renames_all, self._widens = symbols, renames_all, pool is not None
        self._pool = [] if pool is None else pool
        self._renamed: dict[Hashable, tuple[int, int]] = {}
        self.second_sizes: dict[int, Size] = {}  # What each new symbol is on the second side.

    def join_types(self, first: ValueType, second: ValueType, depth: int = 0) -> ValueType:
        form = _join_forms(first, second)
        element = _join_elements(first.element, second.element)
        is_unknown = form in (Form.NATIVE, Form.VECTOR) and element is None
        if form in R_FORMS or depth > _MAX_DEPTH or (is_unknown and form is Form.NATIVE):
            general = [first.generalize(), second.generalize()]
            is_foreign = any(item.form is Form.FOREIGN for item in general)
            form = form if form in R_FORMS else Form.FOREIGN if is_foreign else Form.NATIVE
            return ValueType(form, origins=general[0].origins | general[1].origins)
        storage = first.storage if first.storage == second.storage else "number"
        sizes = {n: self._join_sizes(getattr(first, n), getattr(second, n)) for n in SIZE_FIELDS}
        has_same_parts = list(first.parts) == list(second.parts)
        parts = {
            name: self.join_types(part, second.parts[name], depth + 1)
            for name, part in first.parts.items()
            if name in second.parts
        }
        origins = first.origins | second.origins
        if not has_same_parts:
            origins = first.collect_origins() | second.collect_origins()
        items = [item for item in (first.item, second.item) if item]
        low, high = self._join_bounds(first, second)
        return ValueType(
            form,
            element,
            storage if element and first.storage and second.storage else None,
            first.is_numpy and second.is_numpy,
            first.is_nullable or second.is_nullable,
            first.is_finite and second.is_finite,
            first.is_whole and second.is_whole,
            low,
            high,
            has_names=first.has_names if first.has_names == second.has_names else None,
            has_text_labels=first.has_text_labels and second.has_text_labels,
            parts=parts,
            is_complete=first.is_complete and second.is_complete and has_same_parts,
            item=self.join_types(items[0], items[-1], depth + 1) if items else None,
            r_class=first.r_class,
            grouping=first.grouping if first.grouping == second.grouping else None,
            origins=origins,
        ).update(**sizes, constant=first.constant if first.constant == second.constant else None)

    def rename_sizes(self, value_type: ValueType) -> ValueType:
        """Return the type of a variable that only the second side has."""
        return value_type.map_sizes(lambda size: self._rename_size(None, size, size.minimum))

    def _join_bounds(self, first: ValueType, second: ValueType) -> tuple[float, float]:
        low, high = min(first.low, second.low), max(first.high, second.high)
        if self._widens and low < first.low:
            low = next(limit for limit in (1, 0, -1, -(2**31 - 1), -math.inf) if limit <= low)
        if self._widens and high > first.high:
            high = next(limit for limit in (1, 2**15, 2**29, 2**31 - 1, math.inf) if limit >= high)
        return low, high

    def _join_sizes(self, first: Size | None, second: Size | None) -> Size | None:
        if first is None or second is None:
            return None
        minimum = min(first.minimum, second.minimum)
        if self._widens and minimum < first.minimum:
            if minimum < 0:
                return None
            minimum = min(minimum, 2)
        is_renamed = first.symbol in self._pool or (self._renames_all and first.symbol)
        if first.is_equal(second) and not is_renamed:
            return Size(first.symbol, first.offset, minimum)
        return self._rename_size(first, second, minimum)

    def _rename_size(self, first: Size | None, second: Size, minimum: int) -> Size:
        difference = first.offset - second.offset if first else None
        key = first and first.symbol, second.symbol, difference
        if key not in self._renamed:
            if len(self._renamed) == len(self._pool):
                self._pool.append(self._symbols.create_symbol())
            symbol = self._pool[len(self._renamed)]
            self._renamed[key], self.second_sizes[symbol] = (symbol, second.offset), second
        symbol, offset = self._renamed[key]
        return Size(symbol, second.offset - offset, minimum)


def join_all(symbols: Symbols, types: Iterable[ValueType]) -> ValueType:
    """Return the type of a value that has one of `types`."""
    result = None
    for item in types:
        result = item if result is None else Joiner(symbols).join_types(result, item)
    return result or NATIVE


def erase_sizes(value_type: ValueType, first_symbol: int = 0) -> ValueType:
    """Forget the symbols from `first_symbol` on, for a type that covers several values."""
    return value_type.map_sizes(lambda size: size if (size.symbol or 0) < first_symbol else None)


def _join_forms(first: ValueType, second: ValueType) -> Form:
    forms = {first.form, second.form}
    if Form.HANDLE in forms:
        return Form.HANDLE
    if Form.FOREIGN in forms:
        return Form.FOREIGN
    if len(forms) == 1 and first.r_class == second.r_class:
        return first.form
    return Form.VECTOR if first.is_vector and second.is_vector else Form.NATIVE


def _join_elements(first: Element | None, second: Element | None) -> Element | None:
    if first == second:
        return first
    return "numeric" if {first, second} <= set(NUMERIC_ELEMENTS) else None
