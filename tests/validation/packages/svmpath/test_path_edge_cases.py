"""Paths that random cases have found."""

import numpy as np

from pysml.r import svmpath


def test_a_path_starts_with_the_larger_class():
    x, y = np.array([[0.0], [1], [2], [4], [8]]), np.array([1.0, 1, -1, -1, -1])
    for signs in (y, -y):
        path = svmpath.svmpath(x, signs, kernel_function=svmpath.radial_kernel)
        first = np.asarray(path.Obs_step)[np.asarray(path.Step) == 1]
        assert (y[first[0]], y[first[-1]]) == (-1, 1)


def test_a_row_that_enters_and_leaves_at_once_makes_no_step():
    x = [
        [1.0, 2.4, 0.9286327575784967, 2.9],
        [1.0, 3.8, 0.004243415249717275, 3.9],
        [0.0, 4.1, 0.4627667567633641, 3.7],
        [1.0, 1.7, 0.040907899635478695, 3.4],
        [1.0, 3.4, 0.40641339469088344, 2.9],
        [1.0, 4.6, 0.3179763931547379, 3.8],
        [0.0, 4.3, 0.5720385986748804, 4.0],
        [0.0, 2.6, 0.608518906127103, 2.4],
        [0.0, 2.4, 0.30401197783193945, 3.9],
        [0.0, 3.2, 0.10478837618892856, 2.2],
    ]
    path = svmpath.svmpath(x, [-1, -1, 1, -1, 1, -1, 1, 1, 1, 1])
    assert len(set(path.Step)) == len(path.lambda_)
