"""The sign-off section of the report."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pysml._core.errors import quote_names
from pysml._core.types import Floats

from ..core.comparison import Quantities, get_unit
from ..core.report_blocks import Block, Code, Table
from ..report.figures import create_paired_axes, render_picture
from .metrics import compute_metrics
from .outcome import SignOff, get_auxiliary
from .predictor import CLASSES, KINDS, PARAMETERS
from .row_usage import RowUsage

_PART_LABELS = {"training": "training", "new": "held-out"}
_MAX_LISTED_ROWS = 20
_MAX_PARAMETER_ROWS = 200
_DIFFERING_ROW_COUNT = 5
_MAX_PLOTTED_POINTS = 2000
_ROW_NUMBER_NOTE = "Rows are numbered as in the file, from 1 below the header."


def build_section(sign_off: SignOff) -> list[Block]:
    """Return the blocks, without the tables that have no rows."""
    result = sign_off.result
    verdict = [sign_off.title, result.verdict.value]
    blocks = [
        Table("Model", ["model", "verdict"], [verdict], result.reason),
        build_file_table(sign_off),
        build_dropped_row_table(sign_off),
        build_warning_table(sign_off),
        Table("Limits of this comparison", ["note"], [[note] for note in list_notes(sign_off)]),
        build_metric_table(sign_off),
        *_build_pictures(sign_off),
        _build_differing_row_table(sign_off),
        *_build_parameter_tables(sign_off),
    ]
    if result.context:
        note = "Run it in the directory in which you ran pysml compare."
        blocks.append(Code("Python to paste", result.case.format_python_code(), note))
    return [block for block in blocks if not isinstance(block, Table) or block.rows]


def list_notes(sign_off: SignOff) -> list[str]:
    """Return the limits of the comparison."""
    notes = [*sign_off.notes]
    if sign_off.predictor and sign_off.predictor.note and sign_off.sides:
        notes.append(sign_off.predictor.note)
    notes += (
        f"Both sides take {quote_names(labels)} in {name} of {table.source} for different levels."
        for table in sign_off.tables
        for name, labels in table.list_similar_labels().items()
    )
    if not all(usage.has_file_rows for usage in sign_off.usages.values()):
        notes.append("The call derives its own data, to which the training row numbers refer.")
    return notes


def build_file_table(sign_off: SignOff) -> Table:
    """Tabulate each file with its hash and its numbers of rows."""
    usages = {usage.table.role: usage for usage in sign_off.usages.values()}
    rows: list[list[Any]] = []
    if sign_off.model_file:
        rows.append(["--model", sign_off.model_file[0], "", "", "", sign_off.model_file[1]])
    for table in sign_off.tables:
        usage = usages.get(table.role)
        counts = (
            [len(usage.used_rows), sum(map(len, usage.dropped_rows.values()))]
            if usage
            else ["", ""]
        )
        option = "--data" if table.role == "train" else "--newdata"
        sha256 = table.compute_sha256() or "bundled data set"
        rows.append([option, table.source, len(table.frame), *counts, sha256])
    note = " ".join(f"{table.source}: {table.r_reading}" for table in sign_off.tables)
    return Table("Files", ["option", "file", "rows", "used", "dropped", "SHA-256"], rows, note)


def build_dropped_row_table(sign_off: SignOff) -> Table:
    """Tabulate the rows that were dropped for each reason."""
    rows = [
        [usage.table.source, reason, len(numbers), _format_row_numbers(numbers)]
        for usage in sign_off.usages.values()
        for reason, numbers in usage.dropped_rows.items()
    ]
    return Table("Dropped rows", ["file", "reason", "count", "rows"], rows, _ROW_NUMBER_NOTE)


def _format_row_numbers(numbers: Any) -> str:
    suffix = ", ..." if len(numbers) > _MAX_LISTED_ROWS else ""
    return ", ".join(map(str, numbers[:_MAX_LISTED_ROWS])) + suffix


def build_warning_table(sign_off: SignOff) -> Table:
    """Tabulate the warnings of both sides. A side that ran without any has the row "none"."""
    rows = [
        [side, message]
        for side, messages in sign_off.warnings.items()
        for message in messages or ["none"] * bool(sign_off.sides)
    ]
    return Table("Warnings", ["side", "warning"], rows)


def build_metric_table(sign_off: SignOff) -> Table:
    """Tabulate each side's prediction errors on the training and the held-out rows."""
    sides, context, rows = sign_off.sides, sign_off.result.context, []
    all_classes = (get_auxiliary(side, CLASSES) for side in sides.values())
    classes = next((item for item in all_classes if item is not None), None)
    for part, usage in sign_off.usages.items():
        if usage.observed is None or not (context and sign_off.predictor and len(sides) > 1):
            continue
        classes = sign_off.predictor.fixed_classes or classes
        threshold = sign_off.predictor.get_threshold(context.model)
        metrics = [
            compute_metrics(side, part, usage.observed, classes, threshold)
            for side in sides.values()
        ]
        for name, (row_count, _) in metrics[-1].items():
            values = [item[name][1] if name in item else None for item in metrics]
            rows.append([_PART_LABELS[part], row_count, name, *values])
    note = "Each metric uses the rows that have a response and a prediction, without weights."
    return Table("Error metrics", ["rows", "count", "metric", *sides], rows, note)


def _get_expected_side(sign_off: SignOff) -> str | None:
    """Return the side that pysml is measured against: the reference, if there is one."""
    return next(reversed([*sign_off.sides][:-1]), None)


