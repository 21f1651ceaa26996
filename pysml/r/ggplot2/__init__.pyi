from ._colors import get_palette, to_color
from ._display import show_plot
from ._geoms import geom_contour, geom_curve, geom_label_repel, geom_text_repel
from ._plot import ggplot, last_plot

__all__ = [
    "geom_contour",
    "geom_curve",
    "geom_label_repel",
    "geom_text_repel",
    "get_palette",
    "ggplot",
    "last_plot",
    "show_plot",
    "to_color",
]
