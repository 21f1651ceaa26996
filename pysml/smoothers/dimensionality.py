"""The curse of dimensionality: the volumes of spheres and cubes, and empty neighborhoods."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.special import gammaln

from .._core import input_validation
from .._core.random.random_state import lock_rng, resolve_rng


def _validate_dimensions(p: Any) -> Any:
    return input_validation.validate_positive_floats("p", p).reshape(np.shape(p))


def cube_volume(p: Any, r: float = 1.0, log: bool = False) -> Any:
    """Compute the volume of the cube with side `2 * r` in `p` dimensions.

    Parameters
    ----------
    p : int or array-like
        The number of dimensions, which must be positive.
    r : float, default=1
        Half the side length, which is the radius of the inscribed sphere.
    log : bool, default=False
        Whether to return the natural logarithm, which does not overflow for large `p`.

    Returns
    -------
    float or ndarray
        The volume or its logarithm, with the shape of `p`.

    Examples
    --------
    >>> from pysml import smoothers
    >>> print(smoothers.cube_volume([1, 2, 3]).round(4))
    [2. 4. 8.]
    """
    log_volume = _validate_dimensions(p) * np.log(
        2 * input_validation.validate_float("r", r, exclusive_minimum=0)
    )
    return log_volume if log else np.exp(log_volume)


def sphere_share(p: Any, log: bool = False) -> Any:
    """Compute the fraction of a cube's volume that its inscribed sphere occupies.

    Parameters
    ----------
    p : int or array-like
        The number of dimensions, which must be positive.
    log : bool, default=False
        Whether to return the natural logarithm, which does not underflow for large `p`.

    Returns
    -------
    float or ndarray
        The fraction or its logarithm, with the shape of `p`.

    Examples
    --------
    >>> from pysml import smoothers
    >>> print(smoothers.sphere_share([2, 10]).round(4))
    [0.7854 0.0025]
    """
    half_p = _validate_dimensions(p) / 2
    log_fraction = half_p * np.log(np.pi / 4) - gammaln(half_p + 1)
    return log_fraction if log else np.exp(log_fraction)


def sphere_volume(p: Any, r: float = 1.0, log: bool = False) -> Any:
    """Compute the volume of the sphere with radius `r` in `p` dimensions.

    Parameters
    ----------
    p : int or array-like
        The number of dimensions, which must be positive.
    r : float, default=1
        The radius.
    log : bool, default=False
        Whether to return the natural logarithm, which is finite for any `p`.

    Returns
    -------
    float or ndarray
        The volume or its logarithm, with the shape of `p`.

    Examples
    --------
    >>> from pysml import smoothers
    >>> print(smoothers.sphere_volume([2, 3]).round(4))
    [3.1416 4.1888]
    """
    log_volume = cube_volume(p, r, log=True) + sphere_share(p, log=True)
    return log_volume if log else np.exp(log_volume)


def emptying_neighbourhoods(
    dimensions: Any = range(1, 11),
    n: int = 1000,
    t: float = 0.25,
    queries: int = 500,
    random_state: Any = None,
) -> pd.DataFrame:
    """Simulate how many uniform points in the unit cube lie within a radius of a query point.

    Parameters
    ----------
    dimensions : int or sequence of int, default=range(1, 11)
        The numbers of dimensions to simulate.
    n : int, default=1000
        The number of training points in each simulation.
    t : float, default=0.25
        The radius of a neighborhood, as a Euclidean distance.
    queries : int, default=500
        The number of uniform query points that the statistics are computed over.
    random_state : int, numpy Generator or RandomState, optional
        The seed. By default the points are drawn from the global RNG that `base.set_seed` seeds.

    Returns
    -------
    DataFrame
        A row per number of dimensions `p`. Column "neighbours" is the mean number of training
        points within `t`, "empty" the fraction of query points without any, and "nearest" the
        median distance to the nearest training point.

    Examples
    --------
    >>> from pysml import smoothers
    >>> table = smoothers.emptying_neighbourhoods([1, 20], random_state=1)
    >>> table["empty"].tolist()
    [0.0, 1.0]
    """
    point_count = input_validation.validate_integer("n", n, minimum=1)
    query_count = input_validation.validate_integer("queries", queries, minimum=1)
    radius = input_validation.validate_float("t", t, exclusive_minimum=0)
    rng, statistics = resolve_rng(random_state), {}
    with lock_rng(rng):
        for dimension in np.ravel(dimensions):
            p = input_validation.validate_integer("dimensions", dimension, minimum=1)
            tree = KDTree(rng.draw_uniform(point_count * p).reshape(point_count, p))
            query_points = rng.draw_uniform(query_count * p).reshape(-1, p)
            counts = tree.query_ball_point(query_points, radius, return_length=True)
            nearest_distances = tree.query(query_points)[0]
            statistics[p] = counts.mean(), np.mean(counts == 0), np.median(nearest_distances)
    columns = ["neighbours", "empty", "nearest"]
    return pd.DataFrame.from_dict(statistics, "index", columns=columns).rename_axis("p")
