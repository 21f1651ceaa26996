"""R's own reading of a user's file, and how pysml's differs from it."""

import codecs
import zoneinfo
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pysml._core.dataframes import Table
from pysml._core.factor import format_level

from ..bridge import RSession

Description = dict[str, Any]
_DTYPE_KINDS = {
    "logical": "b",
    "integer": "i",
    "integer64": "i",
    "double": "f",
    "difftime": "f",
    "complex": "c",
    "raw": "u",
    "Date": "M",
    "POSIXct": "M",
    "list": "O",
}
_SECONDS_PER_UNIT = {"Date": 86_400, "POSIXct": 1}
_TEXT_OPTIONS = ("sep", "decimal", "thousands", "header", "na", "encoding")


def read_table_in_r(
    session: RSession, path: Path, options: dict[str, Any], role: str = "train"
) -> Description:
    """Have R read the R file `path` with the `options` of `datasets.read`, and describe it."""
    arguments = _convert_options(options)
    return session.call("read_user_table", path=str(path.resolve()), role=role, **arguments)


def check_text_in_r(
    session: RSession, path: Path, options: dict[str, Any], role: str
) -> Description | None:
    """Have R compare its table `role` with the text file `path`. None if R cannot read that."""
    arguments = _convert_options({name: options.get(name) for name in _TEXT_OPTIONS})
    return session.call("check_text_table", path=str(path.resolve()), role=role, **arguments)


def _convert_options(options: dict[str, Any]) -> dict[str, Any]:
    arguments = {name: value for name, value in options.items() if value is not None}
    if "encoding" in arguments:
        name = codecs.lookup(arguments["encoding"]).name
        arguments["encoding"] = "UTF-8-BOM" if name == "utf-8-sig" else name
    return arguments


def find_reading_differences(frame: pd.DataFrame, description: Description) -> list[str]:
    """Name each part of `frame` that differs from R's `description` of the same table."""
    names = [] if description["names"] is None else description["names"].tolist()
    if list(frame.columns) != names:
        return ["the column names"]
    if len(frame) != description["row_count"].item():
        return ["the number of rows"]
    differences = []
    if (row_names := description["row_names"]) is not None:
        expected = row_names if row_names.dtype == object else row_names - 1
        if _list_values(frame.index) != expected.tolist():
            differences.append("the row names")
    for index, expected_column in enumerate(description["columns"].values()):
        aspects = _find_column_differences(frame.iloc[:, [index]], expected_column)
        differences += [f"the {aspect} of {names[index]!r}" for aspect in aspects]
    return differences


def _list_values(values: Any) -> list[Any]:
    return values.to_numpy(object, na_value=None).tolist()


def _find_column_differences(table: pd.DataFrame, expected: Description) -> Iterator[str]:
    """`table` has the one column, and the `attrs` of the whole frame."""
    column, r_type = table.iloc[:, 0], expected["type"].item()
    if r_type in ("factor", "ordered"):
        contrasts = table.attrs.get("contrasts", {}).get(column.name)
        yield from _find_factor_differences(column, contrasts, expected)
    elif column.dtype == "category" or column.dtype.kind != _DTYPE_KINDS[r_type]:
        yield "type"
    elif r_type in _SECONDS_PER_UNIT:
        yield from _find_time_differences(table, expected)
    elif r_type == "integer64":
        digits = [None if value is None else str(int(value)) for value in _list_values(column)]
        if digits != expected["values"].tolist():
            yield "values"
    elif r_type != "list":
        values = expected["values"] + (1j * expected["imaginary"] if r_type == "complex" else 0)
        actual = column.to_numpy(values.dtype, na_value=np.nan)
        if not np.array_equal(actual, values, equal_nan=True):
            yield "values"


def _find_factor_differences(
    column: pd.Series, contrasts: Any, expected: Description
) -> Iterator[str]:
    r_levels = expected["levels"].tolist()
    levels = [("<NA>" if "NA" in r_levels else "NA") if x is None else x for x in r_levels]
    if column.dtype == "category" and column.cat.categories.dtype.kind == "f":
        levels = [format_level(float(level)) for level in levels]  # R writes 100000 as 1e+05.
    codes = np.nan_to_num(expected["values"]).astype(int)
    if column.dtype == "category":
        actual_levels = list(map(format_level, column.cat.categories))
        if actual_levels != levels or column.cat.ordered != (expected["type"] == "ordered"):
            yield "levels"
        labels = np.array([*actual_levels, None], object)[column.cat.codes].tolist()
    else:  # Text that may be measurements is not made a factor.
        labels = _list_values(column)
    if labels != np.array([None, *levels], object)[codes].tolist():
        yield "values"
    actual = contrasts["matrix"] if isinstance(contrasts, dict) else contrasts and [contrasts]
    if actual != (None if expected["contrasts"] is None else expected["contrasts"].tolist()):
        yield "contrasts"


def _find_time_differences(table: pd.DataFrame, expected: Description) -> Iterator[str]:
    column = table.iloc[:, 0]
    r_type, zone = expected["type"].item(), column.dt.tz
    r_zone = "" if expected["zone"] is None else expected["zone"].item()
    is_other_zone = r_zone not in ("", str(zone)) and r_zone in zoneinfo.available_timezones()
    if is_other_zone or (zone is None) != (r_type == "Date"):
        yield "time zone"
    # These are the numbers that models receive. pandas has no infinite time, and rounds to 1 us.
    actual = np.asarray(Table(table)[str(column.name)])
    values = np.where(np.isfinite(expected["values"]), expected["values"], np.nan)
    tolerance = 1e-6 / _SECONDS_PER_UNIT[r_type]
    if not np.allclose(actual, values, rtol=1e-15, atol=tolerance, equal_nan=True):
        yield "values"
