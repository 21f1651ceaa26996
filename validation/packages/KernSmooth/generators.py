"""Random calls of KernSmooth's functions.

A regression's windows hold enough rows for its degree, because R's result is noise elsewhere.
"""

from functools import partial

import numpy as np
import pandas as pd

from pysml._core.types import Floats
from pysml.smoothers.binned_density import KERNELS

from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_string
from ...fuzzing.schedule import FuzzingSpec
from .cases import DENSITY, REGRESSION

_ADAPTERS = {"locpoly": REGRESSION, "dpill": REGRESSION, "bkde": DENSITY, "dpik": DENSITY}


def draw_smoother(function: str, rng: CaseRandomGenerator) -> GeneratedCase:
    row_count = rng.draw_integer(60, rng.draw_item([200, 2000]))
    shapes = rng.uniform(0.8, 1.6, 2)
    unit_x = rng.beta(shapes[0], shapes[1], row_count).round(rng.draw_item([2, 9]))
    y = np.sin(rng.uniform(2, 12) * unit_x) + rng.normal(0, rng.uniform(0.2, 1), row_count)
    x = (unit_x + rng.draw_item([0, -0.5, 3])) * rng.draw_log_uniform(1e-3, 1e3)
    arguments = rng.draw_arguments(0.25, _draw_options(function, rng, x))
    if function == "locpoly":
        arguments["bandwidth"] = str(np.ptp(x) * rng.draw_log_uniform(0.08, 1))
    has_response = function == "dpill" or (function == "locpoly" and rng.draw_boolean(0.85))
    train = pd.DataFrame({"x": x, "y": y * rng.draw_log_uniform(1e-3, 1e3)})
    template = f"{function}(x{', y' * has_response}, ...)"
    return GeneratedCase(
        function,
        "KernSmooth",
        function,
        train,
        train[:1],
        "vectors",
        arguments=arguments,
        template=template,
    )


def _draw_options(function: str, rng: CaseRandomGenerator, x: Floats) -> dict[str, object]:
    shared: dict[str, object] = {
        "gridsize": rng.draw_integer(60, 600),
        "range.x": np.quantile(x, [rng.draw_item([0, 0.1]), rng.draw_item([0.8, 1])]).tolist(),
        "truncate": False,
    }
    kernel = {"kernel": format_r_string(rng.draw_item(list(KERNELS))), "canonical": True}
    derivative = rng.draw_integer(0, 1)
    specific: dict[str, dict[str, object]] = {
        "locpoly": {"drv": derivative, "degree": rng.draw_integer(derivative, 3)},
        "dpill": {
            "blockmax": rng.draw_integer(1, 6),
            "divisor": rng.draw_integer(20, 50),
            "trim": rng.draw_rounded_uniform(0, 0.1),
            "proptrun": rng.draw_rounded_uniform(0, 0.2),
        },
        "bkde": {**kernel, "bandwidth": float(np.ptp(x)) * rng.draw_log_uniform(0.02, 0.3)},
        "dpik": {
            **kernel,
            "scalest": format_r_string(rng.draw_item(["stdev", "iqr"])),
            "level": rng.draw_integer(0, 5),
        },
    }
    return shared | specific[function]


FUZZING = FuzzingSpec(
    {partial(draw_smoother, function): (24,) for function in _ADAPTERS},
    required_arguments=("bandwidth",),
    adapters=_ADAPTERS,
)
