"""The residuals of the training rows."""

import numpy as np

from ..._core.types import Floats
from .methods import ClassResponse, RateResponse, Response

RESIDUAL_TYPES = ("usual", "pearson", "deviance")


def compute_residuals(
    response: Response, values: Floats, probabilities: Floats | None, kind: str
) -> Floats:
    """Return the residuals of `kind`, given the `values` and `probabilities` of each row's node."""
    y = np.asarray(response.y)
    with np.errstate(divide="ignore", invalid="ignore"):
        if isinstance(response, RateResponse):
            return _compute_count_residuals(y, values * response.exposure, kind)
        if not isinstance(response, ClassResponse) or probabilities is None:
            return y - values
        codes = y.astype(np.int64)
        if kind == "usual":
            return response.loss[codes, values.astype(np.int64)]
        observed = probabilities[np.arange(len(y)), codes]
        return (1 - observed) / observed if kind == "pearson" else -2 * np.log(observed)


def _compute_count_residuals(events: Floats, expected: Floats, kind: str) -> Floats:
    excess = events - expected
    if kind == "usual":
        return excess
    if kind == "pearson":
        return np.where(excess == 0, 0.0, excess / np.sqrt(expected))
    deviances = 2 * (np.where(events > 0, events * np.log(events / expected), 0) - excess)
    return np.sign(excess) * np.sqrt(np.maximum(deviances, 0))
