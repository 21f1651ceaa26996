"""The methods "rpart", "rpart2" and "rpart1SE"."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...._core.deviations import report_deviation
from ...._core.errors import InputError
from ...._core.factor import Factor, collate_values
from ...._core.random.random_state import get_shared_rng
from ...._core.types import Floats, Ints
from ....tree.cart.cross_validation import assign_folds
from ....tree.cart.fitting import CartFit, fit_tree
from ....tree.cart.methods import ClassResponse, build_class_response, build_numeric_response
from ....tree.cart.parameters import MAX_DEPTH
from ....tree.cart.training_data import build_training_data
from ... import base, rpart
from ..._common.arguments import parse_options
from ...rpart._control import extract_parameters
from .._interface import (
    FULL_FORMULA,
    Candidate,
    GroupEvaluator,
    Method,
    Prediction,
    Sample,
    Settings,
    expand_grid,
    find_finite_matrix,
    get_outcome_values,
    to_overall_table,
)

_DEFAULT_FOLD_COUNT = 10


def _fit_tree(sample: Sample, settings: Settings, **control: Any) -> rpart.RPart:
    options = {name: value for name, value in settings.options.items() if name != "r_depth_pruning"}
    if control:
        options["control"] = parse_options("control", options.get("control")) | control
    return rpart.rpart(FULL_FORMULA, sample.to_frame(), sample.weights, **options)


class _RoutedTree(NamedTuple):
    """A tree whose `fit.row_nodes` belong to new rows, with the class probabilities by node."""

    fit: CartFit
    probabilities: Floats | None

    @classmethod
    def from_model(cls, model: rpart.RPart, x: pd.DataFrame) -> "_RoutedTree":
        nodes = model._route_rows(x, "pass", needs_offset=False)[0]
        return cls(replace(model._fit, row_nodes=nodes), model._probabilities)

    def prune_tree(self, cp: float) -> "_RoutedTree":
        fit = self.fit.prune_tree(cp)
        if self.probabilities is None:
            return _RoutedTree(fit, None)
        indices = self.fit.tree.find_numbers(fit.tree.nodes["number"])
        return _RoutedTree(fit, self.probabilities[indices])

    def predict_rows(self, settings: Settings) -> Prediction:
        nodes, table = self.fit.row_nodes, self.probabilities
        values = self.fit.tree.nodes["value"][nodes]
        if settings.classes is None:
            return Prediction(values)
        if not settings.with_probabilities or table is None:
            return Prediction(values.astype(np.int64))
        probabilities = settings.expand_probabilities(table, np.arange(table.shape[1]))
        return Prediction(values.astype(np.int64), probabilities[nodes])


def _grow_tree(sample: Sample, x: pd.DataFrame, settings: Settings, **control: Any) -> _RoutedTree:
    """Grow a tree to predict `x`, without the splits that cannot affect a prediction."""
    control |= {"xval": 0, "maxcompete": 0}
    training_x, test_x = find_finite_matrix(sample.x), find_finite_matrix(x)
    if training_x is not None and test_x is not None:
        control |= {"maxsurrogate": 0}  # only factors and missing values need surrogates
        has_options = sample.weights is not None or settings.options.keys() - {"r_depth_pruning"}
        if not has_options and np.ptp(get_outcome_values(sample.y)):
            return _grow_tree_on_arrays(sample, training_x, test_x, control)
    return _RoutedTree.from_model(_fit_tree(sample, settings, **control), x)


def _grow_tree_on_arrays(
    sample: Sample, x: Floats, test_x: Floats, control: dict[str, Any]
) -> _RoutedTree:
    y, weights, level_counts = sample.y, np.ones(len(x)), np.zeros(x.shape[1], np.int64)
    response = (
        build_class_response(y.codes, weights, int(y.codes.max()) + 1, None, None, "gini")
        if isinstance(y, Factor)
        else build_numeric_response(y, weights)
    )
    data = build_training_data(x.T, level_counts, level_counts, list(sample.x.columns), response)
    fit = fit_tree(data, extract_parameters(rpart.rpart_control(**control)), None)
    probabilities = None
    if isinstance(response, ClassResponse):
        probabilities = fit.tree.compute_probabilities(response.prior, response.sum_class_weights())
    return _RoutedTree(replace(fit, row_nodes=fit.tree.find_nodes(test_x)), probabilities)


def _list_subtrees(sample: Sample) -> tuple[Floats, Floats]:
    """Return the complexities and split counts of the full tree, which R grows without weights."""
    tree = _grow_tree(sample._replace(weights=None), sample.x[:1], Settings(None), cp=0)
    row_count = int(tree.fit.tree.nodes["row_count"][0])
    assign_folds(_DEFAULT_FOLD_COUNT, row_count, get_shared_rng())  # R draws unused folds
    return tree.fit.table[:, 0], tree.fit.table[:, 1]


class _Tree(Method):
    label = "CART"
    reserved_options, importance_options = ("method",), ("surrogates", "competes")
    uses_weights = handles_missing_values = True

    def get_fit_function(self) -> Callable[..., Any]:
        return rpart.rpart

    def predict_rows(self, model: Any, x: pd.DataFrame, settings: Settings) -> Prediction:
        return _RoutedTree.from_model(model, x).predict_rows(settings)

    def compute_importance(self, model: Any, **options: Any) -> pd.DataFrame:
        return _sum_improvements(model, **options)


def _sum_improvements(model: Any, surrogates: bool = False, competes: bool = True) -> pd.DataFrame:
    """Sum the improvements of each predictor's primary splits, and of the requested others."""
    inner, splits, totals = model.frame[model.frame["var"] != "<leaf>"], model.splits, {}
    if len(inner):
        counts = np.column_stack([np.ones(len(inner), int), inner[["ncompete", "nsurrogate"]]])
        is_counted = np.tile([True, competes, surrogates], len(inner)).repeat(counts.ravel())
        totals = splits["improve"][is_counted].groupby(level=0).sum().to_dict()
    names = dict.fromkeys([*collate_values(list(totals)), *model.ordered.index])
    return to_overall_table(pd.Series({name: totals.get(name, 0.0) for name in names}))


