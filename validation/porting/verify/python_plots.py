"""The layer data of each plot that plotnine builds while a port runs."""

import re
import sys
from importlib.util import find_spec
from typing import Any

import pandas as pd

from pysml._core.factor import format_level

from .plot_data import MAX_PLOT_COUNT, LayerData, PlotData

# As in plots.R.
_SCALED_AESTHETICS = ("color", "fill", "alpha", "size")
_PARTITION_AESTHETICS = ("color", "fill", "shape", "linetype")
_PLOT_METHOD_CALL = re.compile(r"\.gg\w+\(")  # Such a call imports plotnine only when it runs.


def is_plot_object(value: Any) -> bool:
    """Return whether `value` is a plot of plotnine or a component of one."""
    return any(cls.__module__.startswith("plotnine.") for cls in type(value).__mro__)


class PlotLog:
    """Observes plotnine as soon as the port with the source `code` has imported it."""

    def __init__(self, code: str) -> None:
        self._plots: list[PlotData] = []
        self._is_installed = False
        if _PLOT_METHOD_CALL.search(code) and find_spec("plotnine"):
            self._install_hooks()

    def take_plots(self) -> tuple[PlotData, ...]:
        """Return the plots since the last call."""
        if "plotnine" in sys.modules and not self._is_installed:
            self._install_hooks()
        plots, self._plots = tuple(self._plots), []
        return plots

    def _install_hooks(self) -> None:
        from plotnine import ggplot
        from plotnine.composition import plot_spacer
        from plotnine.layer import Layers

        build_plot, map_scales = ggplot._build, Layers.map

        def record_plot(plot: Any) -> None:
            build_plot(plot)
            if len(self._plots) < MAX_PLOT_COUNT and not isinstance(plot, plot_spacer):
                cells = plot.layout.layout[["ROW", "COL"]].to_numpy(int).ravel("F")
                self._plots.append(PlotData(tuple(cells), tuple(map(_describe_layer, plot.layers))))

        def record_unmapped_values(layers: Any, scales: Any) -> None:
            for layer in layers:
                layer.unmapped_values = layer.data.filter(_SCALED_AESTHETICS).select_dtypes(
                    "number"
                )
            map_scales(layers, scales)

        self._is_installed = True
        for owner, name, hook in (
            (ggplot, "_build", record_plot),
            (Layers, "map", record_unmapped_values),
        ):
            setattr(owner, name, hook)


def _describe_layer(layer: Any) -> LayerData:
    data, unmapped = layer.data, getattr(layer, "unmapped_values", {})
    geoms = tuple(cls.__name__.removeprefix("geom_") for cls in type(layer.geom).__mro__)
    numbers = data.drop(columns=list(_SCALED_AESTHETICS), errors="ignore").infer_objects()
    numbers = numbers.select_dtypes("number").assign(**unmapped, **data.filter(["PANEL"]))
    partitions = pd.DataFrame(
        {name: pd.factorize(data[name])[0] for name in _PARTITION_AESTHETICS if name in data}
    )
    if "group" in data:
        partitions["group"] = pd.factorize(data["group"], sort=True)[0]
    labels = data["label"] if "text" in geoms and "label" in data else ()
    texts = tuple(None if pd.isna(label) else format_level(label) for label in labels)
    return LayerData(geoms, numbers.astype(float).reset_index(drop=True), partitions, texts)
