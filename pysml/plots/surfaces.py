"""Plots of a function of two variables. As in R, z[i, j] is its value at x1[i] and x2[j]."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .._core import input_validation
from .._core.errors import InputError
from .._core.types import Floats
from .axes_helpers import FOREGROUND_COLOR, escape_label, get_color, resolve_axes


def _build_mesh(x1: Any, x2: Any, z: Any) -> tuple[Floats, Floats, Floats]:
    x1_mesh, x2_mesh = np.meshgrid(
        input_validation.to_float_array("x1", x1),
        input_validation.to_float_array("x2", x2),
        indexing="ij",
    )
    z_mesh = input_validation.to_float_array("z", z)
    if z_mesh.shape != x1_mesh.shape:
        raise InputError(f"z must have the shape {x1_mesh.shape} of the grid, not {z_mesh.shape}.")
    return x1_mesh, x2_mesh, z_mesh


def surface_plot(
    x1: Any, x2: Any, z: Any, *, kind: str = "persp", labels: Sequence[str], ax: Any = None
) -> Any:
    """Plot a function of two variables as a perspective surface or a contour map.

    Parameters
    ----------
    x1 : array-like of shape (m,)
        Grid values of the first variable.
    x2 : array-like of shape (n,)
        Grid values of the second variable.
    z : array-like of shape (m, n)
        The function, where `z[i, j]` is its value at `x1[i]` and `x2[j]`.
    kind : {"persp", "contour"}, default="persp"
        The type of plot. For "persp", a 2-D `ax` is replaced by 3-D axes at the same position.
    labels : sequence of str
        The names of `x1`, `x2` and `z`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    mesh, (x_label, y_label, z_label) = _build_mesh(x1, x2, z), map(escape_label, labels)
    if input_validation.match_option("kind", kind, ("persp", "contour")) == "contour":
        ax = resolve_axes(ax)
        ax.contourf(*mesh, levels=12, cmap="viridis", alpha=0.55)
        ax.clabel(ax.contour(*mesh, levels=12, colors=FOREGROUND_COLOR, linewidths=0.6), fontsize=8)
        ax.set(xlabel=x_label, ylabel=y_label, title=z_label)
        return ax
    ax = resolve_3d_axes(ax)
    ax.plot_surface(*mesh, cmap="viridis", edgecolor="white", linewidth=0.2)
    ax.set(xlabel=x_label, ylabel=y_label, zlabel=z_label)
    return ax


def resolve_3d_axes(ax: Any = None) -> Any:
    """Return 3-D axes: `ax` itself, a replacement for a 2-D `ax`, or those of a new figure."""
    ax = resolve_axes(ax, projection="3d")
    if ax.name != "3d":
        figure, subplot_spec = ax.figure, ax.get_subplotspec()
        ax.remove()
        ax = figure.add_subplot(subplot_spec, projection="3d")
    ax.set_box_aspect(None, zoom=0.85)  # prevents clipping of the z label
    ax.locator_params(nbins=5)
    return ax


def rotatable_plot(
    x1: Any, x2: Any, z: Any, *, labels: Sequence[str], points: Sequence[Any] | None = None
) -> Any:
    """Plot functions of two variables as an interactive 3-D plotly figure.

    Parameters
    ----------
    x1 : array-like of shape (m,)
        Grid values of the first variable.
    x2 : array-like of shape (n,)
        Grid values of the second variable.
    z : array-like of shape (m, n), or dict of these
        The function, where `z[i, j]` is its value at `x1[i]` and `x2[j]`. A dict gives several
        translucent surfaces by legend label.
    labels : sequence of str
        The names of `x1`, `x2` and `z`.
    points : sequence of three array-likes, optional
        The `x1`, `x2` and `z` coordinates of data points to add.

    Returns
    -------
    plotly.graph_objects.Figure
        The figure, which can be rotated with the mouse.
    """
    from plotly import graph_objects

    figure, is_named = graph_objects.Figure(), isinstance(z, Mapping)
    for index, (name, z_values) in enumerate(z.items() if is_named else [(labels[2], z)]):
        x1_mesh, x2_mesh, z_mesh = _build_mesh(x1, x2, z_values)
        figure.add_surface(
            x=x1_mesh[:, 0],
            y=x2_mesh[0],
            z=z_mesh.T,
            name=_escape_plotly_label(name),
            colorscale=[[0, get_color(index)], [1, get_color(index)]] if is_named else "Viridis",
            opacity=0.75 if is_named else 1,
            showscale=False,
            showlegend=is_named,
        )
    if points is not None:
        x, y, z = (input_validation.to_float_array("points", coordinates) for coordinates in points)
        marker = {"size": 2, "color": FOREGROUND_COLOR}
        figure.add_scatter3d(x=x, y=y, z=z, mode="markers", marker=marker, name="data")
    scene = {
        f"{axis}axis": {"title": {"text": _escape_plotly_label(label)}}
        for axis, label in zip("xyz", labels, strict=True)
    }
    view = {"aspectmode": "cube", "camera": {"eye": {"x": 0.8, "y": -2.0, "z": 0.7}}}
    return figure.update_layout(
        scene=scene | view, margin=dict.fromkeys("lrtb", 10), template="none"
    )


def _escape_plotly_label(label: object) -> str:
    """Escape `label`, because plotly interprets HTML tags, and $ as the start of math."""
    return html.escape(str(label), quote=False).replace("$", "&#36;")
