"""`PenalizedClassifier` satisfies its optimality conditions and scikit-learn's conventions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml.linear import LOSSES, PenalizedClassifier


@pytest.mark.filterwarnings("ignore::pysml.ConvergenceWarning")
@pytest.mark.slow
@parametrize_with_checks(
    [PenalizedClassifier(), PenalizedClassifier(loss="logistic", kernel="rbf")]
)
def test_estimator_passes_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("loss", [name for name, loss in LOSSES.items() if loss.derivatives])
@pytest.mark.parametrize("seed", range(12))
def test_gradient_is_zero_at_the_solution(loss, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.integers(8, 80), rng.choice([2, 100]))) * 10 ** rng.uniform(-1, 1)
    signs = np.where(x[:, 0] + rng.choice([0, 3]) * rng.normal(size=len(x)) > 0, 1, -1)
    signs[:2] = 1, -1
    alpha, kernel = 10 ** rng.uniform(-4, 2), rng.choice(["linear", "rbf"])
    model = PenalizedClassifier(loss=loss, alpha=alpha, kernel=kernel).fit(x, signs)
    row_gradients = signs * LOSSES[loss].derivatives(signs * model.decision_function(x))[0]
    if kernel == "linear":
        gradient = row_gradients @ x + 2 * alpha * model.coef_[0]
    else:
        gradient = row_gradients + 2 * alpha * model.dual_coef_[0]
    assert np.abs(np.append(gradient, row_gradients.sum())).max() < 1e-7


@pytest.mark.parametrize("loss", LOSSES)
def test_intercept_is_not_penalized(cats, loss):
    x = cats[["Bwt", "Hwt"]].to_numpy()
    original, shifted = (PenalizedClassifier(loss=loss).fit(x + s, cats.Sex) for s in (0, 5))
    assert_allclose(original.coef_, shifted.coef_, atol=1e-3 if loss == "hinge" else 1e-9)
