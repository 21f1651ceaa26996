"""`gbm_perf`: selection of the number of iterations."""

from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.errors import InputError
from ...boosting.out_of_bag import smooth_oob_improvements
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._model import GBM

_REQUIREMENT_BY_METHOD = {
    "test": "train_fraction below 1",
    "cv": "cv_folds above 1",
    "OOB": "bag_fraction below 1",
}


@reject_unknown_arguments
def gbm_perf(
    object: GBM,
    plot_it: bool = True,
    oobag_curve: bool = False,
    overlay: bool = True,
    method: str | None = None,
    ax: Any = None,
) -> int:
    """Select the number of iterations with the smallest estimated test error.

    Parameters
    ----------
    object : GBM
        The fitted model.
    plot_it : bool, default=True
        Whether to plot the error curves, with a vertical line at the selected iteration.
    oobag_curve : bool, default=False
        Whether to also plot the smoothed out-of-bag improvement.
    overlay : bool, default=True
        Whether the out-of-bag curve is drawn as a cumulative sum over the error curves, instead
        of per iteration in a new figure.
    method : {"test", "cv", "OOB"}, optional
        The estimate of the error: that of the validation rows, that of cross-validation, or the
        cumulative out-of-bag improvement after smoothing by loess, which tends to select too few
        iterations. The default is the first of these that the model has.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. By default a new figure is created.

    Returns
    -------
    int
        The selected number of iterations.

    Raises
    ------
    InputError
        If the model does not have the error estimate that `method` requires.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, gbm
    >>> cats = datasets.load("cats")
    >>> base.set_seed(1)
    >>> model = gbm.gbm("Hwt ~ Bwt + Sex", "gaussian", cats, cv_folds=4)
    >>> gbm.gbm_perf(model, plot_it=False)
    96
    """
    validate_model_type("gbm", GBM, object)
    all_curves = {"test": object.valid_error, "cv": object.cv_error, "OOB": object.oobag_improve}
    curves = {
        name: curve
        for name, curve in all_curves.items()
        if curve is not None and np.isfinite(curve).any()
    }
    if method is None:
        method = next(iter(curves), "OOB")
    else:
        method = input_validation.match_option("method", method, list(all_curves))
    if method not in curves:
        raise InputError(
            f"method={method!r} requires a model fitted with {_REQUIREMENT_BY_METHOD[method]}."
        )
    smoothed = None
    if method == "OOB" or (oobag_curve and "OOB" in curves):
        from ...smoothers.local_regression import LocalRegression

        smoothed = smooth_oob_improvements(object.oobag_improve, LocalRegression)
    errors = -np.cumsum(smoothed) if method == "OOB" and smoothed is not None else curves[method]
    best_iteration = int(np.nanargmin(errors)) + 1
    if input_validation.validate_boolean("plot_it", plot_it):
        from ...plots.boosting import draw_error_curves, draw_oob_improvements

        errors_by_label = {
            "training": object.train_error,
            "validation": curves.get("test"),
            "cross-validation": curves.get("cv"),
        }
        y_label = f"{object.distribution.name} deviance"
        ax = draw_error_curves(errors_by_label, y_label, best_iteration, ax)
        if oobag_curve and smoothed is not None:
            draw_oob_improvements(object.oobag_improve, smoothed, ax if overlay else None)
    return best_iteration
