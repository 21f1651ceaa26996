"""The curve and the confidence band of `geom_smooth`, from pysml's regression models."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..._core.deviations import observe_deviations
from ..._core.errors import InputError
from ...linear.families import LINKS
from ...plots.layers.panels import StatisticInput
from .. import mgcv, stats

_MIN_GAM_GROUP_SIZE = 1000


def compute_smooth(group: pd.DataFrame, inputs: StatisticInput) -> pd.DataFrame:
    """Fit `y` against `x`, and predict it at `n` equally spaced points."""
    parameters, x = inputs.parameters, np.unique(group["x"])
    if len(x) < 2:
        return pd.DataFrame()
    lower, upper = inputs.axis.limits if parameters["fullrange"] else (x[0], x[-1])
    grid = pd.DataFrame({"x": np.linspace(lower, upper, parameters["n"])})
    method = parameters["method"]
    if method in ("auto", None):
        largest_size = inputs.layer_data.groupby(["PANEL", "group"], observed=True).size().max()
        method = "loess" if largest_size < _MIN_GAM_GROUP_SIZE else "gam"
    # A port could not pass the arguments that a deviation asks for.
    with observe_deviations(lambda deviation: None, is_exclusive=True):
        model = _fit_model(method, group, parameters)
        if not parameters["se"]:
            options = {} if method == "loess" else {"type": "response"}
            return grid.assign(y=model.predict(grid, **options))
        return grid.assign(**_predict_band(method, model, grid, (1 + parameters["level"]) / 2))


def _fit_model(method: str, group: pd.DataFrame, parameters: Mapping[str, Any]) -> Any:
    options = {"data": group[["x", "y"]], **parameters["method_args"]}
    if "weight" in group:
        options["weights"] = group["weight"].to_numpy()
    formula = parameters["formula"] or ('y ~ s(x, bs = "cs")' if method == "gam" else "y ~ x")
    match method:
        case "lm":
            return stats.lm(formula, **options)
        case "loess":
            return stats.loess(formula, **{"span": parameters["span"], **options})
        case "glm":
            return stats.glm(formula, allow_nonconvergence=True, **options)
        case "gam":
            return mgcv.gam(formula, r_stopping_rule=True, **{"method": "REML", **options})
    raise InputError(f"method must be 'auto', 'lm', 'glm', 'loess' or 'gam', not {method!r}.")


def _predict_band(
    method: str, model: Any, grid: pd.DataFrame, probability: float
) -> dict[str, Any]:
    """The band of a generalized model is symmetric on the scale of its link."""
    prediction = model.predict(grid, **{"se" if method == "loess" else "se_fit": True})
    centers, errors = np.asarray(prediction.fit), np.asarray(prediction.se_fit)
    is_generalized = method in ("glm", "gam")
    quantile = stats.qnorm(probability) if is_generalized else stats.qt(probability, prediction.df)
    band = {"y": centers, "ymin": centers - quantile * errors, "ymax": centers + quantile * errors}
    if is_generalized:
        inverse_link = LINKS[model.family.link].inverse_link
        band = {name: inverse_link(values) for name, values in band.items()}
    return band | {"se": errors}
