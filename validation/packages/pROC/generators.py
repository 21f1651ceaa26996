"""Random cases of `roc`, `ci.auc`, `coords` and `roc.test`."""

from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_call, format_r_string, format_r_value
from ...fuzzing.schedule import FuzzingSpec
from ..ROCR.generators import draw_scored_rows
from .adapters import AREA, COORDINATES, CURVE, TEST

_ADAPTERS = {"roc": CURVE, "auc": AREA, "ci.auc": AREA, "coords": COORDINATES, "roc.test": TEST}


def _draw_option(rng: CaseRandomGenerator, *choices: str) -> str:
    return format_r_string(rng.draw_item(choices))


def _draw_area_arguments(rng: CaseRandomGenerator, scale: int) -> dict[str, str]:
    bounds = [scale * rng.draw_integer(6, 10) / 10, scale * rng.draw_integer(0, 5) / 10]
    options = {"partial.auc.focus": '"sensitivity"', "partial.auc.correct": True}
    return {"partial.auc": format_r_value(bounds)} | rng.draw_arguments(0.4, options)


def _draw_coordinate_arguments(rng: CaseRandomGenerator, scale: int) -> dict[str, str]:
    arguments = rng.draw_arguments(0.5, {"ret": '"all"'})
    if rng.draw_boolean(0.5):
        weights = [rng.draw_integer(1, 5), rng.draw_rounded_uniform(0.1, 0.9)]
        options: dict[str, object] = {"best.method": '"closest.topleft"', "best.weights": weights}
        selection = _draw_option(rng, "all", "best", "best", "local maximas")
        return {"x": selection} | arguments | rng.draw_arguments(0.4, options)
    name = _draw_option(rng, "threshold", "specificity", "sensitivity")
    values = [(1 if "thr" in name else scale) * rng.draw_integer(0, 8) / 8 for _ in range(3)]
    return {"x": format_r_value(values), "input": name} | arguments


def _draw_inference_arguments(rng: CaseRandomGenerator) -> dict[str, str]:
    options = {"method": '"bootstrap"', "boot.stratified": False, "conf.level": 0.8}
    return {"boot.n": str(rng.draw_integer(10, 40))} | rng.draw_arguments(0.35, options)


def _draw_curve(rng: CaseRandomGenerator, score: str, settings: dict[str, str]) -> str:
    data = rng.draw_item([f"y ~ {score}, train", f"train$y, train${score}"])
    return format_r_call("roc", data, named=settings)


def draw_proc(rng: CaseRandomGenerator) -> GeneratedCase:
    function, train = rng.draw_item(list(_ADAPTERS)), draw_scored_rows(rng)
    if len(train) > 30 and rng.draw_boolean(0.3):
        train[["x1", "x2"]] = train[["x1", "x2"]].mask(rng.random((len(train), 2)) < 0.05)
    settings = rng.draw_arguments(0.3, {"percent": True, "direction": _draw_option(rng, "<", ">")})
    scale = 100 if "percent" in settings else 1
    curve = _draw_curve(rng, "x1", settings)
    template = f"{function}({curve}, ...)"
    if function == "roc":
        template, arguments = f"{curve[:-1]}, ...)", rng.draw_arguments(0.5, {"ci": True})
    elif function == "auc":
        arguments = _draw_area_arguments(rng, scale)
    elif function == "coords":
        arguments = _draw_coordinate_arguments(rng, scale)
    else:
        arguments = _draw_inference_arguments(rng)
    if function == "roc.test":
        template = f"roc.test({curve}, {_draw_curve(rng, 'x2', settings)}, ...)"
        options = {"paired": False, "alternative": _draw_option(rng, "less", "greater")}
        arguments |= rng.draw_arguments(0.3, options)
    return GeneratedCase(
        "pROC", "pROC", function, train, train[:0], arguments=arguments, template=template
    )


FUZZING = FuzzingSpec(
    {draw_proc: (81,)},
    required_arguments=("boot.n",),
    invalid_input_errors=("There is no c",),
    adapters=_ADAPTERS,
)
