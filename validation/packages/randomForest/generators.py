"""Random calls of `randomForest`."""

from typing import Any

import numpy as np
import pandas as pd

from ...fuzzing import data_generator
from ...fuzzing.generated_case import RESPONSE, Form, GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_value
from ...fuzzing.schedule import FuzzingSpec

_KINDS = (*["regression"] * 6, *["classification"] * 6, "unsupervised")


def draw_random_forest(rng: CaseRandomGenerator) -> GeneratedCase:
    kind, row_count = rng.draw_item(_KINDS), rng.draw_integer(15, 120)
    form: Form = rng.draw_item(["formula", "formula", "frame", "matrix"])
    numeric_count = rng.draw_integer(20, 40) if rng.draw_boolean(0.02) else rng.draw_integer(1, 6)
    data = data_generator.draw_data(
        rng,
        row_count,
        numeric_count,
        0 if form == "matrix" else rng.draw_integer(0, 3),
        missing_probability=0.25 if form == "formula" else 0,
    )
    if form != "matrix" and rng.draw_boolean(0.15):  # More than 10 levels use another search.
        levels = [f"l{k}" for k in range(rng.draw_integer(7, 20))]
        codes = rng.integers(len(levels), size=len(data.signal))
        data.predictors["many"] = pd.Categorical.from_codes(codes, levels)
    train, new = data.split_rows(rng, _draw_response(rng, data, kind))
    arguments = _draw_options(rng, row_count, data.predictors.shape[1], kind)
    row_arguments, terms = pd.DataFrame(), (".",)
    if train.isna().any(axis=None):
        arguments["na.action"] = rng.draw_item(["na.omit", "na.exclude", "na.roughfix"])
    elif form == "formula" and rng.draw_boolean(0.15):
        row_arguments = pd.DataFrame({"subset": rng.random(row_count) < 0.85})
    elif kind != "unsupervised":
        row_arguments = data_generator.draw_row_arguments(rng, row_count, "weights", zeros=False)
    if kind == "classification":
        arguments |= _draw_class_options(rng, train[RESPONSE])
    if form == "formula" and rng.draw_boolean(0.3):
        names = [*data.list_numeric(), *data.list_categorical()]
        terms = tuple(rng.permutation(names)[: rng.draw_integer(1, len(names))].tolist())
    elif form != "formula" and kind != "unsupervised" and rng.draw_boolean(0.3):
        arguments |= {"xtest": "new"} if rng.draw_boolean(0.5) else {"xtest": "x", "ytest": "y"}
        arguments |= rng.draw_arguments(0.7, {"keep.forest": True})
    response = "" if kind == "unsupervised" else RESPONSE
    name = "randomForest"
    return GeneratedCase(
        name, name, name, train, new, form, response, terms, arguments, row_arguments
    )


def _draw_response(rng: CaseRandomGenerator, data: data_generator.GeneratedData, kind: str) -> Any:
    if kind == "classification":
        return data_generator.draw_class_response(rng, data, rng.draw_item([2, 2, 2, 3, 4, 5]))
    return data_generator.draw_continuous_response(rng, data) if kind == "regression" else None


def _draw_options(
    rng: CaseRandomGenerator, row_count: int, feature_count: int, kind: str
) -> dict[str, str]:
    common: dict[str, object] = {
        "mtry": rng.draw_integer(1, feature_count),
        "nodesize": rng.draw_integer(1, 8),
        "importance": True,
    }
    rare: dict[str, object] = {
        "replace": False,
        "sampsize": rng.draw_integer(row_count // 3, row_count // 2),
        "maxnodes": rng.draw_integer(2, 12),
        "proximity": True,
        "oob.prox": False,
        "keep.inbag": True,
    }
    if kind == "regression":
        rare |= {"localImp": True, "nPerm": rng.draw_integer(2, 3), "corr.bias": True}
    else:
        rare |= {"norm.votes": False, "keep.forest" if kind == "unsupervised" else "localImp": True}
    options = {"ntree": str(rng.draw_integer(1, 25))}
    return options | rng.draw_arguments(0.45, common) | rng.draw_arguments(0.15, rare)


def _draw_class_options(rng: CaseRandomGenerator, y: pd.Series) -> dict[str, str]:
    counts = y.cat.remove_unused_categories().value_counts(sort=False).to_numpy()
    shares = np.floor(rng.dirichlet(np.full(len(counts), 5)) * 90) / 100 + 0.01
    options = {
        "classwt": rng.integers(1, 10, len(counts)),
        "cutoff": shares.round(2),
        "sampsize": np.maximum(counts // 2, 1),
    }
    return rng.draw_arguments(0.15, {k: format_r_value(v.tolist()) for k, v in options.items()})


FUZZING = FuzzingSpec(
    {draw_random_forest: (3, 9, 13, 15, 17, 19)},
    required_arguments=("ntree", "na.action"),
    invalid_input_errors=("The response has only one class",),
)
