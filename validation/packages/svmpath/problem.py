"""The SVM problem that a call of `svmpath` states, read and evaluated without pysml."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from pysml._core.types import Floats
from pysml._rlang.syntax import deparse

from ...core.call_translation import parse_constant_argument, parse_named_arguments
from ...core.case import Variables

# As in packages/svmpath.R: the penalties of the predictions, and the default of `lambda.min`.
LAMBDAS, LAMBDA_MIN = np.array([100, 10, 3, 1, 0.3, 0.1, 0.01, 0.001]), 1e-4
BREAKPOINT_ROW_COUNT = 5  # The number of new rows that are predicted at every step.


@dataclass(frozen=True)
class Solutions:
    """The decision functions (K (alpha * y) + alpha0) / lambda. `alpha` has a column for each."""

    lambdas: Floats
    alpha: Floats
    alpha0: Floats

    def interpolate(self, lambdas: Floats) -> "Solutions":
        """Interpolate linearly at `lambdas`. The stored penalties must decrease."""
        rows = np.vstack([self.alpha0, self.alpha])[:, ::-1]
        values = np.array([np.interp(lambdas, self.lambdas[::-1], row) for row in rows])
        return Solutions(lambdas, values[1:], values[0])

    def insert_midpoints(self) -> "Solutions":
        """Insert the mean of each two consecutive solutions between them."""
        rows = np.repeat(np.vstack([self.lambdas, self.alpha0, self.alpha]), 2, axis=1)
        values = (rows[:, 1:] + rows[:, :-1]) / 2
        return Solutions(values[0], values[2:], values[1])


@dataclass(frozen=True)
class PathProblem:
    """The training rows and the kernel. `parameter` is gamma if `is_radial`, or else the degree."""

    x: Floats
    y: Floats
    is_radial: bool
    parameter: float

    @classmethod
    def from_call(cls, call: str, variables: Variables) -> Self | None:
        """Read the problem, or return None if its kernel is not one of svmpath's own two."""
        arguments = parse_named_arguments(call)
        node = arguments.get("kernel.function")
        kernel = deparse(node).removeprefix("svmpath::") if node else "poly.kernel"
        parameter = (
            parse_constant_argument(call, "param.kernel") if "param.kernel" in arguments else 1
        )
        if kernel not in ("poly.kernel", "radial.kernel") or parameter is None:
            return None
        y = np.asarray(variables["y"], float).ravel()
        x = np.asarray(variables["x"], float).reshape(len(y), -1)
        return cls(x, y, kernel == "radial.kernel", float(parameter))

    @property
    def is_linear(self) -> bool:
        """Whether the kernel is the inner product."""
        return not self.is_radial and self.parameter == 1

    @cached_property
    def gram(self) -> Floats:
        """The kernel matrix of the training rows."""
        return self.compute_kernel(self.x)

    def compute_kernel(self, rows: Floats) -> Floats:
        """Return the kernel between `rows` and the training rows."""
        if self.is_radial:
            return np.exp(-self.parameter * cdist(rows, self.x, "sqeuclidean"))
        return rows @ self.x.T if self.is_linear else (1 + rows @ self.x.T) ** self.parameter

    def compute_decision_values(self, solutions: Solutions, kernel: Floats) -> Floats:
        """Return f for each row of `kernel`, with a column for each solution."""
        return (kernel @ (solutions.alpha * self.y[:, None]) + solutions.alpha0) / solutions.lambdas

    def compute_rounding_errors(self, solutions: Solutions, kernel: Floats) -> Floats:
        """Bound the rounding error of `compute_decision_values`, from its terms and the labels.

        Each addition rounds once, and a few more roundings are in the kernel and in alpha.
        """
        term_sums = np.abs(kernel) @ np.abs(solutions.alpha) + np.abs(solutions.alpha0)
        return (len(self.y) + 8) * np.finfo(float).eps * (1 + term_sums / solutions.lambdas)

    def compute_squared_norms(self, solutions: Solutions) -> Floats:
        """Return |w|^2 for each solution."""
        coefficients = solutions.alpha * self.y[:, None] / solutions.lambdas
        return np.maximum(np.sum(coefficients * (self.gram @ coefficients), axis=0), 0)
