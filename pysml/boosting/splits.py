"""The search for the best split of a leaf, with bitwise the same arithmetic as gbm.

Near-ties are common, and the order of summation resolves them. A scan therefore processes the
missing values first and then the rows in ascending order, adding each to the left totals and
subtracting it from the right. Among equal gains, the first threshold of the first feature is used.
"""

import math
from typing import Any

import numpy as np

from .._core.jit.decorators import jit_helper, jit_inline
from .._core.jit.simd_scalar import add_four_values
from .._core.types import Array, Floats, Ints
from ..tree.sorting import sort_by_key
from .binning import BinnedFeatures
from .histogram import (
    COUNT,
    compute_tight_bound,
    fill_gain_bounds,
    find_max_bound,
    gather_leaf_rows,
    get_row_weight,
)
from .tree_dtypes import GrowerWorkspace

# The left sum, left weight, right sum and right weight.
SplitTotals = tuple[float, float, float, float]
# The sum, weight and count of the rows with a missing value.
MissingTotals = tuple[float, float, int]
# The gain of the best split is estimated as this fraction of its tight bound.
_GAIN_ESTIMATE_FRACTION = 0.9999


@jit_helper
def _compute_gain(totals: SplitTotals, missing: MissingTotals) -> float:
    left_sum, left_weight, right_sum, right_weight = totals
    difference = left_sum / left_weight - right_sum / right_weight
    if missing[1] == 0:
        return left_weight * right_weight * difference * difference / (left_weight + right_weight)
    gain = left_weight * right_weight * difference * difference
    missing_mean = missing[0] / missing[1]
    difference = left_sum / left_weight - missing_mean
    gain += left_weight * missing[1] * difference * difference
    difference = right_sum / right_weight - missing_mean
    gain += right_weight * missing[1] * difference * difference
    return gain / (left_weight + right_weight + missing[1])


@jit_helper
def _move_to_left(totals: SplitTotals, weighted_z: float, weight: float) -> SplitTotals:
    return totals[0] + weighted_z, totals[1] + weight, totals[2] - weighted_z, totals[3] - weight


@jit_helper
def _update_best_split(
    leaf: Any,
    j: int,
    threshold: float,
    totals: SplitTotals,
    left_count: int,
    missing: MissingTotals,
) -> None:
    gain = _compute_gain(totals, missing)
    # A rescan of a feature can reach an earlier threshold after a later one with the same gain.
    is_earlier = j < leaf.feature or (j == leaf.feature and threshold < leaf.threshold)
    if gain > leaf.gain or (gain == leaf.gain and is_earlier):
        leaf.gain, leaf.feature, leaf.threshold = gain, j, threshold
        leaf.left_sum, leaf.left_weight, leaf.right_sum, leaf.right_weight = totals
        leaf.missing_sum, leaf.missing_weight, leaf.missing_count = missing
        leaf.left_count, leaf.right_count = left_count, leaf.row_count - left_count - missing[2]


@jit_inline
def _scan_rows(
    workspace: GrowerWorkspace,
    leaf: Any,
    j: int,
    column: Floats,
    rows: Array,
    previous_x: float,
    totals: SplitTotals,
    left_count: int,
    missing: MissingTotals,
    min_gain: float,
) -> None:
    """Evaluate a split before each of the sorted `rows`, unless its gain is below `min_gain`."""
    state, sign = workspace.state[0], workspace.monotone_signs[j]
    min_count, max_count = state.min_leaf_size, leaf.row_count - missing[2] - state.min_leaf_size
    tolerance = state.sum_tolerance * leaf.weight
    gain_scale = 0.0 if missing[2] else leaf.weight * (1 - 1e-9)
    cutoff = max(leaf.gain, min_gain) * gain_scale
    for k in range(len(rows)):
        row, (left_sum, left_weight, right_sum, right_weight) = np.uint64(rows[k]), totals
        x, contrast = column[row], right_sum * left_weight - left_sum * right_weight
        # Most splits are far below the best gain, and this test rejects them without a division.
        is_near_best = (abs(contrast) + tolerance) ** 2 >= cutoff * left_weight * right_weight
        is_allowed = (x != previous_x) & (left_count >= min_count) & (left_count <= max_count)
        if is_near_best & is_allowed & ((sign == 0) | (sign * contrast > 0)):
            _update_best_split(leaf, j, 0.5 * (previous_x + x), totals, left_count, missing)
            cutoff = max(leaf.gain, min_gain) * gain_scale
        totals = _move_to_left(totals, workspace.weighted_z[row], workspace.weights[row])
        previous_x, left_count = x, left_count + 1


@jit_inline
def _accumulate_rows(workspace: GrowerWorkspace, rows: Array, totals: SplitTotals) -> SplitTotals:
    uniform_weight = workspace.state[0].uniform_weight
    for k in range(len(rows)):
        row = np.uint64(rows[k])
        totals = _move_to_left(
            totals, workspace.weighted_z[row], get_row_weight(workspace, uniform_weight, row)
        )
    return totals


