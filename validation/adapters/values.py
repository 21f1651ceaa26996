"""The adapter for calls whose result is a vector or a matrix."""

from typing import Any

import numpy as np
import pandas as pd

from pysml._core.factor import format_level

from ..core.case import ComparisonContext, ModelAdapter, Variables
from ..core.comparison import Quantities
from ..core.report_blocks import Block
from ..core.tolerances import EXACT, Tolerance
from ..report.paired_tables import build_paired_table


def to_array(values: Any) -> Any:
    """Convert a pandas result to an array, with R's level names and None or NaN for NA."""
    if isinstance(getattr(values, "dtype", None), pd.CategoricalDtype):
        names = np.array([*map(format_level, values.dtype.categories), None], dtype=object)
        return names[pd.Categorical(values).codes]
    if isinstance(values, (pd.Series, pd.DataFrame)):
        return values.astype(float).to_numpy()
    return values


def build_value_adapter(
    title: str, package: str, tolerance: Tolerance, compares_names: bool = False
) -> ModelAdapter:
    """Return an adapter that compares the values, and optionally the element or column names.

    With `compares_names`, each column of a matrix is compared relative to its own magnitude.
    """
    tolerances = {"value": tolerance} | ({"names": EXACT} if compares_names else {})
    return ModelAdapter(
        title,
        package,
        "named_value" if compares_names else "unnamed_value",
        _extract_named_value if compares_names else _extract_value,
        lambda case, variables: tolerances,
        _build_report,
    )


def _extract_value(value: Any, variables: Variables, is_detailed: bool) -> Quantities:
    return {"value": to_array(value)}


def _extract_named_value(value: Any, variables: Variables, is_detailed: bool) -> Quantities:
    names = value.columns if isinstance(value, pd.DataFrame) else value.index
    return {"value": to_array(value), "names": [*map(str, names)]}


def _build_report(context: ComparisonContext) -> list[Block]:
    r, python = context.r.get("value", []), context.python["value"]
    if np.ndim(r) == np.ndim(python) == 2:
        names = getattr(context.model, "columns", None)
        return [build_paired_table("The first row", names, r[0], python[0], "column")]
    return [build_paired_table("Values", None, r, python, "index")]
