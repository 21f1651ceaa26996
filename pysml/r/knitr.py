"""The functions of R's knitr package that display a table or an image."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._core.errors import InputError
from . import base

__all__ = ["Kable", "include_graphics", "is_html_output", "is_latex_output", "kable"]

_ALIGNERS = {"l": str.ljust, "r": str.rjust, "c": str.center}


@dataclass(frozen=True)
class Kable:
    """A table that prints as Markdown, and that a notebook displays as a table.

    Parameters
    ----------
    text : str
        The Markdown.
    """

    text: str

    def __str__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def kable(
    x: Any,
    digits: Any = None,
    row_names: bool | None = None,
    col_names: Sequence[str] | None = None,
    align: Any = None,
    caption: str | None = None,
) -> Kable:
    """Format a data frame, matrix, table or vector as a Markdown table.

    Parameters
    ----------
    x : DataFrame or array-like
        The values.
    digits : int or array-like, optional
        The decimal places of all columns, or of each. The default is the option `digits`.
    row_names : bool, optional
        Whether to show the row names. By default they are shown unless they are 1 to n.
    col_names : sequence of str, optional
        The headings, instead of the column names.
    align : str or sequence of str, optional
        "l", "c" or "r" for each column. By default numbers are on the right, and text on the left.
    caption : str, optional
        The text above the table.

    Returns
    -------
    Kable
        The table.

    Examples
    --------
    >>> from pysml.r import knitr
    >>> print(knitr.kable({"term": ["x"], "estimate": [0.1234]}, digits=2))
    |term | estimate|
    |:----|--------:|
    |x    |     0.12|
    """
    frame = _convert_to_frame(x)
    digit_counts = cycle(np.ravel(base.getOption("digits") if digits is None else digits))
    columns = [_format_cells(column, next(digit_counts)) for _, column in frame.items()]
    sides = ["r" if _is_numeric(column) else "l" for _, column in frame.items()]
    if align is not None:
        letters = "".join(np.ravel(align))
        if not letters or not set(letters) <= _ALIGNERS.keys():
            raise InputError(f'align must consist of "l", "c" and "r", not {letters!r}.')
        sides = [letter for letter, _ in zip(cycle(letters), columns, strict=False)]
    headings = list(map(str, frame.columns if col_names is None else np.ravel(col_names)))
    labels = list(map(str, np.ravel(base.rownames(frame)))) if len(frame) else []
    is_numbered = labels == [str(number) for number in range(1, len(frame) + 1)]
    if (not is_numbered) if row_names is None else row_names:
        columns, sides = [labels, *columns], ["l", *sides]
        headings = [""] * (len(headings) < len(columns)) + headings
    if len(headings) != len(columns):
        raise InputError(f"col_names has {len(headings)} names for {len(columns)} columns.")
    cells = map(_lay_out_column, headings, columns, sides)
    lines = [f"|{'|'.join(row)}|" for row in zip(*cells, strict=True)]
    return Kable("\n".join([f"Table: {caption}", ""] * (caption is not None) + lines))


def include_graphics(path: Any) -> None:
    """Display images in a notebook. Elsewhere this only checks that the files exist.

    Parameters
    ----------
    path : str or array-like
        The files or URLs.
    """
    ipython = sys.modules.get("IPython")
    is_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    for name in map(str, np.ravel(path)):
        if "://" not in name and not Path(name).expanduser().exists():
            raise InputError(f"The image {name} does not exist.")
        if is_notebook:
            display = sys.modules["IPython.display"]
            is_embedded = "://" not in name and name.lower().endswith((".png", ".jpg", ".jpeg"))
            display.display(display.Image(**{"filename" if is_embedded else "url": name}))


def is_html_output() -> bool:
    """Tell whether Pandoc converts the document to HTML.

    Returns
    -------
    bool
        False, because Pandoc does not convert a port.
    """
    return False


def is_latex_output() -> bool:
    """Tell whether the document is converted to LaTeX.

    Returns
    -------
    bool
        False, because a port is not converted.
    """
    return False


def _convert_to_frame(x: Any) -> pd.DataFrame:
    if isinstance(x, (pd.DataFrame, dict)):
        return pd.DataFrame(x)
    if isinstance(x, pd.Series) and x.name == "count":
        return base.as_data_frame(x)
    if isinstance(x, np.ndarray) and x.ndim == 2:
        return pd.DataFrame(x, columns=[""] * x.shape[1]).infer_objects()
    if isinstance(x, (pd.Series, pd.api.extensions.ExtensionArray, np.ndarray)) or np.isscalar(x):
        return base.data_frame(x=x)
    raise InputError(f"kable needs a data frame, a matrix or a vector, not a {type(x).__name__}.")


def _is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "iuf"


def _format_cells(column: pd.Series, digit_count: int) -> list[str]:
    if _is_numeric(column):
        texts = base.format(base.round(column.to_numpy(), digit_count), trim=True)
    else:
        texts = base.as_character(column)
    return ["NA" if text is None else str(text) for text in np.ravel(np.asarray(texts, object))]


def _lay_out_column(heading: str, cells: list[str], side: str) -> list[str]:
    texts = [" ".join(text.replace("|", "&#124;").splitlines()) for text in (heading, *cells)]
    width = max(2, *map(len, texts)) + 1 + (side == "c")
    rule = (":" * (side != "r")).ljust(width - (side != "l"), "-") + ":" * (side != "l")
    heading, *cells = (_ALIGNERS[side](text, width) for text in texts)
    return [heading, rule, *cells]
