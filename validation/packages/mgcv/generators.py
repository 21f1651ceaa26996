"""Random calls of `mgcv::gam`."""

from ...fuzzing.data_generator import GeneratedData
from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.regression_generator import (
    MOSTLY_GAUSSIAN_FAMILIES,
    draw_additive_data,
    draw_regression_case,
)
from ...fuzzing.rng import CaseRandomGenerator, format_r_call, format_r_string, format_r_value
from ...fuzzing.schedule import FuzzingSpec


def draw_mgcv(rng: CaseRandomGenerator) -> GeneratedCase:
    data, is_fixed = draw_additive_data(rng), rng.draw_boolean(0.15)
    numeric, categorical = data.list_numeric(), data.list_categorical()
    terms = [_draw_smooth_term(rng, data, name, is_fixed) for name in numeric]
    if not is_fixed and len(numeric) > 1 and rng.draw_boolean(0.2):
        function, k = rng.draw_item([("te", "3"), ("te", "c(4, 3)"), ("ti", "3"), ("s", "12")])
        main_effects = terms[:2] if function == "ti" else []
        terms[:2] = [*main_effects, format_r_call(function, *numeric[:2], named={"k": k})]
    if not is_fixed and categorical and rng.draw_boolean(0.3):
        categorical = [f's({categorical[0]}, bs = "re")']
    options = rng.draw_arguments(
        0.7, {"method": format_r_string(rng.draw_item(["GCV.Cp", "REML", "REML", "ML"]))}
    )
    options |= rng.draw_arguments(0.1, {"gamma": 1.4, "select": not is_fixed})
    is_selected = not is_fixed and any("(" in term for term in (*terms, *categorical))
    names = (f"mgcv, {'selected' if is_selected else 'fixed'}", "mgcv", "gam")
    return draw_regression_case(
        rng, names, data, (*terms, *categorical), rng.draw_item(MOSTLY_GAUSSIAN_FAMILIES), options
    )


def _draw_smooth_term(
    rng: CaseRandomGenerator, data: GeneratedData, name: str, is_fixed: bool
) -> str:
    distinct_count = data.count_distinct(name)
    if rng.draw_boolean(0.95 if distinct_count < 5 else 0.1):
        return name
    basis = rng.draw_item(["tp", "tp", "cr", "cr", "ps", "cc"])
    options = {} if basis == "tp" else {"bs": format_r_string(basis)}
    if distinct_count < 10 or rng.draw_boolean(0.7):
        options["k"] = str(rng.draw_integer(5, min(distinct_count, 9)))
    if basis == "ps" and rng.draw_boolean(0.3):
        options["m"] = format_r_value([2, rng.draw_integer(1, 3)])
    if is_fixed:
        options |= rng.draw_item([{"fx": "TRUE"}, {"sp": str(rng.draw_log_uniform(0.01, 100))}])
    elif rng.draw_boolean(0.1):
        options["by"] = rng.draw_item([*data.list_categorical(), *data.list_numeric()])
    return format_r_call("s", name, named=options)


FUZZING = FuzzingSpec(
    {draw_mgcv: (2, 21, 22)},
    required_arguments=("family",),
    invalid_input_errors=(
        r"it has \d+ distinct values, fewer than k",
        "its variable is constant",
        "The response is constant",
        "has fewer than two levels",
    ),
)
