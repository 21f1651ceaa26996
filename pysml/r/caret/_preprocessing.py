"""`preProcess`, and the transformation that it estimates."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.dataframes import Table
from ..._core.errors import InputError, quote_names
from ..._core.extended_sum import compute_mean, compute_sd
from ..._core.html_display import render_html
from ..._core.types import Floats
from ..._rlang.containers import Matrix
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import build_named_table, has_column_names, read_numeric_columns
from .._common.formatting import Printable
from ._filters import findCorrelation, measure_variation
from ._values import read_frame

METHODS = ("center", "scale", "range", "zv", "nzv", "corr")
STEP_LABELS = {"center": "centered", "scale": "scaled", "range": "re-scaling to [0, 1]"}


@dataclass(repr=False, eq=False)
class PreProcess(Printable):
    """The transformation that `preProcess` estimates. The constructor is internal.

    Parameters
    ----------
    method : dict
        The names of the columns of each step, and those under "ignore" and "remove".
    dim : ndarray of int
        The numbers of rows and columns of the training data.
    columns : list of str
        The names of the training columns.
    mean, std : Series or None
        The centers and the scales.
    ranges : DataFrame or None
        The minimum and the maximum of each rescaled column.
    rangeBounds : ndarray
        The interval to which `ranges` are mapped.
    """

    method: dict[str, Any]
    dim: Any
    columns: list[str]
    mean: pd.Series | None
    std: pd.Series | None
    ranges: pd.DataFrame | None
    rangeBounds: Floats

    @reject_unknown_arguments
    def predict(self, newdata: Any) -> pd.DataFrame | Floats:
        """Apply the transformation.

        Parameters
        ----------
        newdata : array-like or DataFrame
            Data with the transformed columns. Other columns are returned unchanged.

        Returns
        -------
        DataFrame or ndarray
            The transformed data without the removed columns, in the form of `newdata`.
        """
        if not has_column_names(newdata):
            return self._transform_frame(build_named_table(newdata, self.columns).frame).to_numpy()
        result = self._transform_frame(read_frame(newdata))
        return type(newdata)(result) if isinstance(newdata, pd.DataFrame) else result

    def _transform_frame(self, x: pd.DataFrame) -> pd.DataFrame:
        if "remove" in self.method:
            x = x.drop(columns=self.method["remove"], errors="ignore")
        names = next((list(self.method[step]) for step in STEP_LABELS if step in self.method), [])
        if not names:
            return x
        values = read_numeric_columns(Table(x, "newdata"), names)
        if self.mean is not None:
            values = values - self.mean.to_numpy()
        if self.std is not None:
            values = values / self.std.to_numpy()
        if self.ranges is not None:
            (minima, maxima), (lower, upper) = self.ranges.to_numpy(), self.rangeBounds
            values = (values - minima) / ((maxima - minima) / (upper - lower)) + lower
        transformed = pd.DataFrame(values, x.index, names, copy=False)
        if len(names) == x.shape[1]:
            return transformed if names == list(x.columns) else transformed[x.columns]
        return pd.concat([x.drop(columns=names), transformed], axis=1)[x.columns]

    def _count_columns(self) -> dict[str, int]:
        labels = STEP_LABELS | {"ignore": "ignored", "remove": "removed"}
        labels["range"] = "re-scaling to [{:g}, {:g}]".format(*self.rangeBounds)
        return {labels[step]: len(self.method[step]) for step in sorted(self.method)}

    def _format_text(self) -> str:
        heading = "Created from {} samples and {} variables\n\nPre-processing:\n".format(*self.dim)
        lines = (f"  - {label} ({count})\n" for label, count in self._count_columns().items())
        return heading + "".join(lines) + "\n"

    def _repr_html_(self) -> str:
        return render_html("Pre-processing", {"Rows": self.dim[0]} | self._count_columns())


def validate_steps(name: str, method: Any) -> list[str]:
    """Return the distinct steps of `method`, which is the argument `name`."""
    values = [method] if isinstance(method, str) else np.ravel(method).tolist()
    steps = [input_validation.match_exact_option(name, value, METHODS) for value in values]
    if "range" in steps and {"center", "scale"} & set(steps):
        raise InputError(f'{name} cannot combine "range" with "center" or "scale".')
    return list(dict.fromkeys(steps))


@reject_unknown_arguments
def preProcess(
    x: Any,
    method: Any = ("center", "scale"),
    *,
    freqCut: float = 95 / 5,
    uniqueCut: float = 10,
    cutoff: float = 0.9,
    rangeBounds: Any = (0, 1),
) -> PreProcess:
    """Estimate filters and a linear transformation for the numeric columns of `x`.

    The filters apply first. Missing values are skipped, and stay missing.

    Parameters
    ----------
    x : array-like or DataFrame
        The predictors. Columns that are not numeric are left unchanged.
    method : str or sequence of str, default=("center", "scale")
        "center", "scale" and "range" transform the columns. "zv", "nzv" and "corr" remove those
        that are constant, nearly constant or highly correlated.
    freqCut : float, default=19
        The frequency ratio of `nearZeroVar`.
    uniqueCut : float, default=10
        The percentage of distinct values of `nearZeroVar`.
    cutoff : float, default=0.9
        The threshold of `findCorrelation`.
    rangeBounds : pair of float, default=(0, 1)
        The interval for "range".

    Returns
    -------
    PreProcess
        The transformation, which its `predict` method applies.

    Examples
    --------
    >>> from pysml.r import caret
    >>> caret.preProcess({"a": [1, 2, 3]}).predict({"a": [4]})["a"].tolist()
    [2.0]
    """
    frame, steps = read_frame(x), validate_steps("method", method)
    bounds = np.ravel(input_validation.to_float_array("rangeBounds", rangeBounds))
    if len(bounds) != 2 or not bounds[0] < bounds[1]:
        raise InputError("rangeBounds must be two numbers in ascending order.")
    is_numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes], bool)
    if not len(frame) or not is_numeric.any():
        raise InputError("x must have at least one row and one numeric column.")
    numeric = frame if is_numeric.all() else frame.loc[:, is_numeric]
    removed = _filter_columns(numeric, steps, freqCut, uniqueCut, cutoff)
    numeric = numeric.drop(columns=removed) if removed else numeric
    input_validation.validate_finite(numeric.to_numpy(float), numeric.columns, allow_missing=True)
    mean = _summarize_columns(numeric, compute_mean) if "center" in steps else None
    std = _estimate_scales(numeric, mean) if "scale" in steps else None
    ranges = _estimate_ranges(numeric) if "range" in steps else None
    transformed = (numeric if ranges is None else ranges).columns.to_numpy(object)
    columns = {step: transformed for step in steps if step in STEP_LABELS}
    columns["ignore"] = frame.columns.to_numpy(object)[~is_numeric]
    if removed:
        columns["remove"] = np.array(removed, object)
    shape = np.array([len(frame), frame.shape[1]])
    return PreProcess(columns, shape, list(frame.columns), mean, std, ranges, bounds)


def _filter_columns(
    x: pd.DataFrame, steps: list[str], max_ratio: float, min_percentage: float, cutoff: float
) -> list[str]:
    """Return the names of the columns that the filters among `steps` remove."""
    removed: list[str] = []
    if flags := [flag for step, flag in (("zv", "zeroVar"), ("nzv", "nzv")) if step in steps]:
        table = measure_variation(
            x,
            input_validation.validate_float("freqCut", max_ratio),
            input_validation.validate_float("uniqueCut", min_percentage),
        )
        removed = list(dict.fromkeys(name for flag in flags for name in x.columns[table[flag]]))
    if "corr" in steps and x.shape[1] > len(removed) + 1:
        # A constant column has no correlations, so it is never selected.
        correlations = x.drop(columns=removed).corr().fillna(0)
        removed += findCorrelation(correlations, cutoff, names=True).tolist()
    return removed


def _summarize_columns(x: pd.DataFrame, function: Callable[[Floats], float]) -> pd.Series:
    present = (values[~np.isnan(values)] for values in x.to_numpy(float).T)
    summaries = [function(values) if len(values) else np.nan for values in present]
    return pd.Series(summaries, x.columns, float)


def _estimate_scales(x: pd.DataFrame, mean: pd.Series | None) -> pd.Series:
    scales = _summarize_columns(x if mean is None else x - mean.to_numpy(), compute_sd)
    is_usable = scales.to_numpy() > 0
    _warn_of_constant_columns(x.columns[~is_usable])
    return scales if is_usable.all() else scales.where(is_usable, 1.0)


def _estimate_ranges(x: pd.DataFrame) -> pd.DataFrame:
    values = x.to_numpy(float)
    limits = np.array([np.fmin.reduce(values), np.fmax.reduce(values)])
    is_usable = limits[0] < limits[1]
    _warn_of_constant_columns(x.columns[~is_usable])
    return Matrix(limits[:, is_usable], columns=x.columns[is_usable])


def _warn_of_constant_columns(names: pd.Index) -> None:
    if len(names):
        warnings.warn(f"{quote_names(names)} has no variation, so it is not scaled.", stacklevel=5)
