"""R's text layout for calls and data frames, and the base classes of objects that print it."""

import inspect
import itertools
import numbers
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ..._core.html_display import render_html
from ..._core.number_format import format_number, format_numbers
from ..._rlang.syntax import Constant, deparse, quote_name
from ...io.storable import Storable

LINE_WIDTH = 80


class Printable(Storable):
    """An object whose `repr` and `str` are the text that R prints for it."""

    def __repr__(self) -> str:
        # print() appends the final newline.
        return self._format_text().removesuffix("\n")

    def _format_text(self) -> str:
        """Format the text that R prints, including its final newline."""
        raise NotImplementedError


class PrintedFrame(pd.DataFrame, Storable):
    """A data frame that prints as it does in R. Operations on it return plain data frames."""

    _metadata = ["_printed"]  # noqa: RUF012

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, text: str) -> "PrintedFrame":
        """Wrap a data frame with its printed form.

        Parameters
        ----------
        frame : DataFrame
            The values.
        text : str
            The text that R prints for them.

        Returns
        -------
        PrintedFrame
            A data frame that prints as `text`.
        """
        result = cls(frame)
        result._printed = text
        return result

    def _export_fields(self) -> dict[str, Any]:
        return {"frame": pd.DataFrame(self), "text": self._printed}

    _import_fields = from_frame

    def __repr__(self) -> str:
        return self._printed.removesuffix("\n")

    def _repr_html_(self) -> str:
        # The heading ends at the line of column names, which is the first indented line.
        lines = itertools.takewhile(lambda line: line[:1] != " ", self._printed.splitlines())
        heading = [line for line in lines if line]
        title = heading.pop(0) if heading and ": " not in heading[0] else ""
        properties = {label: value for label, _, value in (s.partition(": ") for s in heading)}
        return render_html(title, properties, {"": pd.DataFrame(self)})


def concatenate_items(*items: Any) -> str:
    """Join `items` with spaces like R's `cat`, with floats to seven significant digits."""
    texts = []
    for item in items:
        for value in item if isinstance(item, (list, tuple, np.ndarray)) else [item]:
            is_verbatim = isinstance(value, (str, numbers.Integral))
            texts.append(str(value) if is_verbatim else format_number(value))
    return " ".join(texts)


def format_model_call(function: Callable[..., Any], arguments: Mapping[str, Any]) -> str:
    """Format a call in R's syntax, with the `arguments` that differ from their defaults."""
    defaults = _get_defaults(function)
    texts = [
        f"{name.replace('_', '.').rstrip('.')} = {_format_argument(name, value)}"
        for name, value in arguments.items()
        if name in defaults
        and not (value is defaults[name] or (_is_scalar(value) and value == defaults[name]))
    ]
    return f"{function.__name__.replace('_', '.')}({', '.join(texts)})"


@cache
def _get_defaults(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    return {name: parameter.default for name, parameter in parameters.items()}


def _is_scalar(value: Any) -> bool:
    return value is None or isinstance(value, (str, numbers.Real))


def _format_argument(name: str, value: Any) -> str:
    if name == "formula":
        return str(value)
    if isinstance(value, (str, bool)):
        return deparse(Constant(value))
    if isinstance(value, numbers.Real):
        return format_number(value, 15)
    if isinstance(value, Mapping) and value and all(map(_is_scalar, value.values())):
        entries = (f"{quote_name(str(k))} = {_format_argument('', v)}" for k, v in value.items())
        return f"c({', '.join(entries)})"
    if callable(value):
        return getattr(value, "__name__", name).replace("_", ".")
    return name  # the caller's variable name, which R would print, is not available


def format_data_frame(frame: pd.DataFrame, row_names: list[str]) -> str:
    """Format `frame` as R prints a data frame."""
    columns = [[str(name), *_format_column(frame[name])] for name in frame.columns]
    return format_table(columns, row_names)


def format_table(columns: list[list[str]], row_names: list[str]) -> str:
    """Right-align `columns`, whose first cells are headers, in blocks that fit `LINE_WIDTH`."""
    label_width = max(map(len, row_names), default=0)
    labels = [name.ljust(label_width) for name in ["", *row_names]]
    blocks = [labels]
    for cells in columns:
        width = max(map(len, cells)) + 1
        if len(blocks[-1][0]) + width >= LINE_WIDTH and blocks[-1] is not labels:
            blocks.append(labels)
        blocks[-1] = [
            line + cell.rjust(width) for line, cell in zip(blocks[-1], cells, strict=True)
        ]
    return "".join(line + "\n" for block in blocks for line in block)


def _format_column(column: pd.Series) -> list[str]:
    if column.dtype.kind in "iuf":
        return format_numbers(column)
    return [
        value if isinstance(value, str) else _format_argument(str(value), value) for value in column
    ]
