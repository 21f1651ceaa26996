"""The predictions and the selected parameters of `train`, for a sign-off."""

from typing import Any

from ...core.fit_call import FitCall
from ...sign_off.predictor import OPTIONS, ROWS, Predictor


def _list_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    expressions = {"predictions": f"m.predict({ROWS}{OPTIONS})"}
    if m.control.classProbs:
        expressions["probabilities"] = f'm.predict({ROWS}, type="prob"{OPTIONS})'
    return expressions


def _get_parameters(m: Any, is_saved: bool) -> dict[str, Any]:
    selected = m.bestTune.select_dtypes("number")
    parameters = {} if selected.empty else {"selected_parameters": selected.iloc[0].astype(float)}
    return parameters if m.results.empty else parameters | {"metric": m.results[m.metric]}


PREDICTORS = {
    "train": Predictor(
        _list_expressions,
        _get_parameters,
        {
            "Selected parameters": ("selected_parameters",),
            "Resampled metric of each candidate": ("metric",),
        },
        is_random=lambda m: bool(m.levels),  # several classifiers break ties at random
    )
}
