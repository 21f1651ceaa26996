"""The base class of the estimators that use gbm's grower."""

from collections.abc import Callable
from functools import partial

from .._core import input_validation
from .._core.estimator import declare_parameters
from .._core.types import Floats
from ..tree.encoding_estimator import EncodingEstimator
from .tree_builder import TreeBuilder


@declare_parameters
class TreeEstimator(EncodingEstimator):
    """An ensemble of least-squares trees."""

    max_leaf_nodes: int | None = 2
    min_samples_leaf: int = 1

    def _create_builder_factory(self) -> Callable[[Floats], TreeBuilder]:
        """Return a function of `x` that can be sent to a worker without the estimator."""
        max_splits = None
        if self.max_leaf_nodes is not None:
            max_splits = (
                input_validation.validate_integer("max_leaf_nodes", self.max_leaf_nodes, minimum=2)
                - 1
            )
        min_leaf_size = input_validation.validate_integer(
            "min_samples_leaf", self.min_samples_leaf, minimum=1
        )
        return partial(
            TreeBuilder,
            level_counts=self._level_counts,
            max_splits=max_splits,
            min_leaf_size=min_leaf_size,
        )
