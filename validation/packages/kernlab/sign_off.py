"""The predictions and parameters of `ksvm`, for a sign-off."""

from typing import Any

from ...core.fit_call import FitCall
from ...sign_off.predictor import ROWS, Predictor


def _list_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    if m.kernelf is None:  # A table has no kernel values to predict from.
        return {}
    expressions = {"predictions": f"m.predict({ROWS})"}
    if not m.type.endswith("svr"):
        expressions["decision_values"] = f'm.predict({ROWS}, type="decision")'
    if isinstance(m.prob_model[0], dict) and m.nclass == len(m.lev):
        expressions["probabilities"] = f'm.predict({ROWS}, type="probabilities")'
    return expressions


PREDICTORS = {
    "ksvm": Predictor(
        _list_expressions,
        lambda m, is_saved: {"support_rows": m.SVindex + 1, "b": m.b},
        {"Support vectors": ("support_rows",), "Negative intercepts": ("b",)},
        saved_classes=("ksvm",),
        note=(
            "With four or more classes, R's `predict` couples the wrong class pairs. R's "
            "probabilities are then computed from its decision values and sigmoids."
        ),
    )
}
