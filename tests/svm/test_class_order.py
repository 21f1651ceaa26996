"""The conversion from the solver's class order to scikit-learn's."""

from itertools import combinations, permutations

import numpy as np
import pytest

from pysml.svm.class_order import map_class_pairs


@pytest.mark.parametrize("class_count", [3, 4, 5])
def test_mapped_pairs_are_sorted_for_every_class_order(class_count):
    expected = list(combinations(range(class_count), 2))
    for solver_classes in permutations(range(class_count)):
        solver_pairs = list(combinations(solver_classes, 2))
        columns, signs = map_class_pairs(np.array(solver_classes))
        actual = [solver_pairs[column][::sign] for column, sign in zip(columns, signs, strict=True)]
        assert actual == expected


@pytest.mark.parametrize(("solver_classes", "expected_sign"), [([0, 1], -1), ([1, 0], 1)])
def test_binary_sign_favors_second_class(solver_classes, expected_sign):
    columns, signs = map_class_pairs(np.array(solver_classes))
    assert (columns.tolist(), signs.tolist()) == ([0], [expected_sign])
