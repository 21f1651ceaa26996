"""`MaxMarginClassifier` finds the optimal hyperplane or rejects the data."""

import numpy as np
import pytest
from sklearn.utils.estimator_checks import estimator_checks_generator

from pysml import InputError, svm
from pysml.svm.separability import NotSeparableError


def test_hard_margin_passes_scikit_learn_checks_on_separable_data():
    """A large gamma separates all distinct rows, but some checks use duplicate rows."""
    inseparable_checks = []
    for estimator, check in estimator_checks_generator(
        svm.MaxMarginClassifier(kernel="rbf", gamma=1e4)
    ):
        try:
            check(estimator)
        except NotSeparableError:
            inseparable_checks.append(check.func.__name__)
    assert set(inseparable_checks) <= {"check_estimators_dtypes"}


@pytest.mark.parametrize("seed", range(100))
def test_hard_margin_is_optimal_for_any_offset_and_scale(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rng.choice([10, 2000]), rng.integers(1, 6))).round(rng.choice([0, 6]))
    y = x.sum(axis=1) > x.sum(axis=1).mean()
    x[y] += 0.01
    x = (x + rng.choice([0, 1e4])) * 10.0 ** rng.integers(-4, 5)
    model = svm.MaxMarginClassifier().fit(x, y)
    margins = model.margins(x)
    assert margins.slacks.max() < 1e-6
    assert abs(margins.gap) < 1e-6 * margins.primal
    assert margins.distances.min() == pytest.approx(model.margin_width_ / 2)
    assert model.margin_width_ == pytest.approx(2 / np.linalg.norm(model.coef_))


def test_hard_margin_rejects_overlapping_classes(cats):
    for kernel in ("linear", "rbf"):  # some male and female cats have identical predictors
        with pytest.raises(InputError, match="No separating hyperplane"):
            svm.MaxMarginClassifier(kernel=kernel).fit(cats[["Bwt", "Hwt"]], cats.Sex)
