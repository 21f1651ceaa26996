"""Tables that show R's and pysml's values of a quantity side by side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.case import ComparisonContext
from ..core.report_blocks import Table

MAX_SHOWN_ROWS = 250
_SHOWN_PREDICTION_COUNT = 8


def build_paired_table(title: str, names: Any, r: Any, python: Any, key: str = "") -> Table:
    """Tabulate the first values of `r` and `python`, and the pair that differs most."""
    expected, actual = np.ravel(r), np.ravel(python)
    size = min(len(expected), len(actual))
    indices, differences = list(range(min(size, MAX_SHOWN_ROWS))), None
    if size and expected.dtype.kind in "fiu" and actual.dtype.kind in "fiu":
        with np.errstate(invalid="ignore"):  # Equal infinities have no difference.
            differences = np.abs(expected[:size] - actual[:size])
        worst_index = int(np.nan_to_num(differences).argmax())
        indices += [] if worst_index in indices else [worst_index]
    names = list(names) if names is not None and len(names) >= size else range(size)
    rows = [
        [names[k], expected[k], actual[k], "" if differences is None else differences[k]]
        for k in indices
    ]
    note = ""
    if len(indices) < size:
        note = (
            f"{len(indices)} of {size} values, including the pair that differs most. "
            "All are in results.json."
        )
    if len(expected) != len(actual):
        note = f"pysml has {len(actual)} values instead of {len(expected)}. {note}".strip()
    return Table(title, [key, "R", "pysml", "difference"], rows, note)


def build_quantity_table(
    context: ComparisonContext, title: str, quantity: str, names: Any = None
) -> Table:
    """Tabulate the values of `quantity`, with the row labels `names`."""
    return build_paired_table(title, names, context.r[quantity], context.python[quantity])


def build_scalar_table(context: ComparisonContext, quantities: Sequence[str]) -> Table:
    """Tabulate `quantities`, each of which is one number."""
    r, python = (
        [np.ravel(side[name])[0] for name in quantities] for side in context.sides.values()
    )
    return build_paired_table("The fit", quantities, r, python)


def build_prediction_table(context: ComparisonContext, quantity: str) -> Table:
    """Tabulate the first test predictions, which are the values of `quantity`."""
    r, python = (side[quantity][:_SHOWN_PREDICTION_COUNT] for side in context.sides.values())
    table = build_paired_table("Test predictions", None, r, python, "row")
    row_count = len(context.python[quantity])
    if row_count <= _SHOWN_PREDICTION_COUNT:
        return table
    return replace(table, note=f"The first {len(python)} of {row_count} rows. All are compared.")
