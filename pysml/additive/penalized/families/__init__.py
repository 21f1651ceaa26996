"""The registry of what a penalized fit needs from each family beyond `linear.families.Family`.

To add a family, add a module that subclasses `FamilyType` and assigns an instance to `FAMILY_TYPE`.
"""

from collections.abc import Mapping
from functools import cache

from ....linear.families import Family
from ..registry import discover_entries
from .family_type import FamilyType


@cache
def load_family_types() -> Mapping[str, FamilyType]:
    """Return the entries by R's name of the family."""
    return {entry.name: entry for entry in discover_entries(__name__, "FAMILY_TYPE")}


def get_family_type(family: Family) -> FamilyType:
    """Return the entry for `family`."""
    return load_family_types()[family.family]
