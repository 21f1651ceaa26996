"""The report sections of trees and pruning sequences."""

import numpy as np

from ...core.case import ComparisonContext
from ...core.report_blocks import Block
from ...report.figures import create_paired_axes, render_picture
from ...report.paired_tables import build_paired_table


def build_tree_report(context: ComparisonContext) -> list[Block]:
    """Tabulate the splits and the deviances of the nodes."""
    if not context.r:
        return []
    numbers = [f"{number:.0f}" for number in np.ravel(context.python["node_numbers"])]
    blocks: list[Block] = []
    for title, name in (("Left splits", "split_codes"), ("Deviances", "node_deviances")):
        r, python = (np.ravel(side[name])[: len(numbers)] for side in (context.r, context.python))
        blocks.append(build_paired_table(title, numbers, r, python, key="node"))
    return blocks


def build_sequence_report(context: ComparisonContext) -> list[Block]:
    """Plot each side's loss against the number of leaves, above a table of the losses."""
    if not context.r:
        return []
    figure, axes = create_paired_axes(sharey=True)
    for ax, (label, side) in zip(axes, context.sides.items(), strict=True):
        ax.plot(side["sizes"], side["losses"], "o-")
        ax.set(title=label, xlabel="leaves", ylabel=context.model.method)
    r, python = context.r, context.python
    table = build_paired_table("Losses", python["sizes"], r["losses"], python["losses"], "leaves")
    return [render_picture("Loss by tree size", figure), table]
