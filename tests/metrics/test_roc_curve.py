"""The ROC curve and the inference on its area equal their definitions, on scores with ties."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_curve

from pysml import InputError, metrics
from pysml.metrics.auc_inference import compute_placements
from pysml.metrics.curve_areas import find_hull_vertices, integrate_between


@pytest.fixture(params=range(10))
def scored_rows(request):
    rng = np.random.default_rng(request.param)
    is_positive = rng.permutation(np.arange(60) < rng.integers(2, 58))
    return (is_positive + rng.normal(size=60)).round(request.param % 3), is_positive


def test_curve_equals_that_of_scikit_learn(scored_rows):
    scores, is_positive = scored_rows
    curve = metrics.compute_roc_curve(scores, is_positive)
    expected = roc_curve(is_positive, scores, drop_intermediate=False)
    assert_allclose([1 - curve.specificities, curve.sensitivities, curve.cutoffs], expected)


def test_area_and_placements_are_means_over_all_pairs(scored_rows):
    scores, is_positive = scored_rows
    wins = (1 + np.sign(np.subtract.outer(scores[is_positive], scores[~is_positive]))) / 2
    assert metrics.compute_auc(scores, is_positive) == pytest.approx(wins.mean(), abs=1e-15)
    positive_placements, negative_placements = compute_placements(scores, is_positive)
    assert_allclose(positive_placements, wins.mean(axis=1), atol=1e-15)
    assert_allclose(negative_placements, wins.mean(axis=0), atol=1e-15)


def test_partial_areas_sum_to_the_area(scored_rows):
    curve = metrics.compute_roc_curve(*scored_rows)
    x, y = curve.specificities[::-1], curve.sensitivities[::-1]
    parts = [integrate_between(x, y, *bounds) for bounds in ((0, 0.31), (0.31, 0.5), (0.5, 1))]
    assert sum(parts) == pytest.approx(metrics.compute_auc(*scored_rows))


def test_hull_is_concave_and_above_the_curve(scored_rows):
    curve = metrics.compute_roc_curve(*scored_rows)
    vertices = find_hull_vertices(curve)
    x, y = curve.false_positives, curve.true_positives
    assert (np.diff(np.arctan2(np.diff(y[vertices]), np.diff(x[vertices]))) < 0).all()
    assert (np.interp(x, x[vertices], y[vertices]) >= y - 1e-12).all()


def test_infinite_scores_are_ranked():
    curve = metrics.compute_roc_curve([np.inf, 0, -np.inf], [True, False, True])
    assert_array_equal(curve.true_positives, [0, 1, 1, 2])


@pytest.mark.parametrize(
    ("scores", "is_positive", "message"),
    [
        ([1, np.nan], [True, False], "missing values"),
        ([1, 2], [True, True], "needs both classes"),
        ([1, 2], [0, 1], "must be boolean"),
        ([1, 2, 3], [True, False], "vectors of one length"),
    ],
)
def test_invalid_input_is_rejected(scores, is_positive, message):
    with pytest.raises(InputError, match=message):
        metrics.compute_auc(scores, is_positive)
