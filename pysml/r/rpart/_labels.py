"""The text of the conditions of a tree's splits."""

import string
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.number_format import format_number
from ...tree.cart.records import LEFT, RIGHT, UNDECIDED
from .._common.abbreviation import abbreviate_names
from ._fields import RPartFields
from ._tables import LEAF_NAME

MAX_DIGITS = 22


def format_general(value: float, digits: int) -> str:
    """Format `value` as C's "%g" does, with R's names for values that are not finite."""
    if np.isnan(value):
        return "NaN"
    return f"{value:.{digits}g}" if np.isfinite(value) else format_number(value)


def resolve_minlength(minlength: Any, pretty: Any) -> int:
    """Return the length of abbreviated levels. The older `pretty` is 4 if True and otherwise 0."""
    if minlength is not None:
        return input_validation.validate_integer("minlength", minlength)
    if pretty is None:
        return 1
    return 4 if isinstance(pretty, (bool, np.bool_)) and pretty else 0


def _abbreviate_levels(levels: list[str], minlength: int) -> list[str]:
    if minlength == 1:
        letters = string.ascii_letters
        return [letters[min(index, len(letters) - 1)] for index in range(len(levels))]
    return abbreviate_names(levels, minlength) if minlength else levels


def list_branch_conditions(model: RPartFields, digits: int, minlength: int) -> list[list[str]]:
    """Return the condition of each node's left and right branch, without the predictor's name."""
    tree, names, separator = model._tree, model._names, "" if minlength == 1 else ","
    levels = {name: _abbreviate_levels(items, minlength) for name, items in model.xlevels.items()}
    conditions = [[LEAF_NAME, LEAF_NAME] for _ in tree.nodes]
    for index in np.flatnonzero(~tree.is_leaf):
        split = tree.splits[tree.nodes["first_split"][index]]
        if split["direction"] == UNDECIDED:
            texts = np.array(levels[names[split["feature"]]], object)
            directions = tree.get_level_directions(split)
            conditions[index] = [
                separator.join(texts[directions == side]) for side in (LEFT, RIGHT)
            ]
        else:
            cut = format_general(split["threshold"], digits)
            conditions[index] = [f"< {cut}", f">={cut}"][:: -split["direction"]]
    return conditions


def list_node_labels(model: RPartFields, digits: int, minlength: int) -> list[str]:
    """Return the condition that leads to each node, and "root" for the first."""
    tree, names = model._tree, model._names
    labels, conditions = ["root"], list_branch_conditions(model, digits, minlength)
    for parent, number in zip(tree.parents[1:], tree.nodes["number"][1:], strict=True):
        feature = tree.splits["feature"][tree.nodes["first_split"][parent]]
        operator = "=" if tree.level_counts[feature] else ""
        labels.append(names[feature] + operator + conditions[parent][number % 2])
    return labels
