"""The structured dtypes and the preallocated arrays of the tree grower."""

from typing import NamedTuple

from .._core.types import Array, Floats, Ints
from ..tree.nodes import build_record_dtype

# A leaf of the tree being grown, with its best split so far. Its rows are rows[begin:end], and
# `slot` indexes its histogram. `gain_upper_bound` is reset to 0 by the exact search.
# As in R, the totals are inherited from the parent's search and not summed again.
LEAF_DTYPE = build_record_dtype(
    "node begin end slot has_histogram row_count feature left_count right_count missing_count",
    "sum weight gain_upper_bound gain threshold left_sum left_weight right_sum right_weight "
    "missing_sum missing_weight",
)

# The parameters and state of the tree being grown. The grower returns to Python when `work_count`,
# about the number of entries of x visited, exceeds a limit. Leaves with fewer rows than
# `min_histogram_size` are searched by sorting. `sum_tolerance` and `weight_tolerance` bound the
# rounding error of sums. `uniform_weight` is the weight of every row in the bag, or 0 if they vary.
GROWER_STATE_DTYPE = build_record_dtype(
    "min_leaf_size max_splits is_unlimited leaf_count direction_count min_histogram_size "
    "is_growing candidate_count last_split_leaf work_count",
    "center sum_tolerance weight_tolerance min_leaf_weight uniform_weight",
)


class GrowerWorkspace(NamedTuple):
    """The grower's arrays, allocated in advance because compiled code cannot allocate."""

    state: Array  # one GROWER_STATE_DTYPE record
    weights: Floats
    monotone_signs: Ints  # per feature: the required sign of right minus left, or 0
    weighted_z: Floats  # weight * z per row
    rows: Array  # the bag, grouped by leaf and ascending within each leaf
    leaf_by_row: Array  # -1 outside the bag
    leaves: Array
    candidates: Ints  # the indices of the leaves that may be split
    accumulator: Floats
    histograms: Floats  # indexed by slot, as are the next two arrays
    bin_gain_bounds: Floats
    feature_gain_bounds: Floats
    index_buffer: Array
    sort_keys: Floats
    factor_indices: Ints  # the features that are unordered factors
    level_offsets: Ints  # per feature: its offset in `level_totals`
    level_totals: Floats  # for missing values and then each level: sum, weight, count and 0
