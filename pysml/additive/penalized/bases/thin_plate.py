"""The basis "tp": thin plate regression splines (Wood 2003), in mgcv's parameterization."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import lapack

from ...._core import input_validation
from ...._core.errors import InputError
from ...._core.jit.decorators import jit_entry
from ...._core.number_format import format_number
from ...._core.random.random_state import RRandomState
from ...._core.types import Floats, Ints
from ....formula.values import Value, to_numeric
from ..basis import MAX_COLUMNS, SIGN_TOLERANCE, Basis, BasisFunctions
from ..lanczos import compute_leading_eigenpairs
from ..piecewise_polynomial import PiecewisePolynomial
from .basis_type import MAX_ORDER, BasisType, Orders
from .validation import reject_r_feature, validate_distinct_count, validate_r_column_count

if TYPE_CHECKING:
    from ....io.r_fields import RModelFields

_MAX_DEFAULT_KNOTS, _MAX_USER_KNOTS = 2000, 10_000
_DEFAULT_PENALTY_RANKS = (8, 27, 100)  # for one, two, and three or more variables
_BLOCK_ENTRIES = 2**16
_RANK_TOLERANCE = 1e-12  # for monomials of variables with a range of 1
_WITHOUT_NULL_SPACE = "thin plate spline without its polynomials, m = c(2, 0)"


class ThinPlateSpline(BasisType):
    """An isotropic spline whose order is that of the penalized derivatives.

    "ts" differs only in its penalty.
    """

    name = "tp"
    r_classes = MappingProxyType({"tprs.smooth": "tp", "ts.smooth": "ts"})
    is_multivariate = True
    needs_tensor_reparameterization = True

    def resolve_orders(self, orders: Orders, variable_count: int) -> Orders:
        if orders[1:] == (0,):
            raise InputError(f"pysml does not support mgcv's {_WITHOUT_NULL_SPACE}")
        return (_resolve_order(orders[0] if orders else 0, variable_count),)

    def get_minimum_k(self, orders: Orders, variable_count: int) -> int:
        return _count_monomials(orders[0], variable_count) + 1

    def get_default_k(self, orders: Orders, variable_count: int) -> int:
        rank = _DEFAULT_PENALTY_RANKS[min(variable_count, 3) - 1]
        k = _count_monomials(orders[0], variable_count) + rank
        return input_validation.validate_integer("k", k, maximum=MAX_COLUMNS)

    def get_highest_power(self, orders: Orders, variable_count: int) -> int:
        return max(2 * orders[0] - variable_count, orders[0])

    def build_basis(
        self, variables: Sequence[Value], k: int, orders: Orders, knots: Floats | None
    ) -> tuple[Basis, Floats]:
        columns = [to_numeric(value) for value in variables]
        shift = np.array([column.sum() / len(column) for column in columns])
        points = (np.column_stack(columns) if len(columns) > 1 else columns[0][:, None]) - shift
        knots = _select_knots(points) if knots is None else _find_distinct_rows(knots - shift)
        validate_distinct_count(len(knots) if (knots[0] != knots).any(axis=0).all() else 1, k)
        if len(knots) > _MAX_USER_KNOTS:
            raise InputError(f"it has more than {_MAX_USER_KNOTS:,} knots.")
        if len(columns) > 1:
            _validate_unisolvent_knots(knots, orders[0])
        basis = _build_truncated_basis(knots, shift, k, orders[0])
        raw_matrix = basis.functions(variables)
        scales = np.sqrt(len(raw_matrix) / np.einsum("ij,ij->j", raw_matrix, raw_matrix))
        return basis.reparameterize_columns(np.diag(scales)), raw_matrix

    def read_r_basis(self, fields: "RModelFields", templates: Sequence[Value]) -> Basis:
        dimension = len(templates)
        if "drop.null" in fields and fields.read_number("drop.null"):
            reject_r_feature(fields, _WITHOUT_NULL_SPACE)
        order = _resolve_order(fields.read_numbers("p.order", require_finite=False)[0], dimension)
        if order > MAX_ORDER:
            fields.raise_conversion_error(f"its order m = {order} is above {MAX_ORDER}")
        knots = fields.read_matrix("Xu", (None, dimension))
        monomial_count = _count_monomials(order, dimension)
        # `UZ` has a row for the radial function of each knot, and then one for each monomial.
        mapping = fields.read_matrix("UZ", (len(knots) + monomial_count, None))
        radial_count = validate_r_column_count(fields, mapping.shape[1]) - monomial_count
        if radial_count < 1 or mapping[: len(knots), radial_count:].any():
            fields.raise_conversion_error("its field 'UZ' does not end with the polynomials")
        weights = mapping[: len(knots), :radial_count]
        functions = _build_functions(knots, weights, fields.read_numbers("shift", dimension), order)
        transform = np.vstack([np.eye(radial_count, mapping.shape[1]), mapping[len(knots) :]])
        return Basis(functions, transform, (), (), monomial_count)


@dataclass(frozen=True)
class RadialFunctions:
    """A sum of radial functions for each column of `weights`, followed by the monomials."""

    knots: Floats
    weights: Floats
    shift: Floats
    order: int

    def __call__(self, variables: Sequence[Value]) -> Floats:
        points = np.column_stack([to_numeric(value) for value in variables]) - self.shift
        blocks = np.array_split(points, len(points) * len(self.knots) // _BLOCK_ENTRIES + 1)
        sums = [_evaluate_radial(block, self.knots, self.order) @ self.weights for block in blocks]
        return np.hstack([np.vstack(sums), _evaluate_monomials(points, self.order)])


def _resolve_order(order: float, dimension: int) -> int:
    """Return `order` if the spline exists, which needs 2 * order > dimension, else the default."""
    return int(order) if 2 * order > dimension else (dimension + 3) // 2


def _count_monomials(order: int, dimension: int) -> int:
    return math.comb(order + dimension - 1, dimension)


def _evaluate_monomials(points: Floats, order: int) -> Floats:
    """Evaluate all monomials of degree below `order`. The first variable's power varies fastest."""
    if order == 2:
        return np.column_stack([np.ones(len(points)), points])
    axes = range(points.shape[1])
    monomials = itertools.chain.from_iterable(
        itertools.combinations_with_replacement(axes, degree) for degree in range(order)
    )
    powers = sorted([monomial.count(axis) for axis in reversed(axes)] for monomial in monomials)
    return np.column_stack([np.prod(points ** np.array(row[::-1]), axis=1) for row in powers])


