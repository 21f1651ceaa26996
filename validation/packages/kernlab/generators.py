"""Random calls of `ksvm`."""

from typing import Any

from pysml.r.kernlab._response import TYPE_NAMES

from ...fuzzing import data_generator
from ...fuzzing.formula_generator import draw_rowwise_terms
from ...fuzzing.generated_case import Form, GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_call, format_r_string, format_r_value
from ...fuzzing.schedule import FuzzingSpec
from ..e1071.errors import INVALID_INPUT_ERRORS
from . import KERNEL_NAMES

_TYPES = (*TYPE_NAMES, "C-svc", "C-svc", "eps-svr")
_KERNELS = (*KERNEL_NAMES, "rbfdot", "rbfdot", "rbfdot", "vanilladot")
_UNBOUNDED_KERNELS = ("polydot", "vanilladot", "splinedot")


def draw_ksvm(rng: CaseRandomGenerator) -> GeneratedCase:
    svm_type, kernel = rng.draw_item(_TYPES), rng.draw_item(_KERNELS)
    form: Form = rng.draw_item(["formula", "formula", "matrix"])
    data = data_generator.draw_data(
        rng,
        rng.draw_integer(20, 90),
        rng.draw_integer(1, 2 if kernel == "splinedot" else 5),
        rng.draw_integer(0, 2) * (form == "formula"),
        # On large unscaled values, an unbounded kernel takes ten million iterations on both sides.
        wide_scales=kernel == "rbfdot",
        degenerate_probability=0.15 * (kernel not in _UNBOUNDED_KERNELS),
    )
    y = _draw_response(rng, data, svm_type)
    arguments = {"type": format_r_string(svm_type), "kernel": format_r_string(kernel)}
    arguments |= _draw_options(rng, svm_type, kernel)
    if svm_type == "C-svc" and rng.draw_boolean(0.25):
        levels = rng.permutation(y.categories)
        weights = {f"`{level}`": str(rng.draw_log_uniform(0.2, 5)) for level in levels}
        arguments["class.weights"] = format_r_call("c", named=weights)
    train, new = data.split_rows(rng, None if y is None else data_generator.insert_missing(rng, y))
    return GeneratedCase(
        "ksvm",
        "kernlab",
        "ksvm",
        train,
        new,
        form,
        "" if y is None else "y",
        draw_rowwise_terms(rng, data),
        arguments,
        data_generator.draw_row_arguments(rng, data.row_count, "subset"),
    )


def _draw_response(
    rng: CaseRandomGenerator, data: data_generator.GeneratedData, svm_type: str
) -> Any:
    if svm_type == "one-svc":
        return None
    if svm_type.endswith("svr"):
        return data_generator.draw_continuous_response(rng, data)
    return data_generator.draw_class_response(rng, data, rng.draw_item([2, 2, 3, 4]))


def _draw_options(rng: CaseRandomGenerator, svm_type: str, kernel: str) -> dict[str, str]:
    common: dict[str, object] = {"C": rng.draw_log_uniform(0.03, 30)}
    if svm_type.startswith(("nu", "one")):
        common["nu"] = rng.draw_rounded_uniform(0.05, 0.5)
    if svm_type == "eps-svr":
        common["epsilon"] = rng.draw_log_uniform(0.01, 0.5)
    if parameters := _draw_kernel_parameters(rng, kernel):
        common["kpar"] = format_r_value(parameters)
    rare: dict[str, object] = {
        "tol": rng.draw_log_uniform(1e-5, 0.1),
        "shrinking": False,
        "cache": rng.draw_item([1, 100]),
        "fit": False,
    }
    if kernel not in _UNBOUNDED_KERNELS:
        rare["scaled"] = False
    resampling: dict[str, object] = {"cross": rng.draw_integer(2, 5), "prob.model": True}
    return (
        rng.draw_arguments(0.6, common)
        | rng.draw_arguments(0.1, rare)
        | rng.draw_arguments(0.3, resampling)
    )


def _draw_kernel_parameters(rng: CaseRandomGenerator, kernel: str) -> dict[str, float]:
    sigma, degree = {"sigma": rng.draw_log_uniform(0.02, 3)}, {"degree": rng.draw_integer(1, 3)}
    linear = {"scale": rng.draw_log_uniform(0.02, 0.5), "offset": rng.draw_rounded_uniform(0, 2)}
    parameters: dict[str, dict[str, Any]] = {
        "rbfdot": sigma,
        "laplacedot": sigma,
        "polydot": degree | linear,
        "tanhdot": linear,
        "besseldot": sigma | degree | {"order": rng.draw_integer(0, 3)},
        "anovadot": sigma | degree,
    }
    return parameters.get(kernel, {})


FUZZING = FuzzingSpec(
    {draw_ksvm: (4, 14, 18)},
    invalid_input_errors=(
        *INVALID_INPUT_ERRORS,
        "A resampling fold has only one class",
        "needs at least two rows of each class",
        "is infeasible for classes of sizes",
        "the classes have no margin at all",
    ),
)
