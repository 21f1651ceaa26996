"""Conversion of R's vectors, matrices, tables and data frames to the forms that `pysml.r` uses."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._rlang.atomic import Atomic
from .._rlang.containers import GroupedTibble, RowwiseTibble, SpecTibble, Tibble
from .r_objects import NA_INTEGER, RList, RObject, RValue, RVector
from .r_vectors import extract_contrasts

# The key in `attrs` of each attribute that R's `scale` adds.
SCALING_ATTRIBUTES = {"scaled:center": "scaled_center", "scaled:scale": "scaled_scale"}
# In `attrs`, marks a table whose dimnames have no names. Those of `table(x, y)` are "".
UNNAMED_DIMNAMES_KEY = "has_unnamed_dimnames"
# In `attrs`, the `ElementNames` by column.
ELEMENT_NAMES_KEY = "element_names"


@dataclass(frozen=True, eq=False)
class ElementNames:
    """The `names` of a column's elements in R. They hold while the column has these `values`."""

    values: pd.Index
    names: RValue

    def __deepcopy__(self, memo: Any) -> "ElementNames":
        return self  # pandas copies `attrs` in every operation.


def convert_plain_vector(vector: RVector) -> Any:
    """Convert a vector, matrix, array or table. One element without attributes is a scalar."""
    shape = tuple(vector.get_attribute_values("dim"))
    is_table = "table" in vector.classes
    axes = _convert_axes(vector, shape, is_table)
    atomic = _convert_elements(
        vector, dim=shape if shape[1:] else None, axes=axes, is_table=is_table
    )
    result = atomic.to_python(as_scalar=True)
    has_labels = isinstance(result, pd.Series | pd.DataFrame)
    return add_array_attributes(result, vector) if has_labels else result


def add_array_attributes(array: Any, source: RObject) -> Any:
    """Give a new Series or DataFrame the names of the dimnames and the scaling of `source`."""
    is_table = "table" in source.classes
    titles = getattr(source.attributes.get("dimnames"), "names", None)
    for axis, title in zip(array.axes, titles or (), strict=False):
        axis.name = (title or None) if is_table else title
    if is_table and not titles:
        array.attrs[UNNAMED_DIMNAMES_KEY] = True
    for r_name, key in SCALING_ATTRIBUTES.items():
        if r_name in source.attributes:
            array.attrs[key] = source.get_attribute_values(r_name)
    return array


def convert_plain_frame(source: RList) -> pd.DataFrame:
    """Convert a data frame or a tibble whose columns are vectors."""
    index = _convert_row_names(source.attributes.get("row.names"))
    columns, contrasts, element_names = {}, {}, {}
    for column_index, (name, column) in enumerate(zip(source.names, source.values, strict=True)):
        assert isinstance(column, RVector)
        values = _convert_elements(column).to_python()
        dtype = object if values.dtype == object else None
        columns[column_index] = pd.Series(values, index, dtype, copy=False)
        if "names" in column.attributes:
            element_names[name] = ElementNames(
                pd.Index(values, copy=True), column.attributes["names"]
            )
        if "factor" in column.classes and "contrasts" in column.attributes:
            contrasts[name] = extract_contrasts(column, column.get_attribute_values("levels"), None)
    frame = (Tibble if "tbl_df" in source.classes else pd.DataFrame)(columns, index)
    frame.columns = source.names
    frame = restore_tibble_class(frame, source)
    if contrasts:
        frame.attrs["contrasts"] = contrasts
    if element_names:
        frame.attrs[ELEMENT_NAMES_KEY] = element_names
    return frame


def restore_tibble_class(frame: pd.DataFrame, source: RObject) -> pd.DataFrame:
    """Return `frame` with the subclass of tibble and the grouping that `source` has, if any."""
    if "spec_tbl_df" in source.classes:
        return SpecTibble(frame)
    groups, is_rowwise = source.attributes.get("groups"), "rowwise_df" in source.classes
    if not (is_rowwise or "grouped_df" in source.classes) or not isinstance(groups, RList):
        return frame
    grouped = (RowwiseTibble if is_rowwise else GroupedTibble)(frame)
    grouped.group_names = tuple(groups.names[:-1])
    grouped.keeps_empty_groups = (
        ".drop" in groups.attributes and not groups.get_attribute_values(".drop")[0]
    )
    if grouped.keeps_empty_groups:
        keys = RList("list", groups.values[:-1])
        keys.attributes = groups.attributes | {
            "names": RVector("character", np.array(grouped.group_names, object))
        }
        grouped.retained_groups = convert_plain_frame(keys), len(frame)
    return grouped


def _convert_elements(vector: RVector, **structure: Any) -> Atomic:
    if vector.type == "character":
        return Atomic("character", vector.values, **structure)
    # R's NA is a signalling NaN, on which numpy's arithmetic would warn.
    is_missing = np.isnan(vector.values) if vector.type == "double" else vector.find_na()
    values = np.where(is_missing, np.nan, vector.values)
    if "factor" in vector.classes:
        levels = tuple(vector.get_attribute_values("levels"))
        is_ordered = "ordered" in vector.classes
        return Atomic("factor", values, levels=levels, is_ordered=is_ordered, **structure)
    r_type: Any = "Date" if "Date" in vector.classes else vector.type
    return Atomic(r_type, values, **structure)


def _convert_axes(
    vector: RVector, shape: tuple[int, ...], is_table: bool
) -> tuple[pd.Index | None, ...]:
    dimnames = vector.attributes.get("dimnames")
    if not isinstance(dimnames, RList):
        names = vector.attributes.get("names")
        return (pd.Index(names.values, object),) if isinstance(names, RVector) else ()
    return tuple(
        pd.Index(getattr(labels, "values", []), object)
        if labels is not None or (is_table and not extent)
        else None
        for labels, extent in zip(dimnames.values, shape, strict=True)
    )


def _convert_row_names(names: RValue) -> pd.Index:
    if not isinstance(names, RVector) or not len(names):
        return pd.RangeIndex(0)
    if names.type == "character":
        return pd.Index(names.values.tolist())
    if len(names) == 2 and names.values[0] == NA_INTEGER:
        # R's compact form of 1:n. A negative count marks the row names as automatic.
        count = int(names.values[1])
        return pd.RangeIndex(-count) if count <= 0 else pd.Index(np.arange(count))
    return pd.Index(names.values.astype(np.int64) - 1)
