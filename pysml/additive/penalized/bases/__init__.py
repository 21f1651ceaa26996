"""The registry of the bases that `bs=` selects.

To add a basis, add a module that subclasses `BasisType` and assigns an instance to `BASIS_TYPE`.
`tensor_product` combines the registered bases, and is not an entry itself.
"""

from collections.abc import Mapping
from functools import cache

from ..registry import discover_entries
from .basis_type import BasisType


@cache
def load_basis_types() -> Mapping[str, BasisType]:
    """Return the bases that pysml can fit, by their value of `bs`."""
    return {entry.name: entry for entry in discover_entries(__name__, "BASIS_TYPE")}


@cache
def load_r_class_names() -> Mapping[str, str]:
    """Return the value of `bs` for each class of smooth that pysml can read from R."""
    entries = load_basis_types().values()
    return {r_class: name for entry in entries for r_class, name in entry.r_classes.items()}


@cache
def get_basis_type(name: str) -> BasisType:
    """Return the entry for `name`, which may be a variant that is only read from R."""
    entries = load_basis_types()
    variants = {bs: entry for entry in entries.values() for bs in entry.r_classes.values()}
    return {**variants, **entries}[name]
