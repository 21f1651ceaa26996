"""The generic `plot`, which dispatches on the types of its arguments."""

from typing import Any

import pandas as pd

from ._coercion import (
    evaluate_formula,
    is_formula,
)
from ._data_plots import plot_data
from ._model_dispatch import plot_model
from ._series import curve

# The parameters of R's plot.default that follow x and y, in order.
_POSITIONAL_PARAMETERS = ("type", "xlim", "ylim", "log", "main", "sub", "xlab", "ylab")


def plot(
    x: Any = None,
    y: Any = None,
    *more: Any,
    type: Any = None,
    xlim: Any = None,
    ylim: Any = None,
    log: str | None = None,
    main: Any = None,
    sub: Any = None,
    xlab: Any = None,
    ylab: Any = None,
    ann: bool | None = None,
    axes: bool | None = None,
    frame_plot: bool | None = None,
    asp: float | None = None,
    data: Any = None,
    subset: Any = None,
    from_: Any = None,
    to: Any = None,
    **pars: Any,
) -> Any:
    """Plot data, a function or a fitted model in the next panel.

    Parameters
    ----------
    x : array-like, str, callable or model, optional
        The object to plot. Its type selects the plot; see Notes.
    y : array-like, optional
        The y coordinates. For a formula it is the data, and for a model or function the next
        argument of its own plot.
    *more
        Further positional arguments of a model's plot or of `curve`. For data, the values of
        `type`, `xlim`, `ylim`, `log`, `main`, `sub`, `xlab` and `ylab`, in that order.
    type : {"p", "l", "b", "c", "o", "h", "s", "S", "n"}, optional
        "p" draws points, "l" and "c" lines, "b" and "o" both, "h" vertical lines from 0, "s"
        steps that start horizontally, "S" steps that start vertically, and "n" nothing. The
        default for coordinates is "p".
    xlim, ylim : array-like of shape (2,), optional
        The axis limits. By default they cover the data.
    log : {"", "x", "y", "xy"}, optional
        The axes that are logarithmic.
    main, sub : str, optional
        The title above the plot and the subtitle below it.
    xlab, ylab : str, optional
        The axis labels. The defaults are the names of the Series or formula variables.
    ann : bool, optional
        Whether to draw the titles and axis labels. By default they are drawn.
    axes : bool, optional
        Whether to draw the axes. By default they are drawn.
    frame_plot : bool, optional
        Whether to draw a frame around the panel. The default is the value of `axes`.
    asp : float, optional
        The length of one y unit relative to one x unit.
    data : pandas.DataFrame or dict, optional
        The variables of the formula, if `x` is one.
    subset : array-like, optional
        The rows of `data` to use, as a boolean mask or 0-based indices.
    from_, to : float, optional
        The interval over which to draw a function.
    **pars
        Graphical parameters, such as `col`, `pch` and `lty` (see `par`), and the arguments of a
        model's plot. For coordinates, `panel_first` and `panel_last` are functions without
        arguments that are called before and after the points are drawn.

    Returns
    -------
    pandas.DataFrame or None
        The partial dependence grid for a gbm model with `return_grid=True`, and otherwise None.

    Raises
    ------
    InputError
        If a keyword is unknown, `x` and `y` differ in length, or an axis has no finite range.

    Notes
    -----
    The plot depends on `x` and `y`:

    - Two vectors, a matrix, or an object with fields `x` and `y`: a scatter plot or line plot.
      A single vector is plotted against 1, 2, and so on.
    - A formula: the response against each predictor, one per panel.
    - A factor: a bar plot; with numeric `y`, box plots; with a factor `y`, a mosaic plot.
    - A data frame of three or more columns: `pairs`.
    - A one-way table of counts: vertical lines. A two-way table: a mosaic plot.
    - A result of `hist` or `base.density`: the histogram or the density curve.
    - A function: `curve`.
    - A model from `lm` or `glm`: the diagnostic plots in `which`, by default (1, 2, 3, 5). They
      are residuals against fitted values (1), a Q-Q plot (2), scale against location (3), Cook's
      distances (4), and residuals (5) and Cook's distances (6) against leverage. `id_n`
      (default 3) is the number of labeled points, and `add_smooth=False` omits the lowess curves.
    - Any other model: its own plot.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import graphics, stats
    >>> cats = datasets.load("cats")
    >>> graphics.png("cats.png")
    >>> graphics.plot("Hwt ~ Bwt", data=cats, col=cats.Sex, pch=19)
    >>> graphics.abline(stats.lm("Hwt ~ Bwt", data=cats), lty=2)
    >>> graphics.legend("topleft", ["F", "M"], col=[1, 2], pch=19)
    >>> graphics.dev_off()
    """
    keywords = {k: v for k, v in locals().items() if k not in ("x", "y", "more", "pars")} | pars
    kwargs = {name: value for name, value in keywords.items() if value is not None}
    args = more if y is None and not more else (y, *more)
    if hasattr(x, "plot") and not isinstance(x, (pd.Series, pd.DataFrame)):
        return plot_model(x, args, kwargs)
    # Attributes identify these objects, so plots of data need not import their classes.
    if hasattr(x, "_regression_design"):
        from ._diagnostics import plot_diagnostics

        plot_diagnostics(x, *args, **kwargs)
    elif hasattr(x, "_multivariate_kind"):
        from ._multivariate import plot_hclust, screeplot

        (plot_hclust if x._multivariate_kind == "hclust" else screeplot)(x, *args, **kwargs)
    elif callable(x):
        curve(x, *args, **kwargs)
    elif is_formula(x):
        _plot_formula(x, kwargs.pop("data", y), kwargs.pop("subset", None), kwargs)
    else:
        plot_data(x, y, dict(zip(_POSITIONAL_PARAMETERS, more, strict=False)) | kwargs)
    return None


def _plot_formula(formula: str, data: Any, subset: Any, kwargs: dict[str, Any]) -> None:
    response, predictors = evaluate_formula(formula, data, subset, kwargs)
    if response is None:
        plot_data(pd.concat(predictors, axis=1), None, kwargs)
    elif not predictors:
        plot_data(response, None, kwargs)
    else:
        for predictor in predictors:
            plot_data(predictor, response, kwargs)
