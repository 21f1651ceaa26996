"""A leaf's histograms, and the upper bounds on the gain within each bin that follow from them.

A histogram has four rows: the sum of weight * (z - center), the sum of its absolute values, the
weight and the row count. Sums may be in any order here, because `sum_tolerance` and
`weight_tolerance` cover both their rounding error and R's.
"""

import math
from typing import Any

import numpy as np

from .._core.jit.decorators import jit_helper, jit_inline
from .._core.jit.simd_scalar import add_four_values, from_order_key, prefetch_element, to_order_key
from .._core.types import Array, Floats
from .binning import BinnedFeatures
from .tree_dtypes import GrowerWorkspace

SUM, ABSOLUTE_SUM, WEIGHT, COUNT = range(4)
# The sum, weight and count of the non-missing rows, and the gain of separating the missing rows.
NonMissingTotals = tuple[float, float, float, float]
_PREFETCH_DISTANCE = 12  # in rows


@jit_inline
def get_row_weight(workspace: GrowerWorkspace, uniform_weight: float, row: Any) -> float:
    """Return the weight of `row`, without a memory access if all weights are equal."""
    return uniform_weight if uniform_weight else workspace.weights[row]


@jit_helper
def build_histogram(
    data: BinnedFeatures, workspace: GrowerWorkspace, rows: Array, out: Floats
) -> None:
    """Store the cumulative histogram of `rows` in `out`.

    The accumulator interleaves each cell's four statistics, and its last cell holds the totals.
    """
    accumulator = workspace.accumulator
    accumulator[:] = 0.0
    total_offset, center, deltas = len(accumulator) - 4, workspace.state[0].center, data.cell_deltas
    uniform_weight, row_stride = (
        workspace.state[0].uniform_weight,
        data.row_start[-1] // (len(data.row_start) - 1),
    )
    for k in range(len(rows)):
        row, later_row = rows[k], rows[np.uint64(min(k + _PREFETCH_DISTANCE, len(rows) - 1))]
        prefetch_element(deltas, later_row * row_stride)  # exact unless cells are omitted
        prefetch_element(deltas, later_row * row_stride + row_stride - 1)
        prefetch_element(workspace.weighted_z, later_row)
        prefetch_element(data.row_start, later_row)
        weight = get_row_weight(workspace, uniform_weight, np.uint64(row))
        centered = workspace.weighted_z[np.uint64(row)] - center * weight
        statistics = centered, abs(centered), weight, 1.0
        add_four_values(accumulator, total_offset, statistics)
        entry, end = data.row_start[np.uint64(row)], data.row_start[np.uint64(row + 1)]
        cell = 0
        while entry + 4 <= end:
            for step in range(4):
                cell += deltas[np.uint64(entry + step)]
                add_four_values(accumulator, 4 * cell, statistics)
            entry += 4
        while entry < end:
            cell += deltas[np.uint64(entry)]
            add_four_values(accumulator, 4 * cell, statistics)
            entry += 1
    sums, absolute_sums, weights, counts = out[SUM], out[ABSOLUTE_SUM], out[WEIGHT], out[COUNT]
    for j in range(len(data.omitted_cell)):
        total = absolute_total = total_weight = row_count = 0.0
        first, end = data.first_cell[j], data.first_cell[j + 1]
        cells = accumulator[4 * first :]
        for k in range(end - first):
            total, absolute_total, total_weight, row_count = (
                total + cells[4 * k],
                absolute_total + cells[4 * k + 1],
                total_weight + cells[4 * k + 2],
                row_count + cells[4 * k + 3],
            )
            i = np.uint64(first + k)
            sums[i], absolute_sums[i], weights[i], counts[i] = (
                total,
                absolute_total,
                total_weight,
                row_count,
            )
        for statistic in range(4 if data.omitted_cell[j] >= 0 else 0):
            later_cells = out[statistic, data.omitted_cell[j] : end]
            remainder = accumulator[total_offset + statistic] - later_cells[-1]
            for k in range(len(later_cells)):
                later_cells[k] += remainder


@jit_helper
def subtract_histogram(histogram: Floats, subtrahend: Floats) -> None:
    for statistic in range(4):
        for k in range(histogram.shape[1]):
            histogram[statistic, k] -= subtrahend[statistic, k]


@jit_inline
def fill_gain_bounds(
    data: BinnedFeatures,
    histogram: Floats,
    leaf: Any,
    state: Any,
    bin_bounds: Floats,
    feature_bounds: Floats,
) -> None:
    """Bound the gain of a split before any row of each bin, and of any split on each feature."""
    # Iteration -1 bounds all features in one pass, assuming that no value is missing.
    for j in range(-1, len(feature_bounds)):
        first, end = (data.first_cell[j], data.first_cell[j + 1] - 2) if j >= 0 else (0, -1)
        if j >= 0 and data.level_counts[j]:
            feature_bounds[j] = 0.0
            continue
        totals = _compute_non_missing_totals(histogram, end, leaf, state)
        if j < 0 or totals[2] < leaf.row_count:
            _fill_bin_bounds(
                histogram,
                first,
                data.has_distinct_values[first:end],
                totals,
                state,
                bin_bounds[first:],
            )
        if j >= 0:
            feature_bounds[j] = find_max_bound(bin_bounds[first:end])


@jit_helper
def find_max_bound(bounds: Floats) -> float:
    max_key = 0
    for cell in range(len(bounds)):
        max_key = max(max_key, to_order_key(bounds[cell]))
    return from_order_key(max_key)


