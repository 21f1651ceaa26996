"""Data frames with one row per combination, table cell or element."""

import math
import string
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic, format_names, to_atomic
from ..._rlang.containers import is_data_frame, is_list, split_arguments
from ._array_parts import (
    concatenate_elements,
    get_axes,
    get_shape,
    is_scalar_sequence,
    take_elements,
    to_flag,
)
from ._factor_codes import build_factor, split_variables
from ._frame_parts import build_frame, to_array
from ._make_names import make_names


def expand_grid(
    *columns: Any, KEEP_OUT_ATTRS: bool = True, stringsAsFactors: bool = True, **named: Any
) -> pd.DataFrame:
    """Build a data frame of all combinations of several vectors.

    Parameters
    ----------
    *columns : array-like, Named or dict
        The values of each column, or one dict or list of them. Unnamed columns are named "Var1",
        "Var2" and so on.
    KEEP_OUT_ATTRS : bool, default=True
        Ignored. The result has no attribute "out.attrs".
    stringsAsFactors : bool, default=True
        Whether strings become a factor whose levels are in order of first appearance.
    **named : array-like
        More columns.

    Returns
    -------
    pandas.DataFrame
        One row per combination. The first column varies fastest.
    """
    values, names = split_arguments(columns, named)
    if len(values) == 1 and _has_components(values[0]):
        vectors, component_names = split_variables(values[0])
        names = component_names or [""] * len(vectors)
    else:
        vectors = [to_atomic(value) for value in values]
    return build_frame(_cross_vectors(vectors, to_flag(stringsAsFactors)), _fill_names(names))


def _has_components(value: Any) -> bool:
    return is_data_frame(value) or (is_list(value) and not is_scalar_sequence(value))


def _fill_names(names: list[str]) -> list[str]:
    return [name or f"Var{k}" for k, name in enumerate(names, 1)]


def _cross_vectors(vectors: list[Atomic], encodes_strings: bool) -> list[Atomic]:
    rows, stride, columns = np.arange(math.prod(map(len, vectors))), 1, []
    for vector in vectors:
        if encodes_strings and vector.type == "character" and len(vector):
            codes, levels = pd.factorize(vector.values)
            vector = build_factor(codes, levels.tolist())
        columns.append(take_elements(vector, rows // stride % len(vector) if len(rows) else rows))
        stride *= len(vector)
    return columns


def convert_table_to_frame(
    table: Atomic, count_name: str = "Freq", encodes_labels: bool = True
) -> pd.DataFrame:
    labels, titles = [], []
    for axis, extent in zip(get_axes(table), get_shape(table), strict=True):
        names = (
            np.resize(list(string.ascii_uppercase), extent) if axis is None else format_names(axis)
        )
        labels.append(Atomic("character", names.astype(object)))
        titles.append("" if axis is None else (axis.name or "").strip())
    columns = [*_cross_vectors(labels, encodes_labels), table]
    return build_frame(columns, make_names([*_fill_names(titles), count_name]))


def counts_as_rows(table: Any) -> pd.DataFrame:
    """Convert a contingency table to long format, as R's `as.data.frame` does.

    Parameters
    ----------
    table : pandas.Series or pandas.DataFrame
        A one-way or two-way table.

    Returns
    -------
    pandas.DataFrame
        One row per cell, with one column per axis and the count in "Freq". Unnamed axes are
        named "Var1" and "Var2".
    """
    return convert_table_to_frame(to_array(table))


def stack(x: Any) -> pd.DataFrame:
    """Concatenate the vectors of a named list or data frame.

    Parameters
    ----------
    x : dict or pandas.DataFrame
        The vectors. Factors, dates and matrices are skipped.

    Returns
    -------
    pandas.DataFrame
        The elements in the column "values", and the name of their vector in the factor "ind".
    """
    vectors, names = split_variables(x)
    indices = [k for k, v in enumerate(vectors) if v.type not in ("factor", "Date") and not v.dim]
    if names is None or not indices:
        raise InputError("x must be a named list or data frame with at least one plain vector.")
    codes, levels = pd.factorize(np.array([names[k] for k in indices], object))
    sources = build_factor(codes.repeat([len(vectors[k]) for k in indices]), levels.tolist())
    values = concatenate_elements([vectors[k] for k in indices])
    return build_frame([values, sources], ["values", "ind"])
