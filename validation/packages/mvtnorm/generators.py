"""Random cases of `rmvnorm` and `dmvnorm`."""

import pandas as pd

from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_string
from ...fuzzing.schedule import FuzzingSpec
from .adapters import DENSITIES, DRAWS


def draw_mvtnorm(rng: CaseRandomGenerator) -> GeneratedCase:
    """The parameters are the moments of a sample with correlated columns of different scales."""
    dimension = rng.draw_integer(1, 8)
    mixing = rng.normal(size=(dimension + 2, dimension)) * 10 ** rng.uniform(-1, 1, dimension)
    rows = pd.DataFrame(rng.normal(1, size=(40, dimension + 2)) @ mixing).add_prefix("x")
    if rng.draw_boolean(0.6):
        function, template = "rmvnorm", f"rmvnorm({rng.draw_integer(1, 60)}, sigma = cov(x), ...)"
        method = format_r_string(rng.draw_item(["svd", "chol"]))
        options = {"mean": "colMeans(x)", "method": method, "pre0.9_9994": rng.draw_boolean(0.3)}
    else:
        function, template = "dmvnorm", "dmvnorm(new, sigma = cov(x), ...)"
        options = {"mean": "colMeans(x)", "log": True}
    return GeneratedCase(
        "mvtnorm",
        "mvtnorm",
        function,
        rows[:30],
        rows[30:],
        "matrix",
        "",
        arguments=rng.draw_arguments(0.6, options),
        template=template,
    )


FUZZING = FuzzingSpec({draw_mvtnorm: (83,)}, adapters={"rmvnorm": DRAWS, "dmvnorm": DENSITIES})
