"""The manual's page of the R functions that a port runs natively."""

import inspect
import textwrap
from collections.abc import Iterable

from .lowering.registry import RULES, SPECIAL_FORMS, STATEMENT_FORMS
from .lowering.rules import load_rules

_INTRODUCTION = """\
# R to Python

[`pysml port`](porting.md) translates the R functions on this page natively. So it does with every
other function of R's base and stats packages that [`pysml.r.base`](api-r-base.md) or
[`pysml.r.stats`](api-r-stats.md) has under the same name, with `_` for a dot. A call with an
argument that pysml lacks, and a call of any other function, [runs in R](porting.md#delegation).

`tools/generate_pages.py` generates this page.
"""


def render_function_page() -> str:
    """Return docs/r-to-python.md, with a section for each module of rules."""
    load_rules()
    names_by_title: dict[str, set[str]] = {}
    for table in (SPECIAL_FORMS, STATEMENT_FORMS, RULES):
        for key, rule in table.items():
            summary = str(inspect.getdoc(inspect.getmodule(rule))).partition(". ")[0].rstrip(".")
            package = key.rpartition("::")[0]
            names_by_title.setdefault(f"Package {package}" if package else summary, set()).add(key)
    sections = (_render_section(*item) for item in sorted(names_by_title.items()))
    return "\n".join([_INTRODUCTION, *sections])


def _render_section(title: str, keys: Iterable[str]) -> str:
    names = sorted((key.rpartition("::")[2] for key in keys), key=lambda name: (name.lower(), name))
    text = textwrap.fill(" ".join(f"`{name}`" for name in names), 100, break_on_hyphens=False)
    return f"## {title}\n\n{text}\n"
