"""`margin`, `plot_margin` and `MDSplot`."""

from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import to_column
from ..._core.errors import InputError
from ...ensemble.diagnostics import compute_margins, scale_proximity
from ...formula.values import to_factor
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._model import RandomForest


@reject_unknown_arguments
def margin(x: RandomForest) -> pd.Series:
    """Compute each row's out-of-bag fraction of votes for its class, minus the best other class's.

    Parameters
    ----------
    x : RandomForest
        A classification forest.

    Returns
    -------
    pandas.Series
        The margins, labeled with the true classes as in R. A row without votes has NaN.

    Raises
    ------
    InputError
        If the model has no out-of-bag votes for a response.
    """
    model = validate_model_type("randomForest", RandomForest, x)
    votes, y = model._fit.out_of_bag.votes, model._data.y
    if votes is None or y is None or model._rows is None:
        raise InputError("margin requires a classification forest with out-of-bag votes.")
    return pd.Series(compute_margins(votes, y), np.array(model.classes, object)[y])


@reject_unknown_arguments
def plot_margin(x: pd.Series, sort: bool = True, ax: Any = None) -> Any:
    """Plot margins, in one color per class.

    Parameters
    ----------
    x : pandas.Series
        The result of `margin`.
    sort : bool, default=True
        Whether to plot them in increasing order.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is the next panel of `pysml.r.graphics`.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    from ...plots.forests import draw_class_points
    from ..graphics import panel

    if not isinstance(x, pd.Series):
        raise InputError(f"x must be the result of margin, not a {type(x).__name__}.")
    x = x.sort_values(kind="stable") if input_validation.validate_boolean("sort", sort) else x
    positions = np.arange(1.0, len(x) + 1)
    ax = draw_class_points(positions, x.to_numpy(), pd.Categorical(x.index), ax or panel())
    ax.set(xlabel="rank" if sort else "row", ylabel="margin")
    return ax


@reject_unknown_arguments
def MDSplot(rf: RandomForest, fac: Any, k: int = 2, ax: Any = None) -> SimpleNamespace:
    """Plot the first two coordinates of the classical scaling of one minus the proximity.

    Parameters
    ----------
    rf : RandomForest
        A model that was fitted with `proximity=True`.
    fac : array-like
        The group of each fitted row, which selects its color.
    k : int, default=2
        Number of coordinates to return, at least 2.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is the next panel of `pysml.r.graphics`.

    Returns
    -------
    types.SimpleNamespace
        The coordinates in `points`, and all eigenvalues in `eig`. The sign of a coordinate is
        arbitrary, and may differ from R's.

    Raises
    ------
    InputError
        If the model has no proximity, or `fac` has another length.
    """
    from ...plots.forests import draw_class_points
    from ..graphics import panel

    proximity = validate_model_type("randomForest", RandomForest, rf).proximity
    if proximity is None:
        raise InputError("MDSplot requires a model that was fitted with proximity=True.")
    groups = to_factor(to_column(fac, "fac"))
    if len(groups) != len(proximity):
        raise InputError(f"fac has {len(groups)} values, but the model has {len(proximity)} rows.")
    count = input_validation.validate_integer("k", k, minimum=2, maximum=len(proximity) - 1)
    points, eigenvalues = scale_proximity(proximity.to_numpy(), count)
    names = [f"Dim {index + 1}" for index in range(count)]
    ax = draw_class_points(points[:, 0], points[:, 1], groups.to_pandas(), ax or panel())
    ax.set(xlabel=names[0], ylabel=names[1])
    return SimpleNamespace(points=pd.DataFrame(points, proximity.index, names), eig=eigenvalues)
