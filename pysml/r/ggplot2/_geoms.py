"""The geoms that plotnine lacks."""

from typing import Any, ClassVar

from matplotlib.patches import FancyArrowPatch

from ._plotnine import plotnine
from ._styles import PLOTNINE_UNIT

_ARROW_STYLES = {"first": "<-", "last": "->", "both": "<->"}
_ARROW_SCALE = 72 / 0.45  # The sides of matplotlib's arrowhead are 0.45 times its scale in points.


class stat_contour(plotnine.stats.stat.stat):
    """Declares the parameters of contours, which the layers of `ggplot` compute."""

    REQUIRED_AES: ClassVar[set[str]] = {"x", "y", "z"}
    DEFAULT_PARAMS: ClassVar[dict[str, Any]] = {
        "geom": "contour",
        "position": "identity",
        "na_rm": False,
        "breaks": None,
        "binwidth": None,
    }


class geom_contour(plotnine.geom_path):
    """Contour lines of the aesthetic `z` on a grid of `x` and `y`, for a `ggplot` of pysml.

    Parameters
    ----------
    mapping : plotnine.aes, optional
        The aesthetics of this layer.
    data : DataFrame, optional
        The rows of this layer. The default is the plot's data.
    **kwargs
        `breaks` has the heights of the lines, or `binwidth` their spacing. By default there are
        about ten round heights. The other arguments are those of `plotnine.geom_path`.
    """

    DEFAULT_AES: ClassVar[dict[str, Any]] = {**plotnine.geom_path.DEFAULT_AES, "color": "#3366FF"}
    DEFAULT_PARAMS: ClassVar[dict[str, Any]] = {
        **plotnine.geom_path.DEFAULT_PARAMS,
        "stat": stat_contour,
    }


class geom_curve(plotnine.geom_segment):
    """A curve from (`x`, `y`) to (`xend`, `yend`), for a `ggplot` of pysml.

    Parameters
    ----------
    mapping : plotnine.aes, optional
        The aesthetics of this layer.
    data : DataFrame, optional
        The rows of this layer. The default is the plot's data.
    **kwargs
        `curvature`, by default 0.5, bends the curve to the right by that share of half its
        chord. The other arguments are those of `plotnine.geom_segment`.
    """

    DEFAULT_PARAMS: ClassVar[dict[str, Any]] = {
        **plotnine.geom_segment.DEFAULT_PARAMS,
        "curvature": 0.5,
    }

    @staticmethod
    def draw_group(data: Any, panel_params: Any, coord: Any, ax: Any, params: Any) -> None:
        """Draw the curves of one group.

        Parameters
        ----------
        data, panel_params, coord, ax, params : object
            The arguments that plotnine passes to a geom.
        """
        arrow = params["arrow"]
        for row in coord.transform(data, panel_params).itertuples():
            curve = FancyArrowPatch(
                (row.x, row.y),
                (row.xend, row.yend),
                arrowstyle=_ARROW_STYLES[arrow.ends] if arrow else "-",
                connectionstyle=f"arc3,rad={float(params['curvature'])}",
                mutation_scale=arrow.length * _ARROW_SCALE if arrow else 1,
                shrinkA=0,
                shrinkB=0,
            )
            curve.set(color=row.color, alpha=row.alpha, linestyle=row.linetype)
            curve.set(linewidth=row.size * PLOTNINE_UNIT, zorder=params["zorder"])
            ax.add_artist(curve)


class geom_text_repel(plotnine.geom_text):
    """Text that avoids the other labels and their points, for a `ggplot` of pysml.

    Parameters
    ----------
    mapping : plotnine.aes, optional
        The aesthetics of this layer.
    data : DataFrame, optional
        The rows of this layer. The default is the plot's data.
    **kwargs
        The arguments of `plotnine.geom_text`.
    """


class geom_label_repel(plotnine.geom_label):
    """Boxed text that avoids the other labels and their points, for a `ggplot` of pysml.

    Parameters
    ----------
    mapping : plotnine.aes, optional
        The aesthetics of this layer.
    data : DataFrame, optional
        The rows of this layer. The default is the plot's data.
    **kwargs
        The arguments of `plotnine.geom_label`.
    """
