"""The contrasts attached to a factor, as the file reader and the R bridge represent them.

`frame.attrs["contrasts"]` maps a column name to a specification: the name of a contrast function,
or {"levels": [...], "names": [...] or None, "matrix": [one row per level]}.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class StoredContrasts:
    """A contrast specification and the factor levels for which it was defined."""

    specification: Any
    levels: tuple[str, ...]


def get_stored_contrasts(
    frame: pd.DataFrame, column: Any, levels: tuple[str, ...]
) -> StoredContrasts | None:
    """Return the contrasts attached to `column`, whose current levels are `levels`, or None."""
    specifications = frame.attrs.get("contrasts")
    if not isinstance(specifications, Mapping) or specifications.get(column) is None:
        return None
    specification = specifications[column]
    if isinstance(specification, Mapping) and "levels" in specification:
        levels = tuple(map(str, specification["levels"]))
    return StoredContrasts(specification, levels)
