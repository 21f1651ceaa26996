"""The adapters for users' calls of the nearest-neighbour classifiers."""

from ...core.tolerances import EXACT
from ...tracing.fit_adapter import build_fit_adapter
from . import FUNCTIONS
from .adapters import TABLE_TITLES, extract_votes

FIT_ADAPTERS = {
    name: build_fit_adapter(
        name, "class", "neighbor_votes", extract_votes, EXACT, table_titles=TABLE_TITLES
    )
    for name in FUNCTIONS
}
