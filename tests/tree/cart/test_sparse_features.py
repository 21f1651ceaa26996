"""Folds bound the gains of a feature, and skip the cuts among its leading ties."""

import numpy as np
import pandas as pd
import pytest

from pysml.r import rpart


@pytest.mark.parametrize("method", ["anova", "class", "poisson"])
@pytest.mark.parametrize("density", [0.03, 0.2])
def test_cross_validation_equals_r_on_sparse_sorted_rows(r, method, density):
    rng = np.random.default_rng(5)
    x = rng.poisson(1, (400, 8)) * (rng.random((400, 8)) < density)
    y = rng.poisson(0.3 + 3 * (x[:, :4] > 0).sum(axis=1))
    d = pd.DataFrame(x).add_prefix("x").assign(y=y.clip(max=1) if method == "class" else y)
    d, folds = d.sort_values("y", ignore_index=True), np.arange(400) % 5 + 1
    expected = r(
        f"unname(rpart::rpart(y ~ ., d, method = '{method}', xval = folds, cp = 0.002)$cptable)",
        d=d,
        folds=folds,
    )
    actual = rpart.rpart("y ~ .", d, method=method, xval=folds, cp=0.002).cptable
    np.testing.assert_allclose(actual, expected, rtol=1e-10)