def _iterate_aligned_names(sign_off: SignOff, part: str) -> Iterator[str]:
    """Yield the names of the predictions for `part` that have one shape on both sides."""
    sides, expected_side = sign_off.sides, _get_expected_side(sign_off)
    for name in (f"{part}_{kind}" for kind in KINDS if expected_side):
        expected, actual = sides[expected_side or ""].get(name), sides["pysml"].get(name)
        if expected is not None and actual is not None and expected.shape == actual.shape:
            yield name


def _measure_differences(expected: Quantities, actual: Quantities, name: str) -> Floats:
    """Return the difference of each value in its unit. Unequal labels or NA are infinite."""
    first, second = expected[name], actual[name]
    is_equal = (first == second) | (pd.isna(first) & pd.isna(second))
    if object in (first.dtype, second.dtype):
        return np.where(is_equal, 0, np.inf)
    unit = np.asarray(get_unit(expected, name), float)
    with np.errstate(all="ignore"):
        unit = np.where(unit > 0, unit, np.abs(np.nan_to_num(first)).max())
        return np.where(is_equal, 0, np.nan_to_num(np.abs(first - second) / unit, nan=np.inf))


def _build_differing_row_table(sign_off: SignOff) -> Table:
    rows = [
        row
        for part, usage in reversed(sign_off.usages.items())
        for row in _list_differing_rows(sign_off, part, usage)
    ]
    header = ["file", "row", "observed", "quantity", *sign_off.sides, "difference"]
    note = (
        f"Each row shows its quantity that differs most between {_get_expected_side(sign_off)} "
        f"and pysml. {_ROW_NUMBER_NOTE}"
    )
    return Table("Rows that differ most", header, rows, note)


def _list_differing_rows(sign_off: SignOff, part: str, usage: RowUsage) -> Iterator[list[Any]]:
    sides, row_count = sign_off.sides, len(usage.used_rows)
    columns, differences = [], []
    for name in _iterate_aligned_names(sign_off, part):
        expected = sides[_get_expected_side(sign_off) or ""]
        differences.append(
            _measure_differences(expected, sides["pysml"], name).reshape(row_count, -1)
        )
        columns += [(name, index) for index in range(differences[-1].shape[1])]
    if not columns:
        return
    matrix = np.hstack(differences)
    for row in np.argsort(-matrix.max(axis=1), kind="stable")[:_DIFFERING_ROW_COUNT]:
        name, index = columns[matrix[row].argmax()]
        shape = sides["pysml"][name].shape
        values: list[Any] = [
            side[name].reshape(row_count, -1)[row, index]
            if np.shape(side.get(name, ())) == shape
            else None
            for side in sides.values()
        ]
        is_label = isinstance(values[-1], str) or isinstance(values[-2], str)
        label = name.removeprefix(f"{part}_") + (f"[{index + 1}]" if shape[1:] > (1,) else "")
        observed = "" if usage.observed is None else usage.observed[row]
        difference = "" if is_label else abs(values[-1] - values[-2])
        yield [usage.table.source, usage.used_rows[row], observed, label, *values, difference]


def _build_pictures(sign_off: SignOff) -> Iterator[Block]:
    """Plot the numeric predictions for the held-out rows, or else for the training rows."""
    sides, label = sign_off.sides, _get_expected_side(sign_off)
    for part in [*sign_off.usages][-1:]:
        names = _iterate_aligned_names(sign_off, part)
        name = next((name for name in names if sides["pysml"][name].dtype.kind == "f"), None)
        if name is None or label is None:
            return
        stride = 1 + sides[label][name].size // _MAX_PLOTTED_POINTS
        expected, actual = (sides[side][name].ravel()[::stride] for side in (label, "pysml"))
        kind = name.removeprefix(f"{part}_").replace("_", " ")
        figure, (value_ax, difference_ax) = create_paired_axes()
        value_ax.plot(expected, actual, "C0.")
        value_ax.set(xlabel=f"{kind} of {label}", ylabel=f"{kind} of pysml")
        difference_ax.plot(expected, actual - expected, "C1.")
        difference_ax.set(xlabel=f"{kind} of {label}", ylabel=f"pysml minus {label}")
        figure.set_layout_engine("tight")
        note = f"One value in {stride} is plotted." if stride > 1 else ""
        yield render_picture(f"Predictions for the {_PART_LABELS[part]} rows", figure, note)


def _build_parameter_tables(sign_off: SignOff) -> Iterator[Table]:
    # A saved model's parameters are compared quantities. Those of a fit are auxiliary values.
    sides = {
        label: get_auxiliary(side, PARAMETERS) or (side if sign_off.model_file else {})
        for label, side in sign_off.sides.items()
    }
    if not (sides and sign_off.predictor):
        return
    for title, names in sign_off.predictor.parameter_tables.items():
        columns = {
            f"{name.replace('_', ' ')}{f' {index + 1}' if matrix.shape[1] > 1 else ''}, {label}": (
                matrix[index]
            )
            for name in names
            for label, side in sides.items()
            if side.get(name) is not None
            for matrix in [pd.DataFrame(np.atleast_1d(side[name]))]
            for index in matrix
        }
        table = pd.DataFrame(columns, dtype=object)
        labels = getattr(sides["pysml"].get(names[0]), "index", table.index + 1)
        labels = labels if len(labels) == len(table) else table.index + 1
        rows = [[k, *row] for k, row in zip(labels, table.to_numpy().tolist(), strict=True)]
        note = f"The first {_MAX_PARAMETER_ROWS} of {len(rows)}."
        is_truncated = len(rows) > _MAX_PARAMETER_ROWS
        yield Table(title, ["", *columns], rows[:_MAX_PARAMETER_ROWS], note * is_truncated)
