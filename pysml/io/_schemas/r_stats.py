"""The stored types of the clusterings, principal components and tests of `pysml.r.stats`."""

from .._schema import Schema

SCHEMAS = {
    "stats.dist": Schema("pysml.r.stats._distances:Dist"),
    "stats.hclust": Schema("pysml.r.stats._hclust:HClust"),
    "stats.htest": Schema("pysml.r.stats._htest:HTest"),
    "stats.kmeans": Schema("pysml.r.stats._kmeans:KMeans"),
    "stats.prcomp": Schema("pysml.r.stats._prcomp:PrComp"),
    "stats.prcomp_summary": Schema("pysml.r.stats._prcomp:PrCompSummary"),
}
