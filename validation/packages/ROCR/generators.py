"""Random cases of `prediction` and `performance`."""

import numpy as np
import pandas as pd

from pysml.r.rocr._measures import CUTOFF_LABELS, LABELS

from ...fuzzing.generated_case import GeneratedCase
from ...fuzzing.rng import CaseRandomGenerator, format_r_string
from ...fuzzing.schedule import FuzzingSpec
from .adapters import PERFORMANCE, PREDICTION


def draw_scored_rows(rng: CaseRandomGenerator, is_numeric: bool = False) -> pd.DataFrame:
    """Draw two classes `y` of any type, and the probabilities `x1` and `x2`, often with ties."""
    row_count = round(rng.draw_log_uniform(6, 400))
    codes = (rng.random(row_count) < rng.uniform(0.1, 0.9)).astype(int)
    codes[rng.choice(row_count, 4, replace=False)] = 0, 0, 1, 1
    logits = rng.normal(size=(2, row_count)) + rng.uniform(-1, 3, (2, 1)) * (codes - 0.5)
    x1, x2 = (1 / (1 + np.exp(-logits))).round(rng.draw_item([1, 2, 15]))
    names = np.array(rng.draw_item([("no", "yes"), ("b", "A"), ("10", "9")]), object)
    factor = pd.Categorical.from_codes(codes, pd.Index(names))
    y = (
        codes
        if is_numeric
        else rng.draw_item([codes, 2.0 * codes - 1, codes == 1, names[codes], factor])
    )
    return pd.DataFrame({"y": y, "x1": x1, "x2": x2})


def draw_rocr(rng: CaseRandomGenerator) -> GeneratedCase:
    measure = rng.draw_item([*LABELS, *["auc", "aucpr", "tpr", ""] * 4])
    train = draw_scored_rows(rng, is_numeric=measure in ("mxe", "rmse", "sar"))
    runs = rng.draw_item(["train$x1, train$y", "list(train$x1, train$x2), list(train$y, train$y)"])
    scores = f"prediction({runs})"
    if not measure:
        return GeneratedCase("ROCR", "ROCR", "prediction", train, train[:0], template=scores)
    options: dict[str, dict[str, object]] = {
        "auc": {"fpr.stop": rng.draw_rounded_uniform(0.05, 1)},
        "f": {"alpha": rng.draw_rounded_uniform(0.05, 0.95)},
        "cost": {"cost.fp": rng.draw_integer(1, 9), "cost.fn": rng.draw_integer(1, 9)},
    }
    arguments = rng.draw_arguments(0.5, options.get(measure, {}))
    if measure == "cal":
        arguments["window.size"] = str(rng.draw_integer(2, len(train)))
    if measure in CUTOFF_LABELS and rng.draw_boolean(0.5):
        arguments["x.measure"] = format_r_string(rng.draw_item(["fpr", "rec", "rpp", "npv"]))
    template = f'performance({scores}, "{measure}", ...)'
    return GeneratedCase(
        "ROCR", "ROCR", "performance", train, train[:0], arguments=arguments, template=template
    )


FUZZING = FuzzingSpec(
    {draw_rocr: (80,)},
    required_arguments=("window.size",),
    adapters={"prediction": PREDICTION, "performance": PERFORMANCE},
)
