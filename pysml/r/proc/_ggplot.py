"""`ggroc`, the plot of ROC curves with plotnine."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..._core.errors import InputError
from .._common.arguments import validate_model_type
from ._coordinates import coords
from ._curve import Roc

_COLUMNS = ("threshold", "specificity", "sensitivity", "1-specificity")
_AESTHETIC_NAMES = {"colour": "color", "col": "color", "linewidth": "size"}


def ggroc(data: Any, aes: Any = "colour", legacy_axes: bool = False, **options: Any) -> Any:
    """Plot one or more ROC curves with plotnine, which must be installed.

    Parameters
    ----------
    data : Roc, list of Roc or dict of Roc
        The curves. The keys of a dict label the legend.
    aes : str or sequence of str, default="colour"
        The aesthetics that distinguish several curves, such as "colour" and "linetype".
    legacy_axes : bool, default=False
        Whether the x axis shows 1 - specificity, instead of the reversed specificity.
    **options
        The constant aesthetics of the lines, such as `colour` and `size`.

    Returns
    -------
    plotnine.ggplot
        The plot, to which you can add layers.

    Examples
    --------
    >>> from pysml.r import proc
    >>> curve = proc.roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], quiet=True)
    >>> proc.ggroc(curve).data.shape
    (5, 4)
    """
    import plotnine

    from ..ggplot2 import ggplot, to_color

    mapping = {"x": "1-specificity" if legacy_axes else "specificity", "y": "sensitivity"}
    if isinstance(data, Roc):
        table = _tabulate_curve(data)
    else:
        table = _stack_curves(data)
        mapping |= dict.fromkeys([*([aes] if isinstance(aes, str) else aes), "group"], "name")
    options = {_AESTHETIC_NAMES.get(name, name): value for name, value in options.items()}
    if "color" in options:
        options["color"] = to_color(options["color"])
    plot = ggplot(table, plotnine.aes(**mapping)) + plotnine.geom_line(**options)
    return plot if legacy_axes else plot + plotnine.scale_x_reverse()


def _tabulate_curve(curve: Any) -> Any:
    curve = validate_model_type("roc", Roc, curve)
    return coords(curve, ret=_COLUMNS, ignore_partial_auc=True).iloc[::-1]


def _stack_curves(curves: Any) -> pd.DataFrame:
    if not isinstance(curves, Mapping | list | tuple) or not curves:
        raise InputError("data must be a curve from roc, or a list or dict of at least one.")
    items = curves.items() if isinstance(curves, Mapping) else enumerate(curves, 1)
    tables = {str(name): _tabulate_curve(curve).assign(name=str(name)) for name, curve in items}
    table = pd.concat(tables.values(), ignore_index=True)
    return table.assign(name=pd.Categorical(table["name"], list(tables)))
