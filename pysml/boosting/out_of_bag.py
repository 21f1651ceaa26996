"""The out-of-bag estimate of the test error of gradient boosting."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._core.errors import InputError
from .._core.types import Floats


def smooth_oob_improvements(improvements: Floats, fit_loess: Callable[..., Any]) -> Floats:
    """Smooth `improvements` as gbm does, with about one equivalent parameter per ten iterations.

    `fit_loess(x, y, span=...)` returns a fitted model with a `predict` method. It is an argument
    because `pysml.boosting` and `pysml.smoothers` do not import each other.
    """
    iterations = np.arange(1.0, len(improvements) + 1)[:, None]
    is_finite = np.isfinite(improvements)
    if is_finite.sum() < 5:
        raise InputError("The out-of-bag estimate requires at least 5 trees.")
    span = 1.2 * 3 / min(max(4, len(iterations) / 10), 50)
    smoother = fit_loess(iterations[is_finite], improvements[is_finite], span=span)
    return np.nan_to_num(smoother.predict(iterations))
