"""`plot_roc` and `lines_roc`, which draw a curve or the arguments of `roc`."""

from typing import Any

from ._curve import Roc
from ._fit import roc


def plot_roc(x: Any, predictor: Any = None, **options: Any) -> Roc:
    """Plot a ROC curve, after computing it if necessary.

    Parameters
    ----------
    x : Roc, array-like or str
        A curve, or the first argument of `roc`.
    predictor : array-like, optional
        The second argument of `roc`.
    **options
        The arguments of `roc` and `Roc.plot`.

    Returns
    -------
    Roc
        The curve.

    Examples
    --------
    >>> from pysml.r import proc
    >>> curve = proc.plot_roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], quiet=True, print_auc=True)
    """
    if not isinstance(x, Roc):
        return roc(x, predictor, plot=True, **options)
    x.plot(**options)
    return x


def lines_roc(x: Any, predictor: Any = None, **options: Any) -> Roc:
    """Add a ROC curve to the current plot, after computing it if necessary.

    Parameters
    ----------
    x : Roc, array-like or str
        A curve, or the first argument of `roc`.
    predictor : array-like, optional
        The second argument of `roc`.
    **options
        The arguments of `roc` and `Roc.plot`.

    Returns
    -------
    Roc
        The curve.

    Examples
    --------
    >>> from pysml.r import proc
    >>> first = proc.plot_roc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], quiet=True)
    >>> second = proc.lines_roc([0, 0, 1, 1], [3, 1, 2, 4], quiet=True, col="red")
    """
    return plot_roc(x, predictor, add=True, **options)
