"""The outputs of a random forest fit."""

from dataclasses import dataclass

from .._core.types import Array, Floats, Ints
from .forest import Forest
from .parameters import ForestParameters


@dataclass(frozen=True)
class Evaluation:
    """The predictions for the out-of-bag rows or for the test rows.

    `predictions` are floats, bias-corrected on request, or zero-based class codes. A row that was
    never out of bag has NaN or -1. `tree_counts` is the number of trees that predicted each row.
    `votes` has shape (row_count, class_count), and is None for regression.

    `errors` has one entry per tree, for the forest up to that tree: the mean squared error, or a
    row of the overall error rate followed by the rate of each class. It is None without `test_y`.
    """

    predictions: Array
    tree_counts: Ints
    votes: Array | None
    errors: Floats | None


@dataclass(frozen=True)
class PermutationImportance:
    """The increase in each tree's out-of-bag error when a feature is permuted.

    `means` and their `standard_errors` (R's importanceSD) have shape (feature_count, 1) for
    regression. For classification they have one column per class and then the overall column.
    `local` has shape (feature_count, row_count), with NaN for a row that was never out of bag.
    """

    means: Floats
    standard_errors: Floats
    local: Floats | None


@dataclass(frozen=True)
class ForestFit:
    """A fitted forest and its diagnostics. A field that was not requested is None.

    In an unsupervised fit, `out_of_bag` has the real rows followed by the synthetic rows, and
    every other field has the real rows only.
    """

    parameters: ForestParameters  # with the defaults filled in
    forest: Forest | None
    out_of_bag: Evaluation
    test: Evaluation | None
    impurity_importance: Floats  # IncNodePurity or MeanDecreaseGini, of shape (feature_count,)
    permutation_importance: PermutationImportance | None
    proximity: Floats | None  # shape (row_count, row_count)
    test_proximity: Floats | None  # shape (test_count, test_count + row_count), with diagonal 1
    in_bag_counts: Array | None  # shape (row_count, tree_count)
    row_weights_by_class: Floats | None  # R's forest$pid
    response_mean: float  # 0 for classification
    # R's coefs. The corrected prediction is mean + intercept + slope * (prediction - mean).
    bias_coefficients: Floats | None
    empty_leaf_count: int  # the leaves whose value depends on `reproduces_empty_leaves`
