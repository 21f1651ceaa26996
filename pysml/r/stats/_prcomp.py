"""Principal component analysis."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.extended_sum import compute_column_means, compute_column_sums
from ..._core.html_display import render_html
from ..._core.input_validation import validate_integer, validate_magnitudes
from ..._core.types import Floats
from ..._rlang.atomic import Atomic
from ..._rlang.vector_tools import to_flag
from ...unsupervised.principal_components import compute_principal_axes
from .. import base
from .._common.formatting import Printable
from .._common.vector_format import format_matrix, format_vector
from ..base._array_parts import get_grid
from ..base._linear_systems import to_numeric_matrix
from ._labels import get_labels, label_array, list_numbers

_IMPORTANCE_ROWS = ["Standard deviation", "Proportion of Variance", "Cumulative Proportion"]


class PrComp(Printable):
    """Principal components, as returned by `prcomp`.

    Attributes
    ----------
    sdev : ndarray
        The standard deviation of every component.
    """

    _multivariate_kind = "prcomp"

    def __init__(self, matrix: Atomic, has_center: bool, has_scale: bool, rank: int | None) -> None:
        points = get_grid(matrix)
        self._row_names, self._column_names = get_labels(matrix, 0), get_labels(matrix, 1)
        self._center = compute_column_means(points) if has_center else None
        self._scale: Floats | None = None
        if has_scale:
            validate_magnitudes(points, self._column_names or list_numbers(points.shape[1]))
            squares = compute_column_sums(self._standardize(points) ** 2)
            self._scale = np.sqrt(squares / max(len(points) - 1, 1))
            if not self._scale.all():
                raise InputError("x has a constant column, which scale_=True cannot rescale.")
        standardized = self._standardize(points)
        self.sdev, axes = compute_principal_axes(standardized)
        self._axes = axes[:, :rank]
        self._scores = standardized @ self._axes

    def _standardize(self, points: Floats) -> Floats:
        centered = points if self._center is None else points - self._center
        return centered if self._scale is None else centered / self._scale

    def _label_components(self, values: Floats, row_names: list[str] | None) -> pd.DataFrame:
        return label_array(values, row_names, list_numbers(values.shape[1], "PC"))

    @property
    def rotation(self) -> pd.DataFrame:
        """The loadings, with one row for each variable."""
        return self._label_components(self._axes, self._column_names)

    @property
    def x(self) -> pd.DataFrame:
        """The scores of the training rows."""
        return self._label_components(self._scores, self._row_names)

    @property
    def center(self) -> Any:
        """The value that is subtracted from each column, or False."""
        return False if self._center is None else label_array(self._center, self._column_names)

    @property
    def scale(self) -> Any:
        """The value by which each column is divided, or False."""
        return False if self._scale is None else label_array(self._scale, self._column_names)

    def predict(self, newdata: Any = None) -> pd.DataFrame:
        """Project rows on the components.

        Parameters
        ----------
        newdata : DataFrame or array-like, optional
            The rows, whose columns are matched by name if the training data had names. The
            default is the training data.

        Returns
        -------
        Matrix
            The scores.
        """
        if newdata is None:
            return self.x
        if self._column_names:
            if missing := [
                name for name in self._column_names if name not in getattr(newdata, "columns", ())
            ]:
                raise InputError(f"newdata lacks the columns {missing}.")
            newdata = newdata[self._column_names]
        matrix = to_numeric_matrix("newdata", newdata)
        if (points := get_grid(matrix)).shape[1] != len(self._axes):
            raise InputError(f"newdata must have {len(self._axes)} columns, not {points.shape[1]}.")
        return self._label_components(self._standardize(points) @ self._axes, get_labels(matrix, 0))

    def summary(self) -> "PrCompSummary":
        """Summarize the variance that the components explain.

        Returns
        -------
        PrCompSummary
            The table of importance.
        """
        return PrCompSummary(self.sdev, self._axes.shape[1])

    def _format_text(self) -> str:
        variable_count, component_count = self._axes.shape
        return (
            f"Standard deviations (1, .., p={len(self.sdev)}):\n{format_vector(self.sdev)}\n"
            f"Rotation (n x k) = ({variable_count} x {component_count}):\n"
            f"{format_matrix(self.rotation)}"
        )

    def _repr_html_(self) -> str:
        tables = {"Importance": self.summary().importance, "Rotation": self.rotation}
        return render_html("Principal components", {}, tables)


class PrCompSummary(Printable):
    """The variance that principal components explain.

    Attributes
    ----------
    sdev : ndarray
        The standard deviation of every component.
    """

    def __init__(self, sdev: Floats, rank: int) -> None:
        self.sdev, self._rank = sdev, rank

    @property
    def importance(self) -> pd.DataFrame:
        """The standard deviations, and the proportions of variance rounded to five decimals."""
        proportions = self.sdev**2 / (self.sdev**2).sum()
        rows = [self.sdev, base.round(proportions, 5), base.round(np.cumsum(proportions), 5)]
        names = list_numbers(self._rank, "PC") + [""] * (len(self.sdev) - self._rank)
        return label_array(np.array(rows), _IMPORTANCE_ROWS, names)

    def _format_text(self) -> str:
        count = len(self.sdev)
        selection = f"first k={self._rank} (out of {count}) " if self._rank < count else ""
        table = format_matrix(self.importance.iloc[:, : self._rank], digits=4)
        return f"Importance of {selection}components:\n{table}"

    def _repr_html_(self) -> str:
        return render_html("Importance of components", {}, {"": self.importance})


def prcomp(
    x: Any, *, center: bool = True, scale_: bool = False, rank_: int | None = None
) -> PrComp:
    """Compute the principal components of the columns.

    Parameters
    ----------
    x : DataFrame or array-like of shape (n, p)
        The numeric data.
    center : bool, default=True
        Whether to subtract the column means.
    scale_ : bool, default=False
        Whether to give each column unit variance.
    rank_ : int, optional
        The maximum number of components to keep.

    Returns
    -------
    PrComp
        The components. The sign of each is arbitrary, and is LAPACK's choice as in R.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> stats.prcomp(datasets.load("cats")[["Bwt", "Hwt"]], scale_=True).sdev.round(3)
    array([1.343, 0.443])
    """
    rank = None if rank_ is None else validate_integer("rank_", rank_, 1)
    return PrComp(
        to_numeric_matrix("x", x), to_flag("center", center), to_flag("scale_", scale_), rank
    )
