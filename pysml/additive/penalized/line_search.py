"""The quadratic model of a score, and backtracking along its descent directions.

See Nocedal and Wright (2006), Numerical Optimization: section 3.1 for backtracking, 3.4 for the
eigenvalue modification of the Hessian, and 4.1 for the ratio of actual to predicted reduction.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from ..._core.types import Bools, Floats
from .criteria import Point

_EPS = float(np.finfo(float).eps)


class QuadraticModel:
    """The model m(s) = g's + s'Hs / 2 of the change of the score from `point`.

    Newton steps move only the parameters that `is_active` flags, by default all.
    """

    def __init__(self, point: Point, is_active: Bools | None = None) -> None:
        self.point = point
        self.gradient, self.hessian = point.derivatives
        self.active_index = slice(None) if is_active is None else is_active
        block = self.hessian[self.active_index][:, self.active_index]
        self.eigenvalues, self._eigenvectors, _ = lapack.dsyevd(block)

    @property
    def curvature_floor(self) -> float:
        """The smallest eigenvalue that is distinguishable from rounding error."""
        return max(float(np.abs(self.eigenvalues).max()) * _EPS**0.7, 1e-300)

    @property
    def is_convex(self) -> bool:
        return bool(self.eigenvalues[0] >= self.curvature_floor)

    @property
    def has_negative_curvature(self) -> bool:
        """Whether an eigenvalue is clearly negative, so that `point` is not near a minimum."""
        scale = (
            abs(self.eigenvalues[-1]) if len(self.eigenvalues) > 1 else self.point.score_magnitude
        )
        return bool(self.eigenvalues[0] < -scale * _EPS**0.5)

    def compute_newton_step(self, floor: float = 0.0) -> Floats:
        """Minimize the model with each eigenvalue e replaced by max(|e|, `floor`)."""
        coordinates = -(self.gradient[self.active_index] @ self._eigenvectors)
        step = np.zeros(len(self.gradient))
        curvatures = np.maximum(np.abs(self.eigenvalues), floor)
        step[self.active_index] = self._eigenvectors @ (coordinates / curvatures)
        return step

    def compute_descent_step(self) -> Floats:
        """Scale the negative gradient so that its largest component is 1."""
        return -self.gradient / (np.abs(self.gradient).max() or 1.0)

    def predict_change(self, step: Floats) -> float:
        return float(step @ (self.gradient + self.hessian @ step / 2))


class Trial(NamedTuple):
    """A step from a model's point, and the point that it reaches."""

    model: QuadraticModel
    step: Floats
    point: Point

    @property
    def is_descent(self) -> bool:
        return self.point.score < self.model.point.score

    def measure_model_error(self, resolution: float) -> float:
        """Compute the relative error of the predicted change, damped below `resolution`."""
        actual = self.point.score - self.model.point.score
        predicted = self.model.predict_change(self.step)
        scale = max(abs(actual), abs(predicted)) + resolution
        return abs(predicted - actual) / scale if scale else math.inf


def generate_trials(model: QuadraticModel, step: Floats, trial_count: int) -> Iterator[Trial]:
    """Lazily evaluate `step`, `step` / 2, `step` / 4 and so on, `trial_count` times."""
    for halving_count in range(trial_count):
        halved_step = step / 2**halving_count
        yield Trial(model, halved_step, model.point.take_step(halved_step))


def limit_step(step: Floats, max_component: float) -> Floats:
    """Scale `step` down so that no component exceeds `max_component` in magnitude."""
    return step * (max_component / max(np.abs(step).max(), max_component))
