"""Quantile-quantile plots."""

from typing import Any

import numpy as np

from ..._core.errors import InputError
from ...plots.statistics import compute_normal_scores
from ._axes import prepare_axes
from ._coercion import to_vector
from ._primitives import draw_series
from ._results import Result
from ._shapes import abline
from ._style import Style


def qqnorm(
    y: Any,
    ylim: Any = None,
    main: Any = "Normal Q-Q Plot",
    xlab: Any = "Theoretical Quantiles",
    ylab: Any = "Sample Quantiles",
    plot_it: bool = True,
    datax: bool = False,
    **pars: Any,
) -> Result:
    """Plot a sample against the corresponding quantiles of the standard normal distribution.

    The points of a normally distributed sample lie close to a straight line.

    Parameters
    ----------
    y : array-like
        The sample.
    ylim : array-like of shape (2,), optional
        The limits of the sample's axis.
    main : str, default="Normal Q-Q Plot"
        The title.
    xlab : str, default="Theoretical Quantiles"
        The label of the normal quantiles' axis.
    ylab : str, default="Sample Quantiles"
        The label of the sample's axis.
    plot_it : bool, default=True
        Whether to draw the points, in addition to computing them.
    datax : bool, default=False
        Whether the sample is on the x axis.
    **pars
        Other graphical parameters. See `par`.

    Returns
    -------
    types.SimpleNamespace
        The coordinates `x` and `y` of the points, in the order of the sample.
    """
    style = Style.from_call("qqnorm", locals()).add_defaults(type="p")
    y = to_vector("y", y)
    x = compute_normal_scores(y)
    if datax:
        x, y, style = y, x, style.override_values(xlab=ylab, ylab=xlab, xlim=ylim, ylim=None)
    if plot_it:
        draw_series(prepare_axes(style, x, y), x, y, style)
    return Result(x=x, y=y)


def qqplot(x: Any, y: Any, plot_it: bool = True, **pars: Any) -> Result:
    """Plot the quantiles of two samples against each other.

    Parameters
    ----------
    x, y : array-like
        The samples. Missing values are dropped, and the longer one is interpolated linearly.
    plot_it : bool, default=True
        Whether to draw the points, in addition to computing them.
    **pars
        Titles and limits as in `plot`, and other graphical parameters. See `par`.

    Returns
    -------
    types.SimpleNamespace
        The increasing coordinates `x` and `y` of the points.
    """
    style = Style.from_call("qqplot", locals()).add_defaults(type="p")
    samples = [values[~np.isnan(values)] for values in (to_vector("x", x), to_vector("y", y))]
    if not (count := min(map(len, samples))):
        raise InputError("x and y must each have a value that is not missing.")
    x, y = (
        np.interp(np.linspace(0, len(values) - 1, count), np.arange(len(values)), np.sort(values))
        for values in samples
    )
    if plot_it:
        draw_series(prepare_axes(style, x, y), x, y, style)
    return Result(x=x, y=y)


def qqline(
    y: Any, datax: bool = False, distribution: Any = None, probs: Any = (0.25, 0.75), **pars: Any
) -> None:
    """Add a reference line through two quantile pairs to the current Q-Q plot.

    Parameters
    ----------
    y : array-like
        The sample. Missing values are dropped.
    datax : bool, default=False
        Whether the sample is on the x axis.
    distribution : callable, optional
        The vectorized quantile function of the theoretical distribution. The default is that of
        the standard normal distribution.
    probs : array-like of shape (2,), default=(0.25, 0.75)
        The probabilities of the two quantiles.
    **pars
        Graphical parameters, such as `col`, `lty` and `lwd`. See `par`.
    """
    from scipy.special import ndtri

    probabilities = to_vector("probs", probs)
    theoretical_quantiles = (distribution or ndtri)(probabilities)
    quantiles = theoretical_quantiles, np.nanquantile(to_vector("y", y), probabilities)
    x, y = quantiles[::-1] if datax else quantiles
    slope = (y[1] - y[0]) / (x[1] - x[0])
    abline(y[0] - slope * x[0], slope, **pars)
