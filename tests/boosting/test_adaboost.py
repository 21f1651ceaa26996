"""`AdaBoostClassifier`."""

import pytest
import sklearn.ensemble
from numpy.testing import assert_allclose

from pysml import boosting


def test_reweighting_gives_the_previous_tree_an_error_of_one_half(draw_sine_data):
    x, y = draw_sine_data()
    model = boosting.AdaBoostClassifier(n_estimators=30).fit(x, y > 0)
    is_misclassified = next(model.staged_predict(x)) != (y > 0)
    assert model.sample_weights_[1, is_misclassified].sum() == pytest.approx(0.5)
    expected = sklearn.ensemble.AdaBoostClassifier(n_estimators=30).fit(x, y > 0)
    assert_allclose(model.estimator_weights_, expected.estimator_weights_)
