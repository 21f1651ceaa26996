"""Random cases of `cv.glm`, `boot` and `boot.ci`."""

import numpy as np
import pandas as pd

from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_call, format_r_string
from ...fuzzing.schedule import FuzzingSpec
from .adapters import ERRORS, INTERVALS, REPLICATES

_TERMS = (
    *("x1", "x1 + g", "x1 * g", "poly(x1, 3) + x2", "poly(x1, 2) * x2", "poly(x1, 2):x2"),
    *("splines::bs(x1, df = 4)", "splines::ns(x1, 3) + g", "scale(x1) + I(x2^2)", "0 + g + x1"),
    "x1 + offset(x2 / 4)",
)
_INTERVAL_TYPES = ("norm", "basic", "perc", "bca")


def _draw_rows(rng: CaseRandomGenerator, row_count: int, family: str = "gaussian") -> pd.DataFrame:
    x1, x2 = rng.uniform(-1, 1, (2, row_count))
    responses = {
        "gaussian": rng.draw_log_uniform(0.01, 1000) * (x1 + x2**2 + rng.normal(size=row_count)),
        "binomial": 1.0 * (rng.logistic(size=row_count) < x1),
        "poisson": rng.poisson(np.exp(1 + x1)),
    }
    groups = pd.Categorical(rng.permutation(np.resize(["a", "b", "c"], row_count)))
    columns = {"y": responses[family], "x1": x1, "x2": x2, "g": groups}
    return pd.DataFrame(columns | {"w": rng.integers(1, 4, row_count)})


def _draw_cross_validation(rng: CaseRandomGenerator) -> GeneratedCase:
    family = rng.draw_item(["gaussian", "gaussian", "binomial", "poisson"])
    train = _draw_rows(rng, rng.draw_integer(60, 120), family)
    weights = rng.draw_arguments(0.25, {"weights": "w"})
    model = format_r_call("glm", f"y ~ {rng.draw_item(_TERMS)}", family, "train", named=weights)
    arguments = rng.draw_arguments(0.9, {"K": rng.draw_integer(3, 25)})
    if arguments and family == "gaussian":
        arguments |= rng.draw_arguments(0.2, {"cost": "crossprod"})
    template = f"cv.glm(train, {model}, ...)"
    return GeneratedCase(
        "boot", "boot", "cv.glm", train, train[:0], arguments=arguments, template=template
    )


def _draw_bootstrap(rng: CaseRandomGenerator) -> GeneratedCase:
    train = _draw_rows(rng, rng.draw_integer(4, 40))
    settings = {"R": str(rng.draw_integer(60, 300))} | rng.draw_arguments(
        0.3, {"strata": "train$g"}
    )
    if rng.draw_boolean(0.4):
        data = rng.draw_item(["train$y", "cbind(train$y, train$x1)"])
        template = format_r_call("boot", data, "cov", named=settings)
        return GeneratedCase("boot", "boot", "boot", train, train[:0], template=template)
    types = [format_r_string(name) for name in _INTERVAL_TYPES if rng.draw_boolean(0.5)]
    levels = [rng.draw_rounded_uniform(0.5, 0.99) for _ in range(rng.draw_integer(1, 2))]
    arguments = rng.draw_arguments(0.7, {"conf": levels, "type": types or '"all"'})
    template = f"boot.ci({format_r_call('boot', 'train$y', 'cov', named=settings)}, ...)"
    return GeneratedCase(
        "boot", "boot", "boot.ci", train, train[:0], arguments=arguments, template=template
    )


def draw_boot(rng: CaseRandomGenerator) -> GeneratedCase:
    return _draw_cross_validation(rng) if rng.draw_boolean(0.5) else _draw_bootstrap(rng)


FUZZING = FuzzingSpec(
    {draw_boot: (82,)},
    invalid_input_errors=("A BCa interval needs",),
    adapters={"cv.glm": ERRORS, "boot": REPLICATES, "boot.ci": INTERVALS},
)
