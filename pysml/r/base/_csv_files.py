"""Readers for the common dialects of delimited text."""

from pathlib import Path
from typing import Any

import pandas as pd

from ._files import read_table

_DEFAULTS: dict[str, Any] = {"fill": True, "comment_char": ""}


def read_csv(
    file: str | Path | None = None,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    **options: Any,
) -> pd.DataFrame:
    """Read a comma-separated file into a data frame.

    Parameters
    ----------
    file : str or pathlib.Path, optional
        The path or URL. A local file may be compressed.
    header : bool, default=True
        Whether the first line holds the column names.
    sep : str, default=","
        The field separator.
    quote : str, default="\""
        The quote characters.
    dec : str, default="."
        The decimal separator.
    **options
        Other arguments of `read_table`. Here `fill` defaults to True and `comment_char` to "".

    Returns
    -------
    pandas.DataFrame
        The data.

    Raises
    ------
    InputError
        If `file` cannot be opened or parsed, or violates `column_types`.
    """
    return read_table(file, header, sep, quote=quote, dec=dec, **_DEFAULTS | options)


def read_csv2(
    file: str | Path | None = None,
    header: bool = True,
    sep: str = ";",
    quote: str = '"',
    dec: str = ",",
    **options: Any,
) -> pd.DataFrame:
    """Read a semicolon-separated file with decimal commas into a data frame.

    Parameters
    ----------
    file : str or pathlib.Path, optional
        The path or URL. A local file may be compressed.
    header : bool, default=True
        Whether the first line holds the column names.
    sep : str, default=";"
        The field separator.
    quote : str, default="\""
        The quote characters.
    dec : str, default=","
        The decimal separator.
    **options
        Other arguments of `read_table`. Here `fill` defaults to True and `comment_char` to "".

    Returns
    -------
    pandas.DataFrame
        The data.

    Raises
    ------
    InputError
        If `file` cannot be opened or parsed, or violates `column_types`.
    """
    return read_table(file, header, sep, quote=quote, dec=dec, **_DEFAULTS | options)


def read_delim(
    file: str | Path | None = None,
    header: bool = True,
    sep: str | None = None,
    quote: str = '"',
    dec: str = ".",
    **options: Any,
) -> pd.DataFrame:
    """Read a tab-separated file into a data frame.

    Parameters
    ----------
    file : str or pathlib.Path, optional
        The path or URL. A local file may be compressed.
    header : bool, default=True
        Whether the first line holds the column names.
    sep : str, optional
        The field separator. The default is a tab.
    quote : str, default="\""
        The quote characters.
    dec : str, default="."
        The decimal separator.
    **options
        Other arguments of `read_table`. Here `fill` defaults to True and `comment_char` to "".

    Returns
    -------
    pandas.DataFrame
        The data.

    Raises
    ------
    InputError
        If `file` cannot be opened or parsed, or violates `column_types`.
    """
    return read_table(
        file, header, "\t" if sep is None else sep, quote=quote, dec=dec, **_DEFAULTS | options
    )
