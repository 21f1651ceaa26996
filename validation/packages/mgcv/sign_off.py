"""The predictions and parameters of an mgcv model, for a sign-off."""

from typing import Any

import numpy as np
import pandas as pd

from ...sign_off.predictor import Predictor, get_coefficients, list_link_expressions


def _get_parameters(m: Any, is_saved: bool) -> dict[str, Any]:
    edf = np.asarray(m.edf)
    sums = {s.label: edf[s.first_para : s.last_para + 1].sum() for s in m.smooth}
    # Two fits may choose different signs for the basis of a smooth.
    return get_coefficients(m, None if is_saved else m.nsdf) | {"edf": pd.Series(sums, dtype=float)}


PREDICTORS = {
    "mgcv": Predictor(
        lambda m, call: list_link_expressions(m),
        _get_parameters,
        {"Coefficients": ("coefficients", "coefficient_errors"), "Smooth terms": ("edf",)},
        saved_classes=("gam", "bam"),
    )
}