@jit_inline
def _scan_bins(
    data: BinnedFeatures, workspace: GrowerWorkspace, leaf_index: int, j: int, min_gain: float
) -> None:
    """Scan from the first to the last bin whose bound reaches the cutoff; only sum earlier rows."""
    leaf, order, column = workspace.leaves[leaf_index], data.order[j], data.x[j]
    first, end = data.first_cell[j], data.first_cell[j + 1] - 2
    bounds = workspace.bin_gain_bounds[leaf.slot, first:end]
    counts = workspace.histograms[leaf.slot, COUNT, first:]
    cutoff, first_bin, last_bin = max(leaf.gain, min_gain, 5e-324), len(bounds), -1
    for cell in range(len(bounds)):
        is_candidate = bounds[cell] >= cutoff
        first_bin = min(first_bin, cell if is_candidate else len(bounds))
        last_bin = cell if is_candidate else last_bin
    if last_bin < 0:
        return
    workspace.state[0].work_count += len(order)
    sorted_rows = order[: data.cell_start[first + last_bin + 1]]
    rows = workspace.index_buffer[: gather_leaf_rows(workspace, leaf_index, sorted_rows)]
    missing_count = int(counts[len(bounds) + 1] - counts[len(bounds)])
    left_count = int(counts[first_bin])
    totals = _accumulate_rows(workspace, rows[:missing_count], (0.0, 0.0, leaf.sum, leaf.weight))
    missing, start = (totals[0], totals[1], missing_count), missing_count + left_count
    totals = _accumulate_rows(
        workspace, rows[missing_count:start], (0.0, 0.0, totals[2], totals[3])
    )
    previous_x = column[rows[start - 1]] if left_count else -np.inf
    _scan_rows(
        workspace, leaf, j, column, rows[start:], previous_x, totals, left_count, missing, min_gain
    )


@jit_helper
def compute_gain_bounds(data: BinnedFeatures, workspace: GrowerWorkspace, leaf_index: int) -> None:
    """Bound the gain of each numeric feature, and search the factors exactly."""
    leaf = workspace.leaves[leaf_index]
    histogram, bounds = workspace.histograms[leaf.slot], workspace.feature_gain_bounds[leaf.slot]
    fill_gain_bounds(
        data, histogram, leaf, workspace.state[0], workspace.bin_gain_bounds[leaf.slot], bounds
    )
    for j in range(len(bounds)):
        leaf.gain_upper_bound = max(leaf.gain_upper_bound, bounds[j])
    _search_factors(data, workspace, leaf)


@jit_helper
def search_with_bounds(data: BinnedFeatures, workspace: GrowerWorkspace, leaf_index: int) -> None:
    """Search the feature with the largest bound, then all whose bound reaches the best gain."""
    leaf = workspace.leaves[leaf_index]
    bounds = workspace.feature_gain_bounds[leaf.slot]
    best_feature, min_gain = _tighten_bounds(data, workspace, leaf_index)
    leaf.gain_upper_bound = 0.0
    for step in range(-1, len(bounds)):
        j = best_feature if step < 0 else step
        if bounds[j] >= leaf.gain and bounds[j] > 0:
            _scan_bins(data, workspace, leaf_index, j, min_gain if step < 0 else 0.0)
            # If `min_gain` was an overestimate, the bound remains and the feature is rescanned.
            if step >= 0 or leaf.gain >= min_gain:
                bounds[j] = 0.0


@jit_inline
def _tighten_bounds(
    data: BinnedFeatures, workspace: GrowerWorkspace, leaf_index: int
) -> tuple[int, float]:
    """Tighten the bounds of the bins that may contain the best split, to avoid exact scans.

    Return the feature with the largest bound, and an estimate slightly below its gain.
    """
    leaf, best_feature, max_bound = workspace.leaves[leaf_index], 0, 0.0
    feature_bounds = workspace.feature_gain_bounds[leaf.slot]
    bounds = workspace.bin_gain_bounds[leaf.slot]
    while feature_bounds[best_feature] != leaf.gain_upper_bound:
        best_feature += 1
    for step in range(-1, len(feature_bounds)):  # step -1 is the bin with the largest bound
        j = best_feature if step < 0 else step
        cutoff = (
            leaf.gain_upper_bound
            if step < 0
            else max(_GAIN_ESTIMATE_FRACTION * max_bound, leaf.gain, 5e-324)
        )
        if feature_bounds[j] < cutoff:
            continue
        first, end = data.first_cell[j], data.first_cell[j + 1] - 2
        for cell in range(first, end):
            if bounds[np.uint64(cell)] < cutoff:
                continue
            if data.has_distinct_values[cell]:
                bounds[cell] = min(
                    bounds[cell], compute_tight_bound(data, workspace, leaf_index, j, cell)
                )
            if max_bound < bounds[cell] < np.inf:
                best_feature, max_bound = j, bounds[cell]
                cutoff = max(cutoff, _GAIN_ESTIMATE_FRACTION * max_bound)
        feature_bounds[j] = find_max_bound(bounds[first:end])
    return best_feature, _GAIN_ESTIMATE_FRACTION * max_bound


