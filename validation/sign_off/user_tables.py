"""A user's table: pysml's reading, R's own reading, and the code for both."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from pysml import InputError, datasets
from pysml._core.errors import quote_names, suggest_name
from pysml.datasets.registry import ENTRIES
from pysml.datasets.source import read_source
from pysml.r import base

from ..bridge import RError, RSession
from ..tracing.r_reading import check_text_in_r, find_reading_differences, read_table_in_r

_BUNDLED = "bundled"
_INAPPLICABLE_OPTIONS = {
    "r": ("sep", "decimal", "thousands", "header"),
    "spreadsheet": ("sep", "encoding"),
}
_COLUMN_OPTIONS = ("factors", "na_as_label")
_READ_CSV_OPTIONS = {"sep": "sep", "decimal": "dec"}
_UNVERIFIED = "R cannot read this file itself, so it received pysml's table."


@dataclass(frozen=True)
class UserTable:
    """A table that both sides hold in the variable `role`, which is "train" or "new".

    Attributes
    ----------
    source : str
        The path or the name of the bundled data set.
    file_format : str
        "text", "spreadsheet", "r" or "bundled".
    options : dict
        The arguments of `datasets.read`.
    python_code, r_code : tuple of str
        The statements that build `frame`.
    r_reading : str
        How R obtained the table.
    misreads : tuple of str
        The parts of `frame` that differ from R's own reading.
    """

    role: str
    source: str
    file_format: str
    options: dict[str, Any]
    frame: pd.DataFrame
    python_code: tuple[str, ...]
    r_code: tuple[str, ...] = ()
    r_reading: str = ""
    misreads: tuple[str, ...] = ()

    def compute_sha256(self) -> str | None:
        """Return the hash of the file, or None for a bundled data set."""
        return None if self.file_format == _BUNDLED else compute_file_sha256(Path(self.source))

    def list_factor_names(self) -> list[str]:
        """Return the names of the categorical columns."""
        return [str(name) for name, dtype in self.frame.dtypes.items() if dtype == "category"]

    def list_similar_labels(self) -> dict[str, list[str]]:
        """Return, by column, labels that differ only in case, Unicode form or a final period."""
        similar = {}
        for name in self.list_factor_names():
            labels = pd.Series(self.frame[name].cat.categories).astype(str)
            keys = labels.map(lambda label: unicodedata.normalize("NFKC", label).casefold())
            if (is_similar := keys.str.rstrip(". ").duplicated(keep=False)).any():
                similar[name] = labels[is_similar].tolist()
        return similar

    def list_r_names(self, session: RSession) -> dict[str, str]:
        """Return, for each column, the name that `read.csv` gives it."""
        names = list(map(str, self.frame.columns))
        return dict(zip(names, session.call("make_column_names", names=names), strict=True))

    def rename_columns(self, session: RSession, new_names: Mapping[str, str]) -> Self:
        """Rename columns on both sides."""
        changed = {old: new for old, new in new_names.items() if old != new}
        if not changed:
            return self
        frame, role = self.frame.rename(columns=changed), self.role
        session.call("rename_user_table", role=role, names=list(frame.columns))
        python = f"{role} = {role}.rename(columns={format_literal(changed)})"
        r = f"names({role}) <- c({format_literal(list(frame.columns))[1:-1]})"
        return replace(
            self, frame=frame, python_code=(*self.python_code, python), r_code=(*self.r_code, r)
        )


def compute_file_sha256(path: Path) -> str:
    """Return the SHA-256 of the file's bytes, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def format_literal(value: Any) -> str:
    """Return a Python literal. That of a string is also an R literal."""
    is_text = isinstance(value, str | list | dict)
    return json.dumps(value, ensure_ascii=False) if is_text else repr(value)


def format_keywords(arguments: Mapping[str, Any]) -> str:
    """Return `arguments` as Python keyword arguments, each after a comma."""
    return "".join(f", {name}={format_literal(value)}" for name, value in arguments.items())


def load_table(
    session: RSession,
    role: str,
    source: str,
    options: dict[str, Any],
    expected_factors: Collection[str] | None = None,
) -> UserTable:
    """Read the file or bundled data set `source` in pysml and in R.

    With `expected_factors`, the table has to conform to another table or to a model. Those columns
    are then read as factors, and options for other formats or for absent columns are omitted.
    """
    if not Path(source).exists():
        return _load_dataset(session, role, source)
    file_format = read_source(Path(source)).format
    if expected_factors is None:
        table = _read_file(role, source, file_format, options)
    else:
        inapplicable = _INAPPLICABLE_OPTIONS.get(file_format, ())
        options = {name: value for name, value in options.items() if name not in inapplicable}
        options["factors"] = list(dict.fromkeys([*options.get("factors", ()), *expected_factors]))
        table = _read_with_present_columns(role, source, file_format, options)
    return _read_in_r(session, table)


def load_conforming_table(
    session: RSession,
    role: str,
    source: str,
    options: dict[str, Any],
    column_names: Collection[str],
    factor_names: Collection[str],
) -> UserTable:
    """Load a table with the `column_names` of another one, or their equivalents in `read.csv`."""
    table = load_table(session, role, source, options, factor_names)
    syntactic_names = session.call("make_column_names", names=[*column_names, "."])
    absent = {
        syntactic_name: name
        for syntactic_name, name in zip(syntactic_names, column_names, strict=False)
        if name not in table.frame
    }
    new_names = {
        name: absent[r_name]
        for name, r_name in table.list_r_names(session).items()
        if r_name in absent and name not in column_names
    }
    renamed_factors = [name for name, new_name in new_names.items() if new_name in factor_names]
    if not set(renamed_factors) <= set(table.list_factor_names()):
        table = load_table(session, role, source, options, [*factor_names, *renamed_factors])
    return table.rename_columns(session, new_names)


