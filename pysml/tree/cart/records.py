"""The records and array bundles that the compiled stages share."""

from typing import NamedTuple

import numpy as np

from ..._core.types import Array, Floats, Ints
from ..nodes import build_record_dtype

# The direction of a row at a split. UNDECIDED means that the split does not apply to the row.
LEFT, UNDECIDED, RIGHT = -1, 0, 1
SQUARED_ERROR, GINI, INFORMATION, POISSON = range(4)
# Values of `usesurrogate`.
IGNORE_SURROGATES, USE_SURROGATES, USE_MAJORITY = range(3)
# Unsigned indices spare numba the check for negative ones.
ROW_DTYPE = np.uint32

# A numeric split sends the values below `threshold` in `direction`. A factor split has `direction`
# UNDECIDED, and the direction of each level from `level_offset` in an array of level directions.
# For a surrogate, `improvement` is the agreement, and `row_count` counts the rows that it routed.
# Models store SPLIT_DTYPE and NODE_DTYPE, so a change needs a migration in `io._schemas.rpart`.
SPLIT_DTYPE = build_record_dtype(
    "feature direction level_offset row_count", "threshold improvement adjusted_agreement"
)
# The children of node `number` are 2 * number and 2 * number + 1. From `first_split`, a node has
# its primary split, its competitors and its surrogates; a leaf has `first_split` -1.
_INTEGER_FIELDS = "number row_count first_split competitor_count surrogate_count"
_FLOAT_FIELDS = "weight risk value complexity"
NODE_DTYPE = build_record_dtype(_INTEGER_FIELDS, _FLOAT_FIELDS)
# During growth, a node owns the entries `begin` to `end` of each row order, and a range of the
# held-out rows. Its children are consecutive. `replacement` is the node itself, or after pruning
# the leaf above it.
GROWING_NODE_DTYPE = build_record_dtype(
    f"{_INTEGER_FIELDS} parent first_child begin end held_out_begin held_out_end visit_count "
    "subtree_split_count replacement",
    f"{_FLOAT_FIELDS} complexity_bound subtree_risk",
)
CURSOR_DTYPE = build_record_dtype(
    "node node_count split_count direction_count finished_row_count", "max_improvement"
)


class Criterion(NamedTuple):
    """The response, and the constants of the measure that the tree minimizes.

    For classes, `y` has zero-based codes, `risk_factors` and `split_factors` convert the weight
    of each class to its prior and its loss-altered prior, and `loss` is indexed by the true and
    the predicted class. For rates, `y` has the event counts, and the gamma prior of the rate
    adds `prior_events` and `prior_exposure` to each node.

    `scores` and `masses` are the inputs of `gain_bounds`. `common_mass` is 0 if the masses differ.
    """

    code: int
    y: Floats
    weights: Floats
    is_weighted: bool
    exposure: Floats
    risk_factors: Floats
    split_factors: Floats
    loss: Floats
    prior_events: float
    prior_exposure: float
    scores: Floats
    masses: Floats
    common_mass: float


class Features(NamedTuple):
    """The predictors, of shape (feature_count, row_count), with their properties.

    `order_indices` maps each feature to its row order, in which its missing values are last. Order
    0 is the one in which R sums the rows of a node: that of feature 0, with missing values as 0.
    """

    x: Floats
    level_counts: Ints
    order_indices: Ints
    costs: Floats


class Limits(NamedTuple):
    """The rules for the growth of one tree. `min_complexity` is in units of risk."""

    min_split_size: int
    min_leaf_size: int
    max_split_number: int
    min_complexity: float
    max_primary_count: int
    max_surrogate_count: int
    surrogate_use: int
    has_relative_agreement: bool
    reports_surrogates: bool
    has_zero_weights: bool


class Scratch(NamedTuple):
    """Work arrays.

    `level_sums` has a row per level, `level_directions` a row per feature, and `class_sums` a
    column per class.
    """

    rows: Array
    row_directions: Array
    level_sums: Floats
    level_keys: Floats
    level_order: Ints
    level_directions: Array
    class_sums: Floats
    running_sums: Floats
    bounds: Floats


class GrowingTree(NamedTuple):
    """The state of a tree during growth.

    `orders` has the training rows in each row order, and `row_nodes` the deepest node of every
    row. `details` has a row per node: the class weights and the node's prior weight, or the events.
    """

    cursor: Array
    nodes: Array
    details: Floats
    splits: Array
    level_directions: Array
    orders: Array
    held_out_rows: Array
    row_nodes: Array
