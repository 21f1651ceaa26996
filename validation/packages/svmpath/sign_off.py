"""The predictions and parameters of an `svmpath` fit at lambda = 1, for a sign-off."""

from typing import Any

from ...sign_off.predictor import ROWS, Predictor
from .problem import LAMBDAS


def _get_parameters(m: Any, is_saved: bool) -> dict[str, Any]:
    solution = m.predict(lambda_=1, type="alpha")
    return {"alpha": solution.alpha, "alpha0": solution.alpha0}


PREDICTORS = {
    "svmpath": Predictor(
        lambda m, call: {"predictions": f"m.predict({ROWS}, lambda_=1)"},
        _get_parameters,
        {"Multiplier of each row": ("alpha",), "Intercept": ("alpha0",)},
        get_threshold=lambda m: 0,
        select_predictions=lambda predictions: predictions[:, list(LAMBDAS).index(1)],
        fixed_classes=("-1", "1"),
        note="The path is compared as a whole. The metrics and tables use its point lambda = 1.",
    )
}
