"""Tables with one row for each observation."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import Table
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._rlang.atomic import format_names
from ..._rlang.containers import Tibble, is_data_frame
from ..._rlang.syntax import Name, iterate_names
from ..._rlang.vector_tools import to_flag
from ...formula import model_frame
from ...formula.terms import Terms
from ...formula.values import MatrixValue
from ...linear.influence import compute_deletion_scales
from .. import stats
from ..stats._linear_models import GLM, LM
from ..stats._loess import Loess


def augment(
    x: Any,
    data: Any = None,
    newdata: Any = None,
    *,
    se_fit: bool = False,
    type_predict: str = "link",
) -> pd.DataFrame:
    """Add a model's fitted values and diagnostics to its rows.

    Parameters
    ----------
    x : object
        A model from `lm`, `glm` or `loess`.
    data : DataFrame, optional
        The fitted rows. The default has the variables of the formula.
    newdata : DataFrame, optional
        Other rows. They get predictions, and residuals if they have the response, except for `glm`.
    se_fit : bool, default=False
        Whether to add the standard errors of the fitted values.
    type_predict : {"link", "response"}, default="link"
        The scale of the fitted values of a `glm`.

    Returns
    -------
    Tibble
        The rows, with columns such as ".fitted" and ".resid". Row names other than 1 to n are in
        a first column ".rownames".
    """
    if not isinstance(x, (LM, GLM, Loess)):
        raise InputError(f"augment does not support a {type(x).__name__}.")
    rows = newdata if newdata is not None else data if data is not None else _build_model_frame(x)
    if not is_data_frame(rows):
        raise InputError("data and newdata must be data frames.")
    columns = _predict_columns(x, newdata, to_flag("se_fit", se_fit), type_predict)
    if len(columns[".fitted"]) != len(rows):
        raise InputError(
            f"data must have the {len(columns['.fitted'])} fitted rows, not {len(rows)}."
        )
    terms = _get_terms(x)
    if newdata is None:
        columns |= {".resid": x.residuals} if isinstance(x, Loess) else _compute_diagnostics(x)
    elif not isinstance(x, GLM) and set(iterate_names(terms.variables[0])) <= set(rows.columns):
        columns[".resid"] = _evaluate_variable(terms, 0, rows) - columns[".fitted"]
    labels = format_names(rows.index)
    result = Tibble(rows.reset_index(drop=True)).assign(
        **{k: np.asarray(v) for k, v in columns.items()}
    )
    if labels.tolist() != [str(number) for number in range(1, len(rows) + 1)]:
        result.insert(0, ".rownames", pd.Series(labels, dtype=object))
    return result


def _get_terms(model: LM | GLM | Loess) -> Terms:
    return model._predictors.terms if isinstance(model, Loess) else model._response_data.terms


def _evaluate_variable(terms: Terms, index: int, data: pd.DataFrame) -> Any:
    if isinstance(node := terms.variables[index], Name):
        return data[node.name].array
    frame = model_frame(f"~ {terms.variable_labels[index]}", Table(data), na_action=stats.na_pass)
    (value,) = frame.variables.values()
    if isinstance(value, MatrixValue):
        raise InputError(f"{terms.variable_labels[index]} is a matrix, so data is required.")
    return value.to_pandas() if isinstance(value, Factor) else value


def _build_model_frame(model: LM | GLM | Loess) -> pd.DataFrame:
    terms = _get_terms(model)
    names = [
        node.name if isinstance(node, Name) else label
        for node, label in zip(terms.variables, terms.variable_labels, strict=True)
    ]
    if isinstance(model, Loess):
        return pd.DataFrame(np.column_stack([model.y, model.x]), model.fitted.index, names)
    arguments, indices = model._fit_arguments, model._response_data.rows.fitted_indices
    if arguments is None or not is_data_frame(data := arguments["data"]):
        raise InputError("data is required, because the model does not have its data frame.")
    columns = {name: _evaluate_variable(terms, k, data)[indices] for k, name in enumerate(names)}
    if arguments["weights"] is not None:
        columns["(weights)"] = model._response_data.observations.weights
    frame = pd.DataFrame(columns, data.index[indices])
    return frame.apply(lambda c: c.cat.remove_unused_categories() if c.dtype == "category" else c)


def _predict_columns(
    model: LM | GLM | Loess, newdata: Any, has_errors: bool, type: str
) -> dict[str, Any]:
    options: dict[str, Any] = {"type": type} if isinstance(model, GLM) else {}
    if not has_errors:
        return {".fitted": np.asarray(model.predict(newdata, **options))}
    options["se" if isinstance(model, Loess) else "se_fit"] = True
    prediction = model.predict(newdata, **options)
    return {".fitted": np.asarray(prediction.fit), ".se.fit": prediction.se_fit}


def _compute_diagnostics(model: LM | GLM) -> dict[str, Any]:
    observations, leverages = model._response_data.observations, stats.hatvalues(model).to_numpy()
    if not observations.weights.all() or len(model.residuals) != len(leverages):
        raise InputError("augment does not support weights of 0 or na_exclude.")
    residuals = model._compute_residuals(observations.y, "deviance")
    return {
        ".resid": residuals if isinstance(model, GLM) else model.residuals,
        ".hat": leverages,
        ".sigma": compute_deletion_scales(residuals, leverages, model.df_residual),
        ".cooksd": stats.cooks_distance(model),
        ".std.resid": stats.rstandard(model),
    }
