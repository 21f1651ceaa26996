"""Generators of figures in the plane."""

from ..._core.input_validation import validate_float
from ..._core.types import Floats
from ...datasets.simulation import geometric
from .._common.arguments import reject_unknown_arguments
from ._arguments import build_problem, create_sampler, read_sd, read_size
from ._problem import ClassificationProblem

_COLUMN_NAMES = ["x4", ""]  # R's matrices have these, and scripts refer to the column "x.x4".


@reject_unknown_arguments
def mlbench_shapes(n: int = 500) -> ClassificationProblem:
    """Draw a normal cluster, a rectangle, a triangle and a wave in the plane.

    Parameters
    ----------
    n : int, default=500
        The number of points.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    points = geometric.simulate_shapes(create_sampler(), read_size("n", n, 3))
    return build_problem("shapes", points, _COLUMN_NAMES)


@reject_unknown_arguments
def mlbench_smiley(n: int = 500, sd1: float = 0.1, sd2: float = 0.05) -> ClassificationProblem:
    """Draw two normal eyes, a trapezoidal nose and a parabolic mouth.

    Parameters
    ----------
    n : int, default=500
        The number of points.
    sd1 : float, default=0.1
        The standard deviation of the eyes.
    sd2 : float, default=0.05
        The standard deviation of the mouth.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    spreads = read_sd(sd1, "sd1"), read_sd(sd2, "sd2")
    points = geometric.simulate_smiley(create_sampler(), read_size("n", n), *spreads)
    return build_problem("smiley", points, _COLUMN_NAMES)


@reject_unknown_arguments
def mlbench_spirals(n: int, cycles: float = 1, sd: float = 0) -> ClassificationProblem:
    """Draw two interleaved spirals.

    Parameters
    ----------
    n : int
        The number of points.
    cycles : float, default=1
        The number of turns.
    sd : float, default=0
        The standard deviation of the noise.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.

    Examples
    --------
    >>> from pysml.r import base, mlbench
    >>> base.set_seed(1)
    >>> list(base.as_data_frame(mlbench.mlbench_spirals(100, 1.5, 0.05)))
    ['x.1', 'x.2', 'classes']
    """
    row_count, turns = read_size("n", n), validate_float("cycles", cycles)
    return build_problem(
        "spirals", geometric.simulate_spirals(create_sampler(), row_count, turns, read_sd(sd))
    )


@reject_unknown_arguments
def mlbench_1spiral(n: int, cycles: float = 1, sd: float = 0) -> Floats:
    """Draw one spiral.

    Parameters
    ----------
    n : int
        The number of points.
    cycles : float, default=1
        The number of turns.
    sd : float, default=0
        The standard deviation of the noise.

    Returns
    -------
    ndarray of shape (n, 2)
        The points.
    """
    row_count, turns = read_size("n", n), validate_float("cycles", cycles)
    return geometric.simulate_spiral(create_sampler(), row_count, turns, read_sd(sd))
