"""The inputs of a random forest. Error messages use the argument names of R's randomForest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .._core.types import Array, Floats, Ints

MAX_LEVELS = 53  # R stores the levels of a split as the bits of a double


@dataclass(frozen=True)
class ForestData:
    """The training data, and optionally test data that are evaluated after every tree.

    `x` and `test_x` have shape (feature_count, row_count) and must be finite. `level_counts` is
    the number of levels of each unordered factor, whose values are zero-based codes, and 0 for
    every other feature. Ordered factors have R's one-based codes: see `features.ForestEncoding`.

    `y` and `test_y` are floats if `class_count` is 0, and zero-based class codes otherwise. If `y`
    is None, the forest is unsupervised: it separates `x` (class 0) from as many synthetic rows.

    `weights` are relative sampling probabilities. `strata` are zero-based codes, which default to
    the classes, and apply if `ForestParameters.sample_size` is a sequence.
    """

    x: Floats
    level_counts: Ints
    y: Array | None
    class_count: int = 0
    weights: Floats | None = None
    strata: Ints | None = None
    test_x: Floats | None = None
    test_y: Array | None = None
    feature_names: Sequence[str] | None = None  # for error messages


@dataclass(frozen=True)
class ForestParameters:
    """The settings of a forest, with R's argument in each comment. None selects R's default."""

    tree_count: int = 500  # ntree
    candidate_count: int | None = None  # mtry, from 1 to the number of features
    node_size: int | None = None  # nodesize: a node of at most this size is not split
    max_leaf_count: int | None = None  # maxnodes
    replace: bool = True  # replace
    sample_size: int | Sequence[int] | None = None  # sampsize; a sequence has one per stratum
    class_weights: Floats | None = None  # classwt, in the order of the class codes
    cutoffs: Floats | None = None  # cutoff, in the order of the class codes
    computes_importance: bool = False  # importance
    computes_local_importance: bool = False  # localImp, which implies importance
    permutation_count: int = 1  # nPerm; as in R, classification always permutes once
    proximity: Literal["all", "oob"] | None = None  # proximity and oob.prox
    corrects_bias: bool = False  # corr.bias, for regression
    keeps_trees: bool = True  # keep.forest
    keeps_in_bag_counts: bool = False  # keep.inbag
    # In a regression node without a positive gain, R can split at a threshold that no row is
    # below, and gives the empty leaf the response of an unrelated row. True reproduces that value.
    # False gives the leaf the mean of its parent. The splits and random draws are the same.
    reproduces_empty_leaves: bool = False
    # With three or more classes, R's local importance counts a change from one wrong class to
    # another as an increase in error. True reproduces that.
    counts_changes_between_wrong_classes: bool = False
