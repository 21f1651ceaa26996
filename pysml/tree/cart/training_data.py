"""The validated predictors and response of a tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._core.jit.decorators import to_jit_array
from ..._core.types import Floats, Ints
from ..encoding import FeatureEncoder
from .methods import ClassResponse, RateResponse, Response
from .node_splitting import compute_risk
from .presorting import assign_row_orders
from .records import ROW_DTYPE, Criterion, Features

# With three or more classes, a node evaluates every subset of the levels of a factor.
MAX_MULTICLASS_LEVELS = 26
_MAX_MAGNITUDE = np.finfo(np.float64).max / 2  # a threshold is half the sum of two values


@dataclass(frozen=True)
class CartData:
    """The inputs of a fit. `ordered_level_counts` is 0 except for ordered factors."""

    features: Features
    ordered_level_counts: Ints
    response: Response

    @property
    def row_count(self) -> int:
        return self.features.x.shape[1]

    @property
    def class_count(self) -> int:
        return len(self.response.prior) if isinstance(self.response, ClassResponse) else 0

    @property
    def detail_count(self) -> int:
        """The number of columns of `GrowingTree.details`."""
        if self.class_count:
            return self.class_count + 1
        return int(isinstance(self.response, RateResponse))

    @cached_property
    def criterion(self) -> Criterion:
        """The criterion of the tree on all rows."""
        return self.response.build_criterion()

    def build_criterion(self, folds: Ints, fold: int) -> Criterion:
        """Return the criterion of `fold`. As in R, only the prior of a rate is estimated again."""
        if isinstance(self.response, RateResponse):
            return self.response.estimate_prior(self.criterion, folds != fold)
        return self.criterion

    @cached_property
    def root_risk(self) -> float:
        rows = np.arange(self.row_count, dtype=ROW_DTYPE)
        return compute_risk(self.criterion, rows, np.empty(self.detail_count))

    @cached_property
    def operations_per_row(self) -> float:
        """An upper estimate of the work to search a node, per row of the node."""
        level_counts = np.minimum(self.features.level_counts, MAX_MULTICLASS_LEVELS)
        per_feature = 2.0**level_counts / (level_counts + 1) if self.class_count > 2 else 1.0
        return float(np.sum(per_feature + self.features.level_counts)) * (1 + self.class_count / 4)


def count_levels(encoder: FeatureEncoder) -> tuple[Ints, Ints]:
    """Return the number of levels of each unordered factor, and of each ordered factor."""
    totals = [0 if factor is None else len(factor.levels) for factor in encoder.factors]
    return encoder.level_counts, totals - encoder.level_counts


def build_training_data(
    x: Floats,
    level_counts: Ints,
    ordered_level_counts: Ints,
    names: Sequence[str],
    response: Response,
    cost: Any = None,
    allow_infinite: bool = False,
) -> CartData:
    """Validate `x`, of shape (feature_count, row_count), and the `cost` of each feature."""
    x = to_jit_array(x, np.float64)
    magnitudes = np.maximum(x.max(axis=1), -x.min(axis=1))
    if not (magnitudes <= _MAX_MAGNITUDE).all():
        x = _replace_infinite_values(x, names, allow_infinite)
    has_missing = ~np.isfinite(magnitudes)
    input_validation.validate_magnitudes(response.weights[:, None], ["the weights"], power=2)
    costs = np.ones(len(x))
    if cost is not None:
        costs = np.array(input_validation.validate_positive_floats("cost", cost))
    if len(costs) != len(x):
        raise InputError(f"cost has {len(costs)} values, but there are {len(x)} predictors.")
    level_counts = to_jit_array(level_counts, np.int64)
    features = Features(x, level_counts, assign_row_orders(level_counts, has_missing), costs)
    data = CartData(features, ordered_level_counts, response)
    if data.class_count > 2:
        _validate_level_counts(features, names)
    return data


def _replace_infinite_values(x: Floats, names: Sequence[str], allow_infinite: bool) -> Floats:
    if (is_infinite := np.isinf(x)).any():
        if not allow_infinite:
            report_deviation("R fits infinite predictor values as missing.", allow_infinite=True)
            input_validation.validate_finite(x.T, names, allow_missing=True)
        x = np.where(is_infinite, np.nan, x)
    if (is_too_large := (np.abs(x) > _MAX_MAGNITUDE).any(axis=1)).any():
        raise InputError(
            f"The values of {quote_names(np.array(names)[is_too_large].tolist())} exceed "
            f"{_MAX_MAGNITUDE:.0e}, so a threshold would overflow. Rescale them."
        )
    return x


def _validate_level_counts(features: Features, names: Sequence[str]) -> None:
    for feature in np.flatnonzero(features.level_counts > MAX_MULTICLASS_LEVELS).tolist():
        column = features.x[feature]
        if (count := len(np.unique(column[~np.isnan(column)]))) > MAX_MULTICLASS_LEVELS:
            raise InputError(
                f"{names[feature]} has {count} levels. With more than two classes, every subset "
                f"of the levels is evaluated, and the limit is {MAX_MULTICLASS_LEVELS}. "
                "Merge levels, or make the factor ordered."
            )
