"""Rendering the document as index.html and results.json."""

import base64
import gzip
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2

from pysml.io.atomic_write import replace_file

from ..core.verdict import VERDICT_DEFINITIONS
from .document import Document
from .formatting import FILTERS
from .headline import format_headline

_FIGURE_FIELDS = ("pictures", "sliders", "rotatables")


def render_template(name: str, variables: Mapping[str, Any], **further_variables: Any) -> str:
    """Render the file `name` in templates/, with its text escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= FILTERS
    return environment.get_template(name).render(variables, **further_variables)


def write_report(document: Document, output_directory: Path) -> Path:
    """Write both files, and return the path of the page."""
    page = render_template(
        "index.html",
        document,
        headline=format_headline(document),
        definitions=VERDICT_DEFINITIONS,
        plotly=_encode_plotly_source(document),
    )
    cases = [
        {k: v for k, v in case.items() if k not in _FIGURE_FIELDS} for case in document["cases"]
    ]
    sign_off = [block for block in document["sign_off"] if block["type"] in ("Table", "Code")]
    results = document | {"cases": cases, "sign_off": sign_off}
    for name in ("lectures", "script_figures"):
        results.pop(name, None)
    data = json.dumps(results, allow_nan=False)
    replace_file(output_directory / "results.json", data.encode())
    replace_file(output_directory / "index.html", page.encode())
    return output_directory / "index.html"


def _encode_plotly_source(document: Document) -> str:
    """Return plotly's source, compressed, or an empty string if no case needs it."""
    if not any(case["rotatables"] for case in document["cases"]):
        return ""
    from plotly.offline import get_plotlyjs

    return base64.b64encode(gzip.compress(get_plotlyjs().encode(), 6, mtime=0)).decode()
