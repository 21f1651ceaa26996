"""Generators of clusters and of uniform regions."""

import math
from typing import Any

from ..._core.deviations import report_deviation
from ..._core.input_validation import validate_boolean, validate_float
from ...datasets.simulation import geometric
from .._common.arguments import reject_unknown_arguments
from ._arguments import build_problem, create_sampler, divide_rows, read_sd, read_sides, read_size
from ._problem import ClassificationProblem

_MAX_CUBE_DIMENSION = 20
_MAX_XOR_DIMENSION = 31  # R's class numbers are 32-bit integers.


@reject_unknown_arguments
def mlbench_2dnormals(
    n: int, cl: int = 2, r: float | None = None, sd: float = 1
) -> ClassificationProblem:
    """Draw normal clusters in the plane, whose centers are evenly spaced on a circle.

    Parameters
    ----------
    n : int
        The number of points.
    cl : int, default=2
        The number of classes.
    r : float, optional
        The radius of the circle. The default is the square root of `cl`.
    sd : float, default=1
        The standard deviation of each cluster.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    row_count, class_count = read_size("n", n), read_size("cl", cl)
    radius = math.sqrt(class_count) if r is None else validate_float("r", r)
    points = geometric.simulate_ring_of_normals(
        create_sampler(), row_count, class_count, radius, read_sd(sd)
    )
    return build_problem("2dnormals", points)


@reject_unknown_arguments
def mlbench_cassini(
    n: int, relsize: Any = (2, 2, 1), exact_size: bool = True
) -> ClassificationProblem:
    """Draw uniformly from two banana-shaped regions and a disk between them.

    Parameters
    ----------
    n : int
        The number of points.
    relsize : array-like of length 3, default=(2, 2, 1)
        The relative sizes of the classes.
    exact_size : bool, default=True
        Whether there are `n` points. False gives R's sizes, whose sum exceeds `n` if the rounded
        sizes do.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    sizes = divide_rows(n, relsize, 3, exact_size)
    return build_problem("cassini", geometric.simulate_cassini(create_sampler(), sizes))


@reject_unknown_arguments
def mlbench_cuboids(
    n: int, relsize: Any = (2, 2, 2, 1), exact_size: bool = True
) -> ClassificationProblem:
    """Draw uniformly from three cuboids and a small cube between them.

    Parameters
    ----------
    n : int
        The number of points.
    relsize : array-like of length 4, default=(2, 2, 2, 1)
        The relative sizes of the classes.
    exact_size : bool, default=True
        Whether there are `n` points. False gives R's sizes, whose sum exceeds `n` if the rounded
        sizes do.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    sizes = divide_rows(n, relsize, 4, exact_size)
    return build_problem("cuboids", geometric.simulate_cuboids(create_sampler(), sizes))


@reject_unknown_arguments
def mlbench_circle(n: int, d: int = 2) -> ClassificationProblem:
    """Draw uniformly from a cube, with the ball of half its volume as the first class.

    Parameters
    ----------
    n : int
        The number of points.
    d : int, default=2
        The dimension.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    points = geometric.simulate_ball(create_sampler(), read_size("n", n), read_size("d", d, 2))
    return build_problem("circle", points)


@reject_unknown_arguments
def mlbench_xor(n: int, d: int = 2) -> ClassificationProblem:
    """Draw uniformly from a cube, with each pair of opposite orthants as a class.

    Parameters
    ----------
    n : int
        The number of points.
    d : int, default=2
        The dimension.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    points = geometric.simulate_xor(
        create_sampler(), read_size("n", n), read_size("d", d, 2, _MAX_XOR_DIMENSION)
    )
    return build_problem("xor", points)


@reject_unknown_arguments
def mlbench_hypercube(
    n: int = 800, d: int = 3, sides: Any = 1, sd: float = 0.1
) -> ClassificationProblem:
    """Draw a normal cluster at each vertex of a hypercube.

    Parameters
    ----------
    n : int, default=800
        The number of points, which is rounded to a multiple of the number of vertices.
    d : int, default=3
        The dimension.
    sides : float or array-like, default=1
        The length of the sides along each axis.
    sd : float, default=0.1
        The standard deviation of each cluster.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    dimension = read_size("d", d, 1, _MAX_CUBE_DIMENSION)
    vertices = geometric.list_cube_vertices(read_sides(sides, dimension))
    size = round(read_size("n", n) / len(vertices))
    return build_problem(
        "hypercube", geometric.simulate_clusters(create_sampler(), vertices, size, read_sd(sd))
    )


@reject_unknown_arguments
def mlbench_simplex(
    n: int = 800,
    d: int = 3,
    sides: float = 1,
    sd: float = 0.1,
    center: bool = True,
    exact_size: bool = True,
) -> ClassificationProblem:
    """Draw a normal cluster at each vertex of a regular simplex.

    Parameters
    ----------
    n : int, default=800
        The number of points, which is rounded to a multiple of the number of vertices.
    d : int, default=3
        The dimension.
    sides : float, default=1
        The length of the edges.
    sd : float, default=0.1
        The standard deviation of each cluster.
    center : bool, default=True
        Whether the centroid is the origin, rather than the first vertex.
    exact_size : bool, default=True
        Whether to divide `n` among the `d` + 1 vertices. False gives R's size of n / 2^d each.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    row_count, dimension = read_size("n", n), read_size("d", d, 2)
    vertices = validate_float("sides", sides) * geometric.list_simplex_vertices(dimension)
    if validate_boolean("center", center):
        vertices -= vertices.mean(axis=0)
    r_size = round(row_count / 2**dimension)
    size = round(row_count / len(vertices)) if exact_size else r_size
    if size != r_size:
        report_deviation("R returns fewer than n rows.", exact_size=False)
    return build_problem(
        "simplex", geometric.simulate_clusters(create_sampler(), vertices, size, read_sd(sd))
    )
