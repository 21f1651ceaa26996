"""A plotnine layer that computes R's numbers at each stage of the build."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.factor import format_level
from ...plots.layers.panels import Axis
from . import _geometry
from ._mappings import evaluate_mapping, is_discrete, number_groups
from ._plotnine import plotnine
from ._scales import add_default_scales, is_discrete_scale
from ._statistics import STATISTICS, apply_statistic
from ._styles import POINTS_PER_MILLIMETER, convert_styles
from ._text import draw_text_layer

_ROW_INDEX = "\0row"
_DEFAULT_AESTHETICS: dict[str, dict[str, Any]] = {
    "smooth": {"color": "#3366FF"},
    "point": {"shape": 19},
}


class Layer(plotnine.layer.layer):
    """A copy of `original` for one build of a plot.

    Attributes
    ----------
    is_flipped : bool
        Whether the independent variable is `y`. The stages then work on exchanged axes.
    """

    data: pd.DataFrame
    geom: Any

    def __init__(self, original: Any) -> None:
        self.__dict__.update(vars(original))
        self.is_flipped = False
        if isinstance(self.geom, plotnine.geom_qq_line):  # It spans the whole panel in R.
            self.geom = plotnine.geom_abline(plotnine.aes(), **self.geom.aes_params)
        self._geom_names = {cls.__name__.removeprefix("geom_") for cls in type(self.geom).__mro__}
        self._stat_name = type(self.stat).__name__.removeprefix("stat_")
        if type(self.geom) is plotnine.geom_area and "stat" not in self.geom._kwargs:
            self._stat_name = "align"
        if type(self.geom) is plotnine.geom_freqpoly:
            self.stat.params["pad"] = True
        for name in self._geom_names & _DEFAULT_AESTHETICS.keys():
            self.geom.DEFAULT_AES = self.geom.DEFAULT_AES | _DEFAULT_AESTHETICS[name]
        parameters = self.geom.aes_params
        self._vectors = {
            name: np.asarray(value)
            for name, value in parameters.items()
            if not isinstance(value, tuple) and np.ndim(value) and name != "group"
        }
        parameters |= dict.fromkeys(self._vectors, 0)

    def setup(self, plot: Any) -> None:
        """Give the facets only their variables, and the index of each row."""
        # The order of the aesthetics determines the numbers of the groups.
        mappings = [self.mapping, plot.mapping] if self.inherit_aes else [self.mapping]
        self._names = [name for m in mappings for name in ("x", "y", *m) if name in m]
        super().setup(plot)
        self._source, self._scales = pd.DataFrame(self.data).reset_index(drop=True), plot.scales
        self.data = pd.DataFrame({_ROW_INDEX: self._source.index})
        for name in list_facet_variables(plot.facet):
            if name in self._source:
                self.data[name] = self._source[name]

    def update_labels(self, plot: Any) -> None:
        """The titles of a statistic's results depend on the orientation, and are added later."""
        entries = {name: entry for name, entry in self.mapping.items() if not callable(entry)}
        plot.labels.add_defaults(plotnine.aes(**entries).labels)
        if self._stat_name not in STATISTICS:
            plot.labels.add_defaults(self.stat.DEFAULT_AES.labels)

    def _get_stage(self, stage: str) -> dict[str, Any]:
        """Return the mappings that are evaluated at `stage`, "start" or "after_stat"."""
        names = (name for name in (*self._names, *self.mapping) if name in self.mapping)
        entries = {name: self.mapping[name] for name in names}
        for name, entry in entries.items():
            is_staged = isinstance(entry, plotnine.stage)
            entries[name] = (
                getattr(entry, stage) if is_staged else entry if stage == "start" else None
            )
        return {name: entry for name, entry in entries.items() if entry is not None}

    def compute_aesthetics(self, plot: Any) -> None:
        rows = self._source.iloc[self.data[_ROW_INDEX]].reset_index(drop=True)
        data = evaluate_mapping(self._get_stage("start"), rows, plot.environment)
        add_default_scales(plot.scales, data)
        if self._stat_name == "function" and not len(data):  # It needs no rows.
            self.data = pd.DataFrame({"PANEL": plot.layout.layout["PANEL"], "group": -1})
            return
        data["group"] = number_groups(data)
        data["PANEL"] = self.data["PANEL"] if len(self.data) or not len(data) else 1
        self.data = data
        self.is_flipped = _geometry.is_horizontal(data, self._stat_name, self._geom_names)

    def _flip(self, data: pd.DataFrame) -> pd.DataFrame:
        return _geometry.flip_columns(data, self.is_flipped)

    def _get_axis(self, layout: Any, panel_number: int) -> Axis:
        scale = getattr(layout.get_scales(panel_number), "y" if self.is_flipped else "x")
        if is_discrete_scale(scale):
            return Axis((1, len(scale.final_limits)), True, np.asarray, np.asarray)
        lower, upper = scale.final_limits
        return Axis((lower, upper), False, scale.transform, scale.inverse)

    def _find_discrete_axes(self, is_flipped: bool) -> dict[str, bool]:
        scales = [self._scales.x, self._scales.y][:: -1 if is_flipped else 1]
        return dict(zip("xy", map(is_discrete_scale, scales), strict=True))

    def compute_statistic(self, layout: Any) -> None:
        if self._stat_name == "identity" or not len(self.data):
            return
        if self._stat_name not in STATISTICS or self.stat._kwargs.get("fun_data"):
            super().compute_statistic(layout)
            return
        data = self._flip(self.data)
        if self._stat_name == "boxplot" and "x" not in data:
            data = data.assign(x=0.0)
        for name in STATISTICS[self._stat_name].required_names:
            if name not in data:
                raise InputError(f"The statistic {self._stat_name!r} needs the aesthetic {name!r}.")
        get_axis = partial(self._get_axis, layout)
        self.data = self._flip(apply_statistic(self._stat_name, data, self.stat.params, get_axis))

    def map_statistic(self, plot: Any) -> None:
        if self._stat_name not in STATISTICS or not len(self.data):
            super().map_statistic(plot)
            return
        defaults = STATISTICS[self._stat_name].default_mapping
        mapping = {"x" if self.is_flipped else name: entry for name, entry in defaults.items()}
        mapping = {name: e for name, e in mapping.items() if name not in self.geom.aes_params}
        titles = {name: "y" if entry == "fx" else entry for name, entry in mapping.items()}
        plot.labels.add_defaults(plotnine.aes(**titles).labels)
        if mapping := mapping | self._get_stage("after_stat"):
            untransformed = plot.scales.inverse_df(self.data.copy())
            results = evaluate_mapping(mapping, untransformed, plot.environment)
            add_default_scales(plot.scales, results)
            self.data = self.data.assign(**plot.scales.transform_df(results))

    def setup_data(self) -> None:
        if not len(self.data):
            return
        data, geom = self._flip(self.data), self.geom
        if missing_names := geom.REQUIRED_AES - {*data, *geom.aes_params}:
            raise InputError(f"{type(geom).__name__} needs the aesthetics {sorted(missing_names)}.")
        geom.params.update(self.stat.params)
        geom.setup_params(data)
        is_axis_discrete = self._find_discrete_axes(self.is_flipped)
        self.data = self._flip(
            _geometry.add_extents(data, geom, self._geom_names, is_axis_discrete)
        )

    def compute_position(self, layout: Any) -> None:
        name = type(self.position).__name__.removeprefix("position_")
        if name not in _geometry.ADJUSTED_POSITIONS or not len(self.data):
            super().compute_position(layout)
            return
        is_flipped = self.is_flipped or self._find_discrete_axes(False) == {"x": False, "y": True}
        is_flipped &= name != "jitter"
        data = _geometry.flip_columns(self.data, is_flipped)
        is_axis_discrete = self._find_discrete_axes(is_flipped)
        data = _geometry.adjust_positions(data, name, self.position.params, is_axis_discrete)
        self.data = _geometry.flip_columns(data, is_flipped)

    def use_defaults(self, data: pd.DataFrame, aes_modifiers: Any, scales: Any = None) -> Any:
        """Complete the rows of the layer or, without `scales`, the keys of a legend."""
        has_mapped_size = "size" in data
        data = super().use_defaults(data, aes_modifiers, scales)
        for name, values in self._vectors.items():
            if scales is not None and len(data) % len(values):
                raise InputError(f"{name} has {len(values)} values for {len(data)} rows.")
            data[name] = np.resize(values, len(data))
        if "text" in self._geom_names and has_mapped_size:
            data["size"] *= POINTS_PER_MILLIMETER
        return convert_styles(data, self._geom_names) if scales is None else data

    def draw(self, layout: Any, coord: Any) -> None:
        if not len(self.data):
            return
        data = self._flip(self.data)
        if "pointrange" in self._geom_names:  # R draws the point of a missing range.
            data = data.fillna({"ymin": data["y"], "ymax": data["y"]})
        data = convert_styles(self.geom.handle_na(data), self._geom_names)
        if self.is_flipped:
            is_exchanged = isinstance(coord, plotnine.coord_flip)
            coord = plotnine.coord_cartesian() if is_exchanged else plotnine.coord_flip()
        if "text" not in self._geom_names:
            self.geom.draw_layer(data, layout, coord)
            return
        labels = data["label"]
        labels = labels.astype(object) if is_discrete(labels) else labels.map(format_level)
        is_repelled = not self._geom_names.isdisjoint(("text_repel", "label_repel"))
        draw_text_layer(self.geom, data.assign(label=labels), layout, coord, is_repelled)


def list_facet_variables(facet: Any) -> list[str]:
    """Return the columns by which `facet` divides the data."""
    return [name for field in ("vars", "rows", "cols") for name in getattr(facet, field, ())]
