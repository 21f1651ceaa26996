"""A compact listing of the structure of a value."""

import builtins
from collections.abc import Iterator
from typing import Any

from ..._core.number_format import format_number
from ..._rlang.atomic import Atomic, to_atomic
from ..._rlang.containers import is_data_frame, is_list
from ._array_parts import get_shape, to_count
from ._components import is_atomic_value, split_components

_TYPE_LABELS = {"logical": "logi", "integer": "int", "double": "num", "character": "chr"}
_PREVIEW_LENGTH = 10
_SHORT_PREVIEW_LENGTH = 4


def str(object: Any, max_level: Any = None) -> None:
    """Print the type, size and first elements of a value and of its components.

    The text resembles R's, but is not the same.

    Parameters
    ----------
    object : object
        The value.
    max_level : int, optional
        The number of levels of nested lists to show. The default is all.
    """
    depth = -1 if max_level is None else to_count("max_level", max_level)
    print(*_describe_value(object, depth, shows_shape=True), sep="\n")


def _describe_value(value: Any, depth: int, shows_shape: bool) -> Iterator[builtins.str]:
    if is_data_frame(value) or is_list(value):
        components, names = split_components(value)
        if is_data_frame(value):
            yield f"'data.frame': {len(value)} obs. of {len(components)} variables:"
        else:
            yield f"List of {len(components)}"
        labels = [name or "" for name in names or [""] * len(components)]
        width = max(map(len, labels), default=0)
        for label, component in zip(labels, components, strict=True) if depth else ():
            first, *others = _describe_value(component, depth - 1, is_list(value))
            yield f" $ {label:<{width}}: {first}"
            yield from (f"  ..{line}" for line in others)
    elif is_atomic_value(value):
        yield _describe_vector(to_atomic(value), shows_shape)
    else:
        yield "NULL" if value is None else type(value).__name__


def _describe_vector(vector: Atomic, shows_shape: bool) -> builtins.str:
    is_text = vector.type in ("character", "Date")
    head = vector.values[: _SHORT_PREVIEW_LENGTH if is_text else _PREVIEW_LENGTH]
    if vector.type == "double":
        texts = [format_number(number, 3) for number in head]
    else:
        preview = Atomic("integer" if vector.type == "factor" else vector.type, head)
        strings = preview.coerce("character").values
        texts = ["NA" if s is None else f'"{s}"' if is_text else s for s in strings]
    label = _TYPE_LABELS.get(vector.type, vector.type)
    if vector.type == "factor":
        levels = ",".join(f'"{level}"' for level in vector.levels[:_SHORT_PREVIEW_LENGTH])
        ellipsis = ",.." if len(vector.levels) > _SHORT_PREVIEW_LENGTH else ""
        kind = "Ord.factor" if vector.is_ordered else "Factor"
        label = f"{kind} w/ {len(vector.levels)} levels {levels}{ellipsis}:"
    elif shows_shape and len(vector) != 1:
        label += f" [{', '.join(f'1:{extent}' if extent else '0' for extent in get_shape(vector))}]"
    return " ".join([label, *texts, *(["..."] if len(vector) > len(head) else [])])
