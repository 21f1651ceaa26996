"""The arguments that several of tidyr's functions share."""

import re
from typing import Any

import pandas as pd

from ..._core.errors import InputError
from ..._rlang.atomic import Atomic
from ..._rlang.containers import RowwiseTibble
from ..._rlang.vector_tools import to_strings
from ..base._regex_syntax import compile_pattern
from ..base._text_fields import infer_column
from ..dplyr._groups import ungroup
from ..dplyr._selectors import list_columns


def select_name(data: pd.DataFrame, selection: Any, parameter: str) -> str:
    if len(names := list_columns(data, selection)) != 1:
        raise InputError(f"{parameter} must select one column, not {names}.")
    return names[0]


def compile_regex(pattern: Any) -> re.Pattern[str]:
    return compile_pattern(to_strings(pattern)[0], False, True, False).regex


def infer_type(column: Atomic) -> Atomic:
    """Convert strings to logical values or numbers if possible, as R's `type.convert` does."""
    fields = column.coerce("character").values.copy()
    fields[fields == "NA"] = None
    return infer_column(fields, ".")


def end_rowwise(data: pd.DataFrame) -> pd.DataFrame:
    """Return `data` without the effect of `rowwise`, which tidyr's reshaping ignores."""
    return ungroup(data) if isinstance(data, RowwiseTibble) else data
