"""Selection of the table in an R file, which may be a workspace or a list of several objects."""

import pandas as pd

from .._core.errors import InputError, quote_names, suggest_name
from ..io.r_conversion import RObjectConverter, is_table, report_invalid_objects
from ..io.r_file import RFile, parse_r_file
from ..io.r_objects import RList, RObject, RValue
from .source import Source


def read_r_table(source: Source, name: str | None, encoding: str | None) -> pd.DataFrame:
    """Return the table `name`, or the only one, with the types of R's columns."""
    path = source.path
    tables = _find_tables(parse_r_file(source.content, path, encoding))
    if not tables:
        raise InputError(f"{path} contains no data frame or matrix.")
    if name is not None and "" in tables:
        raise InputError(f"name= does not apply to {path.name}, which is one table. Omit it.")
    if name is not None and name not in tables:
        raise InputError(f"{path} has no table {name!r}. {suggest_name(name, tables)}")
    if name is None:
        # A data frame in a variable of its own is the default even if lists hold other tables.
        outermost = [key for key, (depth, _) in tables.items() if depth <= 1]
        has_default = len(outermost) == 1 and isinstance(tables[outermost[0]][1], RList)
        if len(tables) > 1 and not has_default:
            raise InputError(
                f"{path} contains the tables {quote_names(tables)}. Choose one with name=."
            )
        name = outermost[0] if has_default else next(iter(tables))
    with report_invalid_objects(path):
        return RObjectConverter(encoding, use_nullable_dtypes=True).convert_table(tables[name][1])


def _find_tables(content: RFile) -> dict[str, tuple[int, RObject]]:
    """Return each table with its nesting depth, by its path in R: `study$train`, `folds[[2]]`."""
    tables: dict[str, tuple[int, RObject]] = {}
    pending: list[tuple[str, int, RValue]] = [("", 0, content.value)]
    while pending:
        path, depth, value = pending.pop()
        if value is not None and is_table(value):
            tables[path] = depth, value
        elif isinstance(value, RList) and (value.type == "list" or depth == 0):
            # The matrices and the model frame inside a fitted model are not the user's data.
            if set(value.classes) - {"list"} and "call" in value.names:
                continue
            names, used_names, children = value.names, set(), []
            for index, element in enumerate(value.values):
                name = names[index] if index < len(names) else None
                if name and name not in used_names:
                    child_path = f"{path}${name}" if path else str(name)
                else:
                    child_path = f"{path}[[{index + 1}]]"
                used_names.add(name)
                children.append((child_path, depth + 1, element))
            pending += reversed(children)
    return tables