def _validate_unisolvent_knots(knots: Floats, order: int) -> None:
    """Raise an InputError unless `knots` determine the unpenalized polynomials."""
    monomials = _evaluate_monomials((knots - knots.mean(axis=0)) / np.ptp(knots, axis=0), order)
    if np.linalg.matrix_rank(monomials, _RANK_TOLERANCE * len(knots) ** 0.5) < monomials.shape[1]:
        raise InputError(
            f"its variables are collinear, or satisfy a polynomial of degree below m = {order}, so "
            "the thin plate spline is not defined. Remove a variable."
        )


def _evaluate_radial(points: Floats, knots: Floats, order: int) -> Floats:
    """Evaluate the radial function of each knot at each row of `points`."""
    from scipy.spatial.distance import cdist

    dimension, squared_distances = knots.shape[1], cdist(points, knots, "sqeuclidean")
    normalizer = math.pi ** (dimension / 2) * math.factorial(order - 1) * 4**order
    if dimension % 2:
        values = np.sqrt(squared_distances) * (math.gamma(dimension / 2 - order) / normalizer)
    else:
        values = np.log(np.maximum(squared_distances, 1e-300))
        sign = (-1) ** (order + 1 + dimension // 2)
        values *= sign / normalizer / math.factorial(order - dimension // 2)
    for _ in range(order - (dimension + 1) // 2):
        values *= squared_distances
    return values


@jit_entry
def _fill_cubic_coefficients(knots: Floats, weights: Floats, out: Floats) -> None:
    """Write the weighted sums of |x - knot|^3 / 12, then 1 and x, to `out` as piecewise cubics.

    Only the third derivative is discontinuous at a knot.
    """
    sum_count = weights.shape[1]
    out[0, :, :] = 0.0
    for i in range(len(knots)):
        distance = knots[i] - knots[0]
        for j in range(sum_count):
            out[0, 0, j] += weights[i, j] * distance**3 / 12
            out[0, 1, j] -= weights[i, j] * distance**2 / 4
    out[0, 0, sum_count], out[0, 0, sum_count + 1], out[0, 1, sum_count + 1] = 1.0, knots[0], 1.0
    for i in range(len(knots)):
        h, left, right = knots[i] - knots[max(i - 1, 0)], out[i], out[i + 1]
        for j in range(sum_count + 2):
            right[0, j] = left[0, j] + h * (left[1, j] + h * (left[2, j] + h * left[3, j]))
            right[1, j] = left[1, j] + h * (2 * left[2, j] + 3 * h * left[3, j])
            right[2, j] = left[2, j] + 3 * h * left[3, j]
            right[3, j] = left[3, j] + (weights[i, j] / 6 if j < sum_count else 0.0)
    out[len(knots), 2:, :] = 0.0


@lru_cache(maxsize=8)
def _sample_knot_indices(distinct_count: int) -> Ints:
    """Sample with seed 1, independently of the user's generator, as mgcv does."""
    return np.sort(RRandomState(1).draw_sample(distinct_count, _MAX_DEFAULT_KNOTS))


def _format_coordinate(value: float) -> str:
    return f"{value:.15g}" if 1e-3 <= abs(value) < 1e5 else format_number(value, 15)


def _find_distinct_rows(points: Floats) -> Floats:
    if points.shape[1] > 1:
        return np.unique(points, axis=0)
    ascending = np.sort(points[:, 0])
    is_new = ascending[1:] > ascending[:-1]
    return (ascending if is_new.all() else ascending[np.append(True, is_new)])[:, None]


def _select_knots(points: Floats) -> Floats:
    """Return the distinct rows of `points`, subsampled to at most `_MAX_DEFAULT_KNOTS`."""
    distinct = _find_distinct_rows(points)
    if len(distinct) <= _MAX_DEFAULT_KNOTS:
        return distinct
    indices = _sample_knot_indices(len(distinct))
    if points.shape[1] > 1:  # mgcv samples from the rows sorted by their string representation
        keys = ["*".join(map(_format_coordinate, row)) for row in distinct.tolist()]
        indices = np.sort(np.argsort(keys)[indices])
    return distinct[indices]


def _compute_orthogonal_complement(columns: Floats) -> tuple[Floats, bool]:
    """Compute an orthonormal complement of `columns`, by reflections onto the last coordinates.

    Also return whether a pivot was zero, so that rounding error determined a reflection's sign.
    """
    row_count, column_count = columns.shape
    reflectors = np.zeros((row_count, row_count), order="F")
    reflectors[:, :column_count], tau = lapack.dgeqrf(columns[::-1])[:2]
    complement = lapack.dorgqr(reflectors, tau)[0][::-1, : column_count - 1 : -1]
    return complement, bool(tau.min() < 1 + SIGN_TOLERANCE)


def _build_functions(knots: Floats, weights: Floats, shift: Floats, order: int) -> BasisFunctions:
    """Build `RadialFunctions`, or the equivalent piecewise cubics if they are cubic splines.

    `weights` has a row per knot, and must be orthogonal to the monomials at the knots.
    """
    if (knots.shape[1], order) != (1, 2):
        return RadialFunctions(knots, weights, shift, order)
    ascending = np.argsort(knots[:, 0], kind="stable")
    breaks, coefficients = knots[ascending, 0], np.empty((len(knots) + 1, 4, weights.shape[1] + 2))
    _fill_cubic_coefficients(breaks, weights[ascending], coefficients)
    return PiecewisePolynomial(breaks, coefficients, float(shift[0]))


def _build_truncated_basis(knots: Floats, shift: Floats, k: int, order: int) -> Basis:
    """Truncate the radial functions of `knots` to the `k` leading eigenvectors of their matrix."""
    if len(knots) == k:
        eigenvectors, energy = np.eye(k), _evaluate_radial(knots, knots, order)
    else:
        is_cubic = (knots.shape[1], order) == (1, 2)
        matrix = (
            np.ascontiguousarray(knots.T) if is_cubic else _evaluate_radial(knots, knots, order)
        )
        eigenvalues, eigenvectors = compute_leading_eigenpairs(matrix, k)
        energy = np.diag(eigenvalues)
    constraints = eigenvectors @ _evaluate_monomials(knots, order)
    complement, has_arbitrary_sign = _compute_orthogonal_complement(constraints)
    rank, penalty = complement.shape[1], np.zeros((k, k))
    penalty[:rank, :rank] = complement.T @ energy @ complement
    functions = _build_functions(knots, eigenvectors.T @ complement, shift, order)
    basis = Basis.from_penalty(functions, penalty, k - rank)
    return replace(basis, has_arbitrary_sign=has_arbitrary_sign)


BASIS_TYPE = ThinPlateSpline()
