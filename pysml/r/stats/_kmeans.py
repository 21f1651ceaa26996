"""k-means clustering."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import ConvergenceWarning, InputError
from ..._core.html_display import render_html
from ..._core.input_validation import validate_integer, validate_magnitudes
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats
from ...unsupervised.kmeans import Partition, fit_kmeans, refine_partition, select_distinct_rows
from .._common.formatting import Printable
from .._common.vector_format import format_matrix, format_vector
from ..base._array_parts import get_grid
from ..base._linear_systems import to_numeric_matrix
from ._labels import Labels, get_labels, label_array, list_numbers

_COMPONENTS = """\
[1] "cluster"      "centers"      "totss"        "withinss"     "tot.withinss"
[6] "betweenss"    "size"         "iter"         "ifault"      \n"""


class KMeans(Printable):
    """A partition of the rows, as returned by `kmeans`.

    Attributes
    ----------
    size, withinss : ndarray
        The number of rows and the sum of squares of each cluster.
    totss, tot_withinss, betweenss : float
        The total sum of squares, and its parts within and between the clusters.
    iter : int
        The number of iterations, or `iter_max + 1` if they did not converge.
    """

    def __init__(
        self, partition: Partition, x: Floats, row_names: Labels, column_names: Labels
    ) -> None:
        self._labels, self._centers = partition.labels + 1, partition.centers
        self._row_names, self._column_names = row_names, column_names
        self.size, self.withinss = np.bincount(partition.labels), partition.sums_of_squares
        self.totss, self.tot_withinss = ((x - x.mean(axis=0)) ** 2).sum(), self.withinss.sum()
        self.betweenss, self.iter = self.totss - self.tot_withinss, partition.iteration_count

    @property
    def cluster(self) -> Any:
        """The cluster of each row, counted from 1, with the row names."""
        return label_array(self._labels, self._row_names)

    @property
    def centers(self) -> pd.DataFrame:
        """The mean of each cluster, as a row."""
        return label_array(self._centers, list_numbers(len(self.size)), self._column_names)

    def _format_text(self) -> str:
        sizes = ", ".join(map(str, self.size))
        percentage = 100 * self.betweenss / self.totss if self.totss else np.nan
        return (
            f"K-means clustering with {len(self.size)} clusters of sizes {sizes}\n\n"
            f"Cluster means:\n{format_matrix(self.centers)}\n"
            f"Clustering vector:\n{format_vector(self.cluster)}\n"
            f"Within cluster sum of squares by cluster:\n{format_vector(self.withinss)}"
            f" (between_SS / total_SS = {percentage:5.1f} %)\n\n"
            f"Available components:\n\n{_COMPONENTS}"
        )

    def _repr_html_(self) -> str:
        properties = {"Total sum of squares": self.totss, "Between clusters": self.betweenss}
        clusters = pd.DataFrame({"size": self.size, "withinss": self.withinss}, self.centers.index)
        return render_html(
            "K-means clustering", properties, {"Clusters": clusters, "Means": self.centers}
        )


def kmeans(x: Any, centers: Any, iter_max: int = 10, nstart: int = 1) -> KMeans:
    """Partition the rows by the algorithm of Hartigan and Wong.

    Parameters
    ----------
    x : array-like of shape (n, p)
        The points.
    centers : int or array-like of shape (k, p)
        The number of clusters, whose initial centers are random rows, or those centers.
    iter_max : int, default=10
        The maximum number of iterations. Reaching it issues a `ConvergenceWarning`.
    nstart : int, default=1
        The number of random starts.

    Returns
    -------
    KMeans
        The partition with the smallest sum of squares within the clusters.

    Examples
    --------
    >>> from pysml.r import base, stats
    >>> base.set_seed(1)
    >>> stats.kmeans([1, 2, 7, 9], 2).cluster
    array([1, 1, 2, 2])
    """
    matrix, initial = to_numeric_matrix("x", x), get_grid(to_numeric_matrix("centers", centers))
    points, max_iterations = get_grid(matrix), validate_integer("iter_max", iter_max, 1)
    if not (points.size and np.isfinite(points).all() and np.isfinite(initial).all()):
        raise InputError("x and centers must have values, and none that is missing or infinite.")
    validate_magnitudes(points, get_labels(matrix, 1) or list_numbers(points.shape[1]))
    if initial.size == 1:
        cluster_count = validate_integer("centers", np.trunc(initial.item()), 1)
        start_count = validate_integer("nstart", nstart, 1)
        partition = fit_kmeans(points, cluster_count, start_count, max_iterations, get_shared_rng())
    elif select_distinct_rows(initial).shape == (len(initial), points.shape[1]):
        partition = refine_partition(points, initial, max_iterations)
    else:
        raise InputError(f"centers must have distinct rows and {points.shape[1]} columns.")
    if not partition.is_converged:
        message = f"kmeans stopped before convergence, with iter_max={max_iterations}."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return KMeans(partition, points, get_labels(matrix, 0), get_labels(matrix, 1))
