"""Seeded problems with ties, missing values and rare levels give the same trees as R's gbm."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pysml.r import base, gbm, stats

pytestmark = pytest.mark.filterwarnings("ignore:.*no variation")

DISTRIBUTIONS = [
    "gaussian",
    "laplace",
    "tdist",
    "quantile",
    "bernoulli",
    "adaboost",
    "huberized",
    "poisson",
    "multinomial",
    "coxph",
]
R_COMPATIBLE_OPTIONS = {"ties": "sequential", "start": "odds", "allow_divergence": True}
R_CODE = """
set.seed(seed)
m <- suppressWarnings(do.call(gbm::gbm, c(list(as.formula(formula), data = d, weights = d$w), o)))
extract_column <- function(k) unlist(lapply(m$trees, `[[`, k))
list(variables = extract_column(1), thresholds = extract_column(2), next_draw = runif(1),
     predictions = c(suppressWarnings(predict(m, new, m$n.trees))))
"""


def draw_predictors(rng, n):
    level_count = int(rng.choice([2, 5, 30]))
    data = pd.DataFrame(
        {
            "a": (rng.normal(size=n) * 10.0 ** rng.integers(-3, 4)).round(rng.choice([4, 12])),
            "b": rng.normal(size=n).round(rng.choice([0, 1, 9])),
            "c": rng.poisson(0.3, n) * 1.0,
            "f": pd.Categorical(rng.integers(0, level_count, n).astype(str)),
            "g": pd.Categorical(rng.choice(list("uvw"), n), list("wuv"), ordered=True),
        }
    )
    data["negated_b"] = -data.b  # ties exactly with every split on b
    return data.mask(rng.random(data.shape) < rng.choice([0, 0, 0.05, 0.4], data.shape[1]))


def draw_problem(seed):
    rng, name = np.random.default_rng(seed), DISTRIBUTIONS[seed % len(DISTRIBUTIONS)]
    n = int(rng.choice([60, 250, 1500]))
    data = draw_predictors(rng, n)
    z = data.b.fillna(1) + data.f.cat.codes % 3 - 1 + rng.normal(size=n)
    data["y"] = {
        "poisson": rng.poisson(np.exp(z / 2)),
        "multinomial": pd.qcut(z, 3, list("xyz")).cat.as_unordered(),
        **dict.fromkeys(("bernoulli", "adaboost", "huberized", "coxph"), (z > 0) * 1.0),
    }.get(name, z.round(rng.choice([0, 9])))
    data["time"], data["shift"] = rng.integers(1, 200, n), rng.normal(size=n) / 4
    is_weighted = name != "quantile" and rng.random() < 0.5
    data["w"] = rng.uniform(0.2, 3, n).round(rng.choice([1, 9])) if is_weighted else 1.0
    has_offset = name not in ("huberized", "multinomial", "coxph") and rng.random() < 0.3
    response = "survival::Surv(time, y)" if name == "coxph" else "y"
    options = {
        "distribution": {"name": name, "alpha": 0.3} if name == "quantile" else name,
        "n.trees": 12,
        "interaction.depth": int(rng.choice([1, 3, 8, 40])),
        "n.minobsinnode": int(rng.choice([1, 2, 8])),
        "bag.fraction": rng.choice([0.5, 0.8, 1]),
        "train.fraction": rng.choice([0.8, 1]),
    }
    formula = f"{response} ~ a + b + c + f + g + negated_b" + " + offset(shift)" * has_offset
    return (
        formula,
        data,
        data.apply(lambda column: column.sample(n, random_state=rng).array),
        options,
    )


@pytest.mark.parametrize("seed", range(60))
def test_trees_predictions_and_rng_state_equal_r(r, seed):
    formula, data, new_data, options = draw_problem(seed)
    expected = r(R_CODE, seed=seed, formula=formula, d=data, new=new_data, o=options)
    base.set_seed(seed)
    arguments = {name.replace(".", "_"): value for name, value in options.items()}
    model = gbm.gbm(formula, data=data, weights=data.w, **arguments, **R_COMPATIBLE_OPTIONS)
    nodes = pd.concat(list(model.trees))
    assert_array_equal(nodes.SplitVar, expected["variables"])
    is_split = nodes.SplitVar.to_numpy() >= 0
    assert_array_equal(nodes.SplitCodePred[is_split], expected["thresholds"][is_split])
    predictions = np.ravel(model.predict(new_data, 12, include_offset=False), order="F")
    assert_allclose(predictions, expected["predictions"], rtol=1e-10, atol=1e-10)
    assert_array_equal(stats.runif(1), expected["next_draw"])
