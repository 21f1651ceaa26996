"""HTML for the `_repr_html_` methods that notebooks call. All text is escaped."""

from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd

MAX_DISPLAYED_ROWS = 60


def render_html(
    title: str,
    properties: Mapping[str, Any],
    tables: Mapping[str, pd.DataFrame | pd.Series] | None = None,
) -> str:
    """Render a model or summary as a title, a table of properties and captioned tables.

    Parameters
    ----------
    title : str
        The type of the model or summary.
    properties : mapping
        Scalar values by label.
    tables : mapping, optional
        Data frames or series by caption. Empty ones are omitted, and long ones truncated.

    Returns
    -------
    str
        An HTML fragment.
    """
    rows = "".join(
        f"<tr><th>{escape(label)}</th><td>{escape(_format_cell(value))}</td></tr>"
        for label, value in properties.items()
    )
    parts = [f"<p><strong>{escape(title)}</strong></p>", f"<table>{rows}</table>" if rows else ""]
    for caption, table in (tables or {}).items():
        if not table.empty:
            frame = table.to_frame(table.name or "") if isinstance(table, pd.Series) else table
            body = frame.to_html(
                float_format=_format_cell, na_rep="", border=0, max_rows=MAX_DISPLAYED_ROWS
            )
            parts.append(f"<p>{escape(caption)}</p>{body}")
    # Without these classes, MathJax typesets the text between two `$`, as in `d$y ~ d$x`.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _format_cell(value: Any) -> str:
    return f"{value:.5g}" if isinstance(value, float) else str(value)
