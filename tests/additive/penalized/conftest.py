import numpy as np
import pandas as pd
import pytest
from scipy import stats


@pytest.fixture
def simulate_data():
    """Return a function that simulates the predictors a, b and c, and one response per family."""

    def simulate_rows(row_count, seed):
        rng = np.random.default_rng(seed)
        data = pd.DataFrame(rng.random((row_count, 3)), columns=["a", "b", "c"])
        signal = np.sin(5 * data.a) + data.b**2
        return data.assign(
            gaussian=3 + signal + 0.3 * rng.normal(size=row_count),
            binomial=1.0 * (rng.random(row_count) < stats.norm.cdf(signal - 0.5)),
            poisson=rng.poisson(np.exp(2 + signal / 2)),
            Gamma=rng.gamma(20, (3 + signal) / 20),
        )

    return simulate_rows
