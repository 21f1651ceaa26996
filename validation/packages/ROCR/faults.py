"""Faults in pysml's counts and measures, each of which must fail the named cases."""

from functools import partial

from pysml.metrics import curve_areas
from pysml.r.rocr import _prediction

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "The first class is positive",
        ("ROCR/prediction-ties", "ROCR/prediction-ordering", "ROCR/auc"),
        partial(patch_result, _prediction, "_order_levels", lambda levels: levels[::-1]),
    ),
    LibraryFault(
        "The convex hull lacks every second vertex",
        ("ROCR/rch",),
        partial(patch_result, curve_areas, "find_hull_vertices", lambda indices: indices[::2]),
    ),
    LibraryFault(
        "A partial area is too large by one part in a billion",
        ("ROCR/partial-areas",),
        partial(patch_result, curve_areas, "integrate_between", lambda area: area * (1 + 1e-9)),
    ),
]
