"""Random cases of mlbench's generators."""

import pandas as pd

from pysml._rlang.names import to_python_name

from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator
from ...fuzzing.schedule import FuzzingSpec
from ...porting.lowering.registry import list_parameters
from . import FUNCTIONS
from .adapters import PROBLEMS


def draw_mlbench(rng: CaseRandomGenerator) -> GeneratedCase:
    function = rng.draw_item(FUNCTIONS)
    options = {
        "d": rng.draw_integer(2, 5),
        "cl": rng.draw_integer(2, 7),
        "relsize": [rng.draw_integer(1, 4) for _ in range(3 if "cassini" in function else 4)],
        "center": False,
        **{name: rng.draw_rounded_uniform(0.5, 3) for name in ("r", "cycles", "sides")},
        **{name: rng.draw_integer(0, 5) / 10 for name in ("sd", "sd1", "sd2")},
    }
    parameters = list_parameters(f"mlbench.{to_python_name(function)}")
    arguments = rng.draw_arguments(0.6, {k: v for k, v in options.items() if k in parameters})
    template, no_rows = f"{function}({rng.draw_integer(20, 200)}, ...)", pd.DataFrame({"y": [0.0]})
    return GeneratedCase(
        "mlbench", "mlbench", function, no_rows, no_rows, arguments=arguments, template=template
    )


FUZZING = FuzzingSpec({draw_mlbench: (84,)}, adapters=dict.fromkeys(FUNCTIONS, PROBLEMS))
