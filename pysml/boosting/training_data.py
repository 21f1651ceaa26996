"""The encoded data of a gradient boosting fit, and the order in which its rows are processed."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .._core import extended_sum
from .._core.types import Floats, Ints
from .distributions import Distribution
from .losses import MULTINOMIAL, Response


@dataclass(frozen=True)
class BoostingData:
    """Training rows followed by validation rows. `x` has shape (feature_count, row_count)."""

    x: Floats
    level_counts: Ints
    y: Floats
    weights: Floats
    offset: Floats
    training_count: int
    output_count: int = 1
    times: Floats | None = None

    def select_rows(self, rows: Ints, training_count: int) -> "BoostingData":
        return BoostingData(
            self.x.take(rows, axis=1),
            self.level_counts,
            self.y[rows],
            self.weights[rows],
            self.offset[rows],
            training_count,
            self.output_count,
            None if self.times is None else self.times[rows],
        )

    @cached_property
    def has_tied_events(self) -> bool:
        """Whether an event has the same survival time as another row."""
        if self.times is None:
            return False
        _, time_indices, counts = np.unique(self.times, return_inverse=True, return_counts=True)
        return bool((counts[time_indices[self.y != 0]] > 1).any())

    def arrange_rows(
        self, distribution: Distribution, pools_ties: bool
    ) -> tuple["BoostingData", Ints]:
        """Return the data in R's working order with weights of mean 1, and the row permutation.

        The order determines which rows each bag contains.
        """
        order, n = np.arange(len(self.y)), self.training_count
        if self.times is not None and pools_ties and self.has_tied_events:
            # Sorting ties by their values makes the bags independent of the row order too.
            order = np.lexsort(
                (*self.x, self.offset, self.weights, self.y, -self.times, order >= n)
            )
            return self.select_rows(order, n).arrange_rows(distribution, False)[0], order
        scaled_data = replace(
            self, weights=self.weights * len(order) / extended_sum.compute_column_sums(self.weights)
        )
        if self.times is not None:
            order = np.lexsort((-self.times, order >= n))
        elif distribution.loss_code == MULTINOMIAL:
            # The first row of each class moves to the front, so that every class has a training
            # row even if it occurs only among the validation rows.
            first_rows = np.unique(self.y, return_index=True)[1]
            order = np.concatenate([first_rows, np.delete(order, first_rows)])
        else:
            return scaled_data, order
        return scaled_data.select_rows(order, n), order

    def compute_checksum(self) -> int:
        return zlib.crc32(np.concatenate([self.x.ravel(), self.y, self.weights, self.offset]).data)

    def to_response(self, distribution: Distribution, pools_ties: bool) -> Response:
        y, offset, times = np.array(self.y), np.array(self.offset), np.empty(0)
        if self.times is not None:
            times = np.array(self.times) if pools_ties else np.arange(len(y), 0.0, -1.0)
        loss_code, parameter = distribution.loss_code, distribution.parameter
        return Response(loss_code, parameter, bool(offset.any()), y, offset, self.weights, times)
