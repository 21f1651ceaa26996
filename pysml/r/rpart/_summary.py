"""The text of a tree's summary, with the competing and surrogate splits of each node."""

import numpy as np

from ..._core.number_format import PRINT_OPTIONS
from ...tree.cart.records import LEFT, UNDECIDED
from .. import base
from .._common.coefficient_format import format_named_vector
from ._fields import RPartFields
from ._labels import format_general
from ._printing import (
    format_aligned,
    format_complexity_table,
    format_row_count,
    format_significant,
    pad_texts,
)

_MAX_ALIGNED_WIDTH = 24


def format_summary(model: RPartFields, cp: float, digits: int) -> str:
    """Format the nodes whose parent has a complexity above `cp`, in order of their numbers."""
    nodes = model._tree.nodes
    selected = np.flatnonzero(nodes["complexity"][model._tree.parents] > cp)
    indices = selected[np.argsort(nodes["number"][selected])].tolist() or [0]
    conditions, names = _list_split_conditions(model, digits), model._names
    parts = [
        f"Call:\n{model.call}\n" if model.call else "",
        f"  {format_row_count(model)}",
        format_complexity_table(model, digits),
        _format_importance(model),
    ]
    for index, description in zip(indices, _describe_nodes(model, indices, digits), strict=True):
        node = nodes[index]
        parts.append(f"\nNode number {node['number']}: {node['row_count']} observations")
        if node["first_split"] >= 0 and node["complexity"] >= cp:
            parts.append(
                f",    complexity param={format_significant(node['complexity'], digits)[0]}"
            )
        parts.append(f"\n{description} \n")
        if node["first_split"] >= 0 and node["complexity"] > cp:
            parts.append(_format_children(model, index))
            parts.append(_format_splits(model, index, names, conditions, digits))
    return "".join(parts) + "\n"


def _format_importance(model: RPartFields) -> str:
    if (importance := model.variable_importance) is None:
        return ""
    percentages = (100 * importance / importance.sum()).round()
    if not (percentages > 0).any():
        return ""
    return "\nVariable importance\n" + format_named_vector(percentages[percentages > 0], 7)


def _describe_nodes(model: RPartFields, indices: list[int], digits: int) -> list[str]:
    """Return the prediction and the mean risk of each of the nodes at `indices`."""
    nodes = model._tree.nodes[indices]
    if model.method == "class":
        return _describe_class_nodes(model, indices, digits)
    values = [format_general(value, digits) for value in nodes["value"]]
    with np.errstate(invalid="ignore"):
        risks = [format_general(risk, digits) for risk in nodes["risk"] / nodes["weight"]]
    if model.method == "anova":
        return [f"  mean={value}, MSE={risk}" for value, risk in zip(values, risks, strict=True)]
    return [
        f"  events={format_general(events, PRINT_OPTIONS['digits'])},  estimated rate={value} , "
        f"mean deviance={risk}"
        for events, value, risk in zip(model._tree.details[indices, 0], values, risks, strict=True)
    ]


def _describe_class_nodes(model: RPartFields, indices: list[int], digits: int) -> list[str]:
    tree, levels, probabilities = model._tree, model.ylevels, model._probabilities
    assert levels is not None
    assert probabilities is not None
    names = pad_texts(levels[int(code)] for code in tree.nodes["value"][indices])
    total_weight, descriptions = tree.nodes["weight"][0], []
    for index, name in zip(indices, names, strict=True):
        share = tree.details[index, -1] / total_weight
        loss = tree.nodes["risk"][index] / (total_weight * share) if share else np.nan
        descriptions.append(
            f"  predicted class={name}  expected loss={format_general(loss, digits)}"
            f"  P(node) ={format_general(share, digits)}\n"
            f"    class counts: {' '.join(f'{count:5g}' for count in tree.details[index, :-1])}\n"
            f"   probabilities: {' '.join(f'{value:5.3f}' for value in probabilities[index])}"
        )
    return descriptions


def _list_split_conditions(model: RPartFields, digits: int) -> list[str]:
    """Return the text of each split. All the thresholds of the tree have one width."""
    tree = model._tree
    is_numeric = tree.splits["direction"] != UNDECIDED
    cuts = base.signif(tree.splits["threshold"][is_numeric], digits) if is_numeric.any() else []
    texts = iter(pad_texts(format_aligned([cut])[0] for cut in cuts))
    return [
        f"< {next(texts)} to the {'left, ' if split['direction'] == LEFT else 'right,'}"
        if split["direction"] != UNDECIDED
        else f"splits as  {''.join('L-R'[side + 1] for side in tree.get_level_directions(split))},"
        for split in tree.splits
    ]


def _format_children(model: RPartFields, index: int) -> str:
    nodes = model._tree.nodes
    left, right = nodes[model._tree.children[index]]
    count = nodes["row_count"][index] - left["row_count"] - right["row_count"]
    remainder = f", {count} observations remain" if count > 1 else ", 1 observation remains" * count
    return (
        f"  left son={left['number']} ({left['row_count']} obs)"
        f" right son={right['number']} ({right['row_count']} obs){remainder}\n"
    )


def _format_splits(
    model: RPartFields, index: int, names: list[str], conditions: list[str], digits: int
) -> str:
    node, splits = model._tree.nodes[index], model._tree.splits
    first_surrogate = node["first_split"] + 1 + node["competitor_count"]
    primaries = slice(node["first_split"], first_surrogate)
    surrogates = slice(first_surrogate, first_surrogate + node["surrogate_count"])

    def format_lines(selection: slice, statistics: list[str]) -> str:
        variables = pad_texts(names[feature] for feature in splits["feature"][selection])
        texts = conditions[selection]
        texts = pad_texts(texts) if max(map(len, texts)) <= _MAX_ALIGNED_WIDTH else texts
        rows = zip(variables, texts, statistics, strict=True)
        return "".join(f"      {' '.join(cells)}\n" for cells in rows)

    improvements = format_significant(splits["improvement"][primaries], digits)
    missing_counts = node["row_count"] - splits["row_count"][primaries]
    pairs = zip(improvements, missing_counts, strict=True)
    statistics = [f"improve={value}, ({count} missing)" for value, count in pairs]
    text = "  Primary splits:\n" + format_lines(primaries, statistics)
    if not node["surrogate_count"]:
        return text
    agreements, adjusted = (
        format_aligned(base.round(splits[field][surrogates], 3))
        for field in ("improvement", "adjusted_agreement")
    )
    triples = zip(agreements, adjusted, splits["row_count"][surrogates], strict=True)
    statistics = [f"agree={agree}, adj={adj}, ({count} split)" for agree, adj, count in triples]
    return f"{text}  Surrogate splits:\n{format_lines(surrogates, statistics)}"
