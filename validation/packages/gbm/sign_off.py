"""The predictions and parameters of a gbm model, for a sign-off."""

from typing import Any

from pysml.r import gbm

from ...core.fit_call import FitCall
from ...sign_off.predictor import OPTIONS, ROWS, Predictor

_DISTRIBUTIONS_WITH_LINK = ("bernoulli", "adaboost", "multinomial", "poisson")


def _list_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    link = f"m.predict({ROWS}, m.n_trees{OPTIONS})"
    if m.distribution.name not in _DISTRIBUTIONS_WITH_LINK:
        return {"predictions": link}
    return {"predictions": f'm.predict({ROWS}, m.n_trees, type="response"{OPTIONS})', "link": link}


def _get_parameters(m: Any, is_saved: bool) -> dict[str, Any]:
    return {"initial_value": m.initF, "influence": gbm.relative_influence(m, m.n_trees)}


PREDICTORS = {
    "gbm": Predictor(
        _list_expressions,
        _get_parameters,
        {"Influence": ("influence",), "Initial value": ("initial_value",)},
        get_threshold=lambda m: 0 if m.distribution.name == "huberized" else 0.5,
        saved_classes=("gbm",),
    )
}
