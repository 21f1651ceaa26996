"""`gamSim`: simulated data for Gu and Wahba's (1991) additive test problem."""

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.types import Array
from ...additive.penalized.simulation import evaluate_test_functions
from .._common.arguments import reject_unknown_arguments
from ..stats import rbinom, rnorm, runif


@reject_unknown_arguments
def gamSim(
    eg: int = 1, n: int = 400, dist: str = "normal", scale: float = 2, verbose: bool = True
) -> pd.DataFrame:
    """Simulate a response from four uniform predictors, of which the last has no effect.

    The values come from the shared generator, and equal R's after the same `base.set_seed`.

    Parameters
    ----------
    eg : int, default=1
        The number of R's example. Only example 1 is supported.
    n : int, default=400
        The number of rows.
    dist : {"normal", "binary"}, default="normal"
        The distribution of the response.
    scale : float, default=2
        For "normal", the standard deviation of the noise. For "binary", the multiplier of the
        logit, which is `scale * (f0 + f1 + f2 - 5)`.
    verbose : bool, default=True
        Accepted for compatibility with R. Nothing is printed.

    Returns
    -------
    DataFrame
        The response `y`, the predictors `x0` to `x3`, the true linear predictor `f`, and the
        additive components `f0` to `f3`.

    Raises
    ------
    InputError
        If `eg` is not 1.

    Examples
    --------
    >>> from pysml.r import base, mgcv
    >>> base.set_seed(1)
    >>> mgcv.gamSim(n=3).x0.round(3).tolist()
    [0.266, 0.372, 0.573]
    """
    if eg != 1:
        raise InputError(f"pysml does not support gamSim's example {eg}. Use eg=1.")
    predictors = {f"x{index}": runif(n) for index in range(4)}
    components = evaluate_test_functions(**predictors)
    f = components["f0"] + components["f1"] + components["f2"]
    y: Array
    if input_validation.match_option("dist", dist, ("normal", "binary")) == "normal":
        y = f + rnorm(n, 0, scale)
    else:
        f = (f - 5) * scale
        y = rbinom(n, 1, 1 / (1 + np.exp(-f)))
    return pd.DataFrame({"y": y} | predictors | {"f": f} | components)
