"""Statistics that count rows: bars, histograms and overplotted points."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.types import Floats
from ...smoothers.density import assign_bins
from .panels import StatisticInput, compute_resolution, get_weights

_DEFAULT_BIN_COUNT = 30
_MAX_BIN_COUNT = 1_000_000
_EDGE_TOLERANCE = 1e-8  # Relative to the bin width.


def count_positions(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Sum the weights at each distinct `x`."""
    positions, indices = np.unique(group["x"], return_inverse=True)
    counts = np.bincount(indices, get_weights(group))
    width = inputs.parameters.get("width") or 0.9 * compute_resolution(
        inputs.layer_data["x"], inputs.axis.is_discrete, includes_zero=True
    )
    proportions = counts / np.abs(counts).sum()
    return pd.DataFrame({"x": positions, "count": counts, "prop": proportions, "width": width})


def count_bins(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Sum the weights in bins that cover the whole axis, so that all groups share them."""
    parameters = inputs.parameters
    if inputs.axis.is_discrete:
        raise InputError("A histogram needs a continuous variable. To count levels, use geom_bar.")
    if parameters.get("breaks") is None:
        edges = compute_bin_edges(*inputs.axis.limits, parameters)
    else:
        edges = np.sort(inputs.axis.transform(np.asarray(parameters["breaks"], float)))
    is_right_closed = parameters["closed"] == "right"
    indices = assign_bins(group["x"].to_numpy(), edges, is_right_closed, True, _EDGE_TOLERANCE)
    counts = np.bincount(indices + 1, get_weights(group), len(edges) + 1)[1:-1]
    if parameters["pad"]:
        counts, edges = np.pad(counts, 1), np.pad(edges, 1, "reflect", reflect_type="odd")
    widths = np.diff(edges)
    densities = counts / widths / np.abs(counts).sum()
    columns = {
        "x": (edges[:-1] + edges[1:]) / 2,
        "width": widths,
        "count": counts,
        "density": densities,
        "ncount": counts / np.abs(counts).max(),
        "ndensity": densities / np.abs(densities).max(),
    }
    return pd.DataFrame(columns)


def compute_bin_edges(lower: float, upper: float, parameters: Mapping[str, Any]) -> Floats:
    """Cover [`lower`, `upper`] as the `parameters` binwidth, bins, boundary and center say."""
    width, boundary = parameters.get("binwidth"), parameters.get("boundary")
    center = parameters.get("center")
    if width is None:
        bin_count = parameters.get("bins") or _DEFAULT_BIN_COUNT
        width = (upper - lower) / max(bin_count - 1, 1)
        if not width:
            width = 0.1
        elif bin_count == 1:
            boundary, center = lower, None
        elif center is None and boundary is None:
            boundary = lower - width / 2
        elif center is None and (boundary or 0) % width in (lower % width, upper % width):
            width = (upper - lower) / bin_count
    if not width > 0 or (upper - lower) / width > _MAX_BIN_COUNT:
        raise InputError(f"binwidth={width} must give between 1 and {_MAX_BIN_COUNT:,} bins.")
    if boundary is None:
        boundary = width / 2 if center is None else center - width / 2
    first_edge = boundary + math.floor((lower - boundary) / width) * width
    bin_count = max(math.ceil((upper - first_edge) / width - _EDGE_TOLERANCE), 1)
    return first_edge + width * np.arange(bin_count + 1.0)


def count_points(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Sum the weights at each distinct pair of `x` and `y`."""
    counts = group.assign(n=get_weights(group)).groupby(["x", "y"], as_index=False)["n"].sum()
    return counts.assign(prop=counts["n"] / counts["n"].sum())
