"""The quantities of a nearest-neighbour classification. All of them are compared exactly."""

from typing import Any

from pysml._core.factor import format_level

from ...adapters.values import to_array
from ...core.case import ComparisonContext, ModelAdapter, Variables
from ...core.comparison import Quantities
from ...core.report_blocks import Block
from ...core.tolerances import EXACT
from ...report.paired_tables import build_paired_table

TABLE_TITLES = {"classes": "Predicted classes", "vote_proportions": "Winning proportions"}


def extract_votes(m: Any, variables: Variables, is_detailed: bool) -> Quantities:
    """Return the classes, and the proportions of the votes if the call asked for them."""
    classes = getattr(m, "fit", m)
    return {
        "classes": to_array(classes),
        "class_levels": [*map(format_level, classes.categories)],
        "vote_proportions": getattr(m, "prob", None),
    }


def _build_report(context: ComparisonContext) -> list[Block]:
    return [
        build_paired_table(title, None, context.r[name], context.python[name], "row")
        for name, title in TABLE_TITLES.items()
        if name in context.r
    ]


def build_vote_adapter(title: str) -> ModelAdapter:
    """Return the adapter for calls of the package's classifiers."""
    return ModelAdapter(
        title,
        "class",
        "neighbor_votes",
        extract_votes,
        lambda case, variables: {"classes": EXACT},
        _build_report,
    )
