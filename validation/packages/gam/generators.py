"""Random calls of `gam::gam`."""

from ...fuzzing.data_generator import GeneratedData
from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.regression_generator import (
    MOSTLY_GAUSSIAN_FAMILIES,
    draw_additive_data,
    draw_regression_case,
)
from ...fuzzing.rng import CaseRandomGenerator, format_r_call
from ...fuzzing.schedule import FuzzingSpec


def draw_gam(rng: CaseRandomGenerator) -> GeneratedCase:
    data = draw_additive_data(rng)
    terms = [_draw_term(rng, data, name) for name in data.list_numeric()]
    if len(terms) > 1 and rng.draw_boolean(0.08):
        terms[:2] = [format_r_call("lo", *data.list_numeric()[:2], named={"span": "0.7"})]
    options = rng.draw_arguments(0.1, {"control": "gam.control(maxit = 50, bf.maxit = 50)"})
    right_side, family = (*terms, *data.list_categorical()), rng.draw_item(MOSTLY_GAUSSIAN_FAMILIES)
    return draw_regression_case(rng, ("gam", "gam", "gam"), data, right_side, family, options)


def _draw_term(rng: CaseRandomGenerator, data: GeneratedData, name: str) -> str:
    if rng.draw_boolean(0.95 if data.count_distinct(name) < 8 else 0.15):
        return name
    if rng.draw_boolean(0.25):
        options = rng.draw_arguments(
            0.4, {"span": rng.draw_rounded_uniform(0.4, 1), "degree": rng.draw_item([1, 1, 2])}
        )
        return format_r_call("lo", name, named=options)
    smoothness = rng.draw_item(
        [{"df": rng.draw_integer(2, 6)}] * 3 + [{"spar": rng.draw_rounded_uniform(0.5, 1.1)}]
    )
    return format_r_call("s", name, named=rng.draw_arguments(0.8, {**smoothness}))


FUZZING = FuzzingSpec(
    {draw_gam: (5,)},
    required_arguments=("family",),
    invalid_input_errors=(
        "but a smoother needs at least 4 distinct values",
        "too few of its distinct values have a positive weight",
        "^The factor .* has fewer than two levels",
        "has the new level",
    ),
    # R's local quadratics write beyond their buffers.
    may_corrupt_r=lambda case: "degree = 2" in case.format_call(),
)
