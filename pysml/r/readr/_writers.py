"""The writers of delimited text."""

import math
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd

from ..._rlang.atomic import Atomic
from ..base._file_writers import write_text
from ..dplyr._tables import read_columns

# A number has an exponent if it would otherwise need more zeros, and more digits, than these.
_MAX_ZERO_COUNT = 2
_MAX_DIGIT_COUNT = 15


def write_csv(
    x: pd.DataFrame,
    file: str | Path,
    na: str = "NA",
    append: bool = False,
    col_names: bool | None = None,
) -> None:
    """Write a comma-separated file in UTF-8, without row names and with quotes only where needed.

    Parameters
    ----------
    x : pandas.DataFrame
        The data. A number is written with the fewest digits that identify it.
    file : str or pathlib.Path
        The output file.
    na : str, default="NA"
        The text of a missing value.
    append : bool, default=False
        Whether to append to the file.
    col_names : bool, optional
        Whether to write the column names. The default is `not append`.
    """
    columns = read_columns(x, "x")
    has_header = not append if col_names is None else col_names
    rows = zip(*(_format_column(column, na) for column in columns.values()), strict=True)
    lines = [map(_quote_field, columns)] * has_header + list(rows)
    write_text("".join(",".join(fields) + "\n" for fields in lines), file, append, "utf-8")


def _format_column(column: Atomic, na: str) -> list[str]:
    if column.type == "double":
        return [na if math.isnan(v) else _format_double(v) for v in column.values.tolist()]
    codes, texts = pd.factorize(column.coerce("character").values)
    return np.array([*map(_quote_field, texts), na], object)[codes].tolist()


def _quote_field(text: str) -> str:
    needs_quotes = any(character in text for character in ',"\n\r')
    return '"' + text.replace('"', '""') + '"' if needs_quotes else text


def _format_double(value: float) -> str:
    if 10.0 ** -(_MAX_ZERO_COUNT + 1) <= abs(value) < 10.0**_MAX_DIGIT_COUNT:
        return repr(value).removesuffix(".0")
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    number = Decimal(repr(value)).normalize()
    exponent = int(number.as_tuple().exponent)
    if exponent > _MAX_ZERO_COUNT and number.adjusted() >= _MAX_DIGIT_COUNT:
        return f"{number.scaleb(-exponent):f}e{exponent}"
    return f"{number:e}" if number.adjusted() < -_MAX_ZERO_COUNT - 1 else f"{number:f}"
