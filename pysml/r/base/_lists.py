"""Construction and flattening of R's lists."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import (
    Atomic,
    find_common_type,
    format_names,
    to_atomic,
)
from ..._rlang.containers import (
    build_list,
    is_data_frame,
    is_list,
    split_arguments,
    split_list,
)
from ._components import build_names, split_components
from ._control_flow import as_scalar
from ._extraction import get_element
from ._replacement import set_field


def make_list(*values: Any, **named: Any) -> Any:
    """Create a list, like R's `list`.

    Parameters
    ----------
    *values : object
        The components, with `Named` for one that has a name.
    **named : object
        Further components, by name.

    Returns
    -------
    list, dict or NamedList
        A dict if all components have distinct names.
    """
    return build_list(*split_arguments(values, named))


def as_list(x: Any) -> Any:
    """Convert a vector or data frame to a list.

    Parameters
    ----------
    x : object
        An R value.

    Returns
    -------
    list, dict or NamedList
        The elements or columns, with their names.
    """
    return x if is_list(x) else build_list(*split_components(x))


def unlist(x: Any, recursive: bool = True, use_names: bool = True) -> Any:
    """Flatten a list to a vector.

    Parameters
    ----------
    x : object
        An R value.
    recursive : bool, default=True
        Whether to also flatten the lists within `x`.
    use_names : bool, default=True
        Whether to derive names from the components' names.

    Returns
    -------
    object
        The elements in their common type. Factors give a factor with all their levels.
    """
    if not _is_nested(x):
        return x
    components, labels = split_components(x)
    if not recursive and any(map(_is_nested, components)):
        parts = [split_components(component) for component in components]
        names = [
            name
            for (items, inner), label in zip(parts, labels or [""] * len(parts), strict=True)
            for name in _prefix_names(label, inner or [""] * len(items))
        ]
        return build_list(
            [item for items, _ in parts for item in items], names if use_names else None
        )
    vectors = list(_iterate_leaves(x))
    if not vectors:
        return None
    if all(vector.type == "factor" for vector in vectors):
        levels = tuple(dict.fromkeys(level for vector in vectors for level in vector.levels))
        texts = np.concatenate([vector.coerce("character").values for vector in vectors])
        result = to_atomic(pd.Categorical(texts, levels))
    else:
        type = find_common_type(vectors)
        numbers = [vector.coerce(find_common_type([vector])) for vector in vectors]
        result = Atomic(type, np.concatenate([vector.coerce(type).values for vector in numbers]))
    if use_names and len(result) and _has_names(x):
        result = replace(result, axes=(build_names(_collect_names(x, "", 0, 0)),))
    return result.to_python()


def vector(mode: str = "logical", length: Any = 0) -> Any:
    """Create a vector of zeros, empty strings or NULL components.

    Parameters
    ----------
    mode : str, default="logical"
        "logical", "integer", "numeric", "double", "character" or "list".
    length : int, default=0
        The number of elements.

    Returns
    -------
    ndarray or list
        The vector.
    """
    mode, count = as_scalar(mode), int(as_scalar(length))
    dtypes = {"logical": bool, "integer": np.int64, "numeric": float, "double": float}
    if count < 0 or mode not in (*dtypes, "character", "list"):
        raise InputError(f"Cannot create a vector of mode {mode!r} and length {count}.")
    if mode == "list":
        return [None] * count
    return np.full(count, "", object) if mode == "character" else np.zeros(count, dtypes[mode])


def modifyList(x: Any, val: Any) -> Any:
    """Update a list recursively by name.

    Parameters
    ----------
    x : list or dict
        The original list.
    val : dict
        The new components. None deletes a component.

    Returns
    -------
    object
        The modified copy of `x`.
    """
    components, names = split_components(val)
    for name, component in zip(names or (), components, strict=False):
        if name:
            old = get_element(x, name)
            x = set_field(
                x,
                name,
                modifyList(old, component)
                if _is_nested(old) and _is_nested(component)
                else component,
            )
    return x


def _is_nested(x: Any) -> bool:
    return is_list(x) or is_data_frame(x)


def _iterate_leaves(x: Any) -> Iterator[Atomic]:
    if _is_nested(x):
        for component in split_components(x)[0]:
            yield from _iterate_leaves(component)
    elif x is not None:
        yield to_atomic(x)


def _has_names(x: Any) -> bool:
    if not _is_nested(x):
        return isinstance(x, pd.Series) and to_atomic(x).names is not None
    components, names = split_list(x)
    return bool(names) or any(map(_has_names, components))


def _prefix_names(
    prefix: str, names: Sequence[str], offset: int = 0, count: int | None = None
) -> list[str]:
    """Name the elements under `prefix`. Unnamed ones are numbered unless `count` is 1."""
    if not prefix:
        return list(names)
    is_single = (len(names) if count is None else count) == 1
    return [
        f"{prefix}.{name}" if name else prefix if is_single else f"{prefix}{number}"
        for number, name in enumerate(names, offset + 1)
    ]


def _count_untagged(x: Any) -> int:
    """Count the elements of `x` that are not within a named component of a list."""
    if not _is_nested(x):
        return len(to_atomic(x))
    components, names = split_list(x)
    pairs = zip(components, names or [""] * len(components), strict=True)
    return sum(_count_untagged(component) for component, name in pairs if not name)


def _collect_names(x: Any, prefix: str, offset: int, count: int) -> list[str]:
    """Return the names of the flattened `x`, whose elements start at `offset` under `prefix`."""
    if not _is_nested(x):
        leaf = to_atomic(x)
        inner = [""] * len(leaf) if leaf.names is None else list(format_names(leaf.names))
        return _prefix_names(prefix, inner, offset, count)
    components, labels = split_list(x)
    names: list[str] = []
    for component, label in zip(components, labels or [""] * len(components), strict=True):
        if label:
            tag = f"{prefix}.{label}" if prefix else label
            names += _collect_names(component, tag, 0, _count_untagged(component))
        else:
            names += _collect_names(component, prefix, offset + len(names), count)
    return names
