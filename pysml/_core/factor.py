"""Categorical variables, with R's level names and level order."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from .contrasts import StoredContrasts
from .errors import InputError, quote_names
from .number_format import format_number
from .types import Bools, Ints

FactorKind = Literal["factor", "ordered", "character", "logical"]


@dataclass(frozen=True)
class Factor:
    """A categorical vector: zero-based `codes` into `categories`, with -1 for a missing value.

    `kind` is the corresponding R type. `levels` has the categories as R formats them.
    """

    codes: Ints
    categories: tuple[Any, ...]
    kind: FactorKind = "factor"
    contrasts: StoredContrasts | None = None

    @classmethod
    def from_values(cls, values: Any, kind: FactorKind = "factor") -> "Factor":
        """Build a factor as R's `factor` does: levels are sorted numbers or collated strings."""
        codes, unique_values = pd.factorize(values)
        observed = unique_values.tolist()
        if all(isinstance(value, numbers.Real) for value in observed):
            categories = sorted(observed)
        else:
            categories = collate_values(observed)
        # Values with the same name, such as 0.3 and 0.1 + 0.2, are one level.
        category_by_name = {format_level(value): value for value in categories}
        unsorted = cls(codes.astype(np.int64), tuple(observed), kind)
        return unsorted.recode_categories(tuple(category_by_name.values()))

    @classmethod
    def from_booleans(cls, values: Bools, missing: Any = False) -> "Factor":
        """Build a logical factor from `values`, with missing values where `missing` is True."""
        return cls(np.where(missing, -1, values).astype(np.int64), (False, True), "logical")

    @cached_property
    def levels(self) -> tuple[str, ...]:
        return tuple(format_level(value) for value in self.categories)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> "Factor":
        return replace(self, codes=self.codes[rows])

    def drop_unused_levels(self) -> "Factor":
        """Return the factor without the levels that occur in no row."""
        observed_codes = np.unique(self.codes[self.codes >= 0])
        return self.recode_categories(tuple(self.categories[code] for code in observed_codes))

    def recode_categories(self, categories: tuple[Any, ...]) -> "Factor":
        """Recode to `categories`, matching by level name. Other levels become missing."""
        code_by_level = {format_level(value): code for code, value in enumerate(categories)}
        new_codes = np.array([code_by_level.get(level, -1) for level in self.levels] + [-1])
        return Factor(new_codes[self.codes], categories, self.kind)

    def match_levels(self, reference: "Factor", name: str) -> "Factor":
        """Recode to the levels of `reference`, the training factor, and reject any other level.

        `name` identifies the variable in the error message.
        """
        matched = self.recode_categories(reference.categories)
        unknown_codes = np.unique(self.codes[(matched.codes < 0) & (self.codes >= 0)])
        if unknown_codes.size:
            new_levels = [self.levels[code] for code in unknown_codes]
            raise InputError(
                f"{name!r} has the new level {quote_names(new_levels)}. "
                f"The model was fitted with {quote_names(reference.levels)}."
            )
        return replace(matched, kind=reference.kind)

    def to_pandas(self) -> pd.Categorical:
        dtype = pd.CategoricalDtype(list(self.categories), ordered=self.kind == "ordered")
        return pd.Categorical.from_codes(self.codes, dtype=dtype, validate=False)


def format_level(value: Any) -> str:
    """Format `value` as a level name, as R's `as.character` does."""
    if isinstance(value, (bool, np.bool_)):
        return "TRUE" if value else "FALSE"
    if isinstance(value, (float, np.floating)):
        # Format integer values as integers, so that 100000 and 100000.0 are one level.
        is_integer = float(value).is_integer() and abs(float(value)) < 1e15
        return str(int(value)) if is_integer else format_number(value, 15)
    return str(value)


def collate_values(values: Sequence[Any]) -> list[Any]:
    """Sort `values` as R sorts strings in a UTF-8 locale: a, A, b, B."""
    names = [format_level(value) for value in values]
    if all(name.isascii() and name.replace(" ", "0").isalnum() for name in names):
        # For ASCII letters, digits and spaces, this key gives the Unicode collation order
        # without loading the collation table.
        keys: list[Any] = [(name.lower(), name.swapcase()) for name in names]
    else:
        keys = [_get_collator().sort_key(name) for name in names]
    return [values[index] for index in sorted(range(len(keys)), key=keys.__getitem__)]


@cache
def _get_collator() -> Any:
    import pyuca

    return pyuca.Collator()
