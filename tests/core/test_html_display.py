"""The HTML that notebooks display."""

import pandas as pd

from pysml._core.html_display import MAX_DISPLAYED_ROWS, render_html

MARKUP, ESCAPED_MARKUP = "<b>&x", "&lt;b&gt;&amp;x"


def test_markup_is_escaped_in_every_position():
    table = pd.DataFrame({MARKUP: [MARKUP]}, index=[MARKUP])
    html = render_html(MARKUP, {MARKUP: MARKUP}, {MARKUP: table})
    assert "<b>" not in html
    assert html.count(ESCAPED_MARKUP) == 7


def test_empty_tables_are_omitted_and_long_tables_truncated():
    tables = {"Empty": pd.DataFrame(), "Long": pd.Series(range(10 * MAX_DISPLAYED_ROWS))}
    html = render_html("Model", {}, tables)
    assert "Empty" not in html
    assert html.count("<tr>") <= MAX_DISPLAYED_ROWS + 1
