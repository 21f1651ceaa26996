"""`boot_ci`."""

import warnings
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.blas import limit_blas_threads
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.types import Floats
from ...metrics.bootstrap import adjust_probabilities, estimate_influences, interpolate_quantiles
from .._common.arguments import reject_unknown_arguments, validate_model_type
from .._common.class_labels import read_level_names
from .._common.numeric_arguments import read_numbers
from ..base._rounding import round as round_decimals
from ._bootstrap import Boot
from ._intervals_result import BootIntervals

_FIELDS = {"norm": "normal", "basic": "basic", "stud": "student", "perc": "percent", "bca": "bca"}


@reject_unknown_arguments
@limit_blas_threads()
def boot_ci(
    boot_out: Boot,
    conf: Any = 0.95,
    type: Any = "all",
    index: Any = None,
    assume_variance: bool = False,
) -> BootIntervals:
    """Compute confidence intervals from bootstrap replicates.

    Parameters
    ----------
    boot_out : Boot
        The result of `boot`.
    conf : float or array-like, default=0.95
        The confidence levels.
    type : str or sequence of str, default="all"
        "norm" for the normal approximation, "basic", "stud" for the studentized interval, "perc"
        for percentiles, "bca" for adjusted percentiles, or "all" that apply.
    index : int or pair of int, optional
        The zero-based index of the statistic, and for "stud" that of its variance. The default is
        the first statistic, and the second as its variance if `type` names "stud".
    assume_variance : bool, default=False
        Whether ``type="all"`` without `index` takes the second statistic as that variance, as R
        does.

    Returns
    -------
    BootIntervals
        A matrix for each type, whose last two columns are the limits.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, boot
    >>> base.set_seed(1)
    >>> means = boot.boot(datasets.load("cats").Hwt.to_numpy(), lambda x, i: x[i].mean(), 999)
    >>> boot.boot_ci(means, type="perc").percent[0, 3:].round(1)
    array([10.2, 11. ])
    """
    from scipy.special import ndtri

    result = validate_model_type("boot", Boot, boot_out)
    levels = read_numbers("conf", conf)
    if not (len(levels) and ((levels > 0) & (levels < 1)).all()):
        raise InputError(f"conf must be between 0 and 1, not {levels}.")
    types, columns = _select_types(type, index, result.t.shape[1], assume_variance)
    is_finite = np.isfinite(result.t[:, columns[0]])
    replicates, estimates = result.t[is_finite][:, columns].T, np.asarray(result.t0)[columns]
    t, t0 = replicates[0], estimates[0]
    if len(t) < 2 or np.ptp(t) == 0 or not np.isfinite(t0):
        raise InputError("The statistic is constant or not finite, so it has no interval.")
    tails = np.array([(1 - levels) / 2, (1 + levels) / 2])
    intervals = {}
    if "norm" in types:
        intervals["normal"] = 2 * t0 - t.mean() + t.std(ddof=1) * ndtri(tails)
    if "basic" in types:
        intervals["basic"] = _tabulate_limits(t, tails[::-1], 2 * t0, -1)
    if "stud" in types:
        with np.errstate(divide="ignore", invalid="ignore"):
            pivots, error = (t - t0) / np.sqrt(replicates[1]), np.sqrt(estimates[1])
        intervals["student"] = _tabulate_limits(pivots, tails[::-1], t0, -error)
    if "perc" in types:
        intervals["percent"] = _tabulate_limits(t, tails)
    if "bca" in types:
        influences = estimate_influences(t, result._redraw_resamples()[is_finite], result._strata)
        intervals["bca"] = _tabulate_limits(t, adjust_probabilities(t, t0, influences, tails))
    tables = {name: np.vstack([levels, rows]).T for name, rows in intervals.items()}
    return BootIntervals(len(t), float(t0), *map(tables.get, _FIELDS.values()))


def _select_types(
    type: Any, index: Any, statistic_count: int, assume_variance: bool
) -> tuple[set[str], list[int]]:
    """Return the types that apply, and the columns of the statistic and of any variance."""
    choices = ("all", *_FIELDS)
    types = {
        input_validation.match_exact_option("type", n, choices) for n in read_level_names(type)
    }
    if index is None:
        has_variance = statistic_count > 1 and ("stud" in types or assume_variance)
        index = [0, 1] if has_variance else [0]
        if "all" in types and statistic_count > 1 and not has_variance:
            description = "R takes the second statistic as the variance of the first."
            report_deviation(description, assume_variance=True)
    indices = read_numbers("index", index)
    if len(indices) not in (1, 2):
        raise InputError(f"index must have one or two values, not {len(indices)}.")
    columns = [
        input_validation.validate_integer("index", k, 0, statistic_count - 1) for k in indices
    ]
    if len(columns) == 1 and "stud" in types:
        if types == {"stud"}:
            raise InputError('type="stud" needs the variance of the statistic, as a second index.')
        warnings.warn("There is no studentized interval without a second index.", stacklevel=5)
    types = set(_FIELDS) if "all" in types else types
    return types - {"stud"} if len(columns) == 1 else types, columns


def _tabulate_limits(
    values: Floats, probabilities: Floats, shift: float = 0, factor: float = 1
) -> Floats:
    """Return the rows of both ranks and both limits, which are linear in the quantiles."""
    ranks, quantiles = interpolate_quantiles(values, probabilities)
    return np.vstack([round_decimals(ranks, 2), shift + factor * quantiles])
