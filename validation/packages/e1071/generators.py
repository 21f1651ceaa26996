"""Random calls of `svm` and `tune`."""

from dataclasses import replace
from typing import Any

from pysml.r.e1071._format import TYPE_NAMES

from ...fuzzing import data_generator
from ...fuzzing.formula_generator import draw_rowwise_terms
from ...fuzzing.generated_case import Form, GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_call, format_r_string, format_r_value
from ...fuzzing.schedule import FuzzingSpec
from .errors import INVALID_INPUT_ERRORS

_KERNELS = ("linear", "polynomial", "radial", "sigmoid")


def draw_svm(rng: CaseRandomGenerator, types: tuple[str, ...] = TYPE_NAMES) -> GeneratedCase:
    svm_type, kernel = rng.draw_item(types), rng.draw_item(_KERNELS)
    form: Form = rng.draw_item(["formula", "formula", "matrix"])
    is_scaled = rng.draw_boolean(0.85)
    # On large unscaled values, an unbounded kernel takes ten million iterations on both sides.
    is_bounded = kernel in ("radial", "sigmoid")
    wide_scales = is_bounded or (is_scaled and rng.draw_boolean(0.5))
    data = data_generator.draw_data(
        rng,
        data_generator.draw_row_count(rng, 12, 60),
        rng.draw_integer(15, 40) if rng.draw_boolean(0.04) else rng.draw_integer(1, 5),
        rng.draw_integer(0, 2) * (form == "formula"),
        wide_scales=wide_scales,
        degenerate_probability=0.15 * (is_bounded or not wide_scales),
    )
    y = _draw_response(rng, data, svm_type)
    arguments = {
        "type": format_r_string(svm_type),
        "kernel": format_r_string(kernel),
    } | _draw_options(rng, svm_type, kernel)
    if svm_type in TYPE_NAMES[::3] and rng.draw_boolean(0.5):
        del arguments["type"]
    if not is_scaled:
        arguments["scale"] = "FALSE"
    elif form == "matrix" and not wide_scales and rng.draw_boolean(0.2):
        arguments["scale"] = format_r_value([rng.draw_boolean(0.7) for _ in data.predictors])
    if svm_type in TYPE_NAMES[:2] and rng.draw_boolean(0.2):
        weights = {f"`{level}`": str(rng.draw_log_uniform(0.2, 5)) for level in y.unique()}
        arguments["class.weights"] = rng.draw_item(
            [format_r_call("c", named=weights), format_r_string("inverse")]
        )
    return GeneratedCase(
        "svm",
        "e1071",
        "svm",
        *data.split_rows(rng, None if y is None else data_generator.insert_missing(rng, y)),
        form,
        "" if y is None else "y",
        draw_rowwise_terms(rng, data),
        arguments,
        data_generator.draw_row_arguments(rng, data.row_count, *["subset"] * (form == "formula")),
    )


def _draw_response(
    rng: CaseRandomGenerator, data: data_generator.GeneratedData, svm_type: str
) -> Any:
    if svm_type == "one-classification":
        return None
    if svm_type.endswith("regression"):
        return data_generator.draw_continuous_response(rng, data)
    return data_generator.draw_class_response(rng, data, rng.draw_item([2, 2, 3, 4]))


def _draw_options(rng: CaseRandomGenerator, svm_type: str, kernel: str) -> dict[str, str]:
    common: dict[str, object] = {"cost": rng.draw_log_uniform(0.01, 30)}
    common |= (
        {"nu": rng.draw_rounded_uniform(0.05, 0.5)} if svm_type.startswith(("nu", "one")) else {}
    )
    common |= {"epsilon": rng.draw_log_uniform(0.01, 1)} if svm_type == "eps-regression" else {}
    if kernel != "linear":
        common["gamma"] = rng.draw_log_uniform(0.01, 0.5 if kernel == "polynomial" else 5)
    if kernel in ("polynomial", "sigmoid"):
        common |= {"coef0": rng.draw_rounded_uniform(-1, 2), "degree": rng.draw_integer(1, 4)}
    rare: dict[str, object] = {
        "tolerance": rng.draw_log_uniform(1e-5, 0.1),
        "shrinking": False,
        "cachesize": rng.draw_item([1, 100]),
        "cross": rng.draw_integer(2, 5),
        "probability": svm_type != "one-classification",
        "na.action": rng.draw_item(["na.omit", "na.omit", "na.exclude", "na.fail"]),
    }
    return (
        rng.draw_arguments(0.6, common)
        | rng.draw_arguments(0.12, rare)
        | rng.draw_arguments(0.03, {"fitted": False})
    )


def draw_tune(rng: CaseRandomGenerator) -> GeneratedCase:
    svm_case = draw_svm(rng, ("C-classification", "eps-regression"))
    ranges = {"cost": [rng.draw_log_uniform(0.01, 10) for _ in range(2)]}
    ranges |= {"gamma": [0.05, rng.draw_log_uniform(0.1, 0.5)]} if rng.draw_boolean(0.3) else {}
    sampling = rng.draw_item(["cross", "cross", "fix", "bootstrap"])
    control = {
        "sampling": format_r_string(sampling),
        "cross": str(rng.draw_integer(2, 4)),
        "nboot": "2",
    }
    control |= rng.draw_arguments(
        0.15,
        {
            "fix": rng.draw_rounded_uniform(0.5, 0.8),
            "boot.size": rng.draw_rounded_uniform(0.6, 1),
            "nrepeat": 2,
            "best.model": False,
        },
    )
    fixed_arguments = {
        k: v for k, v in svm_case.arguments.items() if k not in (*ranges, "fitted", "cross")
    }
    tuning = {
        "ranges": format_r_value(ranges),
        "tunecontrol": format_r_call("tune.control", named=control),
    }
    return replace(
        svm_case,
        group="tune",
        function="tune",
        arguments=fixed_arguments | tuning,
        row_arguments=svm_case.row_arguments[[]],
    )


FUZZING = FuzzingSpec(
    {draw_svm: (0, 11, 13, 15, 17, 19, 23, 24), draw_tune: (9,)},
    required_arguments=("ranges",),
    invalid_input_errors=INVALID_INPUT_ERRORS,
)
