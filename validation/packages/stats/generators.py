"""Random calls of `smooth.spline`, `ksmooth`, `loess`, `lm` and `glm`."""

import numpy as np

from ...fuzzing import data_generator
from ...fuzzing.data_generator import GeneratedData
from ...fuzzing.formula_generator import draw_linear_terms
from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.regression_generator import (
    FAMILIES,
    draw_regression_case,
)
from ...fuzzing.rng import CaseRandomGenerator, format_r_string
from ...fuzzing.schedule import FuzzingSpec
from .multivariate_generators import ADAPTERS, INVALID_INPUT_ERRORS, draw_multivariate


def draw_spline(rng: CaseRandomGenerator) -> GeneratedCase:
    data = data_generator.draw_data(
        rng, data_generator.draw_row_count(rng, 12, 120), 1, missing_probability=0.02
    )
    distinct_count = data.count_distinct(data.list_numeric()[0])
    smoothness: dict[str, object] = rng.draw_item(
        [
            {},
            {"cv": True},
            {"df": rng.draw_rounded_uniform(2, max(2, min(distinct_count, 15)))},
            {"spar": rng.draw_rounded_uniform(0.1, 1.2)},
            {"lambda": rng.draw_log_uniform(1e-6, 1)},
        ]
    )
    knots: dict[str, object] = rng.draw_item(
        [{"all.knots": True}, {"nknots": rng.draw_integer(4, min(distinct_count, 30))}]
    )
    rare: dict[str, object] = {"penalty": 1.4, "df.offset": 1}
    return GeneratedCase(
        "smooth.spline",
        "stats",
        "smooth.spline",
        *data.split_rows(rng, data_generator.draw_continuous_response(rng, data)),
        "vectors",
        arguments=rng.draw_arguments(1, smoothness)
        | rng.draw_arguments(0.25, knots)
        | rng.draw_arguments(0.08, rare),
        row_arguments=data_generator.draw_row_arguments(rng, data.row_count, "w"),
    )


def draw_ksmooth(rng: CaseRandomGenerator) -> GeneratedCase:
    data = data_generator.draw_data(
        rng, data_generator.draw_row_count(rng, 10, 100), 1, missing_probability=0
    )
    x = data.predictors.iloc[:, 0].to_numpy(float)
    common: dict[str, object] = {
        "kernel": format_r_string(rng.draw_item(["box", "normal"])),
        "bandwidth": f"{(np.ptp(x) or 1) * rng.draw_log_uniform(0.02, 2):.2g}",
    }
    points: dict[str, object] = rng.draw_item(
        [{"x.points": "new"}, {"n.points": rng.draw_integer(1, 30), "range.x": [x.min(), x.mean()]}]
    )
    return GeneratedCase(
        "ksmooth",
        "stats",
        "ksmooth",
        *data.split_rows(rng, data_generator.draw_continuous_response(rng, data)),
        "vectors",
        arguments=rng.draw_arguments(0.85, common) | rng.draw_arguments(0.7, points),
    )


def draw_loess(rng: CaseRandomGenerator) -> GeneratedCase:
    row_count = data_generator.draw_row_count(rng, 30, 120)
    data = data_generator.draw_data(
        rng, row_count, rng.draw_item([1, 1, 2, 3]), degenerate_probability=0.03
    )
    common: dict[str, object] = {
        "span": rng.draw_rounded_uniform(0.3, 1.03),
        "degree": rng.draw_item([0, 1, 1, 2]),
    }
    rare: dict[str, object] = {
        "family": format_r_string("symmetric"),
        "surface": format_r_string("direct"),
        "normalize": False,
        "na.action": "na.exclude",
    }
    return GeneratedCase(
        "loess",
        "stats",
        "loess",
        *data.split_rows(
            rng,
            data_generator.insert_missing(rng, data_generator.draw_continuous_response(rng, data)),
        ),
        terms=tuple(data.list_numeric()),
        arguments=rng.draw_arguments(0.6, common) | rng.draw_arguments(0.15, rare),
        row_arguments=data_generator.draw_row_arguments(rng, row_count, "weights", "subset"),
    )


def draw_lm(rng: CaseRandomGenerator) -> GeneratedCase:
    data = _draw_linear_data(rng)
    return draw_regression_case(
        rng, ("lm", "stats", "lm"), data, draw_linear_terms(rng, data), None, {}
    )


def draw_glm(rng: CaseRandomGenerator) -> GeneratedCase:
    data = _draw_linear_data(rng)
    options = rng.draw_arguments(0.1, {"control": {"epsilon": 1e-10, "maxit": 50}})
    terms, family = draw_linear_terms(rng, data), rng.draw_item(FAMILIES)
    return draw_regression_case(rng, ("glm", "stats", "glm"), data, terms, family, options)


def _draw_linear_data(rng: CaseRandomGenerator) -> GeneratedData:
    row_count = data_generator.draw_row_count(rng, 25, 100)
    return data_generator.draw_data(rng, row_count, rng.draw_integer(1, 4), rng.draw_integer(0, 2))


FUZZING = FuzzingSpec(
    {
        draw_lm: (3,),
        draw_glm: (4,),
        draw_spline: (6,),
        draw_ksmooth: (7,),
        draw_loess: (8,),
        draw_multivariate: (85,),
    },
    required_arguments=("family",),
    invalid_input_errors=(
        "A smoothing spline needs at least four distinct x",
        r"Missing values \(NaN\) in 'x'",
        "The factor .* has fewer than two levels",
        r"Cannot compute poly\(.*: (missing or infinite values|degree 2 needs more than 2)",
        "more than half of the weighted residuals are zero",
        "has the new level .* The model was fitted with",
        "link gives means that .* does not allow",
        *INVALID_INPUT_ERRORS,
    ),
    adapters=ADAPTERS,
)
