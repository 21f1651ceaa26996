"""Random calls of `dist`, `hclust`, `kmeans`, `prcomp` and `t.test`."""

import numpy as np
import pandas as pd

from pysml.unsupervised.distances import METRICS
from pysml.unsupervised.hierarchical import LINKAGES

from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_string
from .multivariate_adapters import COMPONENTS, DISTANCES, PARTITION, T_TEST, TREE

ADAPTERS = {
    "dist": DISTANCES,
    "hclust": TREE,
    "kmeans": PARTITION,
    "prcomp": COMPONENTS,
    "t.test": T_TEST,
}
INVALID_INPUT_ERRORS = (
    "distinct rows, fewer than",
    "centers must be below the row count",
    "has a constant column",
    "no distance that is NA",
    "The data are constant",
)


def draw_multivariate(rng: CaseRandomGenerator) -> GeneratedCase:
    function = rng.draw_item(list(ADAPTERS))
    rows = _draw_rows(rng, 1 if function == "t.test" else rng.draw_integer(1, 8))
    if function in ("dist", "t.test") and rng.draw_boolean(0.3):
        rows = rows.mask(rng.random(rows.shape) < 0.05)
    template, options = _draw_call(rng, function)
    return GeneratedCase(
        "multivariate",
        "stats",
        function,
        rows,
        rows[:0],
        "vectors" if function == "t.test" else "matrix",
        "",
        arguments=rng.draw_arguments(0.5, options),
        template=template,
    )


def _draw_rows(rng: CaseRandomGenerator, column_count: int) -> pd.DataFrame:
    """Half of the tables lie on a lattice, so that rows and distances repeat."""
    shape = round(rng.draw_log_uniform(6, 200)), column_count
    if rng.draw_boolean(0.5):
        values = rng.integers(0, 6, shape) * rng.draw_item([1.0, 0.1])
    else:
        values = rng.normal(rng.normal(0, 3), size=shape) * 10 ** rng.uniform(-2, 2, column_count)
    return pd.DataFrame(np.asarray(values, float)).add_prefix("x")


def _draw_call(rng: CaseRandomGenerator, function: str) -> tuple[str, dict[str, object]]:
    """Return the template of a call, and its optional arguments."""
    metric = format_r_string(rng.draw_item(METRICS))
    if function == "dist":
        return f"dist(x, {metric}, ...)", {"p": rng.draw_rounded_uniform(0.5, 4)}
    if function == "hclust":
        return f'hclust(dist(x, {metric}), "{rng.draw_item(LINKAGES)}")', {}
    if function == "kmeans":
        limits: dict[str, object] = {n: rng.draw_integer(1, 6) for n in ("nstart", "iter.max")}
        return f"kmeans(x, {rng.draw_integer(1, 7)}, ...)", limits
    if function == "prcomp":
        return "prcomp(x, ...)", {"center": False, "scale.": True, "rank.": rng.draw_integer(1, 5)}
    return "t.test(x, ...)", {
        "mu": rng.draw_item([-0.5, 2, 1e6]),
        "alternative": format_r_string(rng.draw_item(["less", "greater"])),
        "conf.level": rng.draw_rounded_uniform(0.5, 0.99),
    }
