"""The layer data of a plot of ggplot2 or of plotnine, in one form."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

MAX_PLOT_COUNT = 50  # For each statement, as in plots.R.


@dataclass(frozen=True, eq=False)
class LayerData:
    """The rows of one layer after its statistic and its position adjustment.

    Attributes
    ----------
    geoms : tuple of str
        The geom's classes in lower case, such as "col" and "bar", the most specific one first.
    numbers : DataFrame
        The panel, the positions, the computed statistics and the values of continuous scales.
    partitions : DataFrame
        By aesthetic, codes that are equal where the rows are drawn alike.
    labels : tuple of str
        The text of each row, for a text layer.
    movement : float
        How far R's own curve moves under a perturbation at rounding level, if that was measured.
    """

    geoms: tuple[str, ...]
    numbers: pd.DataFrame
    partitions: pd.DataFrame
    labels: tuple[str | None, ...] = ()
    movement: float = 0

    @classmethod
    def from_r(cls, reply: Mapping[str, Any]) -> "LayerData":
        """Convert the result of `describe_layer` in plots.R."""
        classes = (name.removesuffix("Repel") for name in reply["geoms"] if name != "Geom")
        geoms = (name.removeprefix("Geom").lower() for name in classes)
        numbers, partitions = (_to_frame(reply[key] or {}) for key in ("numbers", "partitions"))
        labels = () if reply["labels"] is None else tuple(reply["labels"])
        return cls(tuple(geoms), numbers, partitions, labels, float(reply["movement"][0]))


@dataclass(frozen=True, eq=False)
class PlotData:
    """The layers of a plot, and the row and then the column of each panel.

    `error_message` says why R's layers could not be recorded.
    """

    panel_cells: tuple[int, ...] = ()
    layers: tuple[LayerData, ...] = ()
    error_message: str = ""

    @classmethod
    def from_r(cls, reply: Mapping[str, Any]) -> "PlotData":
        """Convert the result of `describe_plot` in plots.R."""
        if "error_message" in reply:
            return cls(error_message=str(reply["error_message"][0]))
        layers = map(LayerData.from_r, (reply["layers"] or {}).values())
        return cls(tuple(map(int, reply["panel_cells"])), tuple(layers))


def _to_frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    """R's NA is a signaling NaN."""
    arrays = {
        name.replace("colour", "color"): np.asarray(item, float) for name, item in columns.items()
    }
    return pd.DataFrame({name: np.where(np.isnan(x), np.nan, x) for name, x in arrays.items()})
