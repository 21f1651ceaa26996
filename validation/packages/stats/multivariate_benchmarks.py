"""Benchmarks of distances, clusterings and principal components, against R and scipy."""

from functools import partial
from typing import Any

from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from pysml.r import base, stats

from ...bench.benchmark import Benchmark, BenchmarkFactories, create_rng, expand_sizes

_COLUMN_COUNT = 10


def _cluster_rows(x: Any) -> Any:
    base.set_seed(1)
    return stats.kmeans(x, 5, iter_max=50).withinss


# Each has R's call, its output, and pysml's and the baselines' functions of the data. The k-means
# of scipy and scikit-learn is Lloyd's, which stops at partitions that a transfer still improves.
_CALLS: dict[str, tuple[str, str, Any, dict[str, Any]]] = {
    "dist": ("dist(x)", "c(m)", lambda x: stats.dist(x).values, {"scipy": pdist}),
    "hclust": (
        "hclust(dist(x))",
        "m$height",
        lambda x: stats.hclust(stats.dist(x)).height,
        {"scipy": partial(linkage, method="complete")},
    ),
    "kmeans": ("{set.seed(1); kmeans(x, 5, 50)}", "m$withinss", _cluster_rows, {}),
    "prcomp": (
        "prcomp(x)",
        "m$sdev",
        lambda x: stats.prcomp(x).sdev,
        {"scikit-learn": lambda x: PCA().fit_transform(x)},
    ),
}


def _build_benchmark(function: str, row_count: int) -> Benchmark:
    x = create_rng(row_count).normal(size=(row_count, _COLUMN_COUNT))
    r_call, r_output, compute_output, baselines = _CALLS[function]
    implementations: dict[str, Any] = {"R interface": partial(compute_output, x)}
    return Benchmark(
        implementations,
        {name: partial(baseline, x) for name, baseline in baselines.items()},
        r_call,
        variables={"x": x},
        outputs=implementations,
        r_output=r_output,
    )


BENCHMARKS: BenchmarkFactories = {
    **expand_sizes("dist", partial(_build_benchmark, "dist"), 2000),
    **expand_sizes("hclust", partial(_build_benchmark, "hclust"), 200, 2000),
    **expand_sizes("kmeans", partial(_build_benchmark, "kmeans"), 200, 10_000),
    **expand_sizes("prcomp", partial(_build_benchmark, "prcomp"), 200, 100_000),
}
