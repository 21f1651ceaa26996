"""The term functions and the convergence of a backfitting estimator."""

from typing import Any

import numpy as np

from .._core import input_validation
from .._core.dataframes import convert_times_to_numbers, find_time_scales, to_dataframe
from .axes_helpers import escape_label, get_color, require_attribute, resolve_axes
from .time_axis import set_date_ticks

_BACKFITTING_ESTIMATORS = "BackfittingRegressor or BackfittingClassifier"


def term_plot(model: Any, X: Any, term: str | int, ax: Any = None) -> Any:
    """Plot the fitted function of one feature in an additive model.

    Parameters
    ----------
    model : BackfittingRegressor or BackfittingClassifier
        The fitted estimator.
    X : array-like or DataFrame of shape (n_samples, n_features)
        The rows at which to evaluate the function. A numeric column is drawn as a curve, and any
        other as points.
    term : str or int
        Name or zero-based index of the column.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    require_attribute(model, "changes_", _BACKFITTING_ESTIMATORS)
    ax, names = resolve_axes(ax), model._get_term_names()
    j = input_validation.resolve_column_index("term", term, names)
    column = to_dataframe(X).iloc[:, j] if hasattr(X, "columns") else np.asarray(X)[:, j]
    set_date_ticks(ax.xaxis, find_time_scales(column).get(0))
    column = convert_times_to_numbers(column)
    order, term_values = np.asarray(column.argsort()), model.predict_terms(X)[:, j]
    x, is_numeric = np.asarray(column)[order], column.dtype.kind in "iuf"
    ax.plot(
        x if is_numeric else [escape_label(level) for level in x],
        term_values[order],
        "-" if is_numeric else "o",
        color=get_color(0),
    )
    ax.set(xlabel=escape_label(names[j]), ylabel=f"f({escape_label(names[j])})")
    return ax


def convergence_plot(model: Any, ax: Any = None) -> Any:
    """Plot the change in the fit in each backfitting iteration, on a logarithmic scale.

    Parameters
    ----------
    model : BackfittingRegressor or BackfittingClassifier
        The fitted estimator, whose `changes_` are plotted.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    matplotlib.axes.Axes
        The axes that contain the plot.
    """
    require_attribute(model, "changes_", _BACKFITTING_ESTIMATORS)
    ax = resolve_axes(ax)
    ax.semilogy(np.arange(1, model.n_iter_ + 1), model.changes_, "o-", color=get_color(0))
    ax.set(xlabel="pass", ylabel="change in the fit, in sd")
    return ax
