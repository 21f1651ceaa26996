"""Statistics whose result is a curve: functions, contours, ellipses and aligned areas."""

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats
from ..statistics import compute_pretty_breaks
from .panels import StatisticInput

_CONTOUR_INTERVAL_COUNT = 10
_ELLIPSE_DEGREES_OF_FREEDOM = 5
_ELLIPSE_TOLERANCE, _MAX_ELLIPSE_ITERATIONS = 0.01, 25
_MAX_PADDING_SHARE = 0.001  # Of the range of x, beside each vertex of an area.


def evaluate_function(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Evaluate `fun` at `n` points that are equally spaced on the axis."""
    parameters, axis = inputs.parameters, inputs.axis
    limits = axis.limits if parameters["xlim"] is None else np.asarray(parameters["xlim"], float)
    points = np.linspace(limits[0], limits[1], parameters["n"])
    values = parameters["fun"](np.asarray(axis.inverse(points)), **parameters["args"] or {})
    return pd.DataFrame({"x": points, "fx": np.resize(np.asarray(values, float), len(points))})


def trace_contours(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Trace the lines on which `z` equals each break. The column `piece` numbers the lines."""
    from contourpy import contour_generator

    x, columns = np.unique(group["x"], return_inverse=True)
    y, rows = np.unique(group["y"], return_inverse=True)
    if min(len(x), len(y)) < 2:
        return pd.DataFrame()
    heights = np.full((len(y), len(x)), np.nan)
    heights[rows, columns] = group["z"]
    # With the sign reversed, a height that equals a break counts as above it, as in R.
    generator = contour_generator(x, y, -heights, corner_mask=False)
    lines = [(level, line) for level in _list_levels(inputs) for line in generator.lines(-level)]
    pieces = [
        pd.DataFrame(np.asarray(line), columns=["x", "y"]).assign(level=level, piece=index)
        for index, (level, line) in enumerate(lines)
    ]
    return pd.concat(pieces) if pieces else pd.DataFrame()


def _list_levels(inputs: StatisticInput) -> Floats:
    if inputs.parameters["breaks"] is not None:
        return np.asarray(inputs.parameters["breaks"], float).ravel()
    lower, upper = inputs.layer_data["z"].min(), inputs.layer_data["z"].max()
    if step := inputs.parameters["binwidth"]:
        return step * np.arange(np.floor(lower / step), np.ceil(upper / step) + 1)
    return compute_pretty_breaks(lower, upper, _CONTOUR_INTERVAL_COUNT, 3)


def compute_ellipse(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Compute the ellipse that has the probability `level` under a normal or t distribution."""
    from scipy.special import fdtri

    points, kind = group[["x", "y"]].to_numpy(), inputs.parameters["type"]
    if kind not in ("t", "norm"):
        raise InputError(f"type must be 't' or 'norm', not {kind!r}.")
    if len(points) < 4:
        return pd.DataFrame()
    center, scatter = (
        _fit_t_distribution(points) if kind == "t" else (points.mean(0), np.cov(points.T))
    )
    radius = np.sqrt(2 * fdtri(2, len(points) - 1, inputs.parameters["level"]))
    angles = np.linspace(0, 2 * np.pi, inputs.parameters["segments"] + 1)
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return pd.DataFrame(center + circle @ np.linalg.cholesky(scatter).T, columns=["x", "y"])


def _fit_t_distribution(points: Floats) -> tuple[Floats, Floats]:
    """Estimate location and scatter by reweighting (Kent, Tyler and Vardi 1994)."""
    degrees = _ELLIPSE_DEGREES_OF_FREEDOM
    center, weights = points.mean(axis=0), np.full(len(points), 1 + 2 / degrees)
    for _ in range(_MAX_ELLIPSE_ITERATIONS):
        deviations, previous_weights = points - center, weights
        scatter = (deviations.T * weights) @ deviations / weights.sum()
        distances = (deviations * np.linalg.solve(scatter, deviations.T).T).sum(axis=1)
        weights = (degrees + 2) / (degrees + distances)
        center = np.average(points, axis=0, weights=weights)
        if np.abs(weights - previous_weights).max() < _ELLIPSE_TOLERANCE:
            break
    return center, (deviations.T * weights) @ deviations / len(points)


def align_area(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Interpolate an area at the vertices of all areas in its panel, so that they can stack."""
    panel = inputs.panel_data
    if panel["group"].nunique() == 1:
        return group
    if group["x"].nunique() == 1:
        return pd.DataFrame()
    vertices = np.union1d(panel["x"], _find_zero_crossings(panel))
    padding = min(_MAX_PADDING_SHARE * np.ptp(vertices), np.diff(vertices).min() / 3)
    heights = group.groupby("x")["y"].mean()
    grid = np.unique([vertices - padding, vertices, vertices + padding])
    grid = grid[(grid >= heights.index[0]) & (grid <= heights.index[-1])]
    x = np.r_[grid[0] - padding, grid, grid[-1] + padding]
    return pd.DataFrame({"x": x, "y": np.pad(np.interp(grid, heights.index, heights), 1)})


def _find_zero_crossings(panel: pd.DataFrame) -> Floats:
    """As in R, a crossing lies between two consecutive rows of one group."""
    x, y = panel["x"].to_numpy(), panel["y"].to_numpy()
    starts = np.flatnonzero(np.diff(y < 0) & (np.diff(panel["group"]) == 0))
    return x[starts] - y[starts] * np.diff(x)[starts] / np.diff(y)[starts]
