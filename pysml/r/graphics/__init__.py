"""R's base graphics on matplotlib, which is imported when the first plot is drawn."""

from ._annotation import axis, mtext, text, title
from ._barplot import barplot
from ._boxplot import boxplot
from ._colors import adjustcolor, col2rgb, colors, colours, gray, grey, hsv, palette, rgb
from ._device import dev_new, dev_off, graphics_off, panel, panels, show
from ._file_devices import jpeg, pdf, png, postscript, svg
from ._filled_contour import filled_contour
from ._histogram import hist
from ._image_contour import contour, image, persp
from ._legend import legend
from ._model_dispatch import plot_terms, termplot
from ._multivariate import biplot, plot_hclust, screeplot
from ._pairs import pairs
from ._palettes import (
    colorRampPalette,
    gray_colors,
    heat_colors,
    rainbow,
    terrain_colors,
    topo_colors,
)
from ._par_layout import layout, par, plot_new, plot_window
from ._plot import plot
from ._qq import qqline, qqnorm, qqplot
from ._series import curve, lines, matlines, matplot, matpoints, points
from ._shapes import abline, arrows, box, grid, polygon, rect, rug, segments, symbols
from ._stripchart import stripchart

__all__ = [
    "abline",
    "adjustcolor",
    "arrows",
    "axis",
    "barplot",
    "biplot",
    "box",
    "boxplot",
    "col2rgb",
    "colorRampPalette",
    "colors",
    "colours",
    "contour",
    "curve",
    "dev_new",
    "dev_off",
    "filled_contour",
    "graphics_off",
    "gray",
    "gray_colors",
    "grey",
    "grid",
    "heat_colors",
    "hist",
    "hsv",
    "image",
    "jpeg",
    "layout",
    "legend",
    "lines",
    "matlines",
    "matplot",
    "matpoints",
    "mtext",
    "pairs",
    "palette",
    "panel",
    "panels",
    "par",
    "pdf",
    "persp",
    "plot",
    "plot_hclust",
    "plot_new",
    "plot_terms",
    "plot_window",
    "png",
    "points",
    "polygon",
    "postscript",
    "qqline",
    "qqnorm",
    "qqplot",
    "rainbow",
    "rect",
    "rgb",
    "rug",
    "screeplot",
    "segments",
    "show",
    "stripchart",
    "svg",
    "symbols",
    "termplot",
    "terrain_colors",
    "text",
    "title",
    "topo_colors",
]
