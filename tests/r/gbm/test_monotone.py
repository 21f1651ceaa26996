"""Monotonicity constraints."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pysml.r import base, gbm


@pytest.mark.parametrize("seed", range(12))
def test_constraints_hold_on_the_full_grid(seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.integers(0, 8, (300, 3)) * 1.0, columns=list("abc"))
    z = np.sin(data.a) * data.c - np.cos(data.b * data.a) + rng.normal(size=300)
    data = data.mask(rng.random(data.shape) < 0.1).assign(
        f=pd.Categorical(rng.choice(list("uvw"), 300))
    )
    name = ["gaussian", "laplace", "bernoulli", "adaboost", "huberized", "poisson"][seed % 6]
    options = {"var_monotone": [1, -1, 0, 0], "interaction_depth": 12, "n_minobsinnode": 2}
    model = gbm.gbm(
        "y ~ .", name, data.assign(y=z if seed % 6 < 2 else z > 0), n_trees=20, **options
    )
    values = [*range(8), np.nan]
    grid = pd.MultiIndex.from_product([values] * 3 + [[*"uvw", None]], names=list("abcf"))
    fit = model.predict(grid.to_frame(index=False)).to_numpy().reshape(9, 9, 9, 4)
    assert np.diff(fit[:8], axis=0).min() >= 0 < np.diff(fit[:8], axis=0).max()
    assert np.diff(fit[:, :8], axis=1).max() <= 0


def test_fit_equals_r_if_the_r_trees_are_monotone(r, boston):
    expected = r(
        'set.seed(1); gbm::gbm(medv ~ lstat, "gaussian", d, var.monotone = -1, n.trees = 3,'
        "interaction.depth = 5)$fit",
        d=boston,
    )
    assert np.diff(expected[np.argsort(boston.lstat)]).max() <= 0
    base.set_seed(1)
    options = {"var_monotone": [-1], "n_trees": 3, "interaction_depth": 5}
    assert_array_equal(gbm.gbm("medv ~ lstat", "gaussian", boston, **options).fit, expected)
