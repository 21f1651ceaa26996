"""Assignment of a port's figures to the statements of the script that draw pages."""

from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence

from .findings import EffectFinding
from .snapshots import PortFigure

FiguresByStatement = dict[int, list[PortFigure]]


def assign_figures(
    page_counts: Counter[int], figures: Sequence[PortFigure], first_lines: Sequence[int] | None
) -> FiguresByStatement:
    """Return the `figures` by the index of an R statement.

    `page_counts` has R's number of pages by statement. One figure can stand for as many pages of
    one statement as it has panels, as for `plot` of an `lm`.
    """
    assigned: FiguresByStatement = {}
    pending = deque(figures)
    for index, page_count in sorted(page_counts.items()):
        group = assigned.setdefault(index, [])
        while pending and _count_panels(group) < page_count:
            group.append(pending.popleft())
    is_complete = all(_count_panels(assigned[k]) >= count for k, count in page_counts.items())
    if first_lines and not is_complete:  # The order alone would blame the last statements.
        assigned, pending = {}, deque()
        for figure in figures:
            index = max(bisect_right(first_lines, figure.line) - 1, 0)
            assigned.setdefault(index, []).append(figure)
    if pending:
        assigned.setdefault(max(page_counts, default=0), []).extend(pending)
    return assigned


def compare_figures(
    page_counts: Counter[int], assigned: Mapping[int, list[PortFigure]]
) -> Iterator[EffectFinding]:
    """Yield a finding for each statement whose pages the port lacks."""
    totals = page_counts.total(), sum(map(len, assigned.values()))
    for index, page_count in sorted(page_counts.items()):
        if _count_panels(assigned.get(index, [])) < page_count:
            problem = "a figure is missing. R draws {} in all, and the port {}".format(*totals)
            yield EffectFinding(index, "the drawing", problem)


def _count_panels(figures: Sequence[PortFigure]) -> int:
    return sum(max(figure.panel_count, 1) for figure in figures)
