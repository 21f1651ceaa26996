"""Class labels of any type as a factor, and predicted codes as labels."""

from functools import lru_cache
from typing import Any

import pandas as pd

from ..._core.dataframes import Column
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Ints


def encode_classes(labels: Column) -> Factor:
    """Convert `labels` as R's `as.factor` does. Only a factor retains its unused levels."""
    if isinstance(labels, Factor):
        return labels if labels.kind in ("factor", "ordered") else labels.drop_unused_levels()
    if labels.ndim != 1:
        raise InputError(f"The classes must be a vector, but have the shape {labels.shape}.")
    return Factor.from_values(labels)


def decode_classes(codes: Ints, categories: tuple[Any, ...]) -> pd.Categorical:
    """Return the unordered factor of `codes`, in which -1 is a missing value."""
    return pd.Categorical.from_codes(codes, dtype=_build_dtype(*categories), validate=False)


@lru_cache(maxsize=64, typed=True)
def _build_dtype(*categories: Any) -> pd.CategoricalDtype:
    """pandas takes longer to validate the categories than a small prediction takes."""
    return pd.CategoricalDtype(list(categories))
