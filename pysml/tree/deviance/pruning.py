"""Weakest-link pruning (Breiman et al. 1984, chapter 3), and its cross-validation."""

import math
from dataclasses import dataclass

import numpy as np

from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.progress import track_progress
from ..._core.types import Floats, Ints
from .fitted_tree import DevianceTree
from .growth import grow_tree
from .losses import Loss, NodeLosses
from .training_data import GrowthSettings, TreeData, filter_sorted_rows

TIE_DEFECT = (
    "R prunes all links whose costs are within 0.0001 of the weakest in one step, so it skips "
    "subtrees if the response has a small scale."
)
# Two links are tied if they differ by less than this fraction of their strength plus a floor.
_TIE_TOLERANCE = 1e-4
# The floor is 1, as in R, or else the largest power of 2 up to this fraction of the root's loss.
_MAX_FLOOR_FRACTION = 0.01


@dataclass(frozen=True)
class PruningPath:
    """The nested subtrees that minimize loss + penalty * leaf count, from the full tree down.

    Subtree k is optimal from `penalties[k]`, which is -inf for the full tree. It results from
    turning the nodes in `collapsed_nodes[: k + 1]` into leaves.
    """

    penalties: Floats
    collapsed_nodes: list[list[int]]

    def select_steps(self, penalties: Floats) -> Ints:
        """Return the index of the optimal subtree for each of `penalties`."""
        return np.searchsorted(self.penalties, penalties, side="right") - 1

    def list_collapsed_nodes(self, step: int) -> list[int]:
        return [node for nodes in self.collapsed_nodes[: step + 1] for node in nodes]

    def sum_losses(self, tree: DevianceTree, losses: NodeLosses) -> Floats:
        """Return the total loss of each subtree."""
        totals = _SubtreeTotals(tree, losses)
        return np.array([totals.collapse_nodes(nodes) for nodes in self.collapsed_nodes])

    def count_leaves(self, tree: DevianceTree) -> Ints:
        unit_losses = NodeLosses(np.ones(len(tree)), np.zeros(len(tree)))
        return self.sum_losses(tree, unit_losses).astype(np.int64)


class _SubtreeTotals:
    """The total loss below each node, which is updated along the path to the root."""

    def __init__(self, tree: DevianceTree, losses: NodeLosses) -> None:
        self._parents, self._children = tree.parents.tolist(), tree.children.tolist()
        self._leaf_losses, self._staying = losses.reaching.tolist(), losses.staying.tolist()
        self._totals = self._leaf_losses.copy()
        for node in np.flatnonzero(~tree.is_leaf)[::-1].tolist():
            self._update_split(node)

    def collapse_nodes(self, nodes: list[int]) -> float:
        """Turn `nodes` into leaves, and return the loss of the remaining tree."""
        for node in nodes:
            self._reset_leaf(node)
            ancestor = node
            while (ancestor := self._parents[ancestor]) >= 0:
                self._update_split(ancestor)
        return self._totals[0]

    def _reset_leaf(self, node: int) -> None:
        self._totals[node] = self._leaf_losses[node]

    def _update_split(self, node: int) -> None:
        left, right = self._children[node]
        self._totals[node] = self._staying[node] + self._totals[left] + self._totals[right]


class _LinkStrengths(_SubtreeTotals):
    """Also tracks each split's gain per extra leaf, and the lowest such gain below each node."""

    def __init__(self, tree: DevianceTree, losses: NodeLosses) -> None:
        self._leaf_counts = [1] * len(tree)
        self._strengths, self.weakest = [math.inf] * len(tree), [math.inf] * len(tree)
        super().__init__(tree, losses)

    def find_weakest_links(self, tolerance: float) -> list[int]:
        """Return the topmost splits within `tolerance` of the weakest, in breadth-first order."""
        links, queue = [], [0]
        for node in queue:
            if self._strengths[node] - self.weakest[0] <= tolerance:
                links.append(node)
            elif self.weakest[node] - self.weakest[0] <= tolerance:
                queue += self._children[node]
        return links

    def _reset_leaf(self, node: int) -> None:
        super()._reset_leaf(node)
        self._leaf_counts[node] = 1
        self._strengths[node] = self.weakest[node] = math.inf

    def _update_split(self, node: int) -> None:
        super()._update_split(node)
        left, right = self._children[node]
        leaf_count = self._leaf_counts[node] = self._leaf_counts[left] + self._leaf_counts[right]
        strength = (self._leaf_losses[node] - self._totals[node]) / (leaf_count - 1)
        self._strengths[node] = strength
        self.weakest[node] = min(strength, self.weakest[left], self.weakest[right])


def compute_training_losses(
    tree: DevianceTree, loss: Loss, row_nodes: Ints, y: Floats, weights: Floats
) -> NodeLosses:
    """Return the losses by which `tree` is pruned. For the deviance, they are the stored ones."""
    losses = loss.evaluate_nodes(tree, row_nodes, y, weights)
    return NodeLosses(tree.nodes["deviance"], losses.staying) if loss.costs is None else losses


def find_pruning_path(tree: DevianceTree, losses: NodeLosses, as_in_r: bool) -> PruningPath:
    """Collapse the weakest links of `tree` until only the root remains."""
    if not np.isfinite(losses.reaching).all():
        raise InputError("The tree cannot be pruned, because a node has no finite deviance.")
    floor = _MAX_FLOOR_FRACTION * abs(float(losses.reaching[0]))
    floor = 1.0 if as_in_r or not 0 < floor < 1 else 2.0 ** math.floor(math.log2(floor))
    links, penalties = _LinkStrengths(tree, losses), [-math.inf]
    collapsed_nodes: list[list[int]] = [[]]
    differs_from_r = False
    while (penalty := links.weakest[0]) < math.inf:
        nodes = links.find_weakest_links(_TIE_TOLERANCE * (floor + abs(penalty)))
        if floor < 1 and not differs_from_r:
            differs_from_r = nodes != links.find_weakest_links(_TIE_TOLERANCE * (1 + abs(penalty)))
        links.collapse_nodes(nodes)
        penalties.append(penalty)
        collapsed_nodes.append(nodes)
    if differs_from_r:
        report_deviation(TIE_DEFECT, as_in_r=True)
    return PruningPath(np.array(penalties), collapsed_nodes)


def cross_validate(
    data: TreeData,
    settings: GrowthSettings,
    loss: Loss,
    folds: Ints,
    penalties: Floats,
    held_out: tuple[Floats, Floats],
) -> Floats:
    """Return the total held-out loss at each of `penalties`.

    `folds` has each row's zero-based fold. `held_out` has the response and the weight with which a
    row is evaluated when it is held out.
    """
    order, totals, fold_count = data.sort_rows(), np.zeros(len(penalties)), int(folds.max()) + 1
    with track_progress("Cross-validating the tree") as report_progress:
        for fold in range(fold_count):
            is_training = folds != fold
            tree, row_nodes = grow_tree(data, settings, filter_sorted_rows(order, is_training))
            training = (values[is_training] for values in (row_nodes, data.y, data.weights))
            losses = compute_training_losses(tree, loss, *training)
            path = find_pruning_path(tree, losses, settings.as_in_r)
            rows = np.flatnonzero(~is_training)
            test_nodes = tree.find_nodes(data.x.take(rows, axis=1))
            losses = loss.evaluate_nodes(tree, test_nodes, *(values[rows] for values in held_out))
            totals += path.sum_losses(tree, losses)[path.select_steps(penalties)]
            report_progress((fold + 1) / fold_count)
    return totals
