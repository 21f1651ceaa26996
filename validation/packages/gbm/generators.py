"""Random calls of `gbm` and `gbm.fit`."""

from typing import Any

import numpy as np

from pysml.boosting.losses import DISTRIBUTION_NAMES

from ...fuzzing import data_generator
from ...fuzzing.formula_generator import draw_rowwise_terms
from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_string, format_r_value
from ...fuzzing.schedule import FuzzingSpec

_BINARY = ("bernoulli", "adaboost", "huberized")


def draw_gbm(rng: CaseRandomGenerator) -> GeneratedCase:
    distribution = rng.draw_item(DISTRIBUTION_NAMES)
    has_formula = distribution == "coxph" or rng.draw_boolean(0.75)
    row_count = data_generator.draw_row_count(rng, 30, 100)
    numeric_count = rng.draw_integer(30, 50) if rng.draw_boolean(0.02) else rng.draw_integer(1, 4)
    data = data_generator.draw_data(
        rng, row_count, numeric_count, rng.draw_integer(0, 2), missing_probability=0.35
    )
    extra_columns = (
        {"event": (rng.random(len(data.signal)) < 0.7) * 1} if distribution == "coxph" else {}
    )
    terms = draw_rowwise_terms(rng, data, interactions=False) if has_formula else (".",)
    arguments = {"distribution": _draw_distribution(rng, distribution)} | _draw_options(
        rng, row_count, has_formula
    )
    if rng.draw_boolean(0.12) and terms == (".",):
        signs = [rng.draw_integer(-1, 1) for _ in range(numeric_count)]
        arguments["var.monotone"] = format_r_value(signs + [0] * len(data.list_categorical()))
    row_arguments = data_generator.draw_row_arguments(
        rng, row_count, *["weights"] if has_formula else ["w", "offset"]
    )
    return GeneratedCase(
        "gbm",
        "gbm",
        "gbm" if has_formula else "gbm.fit",
        *data.split_rows(rng, _draw_response(rng, data, distribution), **extra_columns),
        "formula" if has_formula else "frame",
        "Surv(y, event)" if extra_columns else "y",
        terms,
        arguments,
        row_arguments,
    )


def _draw_response(
    rng: CaseRandomGenerator, data: data_generator.GeneratedData, distribution: str
) -> Any:
    if distribution in _BINARY:
        return data_generator.draw_binomial_response(rng, data)
    if distribution == "multinomial":
        return data_generator.draw_class_response(rng, data, rng.draw_integer(2, 4))
    if distribution == "coxph":
        return np.round(data_generator.draw_positive_response(rng, data) + 1, rng.draw_item([0, 6]))
    return (
        data_generator.draw_count_response
        if distribution == "poisson"
        else data_generator.draw_continuous_response
    )(rng, data)


def _draw_distribution(rng: CaseRandomGenerator, distribution: str) -> str:
    if distribution == "quantile":
        return format_r_value(
            {
                "name": format_r_string(distribution),
                "alpha": rng.draw_item([0.5, rng.draw_rounded_uniform(0.05, 0.95)]),
            }
        )
    if distribution == "tdist" and rng.draw_boolean(0.5):
        return format_r_value(
            {"name": format_r_string(distribution), "df": rng.draw_integer(2, 10)}
        )
    return format_r_string(distribution)


def _draw_options(rng: CaseRandomGenerator, row_count: int, has_formula: bool) -> dict[str, str]:
    required = {
        "n.trees": rng.draw_integer(1, 25),
        "n.minobsinnode": rng.draw_integer(1, row_count // 12),
    }
    common: dict[str, object] = {
        "interaction.depth": rng.draw_integer(1, 5),
        "shrinkage": rng.draw_log_uniform(0.005, 0.5),
        "bag.fraction": rng.draw_item([1, rng.draw_rounded_uniform(0.4, 0.95)]),
    }
    rare: dict[str, object] = {
        "train.fraction": rng.draw_rounded_uniform(0.6, 0.95),
        "keep.data": False,
    }
    options = rng.draw_arguments(1, {**required, "verbose": False}) | rng.draw_arguments(
        0.6, common
    )
    options |= rng.draw_arguments(0.15, rare)
    if has_formula and rng.draw_boolean(0.12):
        options |= {"cv.folds": str(rng.draw_integer(2, 4)), "n.cores": "1"}
        options |= rng.draw_arguments(0.3, {"class.stratify.cv": rng.draw_boolean(0.5)})
    return options


FUZZING = FuzzingSpec(
    {draw_gbm: (1, 12, 14, 16, 18, 20)},
    required_arguments=("distribution", "n.cores", "verbose", "n.trees"),
    invalid_input_errors=(
        "Too few rows for the bag",
        "has only missing values",
        r"The smallest class has only \d+ training rows",
    ),
)
