from ._construction import as_tibble, deframe, enframe, tibble, tribble
from ._editing import add_column, add_row, column_to_rownames, rowid_to_column, rownames_to_column

__all__ = [
    "add_column",
    "add_row",
    "as_tibble",
    "column_to_rownames",
    "deframe",
    "enframe",
    "rowid_to_column",
    "rownames_to_column",
    "tibble",
    "tribble",
]
