"""The predictions and parameters of a model of package gam, for a sign-off."""

from ...sign_off.predictor import Predictor, list_link_expressions

PREDICTORS = {
    "gam": Predictor(
        lambda m, call: list_link_expressions(m, with_errors=False),
        lambda m, is_saved: {"coefficients": m.coefficients},
        {"Coefficients": ("coefficients",)},
    )
}
