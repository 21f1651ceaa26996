"""R's `lowess`: a robust scatter plot smoother."""

from types import SimpleNamespace
from typing import Any

from ..._core import input_validation
from ...smoothers.lowess import fit_lowess
from .._common.arguments import reject_unknown_arguments
from .._common.scatter_data import read_scatter_data


@reject_unknown_arguments
def lowess(
    x: Any, y: Any = None, f: float = 2 / 3, iter: int = 3, delta: float | None = None
) -> SimpleNamespace:
    """Smooth a scatter plot by robust locally weighted linear regression (Cleveland, 1979).

    Parameters
    ----------
    x : array-like
        The predictor. Without `y`, either two columns that hold the predictor and the response,
        or the response alone, which is smoothed against 1, 2, ..., n.
    y : array-like, optional
        The response.
    f : float, default=0.666667
        The span: the fraction of the points in each local fit, by default exactly 2/3. A larger
        value gives a smoother curve.
    iter : int, default=3
        The number of robustness iterations, which downweight points with large residuals.
    delta : float, optional
        The maximum distance in `x` over which linear interpolation replaces local fits. The
        default is 1% of the range of `x`.

    Returns
    -------
    types.SimpleNamespace
        The sorted predictor `x` and the smooth `y` at those values. `graphics.lines` accepts it.

    Raises
    ------
    InputError
        If `x` and `y` differ in length or have a value that is not finite.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base
    >>> cats = datasets.load("cats")
    >>> curve = base.lowess(cats.Bwt, cats.Hwt)
    >>> curve.x[[0, -1]], curve.y[[0, -1]].round(2)
    (array([2. , 3.9]), array([ 8.07, 15.44]))
    """
    x_values, y_values = read_scatter_data(x, y)
    span = input_validation.validate_float("f", f, exclusive_minimum=0)
    if delta is not None:
        delta = input_validation.validate_float("delta", delta, minimum=0)
    iteration_count = input_validation.validate_integer("iter", iter)
    sorted_x, fitted_values = fit_lowess(x_values, y_values, span, iteration_count, delta)
    return SimpleNamespace(x=sorted_x, y=fitted_values)