@jit_helper
def search_by_sorting(data: BinnedFeatures, workspace: GrowerWorkspace, leaf_index: int) -> None:
    """Search a small leaf, for which sorting is faster than a pass over all training rows."""
    leaf = workspace.leaves[leaf_index]
    _search_factors(data, workspace, leaf)
    for j in range(len(data.level_counts)):
        if data.level_counts[j]:
            continue
        column, row_count, totals = data.x[j], 0, (0.0, 0.0, leaf.sum, leaf.weight)
        for row in workspace.rows[leaf.begin : leaf.end]:
            if math.isnan(column[row]):
                totals = _move_to_left(totals, workspace.weighted_z[row], workspace.weights[row])
            else:
                workspace.index_buffer[row_count], workspace.sort_keys[row_count] = row, column[row]
                row_count += 1
        missing = totals[0], totals[1], leaf.end - leaf.begin - row_count
        rows = workspace.index_buffer[:row_count]
        sort_by_key(workspace.sort_keys[:row_count], rows, True)
        initial_totals = 0.0, 0.0, totals[2], totals[3]
        _scan_rows(workspace, leaf, j, column, rows, -np.inf, initial_totals, 0, missing, 0.0)


@jit_helper
def accumulate_level_totals(
    data: BinnedFeatures, workspace: GrowerWorkspace, leaf: Any, factor_indices: Ints
) -> None:
    """Fill `level_totals` for the features in `factor_indices` from the rows of `leaf`.

    The inner loop is over factors, because consecutive additions to one factor are dependent.
    """
    x, offsets, totals = data.x, workspace.level_offsets, workspace.level_totals
    for j in factor_indices:
        totals[offsets[j] : offsets[j] + 4 * data.level_counts[j] + 4] = 0.0
    for k in range(leaf.begin, leaf.end):
        row = np.uint64(workspace.rows[k])
        statistics = workspace.weighted_z[row], workspace.weights[row], 1.0, 0.0
        for index in range(len(factor_indices)):
            j = np.uint64(factor_indices[index])
            code = x[j, row] if x[j, row] > -1 else -1.0
            add_four_values(totals, offsets[j] + 4 * int(code) + 4, statistics)


@jit_helper
def rank_levels(data: BinnedFeatures, workspace: GrowerWorkspace, j: int) -> None:
    """Store the levels of factor `j` in `index_buffer`, by ascending mean in `level_totals`."""
    level_count = data.level_counts[j]
    totals = workspace.level_totals[workspace.level_offsets[j] + 4 :]
    for level in range(level_count):
        level_sum, weight = totals[4 * level], totals[4 * level + 1]
        workspace.index_buffer[level] = level
        workspace.sort_keys[level] = level_sum / weight if weight else np.inf
    sort_by_key(workspace.sort_keys[:level_count], workspace.index_buffer[:level_count], False)


@jit_helper
def _search_factors(data: BinnedFeatures, workspace: GrowerWorkspace, leaf: Any) -> None:
    if len(workspace.factor_indices):
        accumulate_level_totals(data, workspace, leaf, workspace.factor_indices)
    for j in workspace.factor_indices:
        _scan_levels(data, workspace, leaf, j)


@jit_inline
def _scan_levels(data: BinnedFeatures, workspace: GrowerWorkspace, leaf: Any, j: int) -> None:
    """Evaluate the splits of factor `j`. A threshold is the number of ranked levels on the left."""
    level_totals = workspace.level_totals[workspace.level_offsets[j] :]
    totals = 0.0, 0.0, leaf.sum, leaf.weight
    missing_count = int(level_totals[2])
    for row in workspace.rows[leaf.begin : leaf.end if missing_count else 0]:
        if math.isnan(data.x[j, row]):
            totals = _move_to_left(totals, workspace.weighted_z[row], workspace.weights[row])
    rank_levels(data, workspace, j)
    missing, left_count = (totals[0], totals[1], missing_count), 0
    min_count = workspace.state[0].min_leaf_size
    totals = 0.0, 0.0, totals[2], totals[3]
    for rank in range(1, data.level_counts[j]):
        if workspace.sort_keys[rank] == np.inf:
            break
        statistics = level_totals[4 * workspace.index_buffer[rank - 1] + 4 :]
        totals = _move_to_left(totals, statistics[0], statistics[1])
        left_count += int(statistics[2])
        if min_count <= left_count <= leaf.row_count - missing_count - min_count:
            _update_best_split(leaf, j, float(rank), totals, left_count, missing)
