"""Conversion of strings to syntactic and distinct names."""

import re
from typing import Any

import numpy as np

from ..._rlang.names import deduplicate_names
from ..._rlang.syntax import quote_name
from ._array_parts import to_flag, to_strings


def make_names(names: Any, unique: bool = True) -> Any:
    """Convert strings to syntactically valid R names.

    Parameters
    ----------
    names : iterable
        The original names.
    unique : bool, default=True
        Whether to append ".1", ".2" and so on to duplicates. R's default is False. Among
        duplicates, a name that was valid keeps its spelling.

    Returns
    -------
    list or ndarray of str
        Names that need no backticks in a formula. An invalid start gets the prefix "X", other
        invalid characters become ".", and a reserved word gets the suffix ".". The result is an
        array if `names` is an array, a Series, a factor or a scalar.

    Examples
    --------
    >>> from pysml.r import base
    >>> base.make_names(["body weight", "1st", "x", "x"])
    ['body.weight', 'X1st', 'x', 'x.1']
    """
    is_vector = hasattr(names, "dtype") or names is None or np.isscalar(names)
    originals = to_strings(names) if is_vector else [None if n is None else str(n) for n in names]
    result = [_to_syntactic_name("NA" if name is None else name) for name in originals]
    if to_flag(unique):
        order = sorted(range(len(result)), key=lambda k: result[k] != originals[k])
        for index, name in zip(order, deduplicate_names([result[k] for k in order]), strict=True):
            result[index] = name
    return np.array(result, object) if is_vector else result


def _to_syntactic_name(name: str) -> str:
    has_valid_start = re.match(r"[^\W\d_]|\.(?!\d)", name)
    stem = re.sub(r"[^\w.]", ".", name if has_valid_start else f"X{name}")
    return stem if quote_name(stem) == stem else f"{stem}."
