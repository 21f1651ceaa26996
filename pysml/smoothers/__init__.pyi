from .dimensionality import cube_volume, emptying_neighbourhoods, sphere_share, sphere_volume
from .estimators import LocalAverage, Loess, SmoothingSpline

__all__ = [
    "LocalAverage",
    "Loess",
    "SmoothingSpline",
    "cube_volume",
    "emptying_neighbourhoods",
    "sphere_share",
    "sphere_volume",
]
