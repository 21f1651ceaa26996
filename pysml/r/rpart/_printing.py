"""The text that R prints for a tree and for its complexity table."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.factor import collate_values
from ..._core.number_format import PRINT_OPTIONS, format_number, format_numbers
from ...tree.cart.fitting import TABLE_COLUMNS
from .._common.formatting import LINE_WIDTH, format_table
from ..base import signif
from ._fields import RPartFields
from ._labels import MAX_DIGITS, format_general, list_node_labels
from ._tables import LEAF_NAME, list_split_variables

TITLES = {
    "anova": "Regression tree",
    "class": "Classification tree",
    "poisson": "Rates regression tree",
    "exp": "Survival regression tree",
}
_MAX_ALIGNED_CLASSES = 4
_MAX_DECIMALS = 20


def resolve_digits(digits: Any, reduction: int = 0) -> int:
    """Return `digits`, whose default is the option "digits" less `reduction`."""
    if digits is None:
        return max(PRINT_OPTIONS["digits"] - reduction, 1)
    return input_validation.validate_integer("digits", digits, 1, MAX_DIGITS)


def format_aligned(values: Any, digits: int | None = None) -> list[str]:
    """Format `values` in a common width, as R's `format` does."""
    texts = _format_with_nan(values, digits or PRINT_OPTIONS["digits"])
    return pad_texts(texts, str.rjust)


def format_significant(values: Any, digits: int) -> list[str]:
    return format_aligned(signif(np.array(values, np.float64, ndmin=1), digits))


def pad_texts(texts: Iterable[str], justify: Any = str.ljust) -> list[str]:
    items = list(texts)
    width = max(map(len, items), default=0)
    return [justify(item, width) for item in items]


def _format_with_nan(values: Any, digits: int) -> list[str]:
    return ["NaN" if text == "NA" else text for text in format_numbers(values, digits)]


def format_row_count(model: RPartFields) -> str:
    row_count = model._tree.nodes["row_count"][0]
    if model.na_action is None:
        return f"n= {row_count} \n\n"
    count = len(model.na_action)
    return f"n={row_count} ({count} observation{'s' * (count > 1)} deleted due to missingness)\n\n"


def format_complexity_table(model: RPartFields, digits: int) -> str:
    table = model._fit.table
    columns = [
        [name, *_format_with_nan(column, digits)]
        for name, column in zip(TABLE_COLUMNS, table.T, strict=False)
    ]
    return format_table(columns, [str(index + 1) for index in range(len(table))])


def _format_class_values(model: RPartFields, digits: int, nsmall: int) -> list[str]:
    probabilities, levels = model._probabilities, model.ylevels
    assert probabilities is not None
    assert levels is not None
    values = probabilities.ravel()
    if probabilities.shape[1] > _MAX_ALIGNED_CLASSES:
        texts = [format_general(value, 2) for value in values]
    else:
        texts = _format_with_nan(values, digits)
        if not any("e" in text for text in texts) and len(texts[0].partition(".")[2]) < nsmall:
            texts = ["NaN" if np.isnan(value) else f"{value:.{nsmall}f}" for value in values]
        texts = pad_texts(texts, str.rjust)
    rows = np.array(texts, object).reshape(probabilities.shape)
    codes = model._tree.nodes["value"].astype(np.int64)
    return [f"{levels[code]} ({' '.join(row)})" for code, row in zip(codes, rows, strict=True)]


def format_tree(model: RPartFields, minlength: int, spaces: int, digits: int, nsmall: Any) -> str:
    """Format a line per node, indented by its depth."""
    tree, is_class = model._tree, model.method == "class"
    nsmall = min(digits, _MAX_DECIMALS) if nsmall is None else nsmall
    nsmall = input_validation.validate_integer("nsmall", nsmall, maximum=_MAX_DECIMALS)
    columns = zip(
        tree.depths,
        format_aligned(tree.nodes["number"]),
        list_node_labels(model, digits, minlength),
        tree.nodes["row_count"],
        format_significant(tree.nodes["risk"], digits),
        _format_class_values(model, digits, nsmall)
        if is_class
        else format_significant(tree.nodes["value"], digits),
        np.where(tree.is_leaf, "*", " "),
        strict=True,
    )
    lines = [
        f"node), split, n, {'loss, yval, (yprob)' if is_class else 'deviance, yval'}",
        "      * denotes terminal node\n",
        *(
            f"{' ' * spaces * depth}{number}) {' '.join(map(str, cells))}"
            for depth, number, *cells in columns
        ),
    ]
    return format_row_count(model) + "\n".join(lines) + "\n"


def _format_name_vector(names: list[str]) -> str:
    """Format `names` as R prints a character vector without quotes."""
    if not names:
        return "character(0)\n"
    cells, label_width = pad_texts(names), len(f"[{len(names)}]")
    step = max((LINE_WIDTH - label_width) // (len(cells[0]) + 1), 1)
    return "".join(
        " ".join([f"[{start + 1}]".rjust(label_width), *cells[start : start + step]]) + "\n"
        for start in range(0, len(cells), step)
    )


def format_complexity_report(model: RPartFields, digits: int) -> str:
    """Format the text of `printcp`."""
    used = set(list_split_variables(model._tree, model._names)) - {LEAF_NAME}
    risk, row_count = model._tree.nodes[["risk", "row_count"]][0]
    return (
        f"\n{TITLES[model.method]}:\n"
        + (f"{model.call}\n\n" if model.call else "")
        + "Variables actually used in tree construction:\n"
        + _format_name_vector(collate_values(sorted(used)))
        + f"\nRoot node error: {format_number(risk, digits)}/{row_count} = "
        + f"{format_number(risk / row_count, digits)}\n\n"
        + format_row_count(model)
        + format_complexity_table(model, digits)
    )
