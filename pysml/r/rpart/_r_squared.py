"""`rsq_rpart`."""

import warnings
from typing import Any

from ..._core.errors import InputError
from .._common.arguments import reject_unknown_arguments
from ._inspection import printcp, validate_tree
from ._model import RPart

_X_TITLE = "Number of Splits"


@reject_unknown_arguments
def rsq_rpart(x: RPart) -> tuple[Any, Any]:
    """Print the complexity table, and plot R-squared and the cross-validated error by tree size.

    Parameters
    ----------
    x : RPart
        A regression tree that was fitted with cross-validation.

    Returns
    -------
    tuple of matplotlib.axes.Axes
        The axes of the two plots, which are the next two panels of `pysml.r.graphics`.

    Raises
    ------
    InputError
        If the tree has no cross-validated errors.
    """
    from ...plots import trees
    from ..graphics import panel

    model = validate_tree(x)
    if "xerror" not in model.cptable:
        raise InputError("The tree has no cross-validated errors. Fit it with xval of at least 2.")
    if model.method != "anova":
        message = f'R-squared describes method="anova", but the tree has "{model.method}".'
        warnings.warn(message, stacklevel=3)
    _, split_counts, training_errors, errors, standard_errors = printcp(model).to_numpy().T
    fit_ax = panel()
    fit_ax.plot(split_counts, 1 - training_errors, "o-", label="Apparent")
    fit_ax.plot(split_counts, 1 - errors, "o--", label="X Relative")
    fit_ax.set(xlabel=_X_TITLE, ylabel="R-square", ylim=(-0.04, 1.04))
    fit_ax.legend(loc="upper left")
    titles = (_X_TITLE, "X Relative Error", "")
    return fit_ax, trees.draw_pruning_curve(
        split_counts, errors, panel(), axis_names=titles, standard_errors=standard_errors
    )
