"""The predictions of a nearest-neighbour classifier, for a sign-off."""

from typing import Any

from ...core.call_translation import CallTranslation
from ...core.fit_call import FitCall
from ...sign_off.predictor import ROWS, Predictor


def _list_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    """There is no model, so the call is repeated with the rows as `test`."""
    assert call
    call = call.set_function(call.function.removesuffix(".cv")).set_arguments({"test": "rows"})
    source = CallTranslation(call.to_code(), "class", [*call.variables, "rows"]).source
    field = ".fit" if hasattr(m, "fit") else ""
    return {"predictions": source.replace("test=rows", f"test={ROWS}") + field}


PREDICTORS = {
    "neighbor_votes": Predictor(
        _list_expressions,
        is_random=lambda m: True,
        note="In the predictions for the training rows, each row is one of its own neighbours.",
    )
}
