"""Distances, clusterings and principal components against R, on random data with ties."""

import warnings

import numpy as np
import pandas as pd
import pytest

from pysml import ConvergenceWarning, InputError
from pysml._rlang.containers import Matrix
from pysml.r import base, stats
from pysml.unsupervised.distances import METRICS
from pysml.unsupervised.hierarchical import LINKAGES

CASE_COUNT = 60
ARRESTS = "as.matrix(USArrests[1:12, ])"


def draw_points(seed):
    """Half of the matrices have small whole numbers, so that rows and distances repeat."""
    rng = np.random.default_rng(seed)
    shape = rng.integers(6, 120), rng.integers(1, 5)
    return rng.integers(0, 5, shape).astype(float) if seed % 2 else rng.normal(size=shape)


POINT_SETS = [draw_points(seed) for seed in range(CASE_COUNT)]


@pytest.mark.parametrize("method", METRICS)
def test_distances_equal_r_with_missing_and_infinite_values(assert_r, method):
    x = np.random.default_rng(0).choice([0, 0, 1, -2, 3.5, np.nan, np.inf], (25, 3))
    for points in (x, POINT_SETS[0]):
        actual = stats.dist(points, method, p=3).to_matrix()
        assert_r("as.matrix(dist(x, method, p = 3))", actual, x=points, method=method)


@pytest.mark.parametrize("method", LINKAGES)
def test_trees_and_cuts_equal_r(assert_r, method):
    trees = [stats.hclust(stats.dist(x), method) for x in POINT_SETS]
    actual = [[t.merge, t.height, t.order, stats.cutree(t, [1, 2, 5])] for t in trees]
    code = """lapply(sets, function(x) {
      tree <- hclust(dist(x), method)
      list(tree$merge, tree$height, tree$order, cutree(tree, c(1, 2, 5)))
    })"""
    assert_r(code, actual, sets=POINT_SETS, method=method)


def test_a_cut_at_the_height_of_a_merge_includes_it(assert_r):
    tree = stats.hclust(stats.dist([1, 2, 4, 8]), "single")
    assert_r("cutree(hclust(dist(c(1, 2, 4, 8)), 'single'), h = 2)", stats.cutree(tree, h=2))


@pytest.mark.parametrize(("cluster_count", "start_count"), [(1, 1), (2, 1), (3, 4), (4, 1)])
def test_kmeans_equals_r_and_leaves_the_same_stream(assert_r, cluster_count, start_count):
    sets = [x for x in POINT_SETS if len(np.unique(x, axis=0)) > cluster_count]
    base.set_seed(5)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        fits = [stats.kmeans(x, cluster_count, nstart=start_count) for x in sets]
    actual = [[[f.cluster, f.withinss, f.totss, np.int64(f.iter)] for f in fits], base.runif(1)]
    code = """set.seed(5)
    fits <- lapply(sets, kmeans, k, nstart = starts)
    list(lapply(fits, function(f) list(f$cluster, f$withinss, f$totss, f$iter)), runif(1))"""
    assert_r(code, actual, sets=sets, k=cluster_count, starts=start_count)


@pytest.mark.parametrize("x", POINT_SETS[:10:2])
def test_no_transfer_improves_a_converged_partition(x):
    fit = stats.kmeans(x, x[:3], iter_max=100)
    labels, rows = fit.cluster - 1, np.arange(len(x))
    distances = ((x[:, None] - fit.centers.to_numpy()) ** 2).sum(axis=2)
    decreases = (distances * fit.size / np.maximum(fit.size - 1, 1))[rows, labels]
    increases = distances * fit.size / (fit.size + 1)
    increases[rows, labels] = np.inf
    assert (increases.min(axis=1) >= decreases).all()


@pytest.mark.parametrize("factor", [1e-160, 1, 1e200])
def test_components_of_many_rows_equal_those_of_a_direct_decomposition(factor):
    x = np.random.default_rng(2).normal(size=(900, 3))
    _, singular_values, axes = np.linalg.svd(x, full_matrices=False)
    model = stats.prcomp(x * factor, center=False)
    np.testing.assert_allclose(model.sdev / factor, singular_values / np.sqrt(899), rtol=1e-12)
    np.testing.assert_allclose(model.rotation, axes.T, atol=1e-11)


