"""The result of a generator of classification problems."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.types import Floats
from ..._rlang.containers import S3Object


class ClassificationProblem(S3Object):
    """Simulated points and their classes: a dict with the keys "x" and "classes".

    `base.as_data_frame` converts it to a data frame with the columns "x.1", "x.2" and so on, and
    "classes".

    Parameters
    ----------
    fields : mapping
        The matrix "x" and the factor "classes".
    r_class : sequence of str
        R's classes of the object.
    """

    _draws_on_device = True

    @property
    def x(self) -> Floats | pd.DataFrame:
        """The points, with a row for each."""
        return self["x"]

    @property
    def classes(self) -> pd.Categorical:
        """The class of each point, from "1"."""
        return self["classes"]

    def plot(self, ax: Any = None, **pars: Any) -> Any:
        """Draw the points in the colors of their classes, by pairs of columns if there are more.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            The axes for a problem with two columns. The default is the next panel of
            `pysml.r.graphics`.
        **pars
            Graphical parameters, such as `pch` and `main`.

        Returns
        -------
        matplotlib.axes.Axes or None
            The axes, or None for a matrix of plots.
        """
        from ..graphics import pairs
        from ..graphics._model_axes import resolve_axes
        from ..graphics._primitives import draw_series
        from ..graphics._style import Style

        points, pars = np.asarray(self.x), {"col": self.classes.codes + 1} | pars
        if points.shape[1] > 2:
            pairs(points, **pars)
            return None
        x, y = points.T
        style = Style.from_call("plot", {"pars": pars}).add_defaults(type="p")
        ax = resolve_axes(ax, style, x, y)
        draw_series(ax, x, y, style)
        return ax
