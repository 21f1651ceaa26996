"""The predictions and parameters of a tree, for a sign-off."""

from typing import Any

from ...core.fit_call import FitCall
from ...sign_off.predictor import OPTIONS, ROWS, Predictor


def _list_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    values = f"m.predict({ROWS}{OPTIONS})"
    if not m.ylevels:
        return {"predictions": values}
    return {"predictions": f"{values}.idxmax(axis=1)", "probabilities": values}


def _get_parameters(m: Any, is_saved: bool) -> dict[str, Any]:
    frame = m.frame.rename(index="node {}".format)
    return {"node_weights": frame["n"], "node_deviances": frame["dev"]}


PREDICTORS = {
    "tree": Predictor(
        _list_expressions,
        _get_parameters,
        {"Nodes": ("node_weights", "node_deviances")},
        saved_classes=("tree", "singlenode"),
        note="Of tied classes, both sides take the first.",
    )
}
