"""The kernel functions of `ksvm`, including those that the solver cannot evaluate itself."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any

import numpy as np

from ..._core import extended_sum
from ..._core.errors import InputError
from ..._core.types import Bools, Floats
from ..kernel_matrix import MAX_ROWS, compute_kernel_matrix
from ..kernels import LINEAR, POLYNOMIAL, RADIAL, SIGMOID, Kernel

_ENTRIES_PER_BLOCK = 2**16  # keeps the temporary arrays of one block in the L2 cache
_PRODUCT_BLOCK_ROWS = 192  # a multiple of the tile sizes of BLAS
_MAX_DIAGONAL_ERROR = 1e-12
# R rounds squared distances in kernel matrices and predictions, but not in training.
_DISTANCE_DECIMALS = 9
# Below these arguments, R replaces the Bessel kernel by its limit at 0.
_BESSEL_CUTOFF, _TRAINING_BESSEL_CUTOFF = 1e-4, 1e-6


@dataclass(frozen=True)
class KernelFunction:
    """A kernel, identified by the name of its kernlab constructor, such as "rbfdot".

    `parameters` has kernlab's names. The name "custom" selects `function`, which takes two vectors.
    """

    name: str
    parameters: Mapping[str, float] = field(default_factory=dict)
    function: Callable[[Floats, Floats], Any] | None = None

    def to_solver_kernel(self) -> Kernel | None:
        """Return the equivalent kernel of the solver, or None if it needs a kernel matrix."""
        values = self.parameters
        if self.name == "rbfdot":
            return Kernel(RADIAL, float(values["sigma"]))
        if self.name == "vanilladot":
            return Kernel(LINEAR)
        if self.name == "tanhdot":
            return Kernel(SIGMOID, float(values["scale"]), float(values["offset"]))
        if self.name == "polydot" and values["degree"] >= 0 and values["degree"] % 1 == 0:
            degree = int(values["degree"])
            return Kernel(POLYNOMIAL, float(values["scale"]), float(values["offset"]), degree)
        return None

    @property
    def is_coordinatewise(self) -> bool:
        """Whether the kernel is built from a sum or a product of one term per feature."""
        return self.name in ("anovadot", "splinedot")

    def distribute_degree(self) -> "KernelFunction":
        """Return the ANOVA kernel with which R predicts: it raises each term to `degree`."""
        sigma = self.parameters["sigma"] * self.parameters["degree"]
        return KernelFunction(self.name, {"sigma": sigma, "degree": 1.0})

    def compute_matrix(
        self, x: Floats, z: Floats, is_training: bool = False, skips_zeros: bool = False
    ) -> Floats:
        """Return the matrix of `K(x[i], z[j])`.

        `is_training` selects the rounding of R's solver. `skips_zeros` omits the terms of a
        coordinatewise kernel that R's solver omits if the data contain zeros.
        """
        if len(x) * len(z) > MAX_ROWS**2:
            raise InputError(
                f"The {self.name} kernel needs a matrix of {len(x):,} by {len(z):,} values, which "
                f"exceeds the limit of {MAX_ROWS:,} squared."
            )
        if (solver_kernel := self.to_solver_kernel()) is not None:
            return compute_kernel_matrix(solver_kernel, x, z)
        if self.function is not None:
            values = _evaluate_custom_kernel(self.function, x, z)
        elif self.is_coordinatewise:
            values = self._compute_coordinate_kernel(x, z, skips_zeros)
        else:
            values = self._compute_product_kernel(x, z, is_training)
        if not np.isfinite(values).all():
            raise InputError(
                f"The {self.name} kernel has infinite or undefined values. Scale the data, or "
                "change the kernel's parameters."
            )
        return values

    def _compute_product_kernel(self, x: Floats, z: Floats, is_training: bool) -> Floats:
        """Evaluate a kernel that depends only on inner products and norms."""
        values = compute_kernel_matrix(Kernel(LINEAR), x, z)
        x_norms, z_norms = _compute_squared_norms(x), _compute_squared_norms(z)
        parameters = self.parameters
        for rows in split_rows(len(x), len(z)):
            with np.errstate(all="ignore"):
                if self.name == "polydot":
                    bases = parameters["scale"] * values[rows] + parameters["offset"]
                    values[rows] = bases ** parameters["degree"]
                    continue
                squares = np.abs(x_norms[rows, None] + z_norms - 2 * values[rows])
                distances = np.sqrt(squares if is_training else squares.round(_DISTANCE_DECIMALS))
                arguments = parameters["sigma"] * distances
                if self.name == "laplacedot":
                    values[rows] = np.exp(-arguments)
                else:
                    cutoff = _TRAINING_BESSEL_CUTOFF if is_training else _BESSEL_CUTOFF
                    bases = _compute_normalized_bessel(arguments, parameters["order"], cutoff)
                    values[rows] = bases ** parameters["degree"]
        return values

    def _compute_coordinate_kernel(self, x: Floats, z: Floats, skips_zeros: bool) -> Floats:
        is_anova, z_columns = self.name == "anovadot", np.ascontiguousarray(z.T)
        combine = np.add if is_anova else np.multiply
        values = np.full((len(x), len(z)), float(combine.identity))
        with np.errstate(all="ignore"):
            for rows in split_rows(len(x), len(z)):
                masks: Any = _iterate_r_masks(x[rows], z, is_anova) if skips_zeros else repeat(True)
                for u, v, mask in zip(x[rows].T[:, :, None], z_columns, masks, strict=False):
                    if is_anova:
                        terms = np.exp(-self.parameters["sigma"] * (u - v) ** 2)
                    else:
                        terms = _compute_spline_factor(u, v)
                    combine(values[rows], terms, out=values[rows], where=mask)
            if is_anova:
                values **= self.parameters["degree"]
        return values


def compute_gaussian_diagonal(x: Floats, sigma: float) -> Floats:
    """Return the diagonal of a Gaussian kernel matrix, which is 1 up to R's rounding error.

    That error breaks the solver's ties, and so decides where it stops. R subtracts squared norms
    that it sums in extended precision from the inner products that BLAS computes.
    """
    x = np.ascontiguousarray(x)
    blocks = np.split(x, range(_PRODUCT_BLOCK_ROWS, len(x), _PRODUCT_BLOCK_ROWS))
    with np.errstate(all="ignore"):
        products = np.concatenate([(block @ block.T).diagonal() for block in blocks])
        halves = extended_sum.compute_column_sums((x * x).T) / 2
        exponents = 2 * sigma * (products - halves - halves)
    return 1 + np.where(np.abs(exponents) < _MAX_DIAGONAL_ERROR, exponents, 0)


def split_rows(row_count: int, column_count: int) -> list[slice]:
    """Divide the rows of a matrix into blocks with a bounded number of entries."""
    block_rows = max(_ENTRIES_PER_BLOCK // max(column_count, 1), 16)
    return [slice(start, start + block_rows) for start in range(0, row_count, block_rows)]


def _compute_squared_norms(x: Floats) -> Floats:
    """Sum in the order of the inner products, so that equal rows have a distance of exactly 0."""
    return np.cumsum(x * x, axis=1)[:, -1]


def _compute_normalized_bessel(arguments: Floats, order: float, cutoff: float) -> Floats:
    """Return `J(t) / t**order` for the Bessel function `J`, divided by its limit at `t = 0`."""
    from scipy import special

    bessel = special.j1(arguments) if order == 1 else special.jv(order, arguments)
    ratios = bessel * (2 / arguments) ** order * math.gamma(order + 1)
    return np.where(arguments < cutoff, 1.0, ratios)


def _iterate_r_masks(x: Floats, z: Floats, is_anova: bool) -> Iterator[Bools]:
    """Yield, for each feature, the pairs of rows whose term R's solver includes.

    An ANOVA term needs one nonzero value, and a nonzero value of each row at or after the feature.
    A spline term needs two nonzero values that follow equally many nonzero values.
    """
    x_nonzero, z_nonzero = (x != 0).T[:, :, None], (z != 0).T
    x_before, z_before = (np.cumsum(mask, axis=0) - mask for mask in (x_nonzero, z_nonzero))
    x_remains, z_remains = x_before < x_nonzero.sum(axis=0), z_before < z_nonzero.sum(axis=0)
    for k in range(x.shape[1]):
        if is_anova:
            yield (x_nonzero[k] | z_nonzero[k]) & x_remains[k] & z_remains[k]
        else:
            yield x_nonzero[k] & z_nonzero[k] & (x_before[k] == z_before[k])


def _compute_spline_factor(u: Floats, v: Floats) -> Floats:
    """Return the kernel of linear splines with infinitely many knots (Vapnik, 1998)."""
    product, minimum = u * v, np.minimum(u, v)
    square = minimum * minimum
    return 1 + product + product * minimum - (u + v) / 2 * square + square * minimum / 3


def _evaluate_custom_kernel(function: Callable[..., Any], x: Floats, z: Floats) -> Floats:
    """Call `function` on each pair of rows. If `x` is `z`, mirror the upper triangle."""
    values, is_symmetric = np.empty((len(x), len(z))), x is z
    for row, point in enumerate(x):
        start = row if is_symmetric else 0
        results = [np.ravel(function(point, other)) for other in z[start:]]
        if any(result.shape != (1,) or result.dtype.kind not in "biuf" for result in results):
            raise InputError("The kernel function must return one number for two vectors.")
        values[row, start:] = np.ravel(results)
        if is_symmetric:
            values[start:, row] = values[row, start:]
    return values
