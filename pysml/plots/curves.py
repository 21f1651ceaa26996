"""Line plots of loss functions, regularization paths, penalty selection and univariate fits."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection

from .._core import input_validation
from .._core.dataframes import convert_times_to_numbers, find_time_scales
from .._core.errors import InputError
from ..linear import LOSSES
from .axes_helpers import (
    FOREGROUND_COLOR,
    SECONDARY_COLOR,
    add_feature_names,
    escape_label,
    get_color,
    require_attribute,
    resolve_axes,
)
from .time_axis import set_date_ticks


def loss_plot(losses: Any = tuple(LOSSES), ax: Any = None) -> Any:
    """Plot classification losses against the margin y f(x), together with the 0-1 loss.

    Parameters
    ----------
    losses : str or sequence of str, optional
        Names from `pysml.linear.LOSSES`: "hinge", "logistic", "squared", "squared_hinge" and
        "huberized_hinge". The default is all.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.

    Examples
    --------
    >>> from pysml import plots
    >>> ax = plots.loss_plot(["hinge", "logistic"])
    >>> [line.get_label() for line in ax.lines]
    ['0-1', 'hinge', 'logistic']
    """
    ax, margins = resolve_axes(ax), np.linspace(-3, 3, 601)
    ax.step(margins, margins < 0, color=FOREGROUND_COLOR, label="0-1", where="post")
    for index, name in enumerate([losses] if isinstance(losses, str) else losses):
        values = LOSSES[input_validation.match_option("loss", name, list(LOSSES))](margins)
        # The squared losses coincide on part of the range, so the later ones are dashed.
        style = ("-", "-", "-", "--", ":")[index % 5]
        ax.plot(
            margins, values, style, color=get_color(index), lw=1.8, label=name.replace("_", " ")
        )
    ax.set(xlabel="margin, y f(x)", ylabel="loss", xlim=(-3, 3), ylim=(-0.1, 7))
    ax.legend()
    return ax


def path_plot(model: Any, ax: Any = None) -> Any:
    """Plot the dual coefficient alpha of each training row against lambda = 1 / cost.

    Parameters
    ----------
    model : SVMPath, SVMPathCV or result of svmpath
        The fitted regularization path. Each row's line has the color of its class.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    require_attribute(model, "_path", "SVMPath, SVMPathCV or svmpath")
    ax, path = resolve_axes(ax), model._path
    limits = 2 * path.breakpoints[0], path.breakpoints[-1]
    lambdas = np.union1d(
        path.breakpoints[:: len(path.breakpoints) // 1000 + 1], np.geomspace(*limits, 100)
    )
    alpha = path.interpolate_solution(np.maximum(lambdas, path.lambda_min))[0]
    lines = [np.column_stack([lambdas, row]) for row in alpha.T]
    colors = [get_color(int(sign > 0)) for sign in path.signs]
    ax.add_collection(LineCollection(lines, colors=colors, linewidths=0.5, alpha=0.6))
    ax.set(
        xscale="log", xlim=limits, ylim=(-0.03, 1.03), xlabel="lambda = 1 / cost", ylabel="alpha"
    )
    return ax


def cv_path_plot(model: Any, ax: Any = None) -> Any:
    """Plot the cross-validation and training error rates of an SVM path against the cost.

    Parameters
    ----------
    model : SVMPathCV
        The fitted estimator. A vertical line marks its selected cost `C_`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    require_attribute(model, "cv_Cs_", "SVMPathCV")
    ax = resolve_axes(ax)
    ax.stairs(
        model.cv_errors_, model.cv_Cs_, baseline=None, color=get_color(0), label="cross-validation"
    )
    training_error_rates = model.training_errors_ / len(model._path.signs)
    ax.plot(model.Cs_, training_error_rates, color=get_color(1), lw=1, label="training")
    ax.axvline(model.C_, color=SECONDARY_COLOR, ls="--")
    ax.set(xscale="log", xlim=model.cv_Cs_[[0, -1]], xlabel="cost", ylabel="error rate")
    ax.legend()
    return ax


def penalty_plot(model: Any, ax: Any = None) -> Any:
    """Plot the leave-one-out and GCV errors of kernel ridge regression against the penalty.

    Parameters
    ----------
    model : KernelRidge
        An estimator fitted with `alpha="loo"` or `alpha="gcv"`. A vertical line marks its
        selected penalty `alpha_`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    if not hasattr(model, "gcv_errors_"):
        raise InputError('The plot requires a KernelRidge fitted with alpha="loo" or "gcv".')
    ax = resolve_axes(ax)
    ax.plot(model.alphas_, model.loo_errors_, color=get_color(0), label="leave-one-out")
    ax.plot(model.alphas_, model.gcv_errors_, color=get_color(1), label="GCV")
    ax.axvline(model.alpha_, color=SECONDARY_COLOR, ls="--")
    ax.set(xscale="log", yscale="log", xlabel="alpha", ylabel="mean squared error")
    ax.legend()
    return ax


def fit_plot(model: Any, X: Any, y: Any, ax: Any = None) -> Any:
    """Plot the predictions of a regressor with one feature as a curve over the data.

    Parameters
    ----------
    model : estimator
        Any fitted regressor with a `predict` method.
    X : array-like or DataFrame of shape (n_samples, 1)
        The feature of the data points. Curves are drawn over its range.
    y : array-like of shape (n_samples,)
        The response of the data points.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    ax, grid = draw_univariate_data(X, y, ax)
    ax.plot(grid, model.predict(add_feature_names(model, grid[:, None])), color=get_color(1), lw=2)
    return ax


def draw_univariate_data(X: Any, y: Any, ax: Any) -> tuple[Any, Any]:
    """Draw `y` against the one column of `X`, and return the axes and a grid over its range."""
    x = input_validation.to_float_array("X", convert_times_to_numbers(X))
    if x.size != len(x):
        raise InputError(f"The plot requires X with one column, not of shape {x.shape}.")
    ax = resolve_axes(ax)
    ax.plot(x.ravel(), np.asarray(y), "o", color=SECONDARY_COLOR, mfc="none", ms=4)
    set_date_ticks(ax.xaxis, find_time_scales(X).get(0))
    x_name = getattr(X, "columns", [getattr(X, "name", None) or "x"])[0]
    ax.set(xlabel=escape_label(x_name), ylabel=escape_label(getattr(y, "name", None) or "y"))
    return ax, np.linspace(np.nanmin(x), np.nanmax(x), 400)
