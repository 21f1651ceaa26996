"""`vis_gam`: a plot of a model's predictions over two of its variables."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.types import Floats
from ...additive.penalized.diagnostics import find_distant_points
from ...formula.values import Value, to_numeric
from ...plots.axes_helpers import escape_label
from ...plots.surfaces import rotatable_plot, surface_plot
from .._common.arguments import reject_unknown_arguments
from ._model import GAM, validate_model

_BOUND_COLORS = ("#009E73", "#D55E00")  # of the lower and the upper surface


def _to_coordinates(column: Value) -> Floats:
    return column.codes.astype(float) if isinstance(column, Factor) else to_numeric(column)


def _from_coordinates(column: Value, coordinates: Floats) -> Any:
    if not isinstance(column, Factor):
        return coordinates
    return np.array(column.categories, dtype=object)[np.rint(coordinates).astype(int)]


def _find_typical_coordinate(column: Value) -> float:
    """Find the most frequent level, or the observed value closest to the median."""
    if isinstance(column, Factor):
        return float(np.bincount(column.codes).argmax())
    return float(np.quantile(to_numeric(column), 0.5, method="closest_observation"))


def _build_grid_axis(column: Value, point_count: int) -> Floats:
    padding, coordinates = 0.49 * isinstance(column, Factor), _to_coordinates(column)
    return np.linspace(coordinates.min() - padding, coordinates.max() + padding, point_count)


def _select_view(columns: dict[str, Value], view: Any) -> list[str]:
    """Return the two names in `view`, by default the first two columns that are not constant."""
    candidates = [name for name, column in columns.items() if np.ptp(_to_coordinates(column))]
    names = candidates[:2]
    if view is not None:
        names = [input_validation.match_exact_option("view", name, candidates) for name in view]
    if len(set(names)) != 2:
        raise InputError("vis_gam needs two different variables of the model.")
    return names


def _build_newdata(
    columns: dict[str, Value], names: list[str], grid: Floats, cond: dict[str, Any]
) -> pd.DataFrame:
    """Build rows in which `names` vary over `grid`, and the other columns are constant."""
    newdata = {
        name: _from_coordinates(column, np.full(len(grid), _find_typical_coordinate(column)))
        for name, column in columns.items()
    }
    for name, value in cond.items():
        newdata[input_validation.match_exact_option("cond", name, list(columns))] = value
    for index, name in enumerate(names):
        newdata[name] = _from_coordinates(columns[name], grid[:, index])
    return pd.DataFrame(newdata)


@reject_unknown_arguments
def vis_gam(
    x: GAM,
    view: Any = None,
    cond: dict[str, Any] | None = None,
    n_grid: int = 30,
    too_far: float = 0,
    se: float = -1,
    type: str = "link",
    plot_type: str = "persp",
    theta: float = 30,
    phi: float = 30,
    zlim: Any = None,
    main: str | None = None,
    ax: Any = None,
) -> Any:
    """Plot the predictions over two variables, with the other variables held constant.

    Parameters
    ----------
    x : GAM
        A fitted model.
    view : sequence of two str, optional
        The variables on the axes. By default the first two that are not constant.
    cond : dict, optional
        Values for the other variables, by name. By default a factor is at its most frequent level,
        and a numeric variable at the observed value closest to its median.
    n_grid : int, default=30
        The number of grid points along each axis.
    too_far : float, default=0
        Hides the grid points that are farther than this from the data, with the grid scaled to the
        unit square. 0 hides nothing.
    se : float, default=-1
        If positive, surfaces are added at this many standard errors below and above the
        predictions. A contour plot ignores it.
    type : {"link", "response"}, default="link"
        Whether to plot the linear predictor or the mean.
    plot_type : {"persp", "contour", "rotatable"}, default="persp"
        A perspective plot, a contour plot, or an interactive plotly figure.
    theta : float, default=30
        The azimuth of the perspective view, in degrees.
    phi : float, default=30
        The elevation of the perspective view, in degrees.
    zlim : sequence of two floats, optional
        The limits of the vertical axis of a perspective plot.
    main : str, optional
        The title of a perspective or contour plot.
    ax : Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    Axes or plotly.graph_objects.Figure
        The axes, or the figure for "rotatable".

    Raises
    ------
    InputError
        If `view` does not name two different variables of the model that are not constant.
    """
    columns = {**validate_model(x)._columns, **x._variable_summaries}
    point_count = input_validation.validate_integer("n_grid", n_grid, 2, 1000)
    names = _select_view(columns, view)
    grid_axes = [_build_grid_axis(columns[name], point_count) for name in names]
    mesh = np.meshgrid(*grid_axes, indexing="ij")
    grid = np.column_stack([coordinates.ravel() for coordinates in mesh])
    newdata = _build_newdata(columns, names, grid, cond or {})
    is_link = input_validation.match_option("type", type, ("link", "response")) == "link"
    prediction = x.predict(
        newdata, "link" if is_link else "response", True, include_offset=False, rankdeficient="NA"
    )
    is_hidden = np.zeros(len(grid), bool)
    if max_distance := input_validation.validate_float("too_far", too_far, minimum=0):
        data = np.column_stack([_to_coordinates(x._columns[name]) for name in names])
        is_hidden = find_distant_points(grid, data, max_distance)
    z, errors = (
        values.mask(is_hidden).to_numpy().reshape(point_count, point_count)
        for values in (prediction.fit, prediction.se_fit)
    )
    labels = [*names, "linear predictor" if is_link else "response"]
    bounds = {f"{factor:+g} se": z + factor * errors for factor in (-se, se)} if se > 0 else {}
    style = input_validation.match_option("plot_type", plot_type, ("persp", "contour", "rotatable"))
    if style == "rotatable":
        surfaces = {"fit": z} | bounds if bounds else z
        return rotatable_plot(grid_axes[0], grid_axes[1], surfaces, labels=labels)
    ax = surface_plot(grid_axes[0], grid_axes[1], z, kind=style, labels=labels, ax=ax)
    if style == "persp":
        for bound, color in zip(bounds.values(), _BOUND_COLORS, strict=False):
            ax.plot_wireframe(*mesh, bound, color=color, lw=0.4)
        ax.view_init(phi, theta - 90)
        ax.set_zlim(zlim)
    for name, axis in zip(names, (ax.xaxis, ax.yaxis), strict=True):
        if isinstance(column := columns[name], Factor):
            axis.set_ticks(
                range(len(column.levels)), [escape_label(level) for level in column.levels]
            )
    if main is not None:
        ax.set_title(escape_label(main))
    return ax
