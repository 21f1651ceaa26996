"""The defects of the nearest-neighbour classifiers."""

from ...core.defect import Defect, Example
from ..MASS.cases import IRIS_FRAMES
from .cases import DEFECTIVE

DEFECTS = [
    Defect(
        "class/reordered-columns",
        "R matches the columns of `test` by position, although their names show another order.",
        "The columns are matched by name",
        Example(DEFECTIVE, IRIS_FRAMES, "knn(x, new, y, k = 3)", "knn(x, new[4:1], y, k = 3)"),
        {name: {"match_names": False} for name in ("knn", "knn1")},
    )
]
NOTES = """\
There is no limit on `k` or on ties. R stops with "too many ties" from about `k = 500`. With
`use_all=False`, the sample of tied rows is R's, which favors earlier rows.
"""
