"""The perceptron's trace, convergence warnings and input validation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

from pysml import ConvergenceWarning, InputError
from pysml.linear import Perceptron


@pytest.mark.filterwarnings("ignore::pysml.ConvergenceWarning")
@pytest.mark.slow
@parametrize_with_checks([Perceptron()])
def test_estimator_passes_scikit_learn_checks(estimator, check):
    check(estimator)


def test_last_trace_row_is_the_fitted_hyperplane(iris):
    x, y = iris.iloc[:100, :2], iris.Species[:100]
    model = Perceptron(eta0=0.5, start=[1, 0, 0], order=range(99, -1, -1)).fit(x, y)
    assert model.converged_
    assert list(model.trace_.columns) == ["pass", "row", "intercept", *x.columns]
    assert model.trace_["row"][0] == 49  # the first setosa row in reverse order
    assert_array_equal(model.trace_.iloc[-1, 2:], [*model.intercept_, *model.coef_[0]])
    unit_normal = model.coef_[0] / np.linalg.norm(model.coef_)
    assert_allclose(model.signed_distance(x + 3 * unit_normal), model.signed_distance(x) + 3)


def test_convergence_warning_states_whether_classes_are_separable(iris):
    with pytest.warns(ConvergenceWarning, match="not linearly separable"):
        model = Perceptron().fit(iris.iloc[50:, :4], iris.Species[50:])
    assert (model.converged_, model.separable_, model.n_iter_) == (False, False, 50)
    with pytest.warns(ConvergenceWarning, match="The classes are linearly separable"):
        Perceptron(max_iter=3).fit(iris.iloc[:100, :2], iris.Species[:100])


def test_multiclass_error_suggests_a_wrapper(iris):
    with pytest.raises(InputError, match="OneVsOneClassifier"):
        Perceptron().fit(iris.iloc[:, :4], iris.Species)
