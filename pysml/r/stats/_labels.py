"""The labels of the rows, columns and axis ticks of multivariate results."""

from typing import Any

import pandas as pd

from ..._rlang.atomic import Atomic, AtomicType, format_names
from ..base._array_parts import build_array, get_axes

Labels = list[str] | None


def get_labels(matrix: Atomic, axis: int) -> Labels:
    """Return the names of the rows or columns of `matrix`."""
    names = get_axes(matrix)[axis]
    return None if names is None else format_names(names).tolist()


def label_array(values: Any, *labels: Labels) -> Any:
    """Return the Python form of a vector or matrix with `labels` on its axes."""
    type: AtomicType = "integer" if values.dtype.kind == "i" else "double"
    axes = [None if names is None else pd.Index(names, object) for names in labels]
    return build_array(type, values.astype(float), axes).to_python()


def list_numbers(count: int, prefix: str = "") -> list[str]:
    """Return the labels 1 to `count`, each after `prefix`."""
    return [f"{prefix}{number}" for number in range(1, count + 1)]
