"""The loss of a tree's nodes on a set of rows, and the random choice among tied classes."""

from dataclasses import dataclass

import numpy as np

from ..._core.jit.decorators import jit_entry, to_jit_array
from ..._core.random.random_state import RRandomState, lock_rng
from ..._core.random.sampling import draw_index
from ..._core.types import Array, Floats, Ints
from .fitted_tree import DevianceTree

# Added to each probability, so that an impossible class has a finite deviance.
_PROBABILITY_OFFSET = 1e-200


@dataclass(frozen=True)
class NodeLosses:
    """The loss of each node's prediction on the rows that reach it, and on those that stay."""

    reaching: Floats
    staying: Floats


@dataclass(frozen=True)
class Loss:
    """The deviance or, with `costs[true_class, predicted_class]`, the misclassification cost.

    The deviance replaces a probability of 0 with `zero_probability`.
    """

    costs: Floats | None = None
    zero_probability: float = 1e-3

    def evaluate_nodes(
        self, tree: DevianceTree, row_nodes: Ints, y: Floats, weights: Floats
    ) -> NodeLosses:
        """Return the losses on the rows whose deepest nodes are `row_nodes`."""
        values = np.ascontiguousarray(tree.nodes["value"])
        if self.costs is not None:
            class_losses = self.costs.T[values.astype(np.int64)]
        else:
            probabilities = tree.probabilities
            probabilities = np.where(probabilities == 0, self.zero_probability, probabilities)
            class_losses = -2 * np.log(probabilities + _PROBABILITY_OFFSET)
        losses = NodeLosses(*np.zeros((2, len(tree))))
        _add_row_losses(
            tree.parents,
            to_jit_array(values, np.float64),
            to_jit_array(class_losses, np.float64),
            to_jit_array(row_nodes, np.int64),
            to_jit_array(y, np.float64),
            to_jit_array(weights, np.float64),
            losses.reaching,
            losses.staying,
        )
        return losses


@jit_entry
def _add_row_losses(
    parents: Ints,
    means: Floats,
    class_losses: Floats,
    row_nodes: Ints,
    y: Floats,
    weights: Floats,
    reaching: Floats,
    staying: Floats,
) -> None:
    for row in range(len(y)):
        node = row_nodes[row]
        while node >= 0:
            if class_losses.shape[1]:
                loss = weights[row] * class_losses[node, int(y[row])]
            else:
                loss = weights[row] * (y[row] - means[node]) * (y[row] - means[node])
            reaching[node] += loss
            if node == row_nodes[row]:
                staying[node] += loss
            node = parents[node]


def draw_classes(probabilities: Floats, rng: RRandomState) -> Ints:
    """Return the most probable class of each row. Each tied row takes one draw from `rng`."""
    is_largest = probabilities == probabilities.max(axis=1, keepdims=True)
    classes, tie_counts = is_largest.argmax(axis=1), is_largest.sum(axis=1)
    if len(tied_rows := np.flatnonzero(tie_counts > 1)):
        ranks = tie_counts[tied_rows]
        with lock_rng(rng):
            _draw_ranks(rng.state, rng.rounding, ranks)
        classes[tied_rows] = (is_largest[tied_rows].cumsum(axis=1) > ranks[:, None]).argmax(axis=1)
    return classes


@jit_entry
def _draw_ranks(state: Array, rounding: bool, counts: Ints) -> None:
    """Replace each of `counts` with a random index below it."""
    for i in range(len(counts)):
        counts[i] = draw_index(state, counts[i], rounding)
