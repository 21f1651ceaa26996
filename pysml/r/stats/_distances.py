"""Distances between the rows of a matrix."""

from typing import Any

import numpy as np

from ..._core.html_display import render_html
from ..._core.input_validation import match_option, validate_float
from ..._core.number_format import format_numbers
from ..._core.types import Floats
from ...unsupervised.distances import METRICS, compute_distances
from .._common.formatting import Printable, format_table
from ..base._array_parts import get_grid
from ..base._linear_systems import to_numeric_matrix
from ._labels import get_labels, label_array, list_numbers


class Dist(Printable):
    """The distances between all pairs of points. `numpy.asarray` gives `values`.

    Attributes
    ----------
    values : ndarray
        The distances of the pairs (0, 1), (0, 2) and so on, as in `scipy.spatial.distance.pdist`.
    Size : int
        The number of points.
    Labels : list of str or None
        The names of the points.
    method : str or None
        The metric.
    """

    def __init__(
        self, values: Floats, size: int, labels: list[str] | None, method: str | None
    ) -> None:
        self.values, self.Size, self.Labels, self.method = values, size, labels, method

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype, copy=copy)

    def to_matrix(self) -> Any:
        """Return the symmetric matrix of the distances, as R's `as.matrix` does.

        Returns
        -------
        Matrix
            The distances, labeled with `Labels`, or else with "1", "2" and so on.
        """
        from scipy.spatial.distance import squareform

        labels = self.Labels or list_numbers(self.Size)
        return label_array(squareform(self.values)[: self.Size, : self.Size], labels, labels)

    def _format_text(self) -> str:
        if self.Size < 2:
            return "dist(0)\n"
        labels, cells = self.Labels or list_numbers(self.Size), iter(format_numbers(self.values))
        columns = [
            [labels[k], *[""] * k, *(next(cells) for _ in range(k + 1, self.Size))]
            for k in range(self.Size - 1)
        ]
        width = max(len(cell) for column in columns for cell in column[1:])
        return format_table([[head.rjust(width), *rest] for head, *rest in columns], labels[1:])

    def _repr_html_(self) -> str:
        return render_html("Distances", {"Method": self.method}, {"": self.to_matrix()})


def dist(x: Any, method: str = "euclidean", *, p: float = 2) -> Dist:
    """Compute the distances between all pairs of rows.

    Parameters
    ----------
    x : array-like of shape (n, p)
        The points. A pair skips the columns in which its difference is missing, and its sum is
        scaled up to `p` columns.
    method : str, default="euclidean"
        The metric: "euclidean", "maximum", "manhattan", "canberra", "binary" or "minkowski".
    p : float, default=2
        The power of the Minkowski metric.

    Returns
    -------
    Dist
        The distances.

    Examples
    --------
    >>> from pysml.r import base, stats
    >>> stats.dist([1, 4, 6]).values
    array([3., 5., 2.])
    """
    metric, matrix = match_option("method", method, METRICS), to_numeric_matrix("x", x)
    points, power = get_grid(matrix), validate_float("p", p, minimum=np.finfo(float).tiny)
    return Dist(
        compute_distances(points, metric, power), len(points), get_labels(matrix, 0), metric
    )


def as_dist(m: Any) -> Dist:
    """Take the lower triangle of a matrix as distances.

    Parameters
    ----------
    m : array-like of shape (n, n)
        The matrix.

    Returns
    -------
    Dist
        The distances.
    """
    matrix = to_numeric_matrix("m", m, is_square=True)
    grid, labels = get_grid(matrix), get_labels(matrix, 0) or get_labels(matrix, 1)
    return Dist(grid.T[np.triu_indices(len(grid), 1)], len(grid), labels, None)


def distance_matrix(x: Any, method: str = "euclidean") -> Any:
    """Compute the distances between all pairs of rows, as R's `as.matrix(dist(x))`.

    Parameters
    ----------
    x : array-like of shape (n, p)
        The points. A pair skips the columns in which its difference is missing, and its sum is
        scaled up to `p` columns.
    method : str, default="euclidean"
        The metric: "euclidean", "maximum", "manhattan", "canberra", "binary" or "minkowski".

    Returns
    -------
    Matrix of shape (n, n)
        The distances, labeled with the row names of `x`, or else with "1", "2" and so on.
    """
    return dist(x, method).to_matrix()
