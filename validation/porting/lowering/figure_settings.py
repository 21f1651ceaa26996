"""The calls of `par` and `layout` that no figure of R's depends on."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from pysml._rlang.syntax import Call, Name, Node

from ..analysis.scopes import is_call
from .facts import ProgramFacts
from .rules.graphics import DEVICE_FUNCTIONS

_STATE_FUNCTIONS = {"par", "layout", *DEVICE_FUNCTIONS.split()}


def find_native_settings(facts: ProgramFacts, r_drawing_indices: set[int]) -> frozenset[int]:
    """Return the `id` of each top-level statement whose graphical settings R does not need.

    These follow R's last figure, or the next setting undoes them before R draws.
    """
    nodes = [statement.node for statement in facts.program.statements]
    indices = [
        index
        for index, node in enumerate(nodes)
        if not _STATE_FUNCTIONS.isdisjoint(facts.effects.list_reachable_names(node))
    ]
    last_drawing_index = max(r_drawing_indices)
    native_nodes = [nodes[index] for index in indices if index > last_drawing_index]
    restored_names = _find_restored_names(facts, nodes)
    for start, end in pairwise(indices):
        first, second = nodes[start], nodes[end]
        if not (is_call(second, "par") and r_drawing_indices.isdisjoint(range(start, end))):
            continue
        name = _get_saved_name(first)
        if name in restored_names and second == Call.from_arguments("par", Name(name)):
            native_nodes += [first, second]
        elif is_call(first, "par") and all(first.keywords):
            native_nodes += [first] * (set(first.keywords) <= set(second.keywords))
    return frozenset(map(id, native_nodes))


def _get_saved_name(node: Node) -> str:
    """Return the variable of `name <- par(...)`, or else ""."""
    is_saving = is_call(node, "<-") and is_call(node.arguments[1], "par")
    return getattr(node.arguments[0], "name", "") if isinstance(node, Call) and is_saving else ""


def _find_restored_names(facts: ProgramFacts, nodes: Sequence[Node]) -> set[str]:
    """Return the variables with saved settings that are read once for each assignment."""
    counts = Counter(filter(None, map(_get_saved_name, nodes)))
    return {name for name, count in counts.items() if facts.free_read_counts[name] == count}
