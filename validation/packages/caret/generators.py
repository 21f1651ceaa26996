"""Random calls of `train` and of the functions around it."""

from typing import Any

import numpy as np
import pandas as pd

from ...fuzzing import data_generator
from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_call, format_r_string, format_r_value
from ...fuzzing.schedule import FuzzingSpec
from .adapters import build_result_adapter, build_train_adapter

_METHODS = ("svmRadial", "svmLinear", "rpart", "rf", "gbm", "knn", "glm", "lda")
_CLASS_COUNTS = {"glm": (0, 2, 2), "lda": (2, 3), "rf": (2, 2, 3, 0)}
_REQUIRED_OPTIONS = {"rf": {"ntree": "15"}, "gbm": {"verbose": "FALSE"}}
_MIN_CLASS_SIZE = 12


def _draw_classes(rng: CaseRandomGenerator, signal: Any, class_count: int) -> pd.Categorical:
    """Every class is large enough to occur in each resample. The levels are not sorted."""
    ranks = np.argsort(np.argsort(signal + rng.normal(size=len(signal)) * (signal.std() + 0.1)))
    shares = np.cumsum(rng.uniform(1, 2, class_count))
    codes = np.searchsorted(shares / shares[-1], ranks / len(ranks), side="right")
    return pd.Categorical.from_codes(codes, rng.permutation(["yes", "no", "Maybe"])[:class_count])


def _draw_control(rng: CaseRandomGenerator, method: str, class_count: int) -> dict[str, str]:
    scheme = rng.draw_item(["cv", "cv", "repeatedcv", "boot", "LGOCV", *["oob"] * (method == "rf")])
    control = {"method": format_r_string(scheme), "number": str(rng.draw_integer(3, 5))}
    control |= {"repeatedcv": {"repeats": "2"}, "LGOCV": {"p": "0.8"}}.get(scheme, {})
    if scheme == "oob":
        return control
    options: dict[str, object] = {
        "savePredictions": rng.draw_item(["TRUE", '"final"']),
        "returnResamp": '"all"',
        "selectionFunction": rng.draw_item(['"oneSE"', '"tolerance"']),
    }
    if class_count and rng.draw_boolean(0.5):
        control["classProbs"] = "TRUE"
        control |= {"summaryFunction": "twoClassSummary"} if class_count == 2 else {}
    return control | rng.draw_arguments(0.3, options)


def draw_train(rng: CaseRandomGenerator) -> GeneratedCase:
    method = rng.draw_item(_METHODS)
    class_count = rng.draw_item(_CLASS_COUNTS.get(method, (0, 2, 3)))
    data = data_generator.draw_data(
        rng,
        rng.draw_integer(8 * _MIN_CLASS_SIZE, 160),
        rng.draw_integer(2, 5),
        rng.draw_integer(0, 2),
        wide_scales=False,
        missing_probability=0,
        degenerate_probability=0,
    )
    if class_count:
        y: Any = _draw_classes(rng, data.signal, class_count)
    else:
        y = data_generator.draw_continuous_response(rng, data, wide_scales=False)
    control = _draw_control(rng, method, class_count)
    options: dict[str, object] = {
        "tuneLength": rng.draw_integer(1, 2 if method == "gbm" else 4),
        "preProcess": rng.draw_item(['c("center", "scale")', '"range"', 'c("nzv", "scale")']),
    }
    arguments = rng.draw_arguments(0.4, options) | (
        {"metric": '"ROC"'} if "summaryFunction" in control else {}
    )
    required = {"method": format_r_string(method), **_REQUIRED_OPTIONS.get(method, {})}
    required["trControl"] = format_r_call("trainControl", named=control)
    template = format_r_call("train", "y ~ .", "data = train", named=required)[:-1] + ", ...)"
    train, new = data.split_rows(rng, y)
    return GeneratedCase(
        f"train, {method}", "caret", "train", train, new, arguments=arguments, template=template
    )


def draw_partition(rng: CaseRandomGenerator) -> GeneratedCase:
    """Small, tied and unbalanced outcomes, whose strata may be empty or have one row."""
    size = rng.draw_integer(3, 80)
    y: Any = np.round(rng.normal(size=size) * 10.0 ** rng.integers(-2, 5), rng.integers(0, 3))
    y[:2] = -1.5, 2.5
    if rng.draw_boolean(0.5):
        levels = rng.permutation(["b", "A", "a", "10", "9"])
        y = pd.Categorical(rng.choice(levels, size, p=rng.dirichlet([0.6] * 5)), levels)
    function, arguments = rng.draw_item(
        [
            ("createDataPartition", f"2, {rng.draw_rounded_uniform(0.1, 0.9)}"),
            ("createFolds", f"{rng.draw_integer(2, 12)}, TRUE, {rng.draw_item(['TRUE', 'FALSE'])}"),
            ("createMultiFolds", f"{rng.draw_integer(2, 12)}, 2"),
            ("createResample", str(rng.draw_integer(2, 11))),
        ]
    )
    frame, template = pd.DataFrame({"y": y}), f"{function}(train$y, {arguments})"
    return GeneratedCase(function, "caret", "createDataPartition", frame, frame, template=template)


def draw_confusions(rng: CaseRandomGenerator) -> GeneratedCase:
    """Small tables, which have empty rows and columns."""
    size, levels = rng.draw_integer(4, 200), [*"dcbae"][: rng.draw_item([2, 2, 3, 5])]
    shares = rng.dirichlet([0.7] * len(levels))
    observed, other = rng.choice(levels, (2, size), p=shares)
    predicted = np.where(rng.random(size) < rng.random(), observed, other)
    frame = pd.DataFrame(
        {"p": pd.Categorical(predicted, levels), "y": pd.Categorical(observed, levels)}
    )
    options: dict[str, object] = {"mode": rng.draw_item(['"everything"', '"prec_recall"'])}
    if len(levels) == 2:
        options |= {
            "positive": '"c"',
            "prevalence": format_r_value(rng.draw_rounded_uniform(0.1, 0.9)),
        }
    return GeneratedCase(
        "confusionMatrix",
        "caret",
        "confusionMatrix",
        frame,
        frame,
        arguments=rng.draw_arguments(0.4, options),
        template="confusionMatrix(train$p, train$y, ...)",
    )


_RESULTS = build_result_adapter("caret: other functions")
FUZZING = FuzzingSpec(
    {draw_train: (1, 6, 12, 16), draw_partition: (8,), draw_confusions: (18,)},
    invalid_input_errors=("constant within groups", "Every resampled", "fewer than two levels"),
    adapters={
        "train": build_train_adapter("caret: methods"),
        "createDataPartition": build_result_adapter("caret: partitions", shifts_rows=True),
        "confusionMatrix": _RESULTS,
    },
)
