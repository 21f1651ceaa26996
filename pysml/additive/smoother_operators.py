"""Linear smoothers that are precomputed for fixed points and weights, so that a pass is cheap.

Call `set_weights` first. `smooth_sums` then takes the weighted sum of the responses at each
distinct point and returns the fitted values, and `predict` evaluates the most recent fit.
"""

import itertools
import math

import numpy as np

from .._core.errors import InputError
from .._core.jit.decorators import jit_entry
from .._core.types import Floats, Ints
from ..smoothers.banded import (
    ROW_LENGTH,
    WEIGHT,
    compute_partial_trace,
    evaluate_rows,
    factorize_rows,
    solve_penalized,
)
from ..smoothers.cubic_basis import compute_default_knot_count, fill_cubic_basis, fill_penalty
from ..smoothers.spar import (
    DF_TOLERANCE,
    SPAR_LIMITS,
    compute_lambda,
    is_df_attainable,
    search_spar,
    solve_spar,
)
from ..smoothers.spline import SplineCurve
from .loess_kd_tree import LoessKDTree

_SPAR_INTERVAL, _SPAR_TOLERANCE = (-1.5, 2.0), 1e-4  # those of package gam's search
# R's search matches df only approximately, which can prevent local scoring from converging. After
# as many searches as R's default number of iterations, df is matched exactly.
_MAX_APPROXIMATE_SEARCHES = 30
_MIN_EIGENVALUE_RATIO = 1e-7  # a local fit with a smaller one uses the pseudo-inverse
_PSEUDO_INVERSE_TOLERANCE = 100 * float(np.finfo(float).eps)
_MAX_BLOCK_ENTRIES = 2**17  # pairs of a vertex and a point that are processed at once


@jit_entry
def _solve_factorized(
    rows: Floats, first_columns: Ints, factor: Floats, sums: Floats, coef: Floats, out: Floats
) -> None:
    """Solve U' D U coef = X' sums with the `factor` of the penalized problem.

    `out` receives the fitted values. `coef` is padded with three zeros.
    """
    for k in range(len(coef)):
        coef[k] = 0.0
    for k in range(len(rows)):
        for j in range(4):
            coef[first_columns[k] + j] += rows[k, j] * sums[k]
    for k in range(len(factor)):
        for j in range(1, min(4, len(factor) - k)):
            coef[k + j] -= factor[k, j] * coef[k]
    for k in range(len(factor) - 1, -1, -1):
        coef[k] /= factor[k, WEIGHT]
        for j in range(1, 4):
            coef[k] -= factor[k, j] * coef[k + j]
    for k in range(len(rows)):
        out[k] = 0.0
        for j in range(4):
            out[k] += rows[k, j] * coef[first_columns[k] + j]


