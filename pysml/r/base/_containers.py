"""The containers of R values that `base` exports."""

from ..._rlang.containers import (
    GroupedTibble,
    Matrix,
    Named,
    NamedList,
    RowwiseTibble,
    S3Object,
    SpecTibble,
    Table,
    Tibble,
)

__all__ = [
    "GroupedTibble",
    "Matrix",
    "Named",
    "NamedList",
    "RowwiseTibble",
    "S3Object",
    "SpecTibble",
    "Table",
    "Tibble",
]
