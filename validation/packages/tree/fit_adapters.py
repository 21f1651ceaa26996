"""The adapter for users' fits of `tree`."""

from ...tracing.fit_adapter import build_fit_adapter
from .adapters import EXACT_TOLERANCES, extract_tree
from .tolerances import NODE_SUMS

FIT_ADAPTERS = {
    "tree": build_fit_adapter(
        "tree",
        "tree",
        "tree",
        extract_tree,
        NODE_SUMS,
        EXACT_TOLERANCES,
        table_titles={"node_deviances": "Deviances of the nodes"},
        unreported_quantities=("where", "residuals"),
        plotted_quantities=("predictions", "node_deviances"),
    )
}