class SplineOperator:
    """A smoothing spline on package gam's knots, with the trace `df` or, if that is None, `spar`.

    R uses the last iterate of its search for `df` for prediction, and for the first pass after the
    weights change. If all smoothers of the model are splines (`is_homogeneous`), it uses the best
    iterate for the later passes.
    """

    def __init__(self, points: Floats, df: float | None, spar: float, is_homogeneous: bool) -> None:
        self._df, self._spar, self._is_homogeneous = df, spar, is_homogeneous
        self._search_count = 0
        n, self._start, self._width = len(points), float(points[0, 0]), float(np.ptp(points))
        unit_x = (points[:, 0] - self._start) / self._width
        # For 200 points, smooth.spline truncates the count to 99 and package gam does not.
        knot_count = compute_default_knot_count(n) + (n == 200)
        coef_count = knot_count + 2
        distinct_knots = unit_x[np.arange(knot_count) * (n - 1) // (knot_count - 1)]
        self._knots = np.concatenate([np.zeros(3), distinct_knots, np.ones(3)])
        self._rows, self._first_columns = np.zeros((n, ROW_LENGTH)), np.empty(n, np.int64)
        fill_cubic_basis(self._knots, unit_x, self._rows, self._first_columns)
        self._penalty = np.zeros((knot_count, ROW_LENGTH))
        fill_penalty(self._knots, self._penalty)
        self._reduced_rows, self._factor = np.empty((2, coef_count, ROW_LENGTH))
        self._coef, self._inverse = np.zeros(coef_count + 3), np.empty((coef_count, 4, 4))
        self._reduced_columns, self._buffer = np.arange(coef_count), np.empty((2, coef_count))

    def set_weights(self, weights: Floats) -> None:
        """Factorize the problem for `weights`, and search for the spar that gives `df`."""
        self._rows[:, WEIGHT], self._reduced_rows[:] = weights, 0.0
        factorize_rows(self._rows, self._first_columns, self._reduced_rows)
        stop = len(self._reduced_rows) - 3
        data_trace = compute_partial_trace(self._reduced_rows, 2, stop)
        self._trace_ratio = data_trace / compute_partial_trace(self._penalty, 2, stop)
        if not self._trace_ratio or np.count_nonzero(weights) < 4:
            raise InputError("too few of its distinct values have a positive weight.")
        if self._df is None:
            self._factorize_at_spar(self._spar)
        best_spar = None if self._df is None else self._match_df(self._df)
        self._prediction_lambda, self._pass_count = self._lambda, 0
        self._later_pass_spar = best_spar if self._is_homogeneous else None

    def _factorize_at_spar(self, spar: float) -> float:
        """Factorize the penalized problem, and return the trace of the smoother."""
        rows, solution = self._reduced_rows, (self._coef, self._inverse)
        self._lambda = compute_lambda(spar, self._trace_ratio)
        solve_penalized(rows, self._penalty, self._lambda, self._factor, *solution)
        self._trace = evaluate_rows(rows, self._reduced_columns, *solution, self._buffer)[1]
        return self._trace

    def _match_df(self, df: float) -> float:
        """Return the best spar for `df`. The factorization is left at the last iterate."""
        self._search_count += 1
        if self._search_count <= _MAX_APPROXIMATE_SEARCHES:
            spar, _ = search_spar(self._factorize_at_spar, df, _SPAR_INTERVAL, _SPAR_TOLERANCE)
            if abs(self._trace - df) <= DF_TOLERANCE * df:
                return spar
        max_df, min_df = map(self._factorize_at_spar, SPAR_LIMITS)
        if not is_df_attainable(df, min_df, max_df):
            raise InputError(
                f"its {len(self._rows)} distinct values allow a df of at most {max_df - 1:.3g}."
            )
        return solve_spar(self._factorize_at_spar, df, min_df, max_df)

    def compute_leverages(self) -> Floats:
        out = np.empty((2, len(self._rows)))
        evaluate_rows(self._rows, self._first_columns, self._coef, self._inverse, out)
        return out[1]

    def smooth_sums(self, response_sums: Floats) -> Floats:
        self._pass_count += 1
        if self._pass_count == 2 and self._later_pass_spar is not None:
            self._factorize_at_spar(self._later_pass_spar)
        self._response_sums = response_sums
        return self._solve_sums(self._factor, self._coef)

    def predict(self, x: Floats) -> Floats:
        factor, coef, inverse = map(np.zeros_like, (self._factor, self._coef, self._inverse))
        lambda_ = self._prediction_lambda
        solve_penalized(self._reduced_rows, self._penalty, lambda_, factor, coef, inverse)
        self._solve_sums(factor, coef)
        return SplineCurve(self._knots, coef[:-3], self._start, self._width)(x[:, 0])

    def _solve_sums(self, factor: Floats, coef: Floats) -> Floats:
        """Write the solution for the latest response sums to `coef`. Return the fitted values."""
        out = np.empty(len(self._rows))
        _solve_factorized(self._rows, self._first_columns, factor, self._response_sums, coef, out)
        return out


class LoessOperator:
    """Local polynomial fits at the vertices of a k-d tree, interpolated to the points.

    The variables are not rescaled. `is_homogeneous` is whether all smoothers of the model are
    loess, which changes how R rounds its limit on the size of the tree.
    """

    def __init__(self, points: Floats, span: float, degree: int, is_homogeneous: bool) -> None:
        n, d = points.shape
        neighbor_count, term_count = min(n, int(n * span)), math.comb(d + degree, d)
        if neighbor_count <= term_count:
            raise InputError(
                f"span = {span:g} includes {neighbor_count} of its {n} distinct points, too few "
                f"for a local polynomial of {term_count} terms. Increase span."
            )
        size_limit = 200 + 300 * (1 - 1 / math.log(max(n - 200, 3)))  # only small spans reach it
        max_size = math.ceil(size_limit) if is_homogeneous else int(size_limit)
        self._tree, self._degree = LoessKDTree(points, int(n * (span / 5)), max_size), degree
        self._coordinates, vertices = np.array(points.T, order="C"), self._tree.vertices
        self._neighbors = np.empty((len(vertices), neighbor_count), np.int64)
        self._tricube = np.empty((len(vertices), neighbor_count))
        self._block_size = max(_MAX_BLOCK_ENTRIES // n, 1)
        for start in range(0, len(vertices), self._block_size):
            block = slice(start, start + self._block_size)
            squared_distances = ((self._coordinates - vertices[block, :, None]) ** 2).sum(axis=1)
            order = np.argpartition(squared_distances, neighbor_count - 1)
            self._neighbors[block] = order[:, :neighbor_count]
            squared_distances = np.take_along_axis(squared_distances, self._neighbors[block], 1)
            squared_distances /= squared_distances[:, -1:] * max(span, 1)
            cube_root = 1 - squared_distances * np.sqrt(squared_distances)
            self._tricube[block] = cube_root * cube_root * cube_root
        self._interpolation = self._tree.build_interpolation_matrix(points)

    def set_weights(self, weights: Floats) -> None:
        """Compute the maps from each vertex's neighboring sums to its value and gradient."""
        (vertex_count, neighbor_count), d = self._neighbors.shape, len(self._coordinates)
        self._weights, self._influence = weights, np.empty((vertex_count, d + 1, neighbor_count))
        pairs = list(itertools.combinations_with_replacement(range(d), 2)) * (self._degree - 1)
        for start in range(0, vertex_count, self._block_size):
            block = slice(start, start + self._block_size)
            neighbors, tricube = self._neighbors[block], self._tricube[block]
            vertex_coordinates = self._tree.vertices[block].T
            offsets = [
                values[neighbors] - centers[:, None]
                for values, centers in zip(self._coordinates, vertex_coordinates, strict=True)
            ]
            products = [offsets[i] * offsets[j] for i, j in pairs]
            designs = np.stack([np.ones(neighbors.shape), *offsets, *products], axis=1)
            local_weights = tricube * weights[neighbors]
            if not (local_weights > 0).any(axis=1).all():
                raise InputError(
                    "a neighborhood contains only tied points or rows of zero weight. Increase "
                    "span."
                )
            solutions = _compute_solution_rows(designs, local_weights, d + 1)
            self._influence[block] = solutions * tricube[:, None]

    def compute_leverages(self) -> Floats:
        component_count, diagonal = self._influence.shape[1], np.zeros(len(self._weights))
        interpolation, dense_influence = self._interpolation.tocsc(), np.zeros(len(self._weights))
        for column, (start, stop) in enumerate(itertools.pairwise(interpolation.indptr)):
            vertex, component = divmod(column, component_count)
            rows = interpolation.indices[start:stop]
            dense_influence[self._neighbors[vertex]] = self._influence[vertex, component]
            np.add.at(diagonal, rows, interpolation.data[start:stop] * dense_influence[rows])
            dense_influence[self._neighbors[vertex]] = 0.0
        return diagonal * self._weights

    def smooth_sums(self, response_sums: Floats) -> Floats:
        self._vertex_values = (self._influence @ response_sums[self._neighbors][:, :, None]).ravel()
        return self._interpolation @ self._vertex_values

    def predict(self, x: Floats) -> Floats:
        return self._tree.build_interpolation_matrix(x) @ self._vertex_values


def _compute_solution_rows(designs: Floats, weights: Floats, row_count: int) -> Floats:
    """Return the first `row_count` rows of (X'WX)^-1 X' for each X' in the stack `designs`.

    As in R, a singular fit uses the pseudo-inverse.
    """
    gram = (designs * weights[:, None]) @ designs.transpose(0, 2, 1)
    norms = np.sqrt(np.diagonal(gram, axis1=1, axis2=2))[:, :, None].copy()
    norms[norms == 0] = 1.0
    eigenvalues, eigenvectors = np.linalg.eigh(gram / norms / norms.transpose(0, 2, 1))
    is_ill_conditioned = eigenvalues[:, 0] < _MIN_EIGENVALUE_RATIO * eigenvalues[:, -1]
    eigenvalues[is_ill_conditioned] = 1.0
    eigenvectors /= norms
    scaled_rows = eigenvectors[:, :row_count] / eigenvalues[:, None]
    out = scaled_rows @ eigenvectors.transpose(0, 2, 1) @ designs
    for k in np.flatnonzero(is_ill_conditioned):
        root_weights = np.sqrt(weights[k])
        scaled_design = (designs[k] * root_weights / norms[k]).T
        inverse = np.linalg.pinv(scaled_design, _PSEUDO_INVERSE_TOLERANCE) / norms[k]
        out[k] = inverse[:row_count] / np.where(root_weights > 0, root_weights, np.inf)
    return out
