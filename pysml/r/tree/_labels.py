"""The text of a tree's splits and nodes, and R's printed form of a tree."""

import string
from typing import Any

import numpy as np
import pandas as pd

from ..._core.number_format import format_number, format_numbers
from ..._core.types import Floats
from ...tree.deviance.fitted_tree import DevianceTree
from ...tree.deviance.growth import format_cut
from .._common.abbreviation import abbreviate_names
from ..base._rounding import round as round_decimals
from ..base._rounding import signif
from ._data import TreeEncoder

LEAF_NAME = "<leaf>"
# The character that stands for each level of a factor.
LEVEL_CODES = string.ascii_lowercase + "012345"


def list_split_codes(tree: DevianceTree) -> list[tuple[str, str]]:
    """Return each node's left and right condition, such as "<2.45" or ":ac"; "" for a leaf."""
    codes = []
    for _, feature, left_levels, right_levels, threshold, *_ in tree.nodes.tolist():
        if feature < 0:
            codes.append(("", ""))
        elif left_levels:
            codes.append((_format_level_set(left_levels), _format_level_set(right_levels)))
        else:
            cut = format_cut(threshold)
            codes.append((f"<{cut}", f">{cut}"))
    return codes


def _format_level_set(levels: int) -> str:
    return ":" + "".join(code for k, code in enumerate(LEVEL_CODES) if levels >> k & 1)


def list_conditions(tree: DevianceTree, encoder: TreeEncoder, pretty: int | None) -> list[str]:
    """Return the condition that leads to each node from its parent.

    Levels are letters if `pretty` is None, full names if it is 0, and else abbreviated to it.
    """
    names, conditions = encoder.features.names, ["root"] * len(tree)
    level_names = [
        ()
        if factor is None
        else abbreviate_names(factor.levels, pretty)
        if pretty
        else factor.levels
        for factor in encoder.factors
    ]
    splits = zip(tree.nodes["feature"], tree.children, list_split_codes(tree), strict=True)
    for feature, children, codes in splits:
        for child, code in zip(children, codes, strict=True) if feature >= 0 else ():
            if code[0] != ":":
                condition = f" {code[0]} {code[1:]}"
            elif pretty is None:
                condition = code
            else:
                levels = (level_names[feature][LEVEL_CODES.index(letter)] for letter in code[1:])
                condition = f": {','.join(levels)}"
            conditions[child] = names[feature] + condition
    return conditions


def build_frame(tree: DevianceTree, encoder: TreeEncoder) -> pd.DataFrame:
    """Build R's table of nodes, with each column of its matrices as a separate column."""
    nodes, (left_codes, right_codes) = tree.nodes, zip(*list_split_codes(tree), strict=True)
    columns: dict[str, Any] = {
        "var": pd.Categorical.from_codes(
            nodes["feature"] + 1, [LEAF_NAME, *encoder.features.names]
        ),
        "n": nodes["weight"],
        "dev": nodes["deviance"],
        "yval": encoder.decode_response(nodes["value"]),
        "splits.cutleft": left_codes,
        "splits.cutright": right_codes,
    }
    if encoder.classes is not None:
        names = (f"yprob.{level}" for level in encoder.classes.levels)
        columns |= dict(zip(names, tree.probabilities.T, strict=True))
    return pd.DataFrame(columns, [str(number) for number in nodes["number"]])


def format_rounded(values: Any, digits: int) -> list[str]:
    """Round `values` to `digits` significant digits, and format them with common decimals."""
    return format_numbers(np.atleast_1d(signif(np.array(values, float), digits)))


def format_probabilities(probabilities: Floats, digits: int) -> list[list[str]]:
    texts = format_numbers(probabilities.ravel(), digits)
    return np.array(texts).reshape(probabilities.shape).tolist()


def format_tree(
    tree: DevianceTree, encoder: TreeEncoder, pretty: int | None, spaces: int, digits: int
) -> str:
    """Format a tree with one indented line for each node."""
    nodes, heading = tree.nodes, "node), split, n, deviance, yval"
    if encoder.classes is None:
        values = _align_right(format_rounded(nodes["value"], digits))
    else:
        heading += ", (yprob)"
        rows = format_probabilities(tree.probabilities, digits)
        values = [
            f"{encoder.classes.levels[int(code)]} ( {' '.join(row)} )"
            for code, row in zip(nodes["value"], rows, strict=True)
        ]
    numbers = _align_right([str(number) for number in nodes["number"]])
    # R's formula indents the last nodes of a level from depth 23 once more.
    depths = np.floor(np.log2(nodes["number"]) + 1e-7).astype(np.int64)
    weights = np.atleast_1d(round_decimals(nodes["weight"].copy(), 2))
    columns = (
        [f"{' ' * spaces * depth}{text})" for depth, text in zip(depths, numbers, strict=True)],
        list_conditions(tree, encoder, pretty),
        [format_number(weight, 15) for weight in weights],
        _align_right(format_rounded(nodes["deviance"], digits)),
        values,
        np.where(tree.is_leaf & ~np.isnan(nodes["value"]), "*", " "),
    )
    lines = "".join(" ".join(cells) + "\n" for cells in zip(*columns, strict=True))
    return f"{heading}\n      * denotes terminal node\n\n{lines}"


def _align_right(texts: list[str]) -> list[str]:
    width = max(map(len, texts))
    return [text.rjust(width) for text in texts]
