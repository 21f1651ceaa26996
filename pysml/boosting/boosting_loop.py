"""The compiled loop of gradient boosting: draw a bag, grow a tree, set its leaves and update f.

An array that only some fits need is an argument that is None in the others, so that numba does
not compile the branches that use it.
"""

from typing import NamedTuple

import numpy as np

from .._core.jit.decorators import jit_entry, jit_fastmath, jit_helper, jit_inline
from .._core.random.mersenne_twister import fill_uniform
from .._core.types import Array, Floats, Ints
from ..tree.traversal import BLOCK_SIZE, add_leaf_values, find_leaves
from .binning import BinnedFeatures
from .cox import compute_cox_deviance, compute_cox_steps, fill_cox_gradient
from .grower import grow_tree, propagate_node_values
from .losses import (
    BERNOULLI,
    COXPH,
    GAUSSIAN,
    MULTINOMIAL,
    POISSON,
    Response,
    compute_leaf_location,
    compute_leaf_step,
    compute_multinomial_loss,
    fill_gradient,
    fill_losses,
    fill_probabilities,
)
from .monotone import enforce_monotonicity
from .tree_dtypes import GrowerWorkspace

# Columns of `curves`: the training error, the validation error and the out-of-bag improvement.
TRAINING, VALIDATION, OUT_OF_BAG = range(3)
_MAX_POISSON_LINK = 19.0


class BoostingState(NamedTuple):
    """The current fit, and the scratch arrays of the boosting loop."""

    shrinkage: float
    f: Floats  # shape (output_count, row_count)
    probabilities: Floats
    losses: Floats  # each row's loss after the current and after the previous iteration
    z: Floats
    bag: Array  # has one unused element at the end
    oob_weights: Floats  # each training row's weight if it is out of the bag, otherwise 0
    node_indices: Ints  # each row's leaf in the current tree
    scratch: Floats


@jit_entry
def run_iterations(
    data: BinnedFeatures,
    workspace: GrowerWorkspace,
    response: Response,
    state: BoostingState,
    rng_state: Array,
    nodes: Array,
    tree_offsets: Ints,
    category_directions: Array,
    curves: Floats,
    first_tree: int,
    monotone_signs: Ints | None,
    location_scratch: Floats | None,
    cox_scratch: Floats | None,
) -> int:
    """Run one iteration per row of `curves`, from `first_tree`, and return the completed trees.

    The returned count is below the total if the grower returned for an interrupt check.
    `location_scratch` is for the losses whose leaf values are location estimates.
    """
    bag, output_count = state.bag[:-1], len(state.f)
    for tree_index in range(first_tree, len(curves) * output_count):
        iteration, output = divmod(tree_index, output_count)
        f, tree = state.f[output], nodes[tree_offsets[tree_index] :]
        if not workspace.state[0].is_growing:
            if output == 0:
                _draw_bag(rng_state, response.weights, state.bag, state.oob_weights)
            if cox_scratch is not None:
                curves[iteration, OUT_OF_BAG] = compute_cox_deviance(
                    response, f, state.oob_weights, 0
                )
                fill_cox_gradient(response, f, bag, state.scratch[0], state.z)
            elif response.loss_code == MULTINOMIAL:
                for row in bag:
                    state.z[row] = (response.y[row] == output) - state.probabilities[output, row]
            else:
                fill_gradient(response, f, bag, state.z)
        tree = tree[: grow_tree(data, workspace, state.z, bag, tree, category_directions)]
        if not len(tree):
            return tree_index
        tree_offsets[tree_index + 1] = tree_offsets[tree_index] + len(tree)
        for first_row in range(0, len(f), BLOCK_SIZE):
            block = state.node_indices[first_row : first_row + BLOCK_SIZE]
            find_leaves(tree, category_directions, data.level_counts, data.x, first_row, block)
        _set_leaf_values(workspace, response, state, f, tree, location_scratch, cox_scratch)
        if monotone_signs is not None:
            enforce_monotonicity(
                tree, data.level_counts, category_directions, monotone_signs, state.scratch
            )
            workspace.state[0].work_count += 30 * len(tree) ** 3
        for node in tree:
            node.value *= state.shrinkage
        add_leaf_values(tree, state.node_indices, f)
        if output == output_count - 1:
            compute_errors(response, state, cox_scratch, curves[iteration])
    return len(curves) * output_count


@jit_helper
def _draw_bag(rng_state: Array, weights: Floats, bag: Array, oob_weights: Floats) -> None:
    """Fill `bag` by selection sampling, with one draw per training row even if all are selected."""
    n, bag_size, selected_count = len(oob_weights), len(bag) - 1, 0
    fill_uniform(rng_state, oob_weights)
    # The scaling and the weights have their own loops, which LLVM can vectorize.
    for row in range(n):
        oob_weights[row] *= n - row
    for row in range(n):
        bag[np.uint64(selected_count)] = row
        selected_count += int(oob_weights[row]) < bag_size - selected_count
    for row in range(n):
        oob_weights[row] = weights[row]
    for row in bag[:selected_count]:
        oob_weights[np.uint64(row)] = 0.0


