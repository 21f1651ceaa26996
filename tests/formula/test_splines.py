"""The piecewise bases `bs`, `ns` and `cut` in formulas."""

import pytest
from numpy.testing import assert_allclose

from pysml import InputError, datasets
from pysml.r import e1071, splines, stats


def test_new_data_use_the_training_knots():
    wage = datasets.load("Wage")[:200]
    model = e1071.svm("wage ~ bs(age, 5) + ns(year, 2) + cut(age, 3)", wage)
    assert_allclose(model.predict(wage[:7]), model.fitted[:7])
    basis = splines.ns(wage.age, 4)
    assert_allclose(splines.ns(wage.age[:7], **basis.attrs), basis[:7])


@pytest.mark.parametrize(
    ("formula", "message"),
    [("~ bs(Wind, knots = 99)", "knots must lie between"), ("~ ns(0 * Wind, 3)", "not constant")],
)
def test_invalid_basis_raises_input_error(formula, message):
    with pytest.raises(InputError, match=message):
        stats.model_matrix(formula, datasets.load("airquality"))
