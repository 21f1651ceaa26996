"""The events of a path: rows moving between the sets Left, Elbow and Right."""

from typing import NamedTuple

import numpy as np

from ..._core.types import Ints
from .solution import RegularizationPath


class PathEvent(NamedTuple):
    """The move of `row` between two sets at the 1-based `step`.

    The sets are "L" (inside the margin), "E" (on it) and "R" (outside it).
    """

    step: int
    row: int
    origin: str
    destination: str


def compute_elbows_and_events(
    path: RegularizationPath, step_count: int
) -> tuple[list[Ints], list[PathEvent]]:
    """Return the elbow at each of the first `step_count` breakpoints, and the events.

    Each elbow lists its rows in order of entry. As in R, the origin of a row that enters an
    empty elbow is " ".
    """
    alpha, applied_count = path.initial_alpha.copy(), 0
    elbow: list[int] = []
    elbows: list[Ints] = []
    events: list[PathEvent] = []

    def get_bound_set(row: int) -> str:
        return "L" if alpha[row] > 0.5 else "R"

    for step, knot in enumerate(np.flatnonzero(path.is_breakpoint)[:step_count], 1):
        start, end = path.change_starts[knot], path.change_ends[knot]
        for changes in (slice(applied_count, start), slice(start, end)):
            alpha[path.changed_points[changes]] = path.changed_alphas[changes]
        applied_count, elbow_rows = end, path.get_elbow(knot)
        # Alpha is constant until both classes reach the margin, so such a step is no event.
        if not events and len(set(path.signs[list(elbow_rows)])) < 2:
            elbow_rows = set()
        leaving = [row for row in elbow if row not in elbow_rows]
        leaving.sort(key=lambda row: alpha[row] > 0.5)
        # R lists the majority class first in step 1, and the positive class first otherwise.
        first_sign = -1 if step == 1 and path.signs.sum() < 0 else 1
        entering = sorted(
            elbow_rows.difference(elbow), key=lambda row: (path.signs[row] != first_sign, row)
        )
        events += [PathEvent(step, row, "E", get_bound_set(row)) for row in leaving]
        events += [
            PathEvent(step, row, get_bound_set(row) if elbow else " ", "E") for row in entering
        ]
        elbow = [row for row in elbow if row in elbow_rows] + entering
        elbows.append(np.array(elbow, dtype=np.int64))
    return elbows, events
