"""Random calls of `rpart`."""

from typing import Any

import numpy as np

from ...fuzzing import data_generator
from ...fuzzing.formula_generator import draw_rowwise_terms
from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_call, format_r_string, format_r_value
from ...fuzzing.schedule import FuzzingSpec

_METHODS = (*["anova"] * 4, *["class"] * 5, "poisson", "poisson", "exp")
_PRIOR_DENOMINATOR = 64  # R requires priors that sum to exactly 1


def draw_rpart(rng: CaseRandomGenerator) -> GeneratedCase:
    method = rng.draw_item(_METHODS)
    row_count = data_generator.draw_row_count(rng, 30, rng.draw_item([100, 400]))
    numeric_count = rng.draw_integer(20, 30) if rng.draw_boolean(0.02) else rng.draw_integer(1, 5)
    data = data_generator.draw_data(
        rng, row_count, numeric_count, rng.draw_integer(0, 3), missing_probability=0.4
    )
    terms = draw_rowwise_terms(rng, data, interactions=False)
    y, response, extra_columns = _draw_response(rng, data, method)
    train, new = data.split_rows(rng, y, **extra_columns)
    row_arguments = data_generator.draw_row_arguments(rng, row_count, "weights", "subset")
    arguments = _draw_control(rng, row_count)
    if method == "poisson" or rng.draw_boolean(0.3):
        arguments["method"] = format_r_string(method)
    if method == "class":
        arguments |= _draw_class_parameters(rng, train["y"].cat.codes.max() + 1)
    elif method != "anova" and rng.draw_boolean(0.4):
        options = {"shrink": rng.draw_log_uniform(0.1, 5), "method": format_r_string("sqrt")}
        arguments["parms"] = format_r_call("list", named=rng.draw_arguments(0.6, options))
    if terms == (".",) and rng.draw_boolean(0.15):
        costs = [rng.draw_log_uniform(0.3, 3) for _ in data.predictors]
        arguments["cost"] = format_r_value(costs)
    arguments = {name: code for name, code in arguments.items() if code != "list()"}
    return GeneratedCase(
        "rpart", "rpart", "rpart", train, new, "formula", response, terms, arguments, row_arguments
    )


def _draw_response(
    rng: CaseRandomGenerator, data: data_generator.GeneratedData, method: str
) -> tuple[Any, str, dict[str, Any]]:
    """Return the column `y`, the left side of the formula, and the further columns in it."""
    size = len(data.signal)
    if method == "class":
        y = data_generator.draw_class_response(rng, data, rng.draw_item([2, 2, 3, 4, 5]))
        return y, "y", {}
    if method == "exp":
        times = np.round(
            data_generator.draw_positive_response(rng, data) + 1, rng.draw_item([0, 6])
        )
        return times, "Surv(y, event)", {"event": (rng.random(size) < 0.7) * 1}
    if method == "poisson" and rng.draw_boolean(0.5):
        exposure = {"exposure": rng.uniform(0.5, 3, size).round(2)}
        return data_generator.draw_count_response(rng, data), "cbind(exposure, y)", exposure
    if method == "poisson" or rng.draw_boolean(0.2):
        return data_generator.draw_count_response(rng, data), "y", {}
    y = data_generator.draw_continuous_response(rng, data)
    return data_generator.insert_missing(rng, y), "y", {}


def _draw_control(rng: CaseRandomGenerator, row_count: int) -> dict[str, str]:
    common: dict[str, object] = {
        "minsplit": rng.draw_integer(1, 20),
        "cp": rng.draw_item(
            [0, rng.draw_log_uniform(1e-4, 0.05), rng.draw_log_uniform(1e-4, 0.05)]
        ),
    }
    rare: dict[str, object] = {
        "minbucket": rng.draw_integer(1, 8),
        "maxdepth": rng.draw_integer(1, 6),
        "maxcompete": rng.draw_integer(0, 6),
        "maxsurrogate": rng.draw_integer(0, 4),
        "usesurrogate": rng.draw_integer(0, 2),
        "surrogatestyle": 1,
        "xval": rng.draw_item([0, 1, 2, 5, min(row_count, 50)]),
    }
    options = rng.draw_arguments(0.6, common) | rng.draw_arguments(0.2, rare)
    if options and rng.draw_boolean(0.3):
        return {"control": format_r_call(rng.draw_item(["rpart.control", "list"]), named=options)}
    return options


def _draw_class_parameters(rng: CaseRandomGenerator, class_count: int) -> dict[str, str]:
    shares = 1 + rng.multinomial(_PRIOR_DENOMINATOR - class_count, [1 / class_count] * class_count)
    loss = rng.integers(1, 5, (class_count, class_count)) * (1 - np.eye(class_count))
    options: dict[str, object] = {
        "split": format_r_string("information"),
        "prior": (shares / _PRIOR_DENOMINATOR).tolist(),
        "loss": loss.ravel().tolist(),
    }
    return {"parms": format_r_call("list", named=rng.draw_arguments(0.3, options))}


FUZZING = FuzzingSpec(
    {draw_rpart: (2, 11, 13, 15, 17, 19)},
    invalid_input_errors=(
        "has only one class",
        "has no events",
        "No rows remain",
        "The data are empty",
        r"prior has \d+ values",
        "loss has shape",
    ),
)