def test_nested_lists_are_rows():
    assert stats.dist([[0, 0], [3, 4]]).values.tolist() == [5]


def test_kmeans_warns_at_the_iteration_limit(assert_r):
    x = np.random.default_rng(1).uniform(size=(800, 6))
    with pytest.warns(ConvergenceWarning, match="iter_max=2"):
        fit = stats.kmeans(x, x[:15], iter_max=2)
    actual = [fit.cluster, np.int64(fit.iter)]
    assert_r("f <- kmeans(x, x[1:15, ], 2); list(f$cluster, f$iter)", actual, x=x)


@pytest.mark.parametrize("has_center", [True, False])
def test_principal_components_equal_r(interop_session, has_center):
    x = interop_session.evaluate(ARRESTS)
    code = "unclass(prcomp(x, center = center, scale. = TRUE, rank. = 3))"
    expected = interop_session.evaluate(code, x=x, center=has_center)
    model = stats.prcomp(x, center=has_center, scale_=True, rank_=3)
    for name in ("sdev", "rotation", "center", "scale", "x"):
        np.testing.assert_allclose(getattr(model, name), expected[name], atol=1e-12)
    pd.testing.assert_frame_equal(model.predict(x.iloc[:, ::-1]), model.x)


@pytest.mark.parametrize(
    ("code", "compute"),
    [
        ("dist(x)", stats.dist),
        ("dist(unname(x))", lambda x: stats.dist(x.to_numpy())),
        ('d <- dist(x); hclust(d, method = "complete")', lambda x: stats.hclust(stats.dist(x))),
        ("kmeans(x, x[1:3, ])", lambda x: stats.kmeans(x, x.iloc[:3])),
        ("kmeans(rep(x, 2), x[1:2])", lambda x: stats.kmeans(base.rep(x, 2), x.iloc[:2, 0])),
        ("prcomp(x, rank. = 2)", lambda x: stats.prcomp(x, rank_=2)),
        ("prcomp(unname(x))", lambda x: stats.prcomp(x.to_numpy())),
        ("summary(prcomp(x))", lambda x: stats.prcomp(x).summary()),
        ("summary(prcomp(x, rank. = 2))", lambda x: stats.prcomp(x, rank_=2).summary()),
    ],
)
def test_printed_text_equals_r(interop_session, code, compute):
    x = interop_session.evaluate(ARRESTS)
    expected = interop_session.evaluate(f"capture.output({{{code}}})", x=x)
    result = compute(x)
    assert f"{result}\n".splitlines() == list(expected)
    assert "<table" in result._repr_html_()


@pytest.mark.parametrize(
    ("compute", "message"),
    [
        (lambda: stats.dist([1, 2], "cosine"), "method"),
        (lambda: stats.hclust(stats.dist([1, np.nan, 2])), "no distance that is NA"),
        (lambda: stats.cutree(stats.hclust(stats.dist([1, 2])), 3), "k"),
        (lambda: stats.cutree(stats.hclust(stats.dist([1, 2])), h=np.nan), "none that is missing"),
        (lambda: stats.prcomp([1e200, 2e200], scale_=True), "too large"),
        (lambda: stats.kmeans([1, 1, 1, 2], 3), "2 distinct rows"),
        (lambda: stats.kmeans([1, 2, 3], 3), "below the row count 3"),
        (lambda: stats.kmeans([1, 2, 3], [1, 100]), "nearest one of no row"),
        (lambda: stats.prcomp(np.ones((3, 2)), scale_=True), "constant column"),
        (lambda: stats.prcomp(Matrix({"a": [1, 2]})).predict(np.ones((1, 1))), "lacks the columns"),
    ],
)
def test_invalid_input_names_its_cause(compute, message):
    with pytest.raises(InputError, match=message):
        compute()
