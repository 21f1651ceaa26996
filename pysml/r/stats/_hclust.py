"""Hierarchical clustering."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.html_display import render_html
from ..._core.input_validation import match_option, validate_integer
from ..._core.types import Floats, Ints
from ..._rlang.vector_tools import to_numeric_vector
from ...unsupervised.hierarchical import LINKAGES, build_tree, cut_tree, list_leaves
from .._common.arguments import validate_model_type
from .._common.formatting import Printable
from ._distances import Dist
from ._labels import label_array

_MAX_DISTANCE = 1e140  # The linkages square distances and multiply them by cluster sizes.


class HClust(Printable):
    """A tree of clusters, as returned by `hclust`.

    Attributes
    ----------
    merge : ndarray of shape (n - 1, 2)
        The children of each merge: -i is the point i and +i the merge i, both counted from 1.
    height : ndarray of shape (n - 1,)
        The distance between the children of each merge.
    order : ndarray of shape (n,)
        The points from left to right in the dendrogram, counted from 1 as in `merge`.
    labels : ndarray of str or None
        The names of the points.
    method, dist_method : str
        The linkage, and the metric of the distances.
    """

    _multivariate_kind = "hclust"

    def __init__(self, merge: Ints, height: Floats, distances: Dist, method: str) -> None:
        self.merge, self.height, self.order = merge, height, list_leaves(merge) + 1
        self.labels = None if distances.Labels is None else np.array(distances.Labels, object)
        self.method, self.dist_method = method, distances.method

    def _list_properties(self) -> dict[str, Any]:
        distance = {"Distance": self.dist_method} if self.dist_method else {}
        return {"Cluster method": self.method, **distance, "Number of objects": len(self.order)}

    def _format_text(self) -> str:
        lines = (f"{label:17}: {value} \n" for label, value in self._list_properties().items())
        return f'\nCall:\nhclust(d = d, method = "{self.method}")\n\n{"".join(lines)}\n'

    def _repr_html_(self) -> str:
        return render_html("Hierarchical clustering", self._list_properties())


def hclust(d: Dist, method: str = "complete") -> HClust:
    """Merge the two nearest clusters until one remains.

    Parameters
    ----------
    d : Dist
        The distances, from `dist` or `as_dist`.
    method : str, default="complete"
        The linkage: "ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median"
        or "centroid".

    Returns
    -------
    HClust
        The tree.

    Examples
    --------
    >>> from pysml.r import base, stats
    >>> tree = stats.hclust(stats.dist([1, 4, 6]))
    >>> print(tree.height, stats.cutree(tree, 2))
    [2. 5.] [1 2 2]
    """
    distances = validate_model_type("hclust", Dist, d)
    linkage = match_option("method", "ward.D" if method == "ward" else method, LINKAGES)
    if (
        distances.Size < 2
        or not max(distances.values.max(), -distances.values.min()) < _MAX_DISTANCE
    ):
        raise InputError(
            "d must have at least 2 points, and no distance that is NA or above 1e140."
        )
    return HClust(*build_tree(distances.values, distances.Size, linkage), distances, linkage)


def cutree(tree: HClust, k: Any = None, h: Any = None) -> Any:
    """Cut a tree into clusters.

    Parameters
    ----------
    tree : HClust
        The result of `hclust`.
    k : int or array-like of int, optional
        The numbers of clusters.
    h : float or array-like, optional
        The heights of the cuts, if `k` is None.

    Returns
    -------
    ndarray, Series or Matrix
        Each point's cluster, numbered from 1 by first appearance, in one column for each cut.
    """
    tree = validate_model_type("cutree", HClust, tree)
    if k is None and (h is None or (np.diff(tree.height) < 0).any()):
        raise InputError("k is required, unless h is given and the heights of tree increase.")
    cuts = to_numeric_vector("k or h", h if k is None else k)
    if not len(cuts.values) or np.isnan(cuts.values).any():
        raise InputError("k or h must have at least one value, and none that is missing.")
    point_count, counts = len(tree.order), cuts.values
    if k is None:
        counts = point_count - np.searchsorted(tree.height, cuts.values, side="right")
    clusters = [
        cut_tree(tree.merge, validate_integer("k", np.trunc(count), 1, point_count)) + 1
        for count in counts
    ]
    labels = None if tree.labels is None else tree.labels.tolist()
    if len(clusters) == 1:
        return label_array(clusters[0], labels)
    return label_array(np.column_stack(clusters), labels, cuts.coerce("character").values.tolist())
