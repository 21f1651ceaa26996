"""The predictions and parameters of an rpart model, for a sign-off."""

from typing import Any

from ...core.fit_call import FitCall
from ...sign_off.predictor import OPTIONS, ROWS, Predictor


def _list_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    if m.method == "class":
        return {
            "predictions": f'm.predict({ROWS}, type="class"{OPTIONS})',
            "probabilities": f'm.predict({ROWS}, type="prob"{OPTIONS})',
        }
    offset_argument = ", include_offset=False" if m.terms.offsets else ""  # R omits the offset
    return {"predictions": f"m.predict({ROWS}{offset_argument}{OPTIONS})"}


def _get_parameters(m: Any, is_saved: bool) -> dict[str, Any]:
    importance = m.variable_importance
    parameters = {"complexities": m.cptable["CP"]}
    return parameters if importance is None else parameters | {"importance": importance}


PREDICTORS = {
    "rpart": Predictor(
        _list_expressions,
        _get_parameters,
        {"Importance": ("importance",), "Complexity of each subtree": ("complexities",)},
        saved_classes=("rpart",),
    )
}
