"""The fitted values in the table of rules, and the order of its rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..._core.number_format import format_number, format_numbers
from ..._core.types import Floats
from ..rpart._node_table import NodeTable
from ._formatting import format_probabilities
from ._node_labels import ALL_CLASS_CODES, select_probabilities

_FIRST_PROBABILITY_CODE = 4
_PROBABILITY_DECIMALS = 2
# R rounds twice, first to this precision, which can change the last printed digit.
_INTERMEDIATE_DIGITS = 8


@dataclass(frozen=True)
class Outcomes:
    """The leaves in order of their fitted values, and those values.

    If all classes are shown, `probabilities` has their text per leaf and `header` their names.
    """

    leaves: list[int]
    values: list[str]
    probabilities: Sequence[str] = ()
    header: str = ""


def format_outcomes(nodes: NodeTable, leaves: list[int], code: int, digits: int) -> Outcomes:
    """Sort `leaves`, and format the fitted values that the `code` of `extra` selects."""
    if nodes.method != "class":
        leaves = sorted(leaves, key=lambda leaf: nodes.values[leaf])
        values = (
            float(format_number(value, _INTERMEDIATE_DIGITS)) for value in nodes.values[leaves]
        )
        return Outcomes(leaves, format_numbers(values, digits))
    is_binary = len(nodes.class_names) == 2
    if code < _FIRST_PROBABILITY_CODE:
        code = 6 if is_binary else 4
    shown = select_probabilities(nodes, code).round(_INTERMEDIATE_DIGITS)
    leaves = _sort_leaves(nodes, leaves, shown)
    if code not in ALL_CLASS_CODES:
        return Outcomes(leaves, [f"{shown[leaf, 0]:.{_PROBABILITY_DECIMALS}f}" for leaf in leaves])
    rows = [format_probabilities(shown[leaf], _PROBABILITY_DECIMALS) for leaf in leaves]
    width = max(len(cell) for row in rows for cell in row)
    return Outcomes(
        leaves,
        [nodes.class_names[index] for index in nodes.class_indices[leaves]],
        [f"[{' '.join(cell.rjust(width) for cell in row)}]" for row in rows],
        "".join(f"{name[:width]:>{width}} " for name in nodes.class_names),
    )


def _sort_leaves(nodes: NodeTable, leaves: list[int], shown: Floats) -> list[int]:
    """Sort by class, then by its probability if three or more are `shown`, or else by the last."""
    classes = nodes.class_indices
    keys = shown[np.arange(len(shown)), classes] if shown.shape[1] > 2 else shown[:, -1]
    return sorted(leaves, key=lambda leaf: (classes[leaf], keys[leaf]))
