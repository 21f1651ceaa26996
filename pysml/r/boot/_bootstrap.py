"""`boot`, the ordinary nonparametric bootstrap."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.extended_sum import compute_mean, compute_sd
from ..._core.html_display import render_html
from ..._core.number_format import format_numbers
from ..._core.random.random_state import RRandomState, get_shared_rng, lock_rng
from ..._core.types import Array, Floats, Ints
from ..._rlang.atomic import to_atomic
from ...metrics.bootstrap import draw_resamples, iterate_resamples
from .._common.class_labels import read_class_labels
from .._common.formatting import Printable, format_table
from .._common.numeric_arguments import read_numbers


@dataclass(repr=False, eq=False)
class Boot(Printable):
    """The bootstrap replicates of a statistic, as `boot` returns them.

    Parameters
    ----------
    t0 : ndarray or Series
        The statistic of the data.
    t : ndarray
        The replicates, with a row for each resample.
    call : str
        The call, in R's syntax.
    _strata : ndarray
        The zero-based stratum of each row.
    _rng_state : ndarray
        The state of the generator before the resamples were drawn.
    _is_rounding : bool
        Whether the generator had R's old sampler.
    """

    t0: Floats | pd.Series
    t: Floats
    call: str
    _strata: Ints
    _rng_state: Array
    _is_rounding: bool

    @property
    def R(self) -> int:
        """The number of replicates."""
        return len(self.t)

    def _redraw_resamples(self) -> Ints:
        """Return the row indices of each replicate, which are too large to store."""
        rng = RRandomState(0, self._is_rounding)
        rng.state[:] = self._rng_state
        return draw_resamples(self._strata, self.R, rng)

    def _summarize(self) -> pd.DataFrame:
        """Tabulate the statistics that have a replicate."""
        rows = {}
        for index, (estimate, column) in enumerate(
            zip(np.asarray(self.t0), self.t.T, strict=True), 1
        ):
            if len(values := column[~np.isnan(column)]):
                rows[f"t{index}*"] = estimate, compute_mean(values) - estimate, compute_sd(values)
        return pd.DataFrame.from_dict(rows, "index", columns=["original", "bias", "std. error"])

    def _format_text(self) -> str:
        table = self._summarize()
        headers = ("original", " bias  ", " std. error")
        columns = [[h, *format_numbers(table[n])] for h, n in zip(headers, table, strict=True)]
        missing = [f"t{k + 1}*" for k in range(self.t.shape[1]) if f"t{k + 1}*" not in table.index]
        return (
            f"\n{'STRATIFIED' if self._strata.any() else 'ORDINARY NONPARAMETRIC'} BOOTSTRAP\n\n\n"
            f"Call:\n{self.call}\n\n\nBootstrap Statistics :\n"
            + (format_table(columns, list(table.index)) if len(table) else "")
            + "".join(f"WARNING: All values of {name} are NA\n" for name in missing)
        )

    def _repr_html_(self) -> str:
        properties = {"Replicates": self.R, "Strata": int(self._strata.max()) + 1}
        return render_html("Nonparametric bootstrap", properties, {"Statistics": self._summarize()})


def boot(
    data: Any, statistic: Callable[..., Any], R: int, *, strata: Any = None, **arguments: Any
) -> Boot:
    """Resample the rows of `data` with replacement, on R's random stream.

    Parameters
    ----------
    data : array-like or data frame
        The observations, or a row for each.
    statistic : callable
        A function of `data` and an array of zero-based row indices, which returns a number or a
        vector of numbers.
    R : int
        The number of replicates.
    strata : array-like, optional
        The group of each row. Rows are resampled within their groups.
    **arguments
        Further arguments of `statistic`.

    Returns
    -------
    Boot
        The estimate `t0` and the replicates `t`. It prints their bias and standard error.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import base, boot
    >>> weights = datasets.load("cats").Hwt.to_numpy()
    >>> base.set_seed(1)
    >>> boot.boot(weights, lambda x, rows: x[rows].mean(), 200).t.shape
    (200, 1)
    """
    replicate_count = input_validation.validate_integer("R", R, minimum=1)
    if not callable(statistic):
        raise InputError(f"statistic must be a function, not {type(statistic).__name__}.")
    if not hasattr(data, "__len__") or not len(data):
        raise InputError("data must be a vector, matrix or data frame with at least one row.")
    codes = _read_strata(strata, len(data))
    with lock_rng(rng := get_shared_rng()):
        state, resamples = rng.state.copy(), draw_resamples(codes, replicate_count, rng)
    original = statistic(data, np.arange(len(data)), **arguments)
    estimates = read_numbers("The result of statistic", original).copy()
    results = (statistic(data, rows, **arguments) for rows in iterate_resamples(resamples))
    replicates = _collect_replicates(results, replicate_count, len(estimates))
    names = to_atomic(original).names
    t0 = estimates if names is None else pd.Series(estimates, names)
    call = f"boot(data = data, statistic = statistic, R = {replicate_count})"
    return Boot(t0, replicates, call, codes, state, rng.rounding)


def _collect_replicates(results: Iterable[Any], replicate_count: int, length: int) -> Floats:
    """Return a row for each of `results`, which must have `length` numbers."""
    replicates = np.empty((replicate_count, length))
    for index, result in enumerate(results):
        if length != 1 or not isinstance(result, float):
            result = read_numbers("The result of statistic", result)
            if len(result) != length:
                raise InputError(
                    f"statistic returned {length} values for the data, but {len(result)} for a "
                    "resample."
                )
        replicates[index] = result
    return replicates


def _read_strata(strata: Any, row_count: int) -> Ints:
    if strata is None:
        return np.zeros(row_count, np.int64)
    codes = read_class_labels(strata).drop_unused_levels().codes
    if len(codes) != row_count or (codes < 0).any():
        raise InputError(f"strata must have {row_count} values, none of which is missing.")
    return codes
