"""The fit of a tree with its complexity table, and its pruning."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..._core.deviations import report_deviation
from ..._core.types import Bools, Floats, Ints
from .cross_validation import FoldGrower, cross_validate, select_threshold_nodes
from .fitted_tree import CartTree, extract_tree
from .parameters import CartParameters
from .presorting import sort_rows
from .records import Limits
from .training_data import CartData
from .tree_builder import NO_FOLD, TreeBuilder

TABLE_COLUMNS = ("CP", "nsplit", "rel error", "xerror", "xstd")
SELECTION_RULES = ("min", "one_se")
# The first row of the table is cross-validated at this multiple of the root's complexity.
_ROOT_THRESHOLD_FACTOR = 10


@dataclass(frozen=True)
class CartFit:
    """A tree, the node of each training row, and a row of TABLE_COLUMNS per pruned subtree.

    Without cross-validation, the table lacks the last two columns.
    """

    tree: CartTree
    row_nodes: Ints
    table: Floats

    def remove_subtrees(self, becomes_leaf: Bools) -> Self:
        """Return the fit without the nodes below `becomes_leaf`. The table is unchanged."""
        tree, new_indices = self.tree.remove_subtrees(becomes_leaf)
        return replace(self, tree=tree, row_nodes=new_indices[self.row_nodes])

    def select_complexity(self, rule: str) -> float:
        """Return the complexity of the subtree that one of SELECTION_RULES selects."""
        complexities, errors, standard_errors = self.table[:, [0, 3, 4]].T
        best = errors.argmin()
        limit = errors[best] + (standard_errors[best] if rule == "one_se" else 0.0)
        return float(complexities[np.argmax(errors <= limit)])

    def prune_tree(self, cp: float) -> Self:
        """Return the fit without the splits whose complexity is at most `cp`."""
        becomes_leaf = (self.tree.nodes["complexity"] <= cp) & ~self.tree.is_leaf
        if not becomes_leaf.any():
            return self
        table = self.table[np.sort(np.unique(np.maximum(self.table[:, 0], cp), True)[1])]
        table[-1, 0] = cp
        return replace(self.remove_subtrees(becomes_leaf), table=table)


def fit_tree(
    data: CartData,
    parameters: CartParameters,
    folds: Ints | None,
    n_jobs: int | None = None,
    legacy_xerror: bool = False,
) -> CartFit:
    """Grow and prune a tree, and cross-validate its subtrees on the zero-based `folds`."""
    orders = sort_rows(data.features, data.ordered_level_counts)
    limits = _build_limits(data, parameters)
    builder = TreeBuilder(
        data, orders, np.zeros(data.row_count, np.int64) if folds is None else folds
    )
    grown = builder.grow_tree(data.criterion, limits, NO_FOLD, 0.0)
    level_counts = data.features.level_counts + data.ordered_level_counts
    tree, row_nodes = extract_tree(grown, level_counts, parameters.usesurrogate)
    complexities, split_counts, risks = _list_subtrees(tree, limits.min_complexity)
    columns = [complexities, split_counts, risks]
    if folds is not None:
        grower = FoldGrower(data, orders, limits, folds, grown.max_improvement, [builder])
        columns += _cross_validate_subtrees(grower, complexities, n_jobs, legacy_xerror)
    with np.errstate(divide="ignore", invalid="ignore"):  # a constant response has no risk
        scale = 1 / tree.nodes["risk"][0]
        tree.nodes["complexity"] *= scale
        table = np.column_stack(columns) * scale
    table[:, 1] = split_counts
    return CartFit(tree, row_nodes, table)


def predict_held_out(
    data: CartData, parameters: CartParameters, folds: Ints, cp: Floats, with_details: bool
) -> Floats:
    """Predict each row from the tree of its fold, pruned at each of `cp`.

    The result has shape (row_count, len(cp), 1), or `with_details` a column more per detail.
    """
    order = np.argsort(-cp, kind="stable")
    grower = FoldGrower(
        data,
        sort_rows(data.features, data.ordered_level_counts),
        _build_limits(data, parameters),
        folds,
    )
    out = np.empty((data.row_count, len(cp), 1 + with_details * data.detail_count))
    for fold in grower.iterate_folds(cp[order] * data.root_risk, None):
        nodes = select_threshold_nodes(fold, len(cp))
        out[fold.rows[:, None], order, 0] = fold.values[nodes]
        if with_details:
            out[fold.rows[:, None], order, 1:] = fold.details[nodes]
    return out


def compute_geometric_means(complexities: Floats, first: float) -> Floats:
    """Return `first`, and then a typical complexity for each further row of the table.

    Next to a negative complexity there is no geometric mean, and the previous value is repeated.
    """
    with np.errstate(invalid="ignore"):
        means = np.sqrt(complexities[:-1] * complexities[1:])
    return np.fmin.accumulate(np.append(first, means))


def _build_limits(data: CartData, parameters: CartParameters) -> Limits:
    has_zero_weights = not data.response.weights.all()
    return parameters.build_limits(len(data.features.x), has_zero_weights, data.root_risk)


def _list_subtrees(tree: CartTree, min_complexity: float) -> tuple[Floats, Ints, Floats]:
    """Return the complexity, the number of splits and the risk of each optimal subtree."""
    nodes = tree.nodes
    if len(nodes) == 1:
        return nodes["complexity"].copy(), np.zeros(1, np.int64), nodes["risk"].copy()
    node_complexities = np.maximum(nodes["complexity"], min_complexity)
    negated, first_rows = np.unique(-node_complexities, return_inverse=True)
    # A node is a leaf from the row after its parent's complexity to the row of its own.
    starts, stops = first_rows[tree.parents] + 1, first_rows + 1
    starts[0], risks = 0, np.zeros(len(negated))
    is_used = starts < stops
    for start, stop, risk in zip(
        *(values[is_used].tolist() for values in (starts, stops, nodes["risk"])), strict=True
    ):
        risks[start:stop] += risk
    split_counts = np.bincount(stops[~tree.is_leaf], minlength=len(negated)).cumsum()
    return -negated, split_counts, risks


def _cross_validate_subtrees(
    grower: FoldGrower, complexities: Floats, n_jobs: int | None, legacy_xerror: bool
) -> tuple[Floats, Floats]:
    if len(complexities) > 1:
        thresholds = compute_geometric_means(complexities, _ROOT_THRESHOLD_FACTOR * complexities[0])
        return cross_validate(grower, thresholds, n_jobs, legacy_xerror)
    if legacy_xerror or not grower.data.root_risk:
        return np.zeros(1), np.zeros(1)
    report_deviation("R reports an xerror of 0 for a tree without splits.", legacy_xerror=True)
    root_grower = replace(grower, limits=grower.limits._replace(max_split_number=0))
    return cross_validate(root_grower, np.array([np.inf]), n_jobs, legacy_xerror)
