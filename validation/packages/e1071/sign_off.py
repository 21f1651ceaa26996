"""The predictions and parameters of `svm` and `tune`, for a sign-off."""

from typing import Any

import numpy as np

from ...core.fit_call import FitCall
from ...sign_off.predictor import ROWS, Predictor

_TABLES = {"Support vectors": ("support_rows", "support_coefficients"), "Intercepts": ("rho",)}


def _get_svm(m: Any) -> tuple[Any, str]:
    """Return the SVM in a call's value `m`, and its expression."""
    return (m.best_model, "m.best_model") if hasattr(m, "best_model") else (m, "m")


def _list_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    svm, name = _get_svm(m)
    if svm is None:
        return {}
    prefix = f"{name}.predict({ROWS}"
    expressions = {"predictions": f"{prefix})"}
    if svm.type <= 2:
        expressions["decision_values"] = f"{prefix}, decision_values=True).decision_values"
    if svm.type < 2 and svm.compprob:
        expressions["probabilities"] = f"{prefix}, probability=True).probabilities"
    return expressions


def _get_parameters(m: Any, is_saved: bool) -> dict[str, Any]:
    svm, _ = _get_svm(m)
    if svm is None:
        return {}
    coefficients = np.asarray(svm.coefs)
    return {"support_rows": svm.index + 1, "support_coefficients": coefficients, "rho": svm.rho}


PREDICTORS = {
    "svm": Predictor(
        _list_expressions, _get_parameters, _TABLES, saved_classes=("svm", "svm.formula")
    ),
    "tune": Predictor(_list_expressions, _get_parameters, _TABLES),
}
