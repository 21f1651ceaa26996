"""The predictions and parameters of a discriminant analysis, for a sign-off."""

from typing import Any

from ...core.fit_call import FitCall
from ...sign_off.predictor import ROWS, Predictor


def _list_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    if not hasattr(m, "predict"):  # the result of cross-validation
        return {}
    return {
        "predictions": f"m.predict({ROWS}).class_",
        "probabilities": f"m.predict({ROWS}).posterior",
    }


PREDICTORS = {
    "discriminant": Predictor(
        _list_expressions,
        lambda m, is_saved: {"prior": m.prior} if hasattr(m, "prior") else {},
        {"Prior probabilities": ("prior",)},
        saved_classes=("lda", "qda"),
        is_random=lambda m: True,
    )
}
