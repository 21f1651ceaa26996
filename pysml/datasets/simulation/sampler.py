"""Matrices of draws in the order in which R fills them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..._core.random.random_state import RRandomState, lock_rng
from ..._core.types import Floats, Ints
from .row_draws import fill_cassini_cluster, fill_mixed_rows


class LabeledPoints(NamedTuple):
    """The rows of a classification problem, and their zero-based classes."""

    x: Floats
    classes: Ints

    @classmethod
    def from_blocks(cls, blocks: list[Floats]) -> "LabeledPoints":
        """Stack one block of rows for each class."""
        return cls(np.vstack(blocks), np.repeat(np.arange(len(blocks)), list(map(len, blocks))))


class Sampler:
    """Draws from `rng`. A matrix is filled by column, and has one parameter for each column."""

    def __init__(self, rng: RRandomState) -> None:
        self.rng = rng

    def draw_uniform(self, row_count: int, low: Any, high: Any) -> Floats:
        shape = np.broadcast_shapes(np.shape(low), np.shape(high))
        draws = self.rng.draw_uniform(row_count * int(np.prod(shape))).reshape(*shape, row_count).T
        return np.add(low, np.subtract(high, low) * draws)

    def draw_normal(self, row_count: int, mean: Any, sd: float = 1) -> Floats:
        """As in R, a standard deviation of 0 uses no random numbers."""
        shape = (*np.shape(mean), row_count)
        draws = self.rng.draw_normal(int(np.prod(shape))) if sd else np.zeros(shape)
        return np.add(mean, sd * draws.reshape(shape).T)

    def draw_mixed_rows(
        self, row_count: int, uniform_count: int, normal_count: int
    ) -> tuple[Floats, Floats]:
        """Return uniform and normal columns, which are drawn row by row."""
        rows = np.empty((row_count, uniform_count + normal_count))
        with lock_rng(self.rng):
            fill_mixed_rows(self.rng.state, uniform_count, rows)
        return rows[:, :uniform_count], rows[:, uniform_count:]

    def draw_cassini_cluster(self, row_count: int, side: int) -> Floats:
        points = np.empty((row_count, 2))
        with lock_rng(self.rng):
            fill_cassini_cluster(self.rng.state, side, points)
        return points

    def draw_halves(
        self,
        row_count: int,
        draw_first: Callable[[int], Floats],
        draw_second: Callable[[int], Floats],
    ) -> LabeledPoints:
        """Assign a random half of the rows, rounded down, to the second class, and draw both."""
        second_rows = self.rng.draw_sample(row_count, row_count // 2)
        classes = np.zeros(row_count, np.int64)
        classes[second_rows] = 1
        first = draw_first(row_count - len(second_rows))
        x = np.empty((row_count, first.shape[1]))
        x[classes == 0], x[second_rows] = first, draw_second(len(second_rows))
        return LabeledPoints(x, classes)
