"""The text in and under the box of each node, which the argument `extra` selects."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.number_format import format_number
from ..._core.types import Floats
from ..rpart._node_table import NodeTable
from ._formatting import format_probabilities, format_value, shorten_names

# The text after this separator is drawn under the box.
CAPTION_SEPARATOR = "\n\n"
ALL_CLASS_CODES = (4, 5, 9)
_SECOND_CLASS_CODES = (6, 7, 10, 11)
_JOINT_PROBABILITY_CODES = (9, 10, 11)
_CODES_WITHOUT_CLASS = (5, 7, 11)
_MAX_CODE_BY_METHOD = {"class": 11, "poisson": 2, "exp": 2}
_AUTOMATIC_EXTRA = {"class": 104, "poisson": 101, "exp": 101}


@dataclass(frozen=True)
class NodeFormat:
    """The arguments of `prp` for node labels. `code` is `extra` modulo 100."""

    code: int
    has_percentage: bool
    digits: int
    varlen: int
    under: bool = False
    under_percent: int = 2
    xsep: str | None = None


def parse_extra(extra: Any, nodes: NodeTable) -> tuple[int, bool]:
    """Return the code in `extra` that is valid for `nodes`, and whether it adds a percentage."""
    if isinstance(extra, str):
        input_validation.match_option("extra", extra.lower(), ["auto"])
        extra = 106 if len(nodes.class_names) == 2 else _AUTOMATIC_EXTRA.get(nodes.method, 100)
    hundreds, code = divmod(input_validation.validate_integer("extra", extra), 100)
    max_code = _MAX_CODE_BY_METHOD.get(nodes.method, 1)
    if hundreds > 1 or code > max_code:
        raise InputError(
            f'extra must be "auto", 0 to {max_code} or 100 to {100 + max_code} for a model with '
            f'method "{nodes.method}", not {extra}.'
        )
    if code in _SECOND_CLASS_CODES and nodes.probabilities.shape[1] < 2:
        raise InputError(f"extra={extra} shows the second class, but the response has only one.")
    return code, bool(hundreds)


def select_probabilities(nodes: NodeTable, code: int) -> Floats:
    """Return the probabilities that `code` shows, with a row per node and one or all classes."""
    probabilities = nodes.probabilities
    if code in _JOINT_PROBABILITY_CODES:
        totals = nodes.class_counts.sum(axis=1, keepdims=True)
        probabilities = probabilities * totals / totals[0]
    if code in ALL_CLASS_CODES:
        return probabilities
    if code in _SECOND_CLASS_CODES:
        return probabilities[:, [1]]
    return np.take_along_axis(probabilities, nodes.class_indices[:, None], axis=1)


def format_percentages(nodes: NodeTable, decimals: int) -> list[str]:
    """Return each node's share of the total weight."""
    return [f"{100 * weight / nodes.weights[0]:.{decimals}f}%" for weight in nodes.weights]


def format_node_labels(nodes: NodeTable, options: NodeFormat) -> list[str]:
    """Return the label of every node."""
    if nodes.method == "class":
        names = shorten_names([nodes.class_names[i] for i in nodes.class_indices], options.varlen)
    else:
        names = [format_value(value, options.digits) for value in nodes.values]
    columns = [] if options.code in _CODES_WITHOUT_CLASS else [names]
    if options.code:
        columns.append(_format_details(nodes, options))
    if options.has_percentage:
        columns.append(format_percentages(nodes, max(abs(options.digits) - 2, 0)))
    first_separator = CAPTION_SEPARATOR if options.under else "\n"
    if options.under_percent == 0 and len(columns) == 1 + options.has_percentage:
        first_separator = "  "
    last_separator = _select_percentage_separator(nodes, options)
    return [
        first + (first_separator + last_separator.join(others) if others else "")
        for first, *others in zip(*columns, strict=True)
    ]


def _select_percentage_separator(nodes: NodeTable, options: NodeFormat) -> str:
    """The percentage shares the line of a single count, or of a probability under the box."""
    is_short = nodes.method == "anova" or (options.under and options.code in (6, 8, 10))
    return "  " if options.under_percent == 0 or (options.under_percent == 2 and is_short) else "\n"


def _format_details(nodes: NodeTable, options: NodeFormat) -> list[str]:
    """Return the counts or probabilities of every node."""
    code, digits = options.code, options.digits
    if nodes.method == "class" and code in (2, 3):
        cells, separator = _format_classification_rates(nodes, code == 2, digits), " / "
    elif nodes.method == "class":
        cells, separator = _format_class_values(nodes, code, digits), "  "
    elif nodes.method in _MAX_CODE_BY_METHOD:
        counts = np.column_stack([nodes.event_counts, nodes.row_counts][: 3 - code])
        cells, separator = [[format_value(x, digits) for x in row] for row in counts], " / "
    else:
        return [f"n={format_value(count, digits)}" for count in nodes.row_counts]
    return [(separator if options.xsep is None else options.xsep).join(row) for row in cells]


def _format_class_values(nodes: NodeTable, code: int, digits: int) -> list[list[str]]:
    if code == 1:
        return [[format_value(count, digits) for count in row] for row in nodes.class_counts]
    rows = select_probabilities(nodes, code)
    if code in ALL_CLASS_CODES:
        return [format_probabilities(row, abs(digits)) for row in rows]
    return [[f"{row[0]:.{abs(digits)}f}"] for row in rows]


def _format_classification_rates(
    nodes: NodeTable, is_correct: bool, digits: int
) -> list[list[str]]:
    """Return the weight that is classified correctly or incorrectly, and the total weight."""
    counts = nodes.class_counts
    is_fitted_class = np.arange(counts.shape[1]) == nodes.class_indices[:, None]
    rates = np.column_stack([(counts * (is_fitted_class == is_correct)).sum(1), counts.sum(1)])
    if (rates == rates.round()).all():
        return [[format_number(count, 15) for count in row] for row in rates]
    return [[format_value(count, digits) for count in row] for row in rates]
