"""The results of a run as Markdown tables and a chart. Ratios below 1 are bold."""

import re
from typing import Any

import numpy as np

from .timing import BenchmarkResult, Timing

_SIZED = re.compile(r"(.*), ([\d,]+) rows")


def _format_number(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}" if value < 1000 else f"{value:,.0f}"


def _format_ratio(other: Timing, pysml: Timing) -> str:
    ratio = other.seconds / pysml.seconds
    text = f"{ratio:.0f}" if ratio >= 20 else f"{ratio:.1f}"
    return text if ratio >= 1 else f"**{text}**"


def _format_notes(timing: Timing) -> str:
    notes = [f"{timing.megabytes:,.0f} MB"] if (timing.megabytes or 0) >= 1 else []
    if timing.distance is not None:
        notes.append(
            f"off {timing.distance:.0e}".replace("e-0", "e-") if timing.distance else "off 0"
        )
    return f" ({', '.join(notes)})" if notes else ""


def format_header(thread_counts: list[int]) -> str:
    """Return the header of the main table."""
    names = ["Work", "Through", "pysml, ms", "R / pysml", "Peer / pysml"]
    for count in thread_counts[1:]:
        names += [f"{count} threads: ms", "R / pysml", "Peer / pysml"]
    return f"| {' | '.join(names)} |\n{'|---' * len(names)}|"


def format_rows(name: str, result: BenchmarkResult) -> str:
    """Return one table row for each of pysml's interfaces."""
    lines = []
    for index, interface in enumerate(result.pysml[0]):
        cells = [name if not index else "", interface]
        for run_index, (interfaces, baselines) in enumerate(
            zip(result.pysml, result.baselines, strict=True)
        ):
            pysml, is_first = interfaces[interface], not (index or run_index)
            spread = f" ±{pysml.spread:.0%}" if pysml.spread is not None else ""
            others = [
                f"{_format_ratio(timing, pysml)} {label}{_format_notes(timing) * is_first}"
                for label, timing in baselines.items()
            ]
            notes = "" if run_index else _format_notes(pysml)
            cells += [
                f"{_format_number(pysml.seconds * 1000)}{spread}{notes}",
                f"{_format_ratio(result.r, pysml)}{_format_notes(result.r) * is_first}"
                if result.r
                else "",
                "; ".join(others),
            ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _format_exponent(sizes: list[int], timings: list[Timing | None]) -> str:
    """Estimate the exponent between the two largest sizes, where fixed costs matter least."""
    small, large = timings[-2:]
    return (
        f"{np.log(large.seconds / small.seconds) / np.log(sizes[-1] / sizes[-2]):.2f}"
        if small and large
        else ""
    )


def format_growth_table(results: dict[str, BenchmarkResult]) -> str:
    """Return the table of how time grows with the row count."""
    series: dict[str, dict[int, BenchmarkResult]] = {}
    for name, result in results.items():
        if match := _SIZED.fullmatch(name):
            series.setdefault(match[1], {})[int(match[2].replace(",", ""))] = result
    lines = [
        "",
        "| Time grows as rows to the power | Between rows | pysml | R |",
        "|---|---|---|---|",
    ]
    for name, by_size in series.items():
        if len(sizes := sorted(by_size)) > 1:
            pysml = _format_exponent(
                sizes, [next(iter(by_size[n].pysml[0].values())) for n in sizes]
            )
            other = _format_exponent(sizes, [by_size[n].r for n in sizes])
            lines.append(f"| {name} | {sizes[-2]:,} and {sizes[-1]:,} | {pysml} | {other} |")
    return "\n".join(lines) if len(lines) > 3 else ""


def draw_chart(results: dict[str, BenchmarkResult]) -> Any:
    """Plot the ratios for one thread and pysml's first interface."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 1.2 + 0.16 * len(results)), layout="constrained")
    ax, points = figure.subplots(), {"R": [], "the fastest Python peer": []}  # type: ignore[var-annotated]
    for result in results.values():
        seconds = next(iter(result.pysml[0].values())).seconds
        fastest = min((timing.seconds for timing in result.baselines[0].values()), default=np.nan)
        points["R"].append(result.r.seconds / seconds if result.r else np.nan)
        points["the fastest Python peer"].append(fastest / seconds)
    for (label, ratios), style in zip(points.items(), ("oC0", "DC1"), strict=True):
        ax.semilogx(ratios, range(len(results)), style, ms=4, label=label)
    ax.axvspan(0, 1, color="#fbe3d6")
    ax.axvline(2, color="gray", lw=1, ls="--")
    ax.set_yticks(range(len(results)), list(results), fontsize=8)
    ax.set(ylim=(len(results), -1), xlabel="their time over pysml's; shaded where pysml is slower")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.grid(axis="y", color="#eeeeee")
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return figure