class _UnprunedTree(_Tree):
    """rpart with its default complexity. Despite the name "rpart1SE", R does not prune it."""

    uses_weights = False

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        return _fit_tree(sample._replace(weights=None), settings)


class _ComplexityTree(_Tree):
    parameter_labels = {"cp": "Complexity Parameter"}  # noqa: RUF012
    complexity_keys = ("-cp",)

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        complexities = _list_subtrees(sample)[0]
        if len(complexities) < length:
            return expand_grid(cp=base.seq(min(complexities), max(complexities), length_out=length))
        return expand_grid(cp=complexities[:length])

    def group_candidates(self, grid: pd.DataFrame) -> tuple[pd.DataFrame, list[Ints]]:
        return grid, [np.argsort(grid["cp"].to_numpy())]

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        return rpart.prune(_fit_tree(sample, settings, cp=0, xval=0), candidate["cp"])

    def prepare_resample(
        self, training: Sample, x: pd.DataFrame, grid: Sequence[Candidate], settings: Settings
    ) -> GroupEvaluator:
        def evaluate_group(group: Sequence[Candidate]) -> list[Prediction]:
            trees = [_grow_tree(training, x, settings, **group[0])]
            for candidate in group[1:]:
                trees.append(trees[-1].prune_tree(candidate["cp"]))
            return [tree.predict_rows(settings) for tree in trees]

        return evaluate_group


class _DepthTree(_Tree):
    parameter_labels = {"maxdepth": "Max Tree Depth"}  # noqa: RUF012
    complexity_keys = ("maxdepth",)
    extra_options = ("r_depth_pruning",)

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        counts = _list_subtrees(sample)[1]
        if not len(depths := counts[(counts > 0) & (counts <= MAX_DEPTH)]):
            raise InputError("The initial tree has no splits, so there is no default tuneGrid.")
        if len(depths) < length:
            print(
                f"note: only {len(depths)} possible values of the max tree depth from the initial "
                f"fit.\n Truncating the grid to {len(depths)} .\n"
            )
        return expand_grid(maxdepth=depths[:length])

    def group_candidates(self, grid: pd.DataFrame) -> tuple[pd.DataFrame, list[Ints]]:
        return grid, [np.argsort(-grid["maxdepth"].to_numpy())]

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        return _fit_tree(sample, settings, xval=0, **candidate)

    def prepare_resample(
        self, training: Sample, x: pd.DataFrame, grid: Sequence[Candidate], settings: Settings
    ) -> GroupEvaluator:
        def evaluate_group(group: Sequence[Candidate]) -> list[Prediction]:
            deepest, others = _grow_tree(training, x, settings, **group[0]), group[1:]
            if settings.options.get("r_depth_pruning"):
                trees = [_prune_to_split_count(deepest, other["maxdepth"]) for other in others]
            else:
                if others:
                    description = "R resamples a smaller maxdepth as a number of splits."
                    report_deviation(description, r_depth_pruning=True)
                trees = [_grow_tree(training, x, settings, **other) for other in others]
            return [tree.predict_rows(settings) for tree in (deepest, *trees)]

        return evaluate_group


def _prune_to_split_count(tree: _RoutedTree, split_count: float) -> _RoutedTree:
    complexities, counts = tree.fit.table[:, :2].T
    if len(counts) < 2:
        raise InputError("The tree has no splits, so R cannot interpolate its complexity table.")
    cp = np.interp(split_count, counts, complexities, right=0.99 * complexities.min())
    return tree.prune_tree(float(cp))


METHODS = {"rpart": _ComplexityTree(), "rpart1SE": _UnprunedTree(), "rpart2": _DepthTree()}
