"""The labels of a plot and the table of rules, which must equal R's."""

from typing import Any

from ...core.case import ComparisonContext, ModelAdapter, Variables
from ...core.comparison import Quantities
from ...core.report_blocks import Block, Code, Table
from ...core.tolerances import EXACT

_PLOT_QUANTITIES = ("node_labels", "conditions")
_RULE_QUANTITIES = ("cells", "column_names", "leaf_numbers", "rules_text")


def _extract_labels(ax: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the labels of each node, where conditions are bold, and close the plot's figures."""
    from matplotlib import pyplot

    from pysml.plots.tree_artist import TreeArtist

    labels = [stack.list_labels() for stack in ax.collections[0].stacks]
    for figure in map(pyplot.figure, pyplot.get_fignums()):
        if figure.findobj(TreeArtist):
            pyplot.close(figure)
    return {
        "node_labels": ["\n\n".join(x.text for x in row if not x.is_bold) for row in labels],
        "conditions": ["".join(x.text for x in row if x.is_bold) for row in labels],
    }


def _extract_rules(rules: Any, variables: Variables, is_detailed: bool) -> Quantities:
    return {
        "cells": [cell.strip() for cell in rules.to_numpy().ravel(order="F")],
        "column_names": list(rules.columns),
        "leaf_numbers": list(rules.index),
        "rules_text": "\n".join(line.rstrip() for line in str(rules).splitlines()),
    }


def _build_label_report(context: ComparisonContext) -> list[Block]:
    sides = context.sides.items()
    header = [f"{name.replace('_', ' ')}: {side}" for name in _PLOT_QUANTITIES for side, _ in sides]
    columns = [quantities[name] for name in _PLOT_QUANTITIES for _, quantities in sides]
    return [Table("The labels of each node", header, list(zip(*columns, strict=False)))]


def _build_rule_report(context: ComparisonContext) -> list[Block]:
    return [
        Code(f"The rules: {side}", "".join(quantities["rules_text"]))
        for side, quantities in context.sides.items()
    ]


def build_plot_adapter(title: str) -> ModelAdapter:
    """Return the adapter for `rpart.plot` and `prp`. R repeats the call to record labels."""
    return ModelAdapter(
        title,
        "rpart.plot",
        "tree_plot",
        _extract_labels,
        lambda case, variables: dict.fromkeys(_PLOT_QUANTITIES, EXACT),
        _build_label_report,
        lambda case, variables: {"plot_code": case.call},
    )


def build_rules_adapter(title: str) -> ModelAdapter:
    """Return the adapter for `rpart.rules`."""
    return ModelAdapter(
        title,
        "rpart.plot",
        "tree_rules",
        _extract_rules,
        lambda case, variables: dict.fromkeys(_RULE_QUANTITIES, EXACT),
        _build_rule_report,
    )
