"""A plot of the curse of dimensionality."""

from typing import Any

import pandas as pd

from ..smoothers.dimensionality import sphere_share
from .axes_helpers import get_color, resolve_axes


def emptying_plot(table: pd.DataFrame, ax: Any = None) -> Any:
    """Plot the fraction of empty neighborhoods against the dimension.

    A second curve is the volume of a sphere as a fraction of that of its enclosing cube.

    Parameters
    ----------
    table : pandas.DataFrame
        The result of `pysml.smoothers.emptying_neighbourhoods`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    ax, dimensions = resolve_axes(ax), table.index.to_numpy()
    ax.plot(dimensions, table["empty"], "o-", color=get_color(0), label="empty neighborhoods")
    ax.plot(dimensions, sphere_share(dimensions), "o-", color=get_color(1), label="sphere / cube")
    ax.set(xlabel="dimension", ylabel="fraction")
    ax.legend()
    return ax
