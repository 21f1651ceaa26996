"""The manual's page of differences from R, generated from each package's defects."""

from collections.abc import Iterable

from ..core.defect import Defect, list_defects
from ..core.package_spec import PackageSpec, list_specs

_INTRODUCTION = """\
# Differences from R

<!-- Generated from validation/packages/*/defects.py by tools/generate_pages.py. -->

Where R makes a valid but arbitrary choice, pysml follows it. Where R silently returns a wrong
result or loses data, pysml returns the correct result or raises an error that names the cause.
`pysml validate CASE` shows a difference in a report.

## Arguments that reproduce R

These defaults give other numbers than R's. The listed argument gives R's numbers, as the case with
the suffix `-as-in-r` shows. [`pysml port`](porting.md) adds it to each call that needs it.
"""


def render_differences_page() -> str:
    """Return the Markdown of docs/differences.md."""
    reproducible = [d for spec in list_specs() for d in list_defects(spec) if d.r_arguments]
    rows = [
        (d.description, d.resolution, _format_arguments(d), _format_case(d)) for d in reproducible
    ]
    table = _format_table(("R", "pysml", "Argument for R's numbers", "Case"), rows)
    sections = [_render_section(spec) for spec in list_specs() if list_defects(spec)]
    return "\n".join([_INTRODUCTION, table, *sections])


def _render_section(spec: PackageSpec) -> str:
    defects = [defect for defect in list_defects(spec) if not defect.r_arguments]
    rows = [(defect.description, defect.resolution, _format_case(defect)) for defect in defects]
    table = _format_table(("R", "pysml", "Case"), rows)
    notes = spec.load_attribute("defects", "NOTES", "")
    return "\n".join(filter(None, [f"## {spec.name}\n", table, notes]))


def _format_table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [f"| {' | '.join(cell.removesuffix('.') for cell in row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:], ""])


def _format_arguments(defect: Defect) -> str:
    arguments = (item for group in defect.r_arguments.values() for item in group.items())
    return ", ".join(f"`{name}={value!r}`".replace("'", '"') for name, value in arguments)


def _format_case(defect: Defect) -> str:
    return f"`{defect.case_name}`" if defect.case_name else ""
