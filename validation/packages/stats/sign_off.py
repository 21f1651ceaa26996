"""The predictions and parameters of the models in package stats, for a sign-off."""

from typing import Any

from ...core.call_translation import CallTranslation
from ...core.fit_call import FitCall
from ...sign_off.predictor import ROWS, Predictor, get_coefficients, list_link_expressions


def _list_ksmooth_expressions(m: Any, call: FitCall | None) -> dict[str, str]:
    """ksmooth has no `predict`, so the call is repeated at the rows, which it sorts."""
    assert call
    code = call.set_arguments({"x.points": "points"}).to_code()
    source = CallTranslation(code, "stats", [*call.variables, "points"]).source
    smooth = source.replace("x_points=points", f"x_points={ROWS}")
    return {"predictions": f"{smooth}.y[np.argsort(np.argsort(np.ravel({ROWS})))]"}


PREDICTORS = {
    "lm": Predictor(
        lambda m, call: list_link_expressions(m),
        lambda m, is_saved: get_coefficients(m),
        {"Coefficients": ("coefficients", "coefficient_errors")},
        saved_classes=("lm", "glm"),
    ),
    # The standard errors of loess need a matrix with a row and a column for each row of the data.
    "loess": Predictor(
        lambda m, call: {"predictions": f"m.predict({ROWS})"}, max_detailed_row_count=5000
    ),
    "smooth.spline": Predictor(lambda m, call: {"predictions": f"m.predict({ROWS}).y"}),
    "ksmooth": Predictor(_list_ksmooth_expressions),
}
