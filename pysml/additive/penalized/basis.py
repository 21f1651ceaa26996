"""A spline basis with its penalty matrices, and its linear reparameterizations."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..._core.jit.decorators import jit_entry, jit_fastmath
from ..._core.types import Floats
from ...formula.values import Value

BasisFunctions = Callable[[Sequence[Value]], Floats]
MAX_COLUMNS = 5000
SIGN_TOLERANCE = 1e-9  # relative magnitude below which rounding error determines a sign


@dataclass(frozen=True)
class Basis:
    """A basis whose model matrix is `functions(variables) @ transform`.

    Attributes
    ----------
    functions : callable
        Evaluates the raw matrix, which has one column per untransformed basis function.
    transform : ndarray
        Maps the coefficients of this basis to those of `functions`.
    penalties : tuple of ndarray
        The penalty matrices, each with its own smoothing parameter.
    ranks : tuple of int
        The rank of each penalty matrix.
    null_space_dimension : int
        The dimension of the null space that all penalties have in common.
    has_constant : bool
        Whether the basis spans the constant function, and so needs a sum-to-zero constraint.
    has_arbitrary_sign : bool
        Whether rounding error determined the sign of a Householder reflection. This happens with
        symmetric data, in R too.
    """

    functions: BasisFunctions
    transform: Floats
    penalties: tuple[Floats, ...]
    ranks: tuple[int, ...]
    null_space_dimension: int
    has_constant: bool = True
    has_arbitrary_sign: bool = False

    @classmethod
    def from_penalty(
        cls, functions: BasisFunctions, penalty: Floats, null_space_dimension: int
    ) -> "Basis":
        """Build an untransformed basis with a single penalty matrix."""
        rank = len(penalty) - null_space_dimension
        return cls(functions, np.eye(len(penalty)), (penalty,), (rank,), null_space_dimension)

    @property
    def column_count(self) -> int:
        return self.transform.shape[1]

    def __call__(self, variables: Sequence[Value]) -> Floats:
        return self.functions(variables) @ self.transform

    def reparameterize_columns(self, matrix: Floats) -> "Basis":
        """Multiply the columns by `matrix`, which removes any unpenalized functions first."""
        nullity = self.null_space_dimension - (len(matrix) - matrix.shape[1])
        return replace(
            self,
            transform=self.transform @ matrix,
            penalties=tuple(matrix.T @ penalty @ matrix for penalty in self.penalties),
            ranks=tuple(min(rank, matrix.shape[1]) for rank in self.ranks),
            null_space_dimension=max(nullity, 0),
        )

    def center_columns(self, raw_matrix: Floats) -> "Basis":
        """Constrain the columns to sum to zero over `raw_matrix`, by a Householder reflection."""
        if not self.has_constant:
            return self
        normal = (np.ones(len(raw_matrix)) @ raw_matrix) @ self.transform
        norm = math.sqrt(normal @ normal)
        has_arbitrary_sign = self.has_arbitrary_sign or abs(normal[0]) < SIGN_TOLERANCE * norm
        normal[0] += math.copysign(norm, normal[0])
        reflection = np.eye(len(normal)) - normal[:, None] * (normal * (2 / (normal @ normal)))
        centered = self.reparameterize_columns(reflection[:, 1:])
        return replace(centered, has_constant=False, has_arbitrary_sign=has_arbitrary_sign)

    def rescale_penalties(self, raw_matrix: Floats) -> tuple["Basis", list[float]]:
        """Scale each penalty's 1-norm to the squared infinity norm of the model matrix.

        Return the new basis and the divisor of each penalty. `transform` must be diagonal.
        """
        target = _compute_infinity_norm(raw_matrix, self.transform.diagonal().copy()) ** 2
        divisors = [float(np.abs(penalty).sum(axis=0).max()) / target for penalty in self.penalties]
        pairs = zip(self.penalties, divisors, strict=True)
        penalties = tuple(penalty / divisor for penalty, divisor in pairs)
        return replace(self, penalties=penalties), divisors

    def penalize_null_space(self) -> "Basis":
        """Add a penalty on the null space of the existing penalties (Marra and Wood 2011)."""
        null_space = np.linalg.eigh(sum(self.penalties))[1][:, : self.null_space_dimension]
        return replace(
            self,
            penalties=(*self.penalties, null_space @ null_space.T),
            ranks=(*self.ranks, self.null_space_dimension),
            null_space_dimension=0,
        )


@dataclass(frozen=True)
class FunctionsWithConstant:
    """The columns of `functions`, followed by a column of ones."""

    functions: BasisFunctions

    def __call__(self, variables: Sequence[Value]) -> Floats:
        columns = self.functions(variables)
        return np.column_stack([columns, np.ones(len(columns))])


@jit_fastmath
def _sum_absolute_products(row: Floats, scales: Floats) -> float:
    total = 0.0
    for j in range(len(row)):
        total += abs(row[j] * scales[j])
    return total


@jit_entry
def _compute_infinity_norm(matrix: Floats, column_scales: Floats) -> float:
    norm = 0.0
    for i in range(len(matrix)):
        norm = max(norm, _sum_absolute_products(matrix[i], column_scales))
    return norm
