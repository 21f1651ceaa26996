"""R's smoothing parameter `spar` of a spline, and the searches for the value that gives a df."""

from collections.abc import Callable

from scipy.optimize import brentq

from .brent import minimize_scalar

SPAR_LIMITS = (-2.5, 4.0)  # wider than the intervals that R searches
DF_TOLERANCE = 1e-3  # relative to the target df, R's search stops within about a third of this


def compute_lambda(spar: float, trace_ratio: float) -> float:
    """Convert `spar` to lambda. `trace_ratio` is the trace of X'WX over that of the penalty."""
    return trace_ratio * 256 ** (3 * spar - 1)


def search_spar(
    compute_df: Callable[[float], float], df: float, interval: tuple[float, float], tol: float
) -> tuple[float, int]:
    """Minimize the squared error in `df` as R does. Return the spar and the evaluation count."""
    # R adds 3 to the objective, and the resulting rounding affects the steps of the search.
    return minimize_scalar(lambda spar: 3 + (df - compute_df(spar)) ** 2, *interval, tol)


def is_df_attainable(df: float, min_df: float, max_df: float) -> bool:
    return min_df - DF_TOLERANCE <= df <= max_df + DF_TOLERANCE


def solve_spar(
    compute_df: Callable[[float], float], df: float, min_df: float, max_df: float
) -> float:
    """Find the spar within `SPAR_LIMITS` that gives `df`, by root finding.

    The last call of `compute_df` is at the returned value.
    """
    target_df = min(max(df, min_df + 1e-6), max_df - 1e-6)
    spar = brentq(lambda spar: compute_df(spar) - target_df, *SPAR_LIMITS, xtol=1e-10)
    compute_df(spar)
    return spar
