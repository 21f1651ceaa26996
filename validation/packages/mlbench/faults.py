"""Faults in pysml's generators, each of which must fail the named cases."""

from functools import partial

from pysml.datasets.simulation import geometric
from pysml.datasets.simulation.sampler import Sampler

from ...core.mutation import LibraryFault, patch_result

FAULTS = [
    LibraryFault(
        "The points are in the reverse order of their classes",
        ("mlbench/spirals", "mlbench/twonorm", "mlbench/threenorm", "mlbench/ringnorm"),
        partial(
            patch_result, Sampler, "draw_halves", lambda points: points._replace(x=points.x[::-1])
        ),
    ),
    LibraryFault(
        "The vertices of the hypercube are in reverse order",
        ("mlbench/hypercube",),
        partial(patch_result, geometric, "list_cube_vertices", lambda vertices: vertices[::-1]),
    ),
]
