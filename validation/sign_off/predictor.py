"""The predictions and parameters that a sign-off compares, as each package defines them."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pysml import InputError, r
from pysml._core.deviations import Deviation, observe_deviations
from pysml.r import base, stats

from ..adapters.values import to_array
from ..core.case import Variables
from ..core.comparison import AUXILIARY, Quantities
from ..core.fit_call import FitCall
from ..core.package_spec import get_spec
from .user_tables import format_keywords

PARTS = ("training", "new")
KINDS = ("predictions", "link", "standard_errors", "probabilities", "decision_values")
# The keys under which a sign-off adds to a side's auxiliary values.
CLASSES, PARAMETERS, CODE = "sign_off_classes", "sign_off_parameters", "sign_off_code"
# In an expression, these stand for the rows to predict and for further keyword arguments.
ROWS, OPTIONS = "<rows>", "<options>"


@dataclass(frozen=True)
class Predictor:
    """How a type of model predicts. It is the twin of the R function `sign_off_<model_type>`.

    Attributes
    ----------
    list_expressions : callable
        From the call's value `m` and the call, if any, returns a Python expression for each of its
        `KINDS`. "predictions" are labels, or are on the scale of the response.
    get_parameters : callable
        From `m` and whether it was loaded from a file, returns its parameters by name.
    parameter_tables : mapping
        By title, the parameters that share the rows of a table.
    get_threshold : callable
        From `m`, returns the numeric prediction above which the second of two classes is chosen.
    saved_classes : tuple of str
        The R classes that `io.load_model` converts to this type.
    max_detailed_row_count : float
        The most rows for which the detailed quantities are computed.
    select_predictions : callable
        Returns the "predictions" of a sign-off from those in a reference that the package computed.
    fixed_classes : tuple of str, optional
        The classes, if they are the same for every model.
    is_random : callable
        From `m`, returns whether its predictions draw random numbers. Both sides then use seed 1.
    note : str
        What a reader needs to know about the predictions.
    """

    list_expressions: Callable[[Any, FitCall | None], dict[str, str]]
    get_parameters: Callable[[Any, bool], dict[str, Any]] = lambda m, is_saved: {}
    parameter_tables: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    get_threshold: Callable[[Any], float] = lambda m: 0.5
    saved_classes: tuple[str, ...] = ()
    max_detailed_row_count: float = np.inf
    select_predictions: Callable[[Any], Any] = lambda predictions: predictions
    fixed_classes: tuple[str, ...] | None = None
    is_random: Callable[[Any], bool] = lambda m: False
    note: str = ""


def list_predictors(package: str) -> dict[str, Predictor]:
    """Return the predictors of `package`, by model type."""
    return get_spec(package).load_attribute("sign_off", "PREDICTORS", {})


def list_link_expressions(m: Any, with_errors: bool = True) -> dict[str, str]:
    """Return the expressions for a model whose `predict` has the types "link" and "response"."""
    expressions = {"predictions": f'm.predict({ROWS}, type="response"{OPTIONS})'}
    if hasattr(m, "family") and m.family.link != "identity":
        expressions["link"] = f"m.predict({ROWS}{OPTIONS})"
    if with_errors:
        expressions["standard_errors"] = f"m.predict({ROWS}, se_fit=True{OPTIONS}).se_fit"
    return expressions


def get_coefficients(m: Any, count: int | None = None) -> dict[str, Any]:
    """Return the first `count` coefficients of `m`, and their standard errors if it has them."""
    parameters = {"coefficients": m.coefficients.iloc[:count]}
    try:
        return parameters | {"coefficient_errors": np.sqrt(np.diag(stats.vcov(m)))[:count]}
    except InputError:  # R saved the model without the fields that they need.
        return parameters


def predict_tables(
    predictor: Predictor,
    model: Any,
    tables: Mapping[str, Any],
    parts_with_errors: tuple[str, ...],
    call: FitCall | None = None,
    variables: Variables | None = None,
) -> Quantities:
    """Return the predictions for each of `tables` as quantities, and the code that made them."""
    scope = {"m": model, "np": np, "base": base, "stats": stats} | (variables or {})
    quantities: Quantities = {}
    code: dict[str, str] = {}
    options: dict[str, Any] = {}
    is_random = predictor.is_random(model)
    for part, rows in tables.items():
        if is_random:
            base.set_seed(1)
        for kind, expression in predictor.list_expressions(model, call).items():
            if kind != "standard_errors" or part in parts_with_errors:
                code[kind], values = _evaluate_expression(
                    expression, scope | {"rows": rows}, options
                )
                quantities[f"{part}_{kind}"] = _convert_predictions(values)
    lines = ["base.set_seed(1)"] if is_random else []
    lines += [f"{kind} = {expression}" for kind, expression in code.items()]
    return quantities | {AUXILIARY: {CODE: lines}}


def _evaluate_expression(
    expression: str, scope: Variables, options: dict[str, Any]
) -> tuple[str, Any]:
    """Evaluate `expression`. Where pysml rejects R's default, extend `options` to reproduce it."""
    if (module_name := expression.partition(".")[0]) in r.__all__:
        scope = {module_name: getattr(r, module_name)} | scope
    while True:
        code, deviations = expression.replace(OPTIONS, format_keywords(options)), list[Deviation]()
        try:
            # These deviations are not the fit's, whose call must not receive their arguments.
            with observe_deviations(deviations.append, is_exclusive=True):
                return code, eval(code.replace(ROWS, "rows"), scope)
        except InputError:
            if not deviations or deviations[-1].arguments.keys() <= options.keys():
                raise
            description, arguments, _ = deviations[-1]
            options |= arguments
            message = f"{description} pysml does so only with {format_keywords(arguments)[2:]}."
            warnings.warn(message, stacklevel=1)


def _convert_predictions(values: Any) -> Any:
    is_text = isinstance(values, pd.Series) and values.dtype.kind == "O"
    return to_array(values.astype("category") if is_text else values)
