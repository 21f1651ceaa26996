"""The filters with which the templates format numbers, text and addresses."""

import base64
import math
import re
import struct
from typing import Any

from markupsafe import Markup, escape

_CODE_SPAN = re.compile(r"`([^`\n]+)`")
_PNG_HEADER_LENGTH = 32  # In base 64. The width and height are bytes 16 to 23.


def format_cell(value: Any) -> str:
    """Format a table's value. Numbers have ten significant digits."""
    if isinstance(value, float):
        return _shorten_exponent(f"{value:.10g}")
    return "NA" if value is None else str(value)


def format_difference(value: float | str | None) -> str:
    """Format a difference or a limit with two significant digits."""
    if not isinstance(value, (int, float)):
        return format_cell(value)
    if value == 0 or 0.1 <= abs(value) < 99.5 or not math.isfinite(value):
        return f"{value:.2g}"
    return _shorten_exponent(f"{value:.1e}".replace(".0e", "e"))


def format_duration(seconds: float) -> str:
    """Format a time in seconds or milliseconds."""
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def format_code_spans(text: str) -> Markup:
    """Escape `text`, and mark what it has between backticks as code."""
    return Markup(_CODE_SPAN.sub(r"<code>\1</code>", str(escape(text))))


def format_anchor(name: str) -> str:
    """Return the element ID of the case `name`."""
    return re.sub(r"[\s?#%]+", "-", name)


def format_image_size(png_base64: str) -> Markup:
    """Return a PNG's size attributes, so that the layout does not shift while it loads."""
    size = struct.unpack(">II", base64.b64decode(png_base64[:_PNG_HEADER_LENGTH])[16:])
    return Markup('width="{}" height="{}"').format(*size)


def describe_rows(rows: list[list[Any]], quantities: list[dict[str, Any]]) -> dict[int, str]:
    """By row index, the description of each quantity, if the table's rows are all `quantities`."""
    descriptions = {quantity["name"]: quantity["description"] for quantity in quantities}
    names = [str(row[0]).partition("[")[0] if row else "" for row in rows]
    if not descriptions.keys() >= set(names):
        return {}
    return {names.index(name): descriptions[name] for name in names}


def _shorten_exponent(text: str) -> str:
    return re.sub(r"e\+?(-?)0?", r"e\1", text)


FILTERS = {
    "anchor": format_anchor,
    "cell": format_cell,
    "code_spans": format_code_spans,
    "describe_rows": describe_rows,
    "difference": format_difference,
    "duration": format_duration,
    "image_size": format_image_size,
}
