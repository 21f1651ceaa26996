"""The plot class."""

from copy import deepcopy
from typing import Any

import pandas as pd

from ..._core.errors import InputError
from ._coordinates import apply_discrete_limits, remove_discrete_limits
from ._display import show_plot
from ._layer import Layer, list_facet_variables
from ._mappings import add_missing_level, list_facet_levels, to_levels
from ._plotnine import plotnine
from ._scales import adapt_scales, unify_levels

_last_plots: list["ggplot"] = []


class _Layers(plotnine.layer.Layers):
    """The stages of a build that need the data of all layers."""

    discrete_limits: dict[str, Any]

    def setup(self, plot: Any) -> None:
        super().setup(plot)
        for name in list_facet_variables(plot.facet):
            frames = [data for data in self.data if name in data]
            if not frames:
                raise InputError(f"No layer has the facet variable {name!r}.")
            levels = list_facet_levels([data[name] for data in frames], plot.facet.drop)
            has_missing_values = any(data[name].hasnans for data in frames)
            for data in frames:
                column = pd.Series(to_levels(data[name]).set_categories(levels))
                data[name] = add_missing_level(column, levels) if has_missing_values else column

    def compute_aesthetics(self, plot: Any) -> None:
        super().compute_aesthetics(plot)
        plot.scales.add_missing(("x", "y"))
        adapt_scales(plot.scales)
        unify_levels(plot.scales, self.data)
        self.discrete_limits = remove_discrete_limits(plot.coordinates, plot.scales)

    def map_statistic(self, plot: Any) -> None:
        super().map_statistic(plot)
        adapt_scales(plot.scales)
        for scale in plot.scales:
            if scale.name == "":  # A legend would ignore this name.
                setattr(plot.labels, scale.aesthetics[0], "")


class ggplot(plotnine.ggplot):
    """A plotnine plot that computes its layers as R's ggplot2 does.

    Add plotnine's geoms, scales, facets and themes to it. Their statistics and positions have R's
    numbers, text has R's order of levels, and layers accept R's colors, shapes and line types.

    Parameters
    ----------
    data : DataFrame, optional
        The default data of the layers. The plot keeps a copy.
    mapping : plotnine.aes, optional
        The default aesthetics. Besides a column or an expression, each may be a function that
        takes the layer's data frame.

    Examples
    --------
    >>> from plotnine import aes, geom_point, geom_smooth
    >>> from pysml import datasets
    >>> from pysml.r.ggplot2 import ggplot
    >>> plot = ggplot(datasets.load("cats"), aes("Bwt", "Hwt")) + geom_point() + geom_smooth()
    >>> len(plot.layers)
    2
    """

    data: Any
    environment: Any
    layers: Any
    theme: Any

    def __init__(self, data: Any = None, mapping: Any = None) -> None:
        super().__init__(data, mapping)
        self.data = _copy_data(self.data)
        self.environment = type(self.environment).capture(1)
        self._has_own_theme = False
        self._theme_changes: list[Any] = []
        _last_plots[:] = [self]

    def __iadd__(self, other: Any) -> Any:
        if isinstance(other, list | tuple):
            for item in other:
                self += item
            return self
        layer_count = len(self.layers)
        super().__iadd__(other)
        for layer in self.layers[layer_count:]:
            layer._data = _copy_data(layer._data)
        if isinstance(other, plotnine.theme):
            self._has_own_theme |= other.complete
            self._theme_changes.append(other)
        return self

    def __add__(self, other: Any) -> Any:
        _last_plots[:] = [plot := super().__add__(other)]
        return plot

    def _build(self) -> None:
        layers = self.layers or [plotnine.geom_blank().to_layer()]
        self.layers = _Layers(map(Layer, layers))
        super()._build()
        apply_discrete_limits(self.coordinates, self.layout, self.layers.discrete_limits)

    def _draw_figure_texts(self) -> None:
        from matplotlib.text import Text

        super()._draw_figure_texts()
        for text in self.figure.findobj(Text):
            text.set_parse_math(False)

    def draw(self, *, show: bool = False) -> Any:
        """Draw the plot. A dollar sign in its text is no markup.

        Parameters
        ----------
        show : bool, default=False
            Whether to display the figure.

        Returns
        -------
        matplotlib.figure.Figure
            The figure.
        """
        if self.theme.getp(("plot_title", "ha")) is None:  # plotnine would center the title.
            self.theme = deepcopy(self.theme) + plotnine.theme(
                plot_title=plotnine.element_text(ha="left")
            )
        return super().draw(show=show)

    def show(self) -> None:
        """Display the plot, or add it to the file that a device such as `graphics.pdf` writes."""
        _last_plots[:] = [self]
        show_plot(apply_default_theme(self))


def apply_default_theme(plot: Any) -> Any:
    """Return a copy of `plot` with the current default theme, unless it has a complete theme."""
    plot = deepcopy(plot)
    if isinstance(plot, ggplot) and not plot._has_own_theme:
        plot.theme = sum(plot._theme_changes, deepcopy(plotnine.theme_get()))
    return plot


def _copy_data(data: Any) -> Any:
    """A port changes data frames in place, which must not change an earlier plot."""
    return pd.DataFrame(data).copy() if isinstance(data, pd.DataFrame) else data


def last_plot() -> ggplot:
    """Return the plot that was last created, extended or shown.

    Returns
    -------
    ggplot
        The plot, which R's `ggsave` saves by default.
    """
    if not _last_plots:
        raise InputError("There is no plot yet. Call ggplot first.")
    return _last_plots[0]
