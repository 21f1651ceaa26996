"""Random calls of `svmpath`."""

import numpy as np

from ...fuzzing import data_generator
from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator
from ...fuzzing.schedule import FuzzingSpec


def draw_svmpath(rng: CaseRandomGenerator) -> GeneratedCase:
    row_count, column_count = data_generator.draw_row_count(rng, 10, 36), rng.draw_integer(1, 4)
    is_radial = rng.draw_boolean(0.5)
    data = data_generator.draw_data(
        rng, row_count, column_count, wide_scales=rng.draw_boolean(0.1), missing_probability=0.02
    )
    y = 2.0 * data_generator.draw_binomial_response(rng, data) - 1
    if rng.draw_boolean(0.6):  # R's initial solution is exact only for balanced classes.
        score = data.signal + rng.normal(size=len(y))
        y = np.where(score > np.median(score[:row_count]), 1.0, -1.0)
    arguments = rng.draw_arguments(0.3, {"param.kernel": 2})
    if is_radial:
        arguments = {
            "kernel.function": "radial.kernel",
            "param.kernel": str(rng.draw_rounded_uniform(0.1, 2)),
        }
    return GeneratedCase(
        "svmpath", "svmpath", "svmpath", *data.split_rows(rng, y), "matrix", arguments=arguments
    )


FUZZING = FuzzingSpec(
    {draw_svmpath: (10,)},
    invalid_input_errors=(r"^Missing values \(NaN\) in ", "^y must hold both -1 and 1"),
)
