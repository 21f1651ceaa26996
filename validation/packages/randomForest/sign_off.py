"""The predictions and parameters of a random forest, for a sign-off."""

from typing import Any

from ...core.fit_call import FitCall
from ...sign_off.predictor import OPTIONS, ROWS, Predictor


def _list_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    if m.forest is None or m.type == "unsupervised":
        return {}
    prediction = f"m.predict({ROWS}{OPTIONS})"
    if m.type == "regression":
        return {"predictions": prediction}
    return {
        "predictions": prediction,
        "probabilities": f'm.predict({ROWS}, type="prob"{OPTIONS})',
    }


PREDICTORS = {
    "random_forest": Predictor(
        _list_expressions,
        lambda m, is_saved: {"impurity_importance": m.importance.iloc[:, -1]},
        {"Impurity importance": ("impurity_importance",)},
        saved_classes=("randomForest", "randomForest.formula"),
        is_random=lambda m: m.type == "classification",
        note="A tie between classes is broken at random, after set.seed(1) on both sides.",
    )
}
