"""Generators of Breiman's and Friedman's problems."""

from ..._core.types import Floats
from ...datasets.simulation import benchmarks
from .._common.arguments import reject_unknown_arguments
from ._arguments import build_problem, create_sampler, read_sd, read_size
from ._problem import ClassificationProblem


@reject_unknown_arguments
def mlbench_twonorm(n: int, d: int = 20) -> ClassificationProblem:
    """Draw Breiman's two normal classes, with opposite means and the identity covariance.

    Parameters
    ----------
    n : int
        The number of points.
    d : int, default=20
        The dimension.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    points = benchmarks.simulate_twonorm(create_sampler(), read_size("n", n), read_size("d", d))
    return build_problem("twonorm", points)


@reject_unknown_arguments
def mlbench_threenorm(n: int, d: int = 20) -> ClassificationProblem:
    """Draw Breiman's mixture of two normals, and a third normal as the second class.

    Parameters
    ----------
    n : int
        The number of points.
    d : int, default=20
        The dimension.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    points = benchmarks.simulate_threenorm(create_sampler(), read_size("n", n), read_size("d", d))
    return build_problem("threenorm", points)


@reject_unknown_arguments
def mlbench_ringnorm(n: int, d: int = 20) -> ClassificationProblem:
    """Draw Breiman's two normal classes, with the standard deviations 2 and 1.

    Parameters
    ----------
    n : int
        The number of points.
    d : int, default=20
        The dimension.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    points = benchmarks.simulate_ringnorm(create_sampler(), read_size("n", n), read_size("d", d))
    return build_problem("ringnorm", points)


@reject_unknown_arguments
def mlbench_waveform(n: int) -> ClassificationProblem:
    """Draw Breiman's three classes of noisy mixtures of triangular waves, in 21 dimensions.

    Parameters
    ----------
    n : int
        The number of points.

    Returns
    -------
    ClassificationProblem
        The matrix `x` and the factor `classes`.
    """
    return build_problem(
        "waveform", benchmarks.simulate_waveform(create_sampler(), read_size("n", n))
    )


@reject_unknown_arguments
def mlbench_friedman1(n: int, sd: float = 1) -> dict[str, Floats]:
    """Draw Friedman's first regression problem, in which five of ten inputs are noise.

    Parameters
    ----------
    n : int
        The number of points.
    sd : float, default=1
        The standard deviation of the noise.

    Returns
    -------
    dict
        The matrix "x" and the response "y".
    """
    x, y = benchmarks.simulate_friedman1(create_sampler(), read_size("n", n), read_sd(sd))
    return {"x": x, "y": y}


@reject_unknown_arguments
def mlbench_friedman2(n: int, sd: float = 125) -> dict[str, Floats]:
    """Draw Friedman's second regression problem: the impedance of a circuit.

    Parameters
    ----------
    n : int
        The number of points.
    sd : float, default=125
        The standard deviation of the noise.

    Returns
    -------
    dict
        The matrix "x" and the response "y".
    """
    x, y = benchmarks.simulate_circuit(
        create_sampler(), read_size("n", n), read_sd(sd), is_phase=False
    )
    return {"x": x, "y": y}


@reject_unknown_arguments
def mlbench_friedman3(n: int, sd: float = 0.1) -> dict[str, Floats]:
    """Draw Friedman's third regression problem: the phase shift of a circuit.

    Parameters
    ----------
    n : int
        The number of points.
    sd : float, default=0.1
        The standard deviation of the noise.

    Returns
    -------
    dict
        The matrix "x" and the response "y".
    """
    x, y = benchmarks.simulate_circuit(
        create_sampler(), read_size("n", n), read_sd(sd), is_phase=True
    )
    return {"x": x, "y": y}


@reject_unknown_arguments
def mlbench_peak(n: int, d: int = 20) -> dict[str, Floats]:
    """Draw a regression problem whose response is a Gaussian function of the radius.

    Parameters
    ----------
    n : int
        The number of points.
    d : int, default=20
        The dimension.

    Returns
    -------
    dict
        The matrix "x" and the response "y".
    """
    x, y = benchmarks.simulate_peak(create_sampler(), read_size("n", n), read_size("d", d))
    return {"x": x, "y": y}
