"""The cases of `dist`, `hclust`, `kmeans`, `prcomp` and `t.test`."""

from pysml.unsupervised.distances import METRICS
from pysml.unsupervised.hierarchical import LINKAGES

from ...core.case import Case
from ...core.case_data import CaseData, use_dataset
from .multivariate_adapters import COMPONENTS, DISTANCES, PARTITION, T_TEST, TREE


def _use_matrix(data: CaseData, response: str) -> CaseData:
    return data.split_rows().to_matrix(response)


_IRIS = _use_matrix(use_dataset("iris"), "Species")
_BOSTON = _use_matrix(use_dataset("Boston"), "medv")
_SMALL_BOSTON = _use_matrix(use_dataset("Boston").take_every(15), "medv")
_MISSING = _use_matrix(use_dataset("Boston").take_every(15).insert_missing("zn", 4), "medv")
_WIDE = _use_matrix(use_dataset("Boston").take_every(60), "medv")
# Small whole numbers give many equal rows and distances.
_TIES = _IRIS.add_step("x <- floor(x)", "x = np.floor(x)")
SAMPLES = use_dataset("cats").add_step(
    "x <- d$Bwt\ny <- d$Hwt / 4", "x = d.Bwt.to_numpy()\ny = d.Hwt.to_numpy() / 4"
)

_CALLS = {
    DISTANCES: {
        "dist-complete": (_SMALL_BOSTON, "dist(x)"),
        **{f"dist-{name}": (_MISSING, f'dist(x, "{name}", p = 3)') for name in METRICS},
    },
    TREE: {
        "hclust-ties": (_TIES, 'hclust(dist(x, "manhattan"))'),
        **{f"hclust-{name}": (_IRIS, f'hclust(dist(x), "{name}")') for name in LINKAGES},
    },
    PARTITION: {
        "kmeans-iris": (_IRIS, "kmeans(x, 3)"),
        "kmeans-starts": (_BOSTON, "kmeans(x, 6, nstart = 10)"),
        "kmeans-ties": (_TIES, "kmeans(x, 7, nstart = 3)"),
        "kmeans-one-cluster": (_IRIS, "kmeans(x, 1)"),
        "kmeans-two-clusters": (_BOSTON, "kmeans(x, 2)"),
        "kmeans-given-centers": (
            _IRIS.add_step("new <- x[1:4, ]", "new = x[:4]"),
            "kmeans(x, new)",
        ),
        "kmeans-iteration-limit": (_BOSTON, "kmeans(x, 12, iter.max = 1)"),
    },
    COMPONENTS: {
        "prcomp-iris": (_IRIS, "prcomp(x)"),
        "prcomp-scaled": (_BOSTON, "prcomp(x, scale. = TRUE)"),
        "prcomp-uncentered": (_IRIS, "prcomp(x, center = FALSE, scale. = TRUE)"),
        "prcomp-rank": (_BOSTON, "prcomp(x, rank. = 3)"),
        "prcomp-wide": (_WIDE, "prcomp(x)"),
    },
    T_TEST: {
        "t.test-welch": (SAMPLES, "t.test(x, y)"),
        "t.test-pooled": (SAMPLES, 't.test(x, y, "greater", var.equal = TRUE)'),
        "t.test-paired": (SAMPLES, "t.test(x, y, paired = TRUE, conf.level = 0.9)"),
        "t.test-distant-null": (SAMPLES, "t.test(x, mu = 1e6)"),
    },
}
_INVALID_CALLS = {
    "hclust-missing": (TREE, _IRIS, "hclust(dist(c(1, NA, 3)))", "no distance that is NA"),
    "kmeans-missing": (PARTITION, _MISSING, "kmeans(x, 2)", "none that is missing"),
    "kmeans-empty-cluster": (PARTITION, _SMALL_BOSTON, "kmeans(x, new)", "nearest one of no row"),
    "kmeans-few-rows": (PARTITION, _TIES, "kmeans(x, 90)", "distinct rows"),
    "prcomp-constant": (COMPONENTS, _WIDE, "prcomp(cbind(x, 1), scale. = TRUE)", "constant column"),
}

CASES = [
    *(
        Case(f"stats/{name}", adapter, data, call)
        for adapter, calls in _CALLS.items()
        for name, (data, call) in calls.items()
    ),
    *(
        Case(f"stats/{name}", adapter, data, call, expected_error=error)
        for name, (adapter, data, call, error) in _INVALID_CALLS.items()
    ),
]