@jit_inline
def _compute_non_missing_totals(
    histogram: Floats, end: int, leaf: Any, state: Any
) -> NonMissingTotals:
    """Return the totals of the feature whose bins end at cell `end`; -1 means no missing values."""
    total = leaf.sum - state.center * leaf.weight
    missing_count = histogram[COUNT, end + 1] - histogram[COUNT, end] if end >= 0 else 0.0
    if not missing_count:
        return total, leaf.weight, float(leaf.row_count), 0.0
    missing_sum = histogram[SUM, end + 1] - histogram[SUM, end]
    weight = histogram[WEIGHT, end + 1] - histogram[WEIGHT, end]
    deviation = abs(missing_sum - total / leaf.weight * weight)
    missing_gain = _compute_gain_bound(
        deviation, leaf.weight, weight, weight, (state.sum_tolerance, state.weight_tolerance)
    )
    return total - missing_sum, leaf.weight - weight, leaf.row_count - missing_count, missing_gain


@jit_inline
def compute_tight_bound(
    data: BinnedFeatures, workspace: GrowerWorkspace, leaf_index: int, j: int, cell: int
) -> float:
    """Bound a bin's gain from its rows. The bound exceeds the best gain only by rounding error."""
    leaf, state = workspace.leaves[leaf_index], workspace.state[0]
    histogram, column = workspace.histograms[leaf.slot], data.x[j]
    total, weight, row_count, missing_gain = _compute_non_missing_totals(
        histogram, data.first_cell[j + 1] - 2, leaf, state
    )
    left_sum, left_weight, left_count = (
        histogram[SUM, cell],
        histogram[WEIGHT, cell],
        histogram[COUNT, cell],
    )
    rows = data.order[j, data.cell_start[cell] : data.cell_start[cell + 1]]
    mean, tolerances = total / weight, (state.sum_tolerance, state.weight_tolerance)
    previous_x, max_bound = math.nan, 0.0
    for k in range(gather_leaf_rows(workspace, leaf_index, rows)):
        row = np.uint64(workspace.index_buffer[k])
        bound = missing_gain + _compute_gain_bound(
            abs(left_sum - mean * left_weight), weight, left_weight, left_weight, tolerances
        )
        is_allowed = (left_count >= state.min_leaf_size) & (
            row_count - left_count >= state.min_leaf_size
        )
        max_bound = max(max_bound, bound if is_allowed & (column[row] != previous_x) else 0.0)
        previous_x = column[row]
        row_weight = get_row_weight(workspace, state.uniform_weight, row)
        left_sum += workspace.weighted_z[row] - state.center * row_weight
        left_weight, left_count = left_weight + row_weight, left_count + 1
    return max_bound


@jit_inline
def gather_leaf_rows(workspace: GrowerWorkspace, leaf_index: int, rows: Array) -> int:
    """Copy the `rows` in the leaf to `index_buffer` without branching, and return their count."""
    row_count = 0
    for k in range(len(rows)):
        workspace.index_buffer[np.uint64(row_count)] = rows[k]
        row_count += workspace.leaf_by_row[np.uint64(rows[k])] == leaf_index
    return row_count


@jit_inline
def _compute_gain_bound(
    deviation: float,
    weight: float,
    min_left_weight: float,
    max_left_weight: float,
    tolerances: tuple[float, float],
) -> float:
    """Bound deviation^2 * W / (w (W - w)), which is largest at an end of the left weights w."""
    sum_tolerance, weight_tolerance = tolerances
    lower_weight, upper_weight = weight - weight_tolerance, weight * (1 + 1e-9)
    product = min(
        (min_left_weight - weight_tolerance) * (lower_weight - min_left_weight),
        (max_left_weight - weight_tolerance) * (lower_weight - max_left_weight),
    )
    bound = (deviation + sum_tolerance) ** 2 * upper_weight / product
    return bound if (product > 0) & (bound >= 0) else np.inf


@jit_helper
def _fill_bin_bounds(
    histogram: Floats,
    first: int,
    has_distinct_values: Floats,
    totals: NonMissingTotals,
    state: Any,
    out: Floats,
) -> None:
    """Bound each bin's gain from the cumulative statistics at its start and its end."""
    total, weight, row_count, missing_gain = totals
    mean, min_size, min_weight = total / weight, float(state.min_leaf_size), state.min_leaf_weight
    tolerances = state.sum_tolerance, state.weight_tolerance
    sums = histogram[SUM, first:]
    absolute_sums = histogram[ABSOLUTE_SUM, first:]
    weights = histogram[WEIGHT, first:]
    counts = histogram[COUNT, first:]
    for i in range(len(has_distinct_values)):
        start_sum, start_absolute_sum, start_weight, start_count = (
            sums[i],
            absolute_sums[i],
            weights[i],
            counts[i],
        )
        end_sum = sums[i + 1]
        end_absolute_sum = absolute_sums[i + 1]
        end_weight = weights[i + 1]
        end_count = counts[i + 1]
        bin_size = end_count - start_count
        is_divisible = bin_size * has_distinct_values[i] > 1  # else the only split is at the start
        last_weight = end_weight if is_divisible else start_weight
        variation = (
            end_absolute_sum - start_absolute_sum + abs(mean) * (last_weight - start_weight)
            if is_divisible
            else 0.0
        )
        endpoint_deviations = (start_sum + (end_sum if is_divisible else start_sum)) - mean * (
            start_weight + last_weight
        )
        bound = missing_gain + _compute_gain_bound(
            (abs(endpoint_deviations) + variation) / 2,
            weight,
            max(start_weight, min_weight),
            min(last_weight, weight - min_weight),
            tolerances,
        )
        is_left_allowed = (end_count - 1 if is_divisible else start_count) >= min_size
        out[i] = (
            bound
            if (bin_size > 0) & is_left_allowed & (row_count - start_count >= min_size)
            else 0.0
        )