@jit_inline
def _set_leaf_values(
    workspace: GrowerWorkspace,
    response: Response,
    state: BoostingState,
    f: Floats,
    tree: Array,
    location_scratch: Floats | None,
    cox_scratch: Floats | None,
) -> None:
    loss_code, grower_state = response.loss_code, workspace.state[0]
    leaves = workspace.leaves[: grower_state.leaf_count]
    if cox_scratch is not None:
        _set_cox_values(workspace, response, state, leaves, tree, cox_scratch)
    has_final_values = loss_code in (GAUSSIAN, COXPH) or not tree[0].weight
    for leaf in leaves[: 0 if has_final_values else len(leaves)]:
        if leaf.row_count < grower_state.min_leaf_size:
            continue
        rows = workspace.rows[leaf.begin : leaf.end]
        if location_scratch is not None:
            tree[leaf.node].value = compute_leaf_location(
                response, f, rows, location_scratch, workspace.index_buffer
            )
        else:
            tree[leaf.node].value = compute_leaf_step(response, f, state.z, rows)
    if loss_code == POISSON and not response.has_offset:
        _clip_poisson_values(f[: len(state.oob_weights)], state.node_indices, tree)
    propagate_node_values(tree, grower_state.min_leaf_size)


@jit_helper
def _clip_poisson_values(f: Floats, node_indices: Ints, tree: Array) -> None:
    for row in range(len(f)):
        node = tree[node_indices[row]]
        node.value = min(node.value, _MAX_POISSON_LINK - f[row])
    for row in range(len(f)):
        node = tree[node_indices[row]]
        node.value = max(node.value, -_MAX_POISSON_LINK - f[row])


@jit_helper
def _set_cox_values(
    workspace: GrowerWorkspace,
    response: Response,
    state: BoostingState,
    leaves: Array,
    tree: Array,
    cox_scratch: Floats,
) -> None:
    group_count, group_by_row = 0, workspace.index_buffer
    for leaf in leaves:
        has_min_size = leaf.row_count >= workspace.state[0].min_leaf_size
        for row in workspace.rows[leaf.begin : leaf.end]:
            group_by_row[row] = group_count if has_min_size else -1
        group_count += has_min_size
    workspace.state[0].work_count += (len(state.bag) + 4 * group_count) * group_count**2
    compute_cox_steps(
        response, state.scratch[0], state.bag[:-1], group_by_row, cox_scratch[:, :group_count]
    )
    group = 0
    for leaf in leaves:
        if leaf.row_count >= workspace.state[0].min_leaf_size:
            tree[leaf.node].value = cox_scratch[0, 0, group]
            group += 1


@jit_entry
def compute_errors(
    response: Response, state: BoostingState, cox_scratch: Floats | None, out: Floats
) -> None:
    """Store the training error, validation error and out-of-bag improvement of the fit in `out`.

    As in R, the improvement under bernoulli, poisson and coxph is in log-likelihood, which is
    half the deviance. For coxph, `out` must contain the out-of-bag deviance before the iteration.
    """
    n, loss_code = len(state.oob_weights), response.loss_code
    losses, previous_losses = state.losses[0], state.losses[1]
    training_weights, validation_weights = response.weights[:n], response.weights[n:]
    if cox_scratch is not None:
        out[TRAINING] = compute_cox_deviance(response, state.f[0], training_weights, 0)
        out[VALIDATION] = compute_cox_deviance(response, state.f[0], validation_weights, n)
        oob_deviance = compute_cox_deviance(response, state.f[0], state.oob_weights, 0)
        out[OUT_OF_BAG] = (out[OUT_OF_BAG] - oob_deviance) / 2
        return
    if loss_code == MULTINOMIAL:
        fill_probabilities(response, state.f, state.probabilities)
        for row in range(len(losses)):
            losses[row] = compute_multinomial_loss(
                state.f, state.probabilities, int(response.y[row]), row
            )
    else:
        fill_losses(response, state.f[0], losses)
    out[TRAINING] = _compute_weighted_mean(losses[:n], training_weights)
    out[VALIDATION] = _compute_weighted_mean(losses[n:], validation_weights)
    for row in range(n):
        previous_losses[row] -= losses[row]
    improvement = _compute_weighted_mean(previous_losses[:n], state.oob_weights)
    out[OUT_OF_BAG] = improvement / (2 if loss_code in (BERNOULLI, POISSON) else 1)
    for row in range(n):
        previous_losses[row] = losses[row]


@jit_fastmath
def _compute_weighted_mean(values: Floats, weights: Floats) -> float:
    total = weight = 0.0
    for i in range(len(values)):
        total, weight = total + values[i] * weights[i], weight + weights[i]
    return total / weight