def _load_dataset(session: RSession, role: str, source: str) -> UserTable:
    package, _, name = source.rpartition("::")
    packages = {entry.name: entry.package for entry in reversed(ENTRIES)}
    if name not in packages:
        hint = "" if Path(source).suffix else suggest_name(name, list(packages))
        raise InputError(f"There is no file or bundled data set {source!r}. {hint}".strip())
    frame = datasets.load(name, package or None)
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{name} is not a table.")
    option, package = f', package="{package}"' if package else "", package or packages[name]
    python_code = (f'{role} = datasets.load("{name}"{option})',)
    r_code = (f'{role} <- get(data("{name}", package = "{package}"))',)
    table = UserTable(role, source, _BUNDLED, {}, frame, python_code, r_code)
    description = session.call("read_user_dataset", name=name, package=package, role=role)
    if description is None:
        _send_table(session, table)
        return replace(table, r_reading=f"R lacks {package}, so it received pysml's table.")
    # A bundled table has floats for integers with NA, and is numbered without R's gaps.
    for column, dtype in zip(description["columns"].values(), frame.dtypes, strict=False):
        if dtype.kind == "f" and column["type"].item() == "integer":
            column["type"][0] = "double"
    misreads = tuple(find_reading_differences(frame, description | {"row_names": None}))
    return replace(table, r_reading=f"R loaded it from {package}.", misreads=misreads)


def _read_with_present_columns(
    role: str, source: str, file_format: str, options: dict[str, Any]
) -> UserTable:
    while True:
        options = {name: value for name, value in options.items() if value != []}
        try:
            return _read_file(role, source, file_format, options)
        except InputError as error:
            remaining = {
                option: [name for name in names if f"has no column {name!r}." not in str(error)]
                for option, names in options.items()
                if option in _COLUMN_OPTIONS
            }
            if options | remaining == options:
                raise
            options = options | remaining


def _read_file(role: str, source: str, file_format: str, options: dict[str, Any]) -> UserTable:
    function, arguments = "datasets.read", options
    try:
        frame = datasets.read(source, **options)
    except InputError as error:
        has_duplicates = re.match("More than one column is named", str(error))
        if not (has_duplicates and options.keys() <= {*_READ_CSV_OPTIONS, "factors", "na"}):
            raise
        # read.csv numbers the columns that share a name.
        function = "base.read_csv"
        arguments = {new: options[old] for old, new in _READ_CSV_OPTIONS.items() if old in options}
        arguments |= {"na_strings": ["NA", *options.get("na", ())], "stringsAsFactors": True}
        if file_format != "text" or (frame := base.read_csv(source, **arguments)).shape[1] == 1:
            raise
        if not {*options.get("factors", ())}.isdisjoint(frame.select_dtypes("number").columns):
            raise
    code = f"{role} = {function}({format_literal(source)}{format_keywords(arguments)})"
    return UserTable(role, source, file_format, options, frame, (code,))


def _read_in_r(session: RSession, table: UserTable) -> UserTable:
    path, role, literal = Path(table.source), table.role, format_literal(table.source)
    table = replace(table, r_code=(f"# {role} is the table in {literal}, with text as factors.",))
    if table.file_format == "r":
        try:
            description = read_table_in_r(session, path, table.options, role)
        except RError as error:
            raise InputError(f"R cannot read {path}: {error}") from None
        misreads = tuple(find_reading_differences(table.frame, description))
        return replace(table, r_reading="R read the file itself.", misreads=misreads)
    _send_table(session, table)
    is_text = table.file_format == "text"
    if (check := check_text_in_r(session, path, table.options, role) if is_text else None) is None:
        return replace(table, r_reading=_UNVERIFIED)
    r_reading = "R's read.table verified each cell."
    other_types = [*check.get("other_types", ())]
    if other_types:
        r_reading += f" read.csv gives another type to {quote_names(other_types)}."
    elif "sep" in check and table.options.keys() <= {"sep", "decimal", "factors"}:
        table = replace(table, r_code=(f"{role} <- {_format_read_csv(literal, check)}",))
    return replace(table, r_reading=r_reading, misreads=tuple(check["differences"]))


def _format_read_csv(path_literal: str, check: dict[str, Any]) -> str:
    separator, skipped_count = check["sep"].item(), check["header_line"].item() - 1
    arguments = {
        f"sep = {format_literal(separator)}": separator != ",",
        'dec = ","': check["has_decimal_comma"].item(),
        f"skip = {skipped_count}": skipped_count,
        "row.names = 1": check["has_row_names"].item(),
        'na.strings = c("NA", ""), stringsAsFactors = TRUE': True,
    }
    return f"read.csv({', '.join([path_literal, *filter(arguments.get, arguments)])})"


def _send_table(session: RSession, table: UserTable) -> None:
    session.call("receive_user_table", table=table.frame.reset_index(drop=True), role=table.role)
