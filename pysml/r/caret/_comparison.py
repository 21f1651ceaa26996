"""`resamples`, which collects the resampled measures of several models, and its summary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError, suggest_name
from ..._core.extended_sum import compute_mean
from ..._core.factor import collate_values
from ..._core.html_display import render_html
from ..._core.types import Floats
from ..._rlang.containers import Matrix
from .. import stats
from .._common.arguments import reject_unknown_arguments, validate_model_type
from .._common.formatting import Printable
from . import _plotting
from ._differences import ResampleDifferences, subtract_measures
from ._model import Train
from ._text import format_number_columns
from ._values import generate_names

_STATISTICS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.", "NA's"]


def _format_heading(call: str, models: Sequence[str], resample_count: int) -> str:
    names = ", ".join(models)
    return f"\nCall:\n{call}\n\nModels: {names} \nNumber of resamples: {resample_count} \n"


def _summarize_values(values: Floats) -> list[float]:
    present = values[~np.isnan(values)]
    quartiles = stats.quantile(present, names=False).tolist()
    mean = compute_mean(present) if len(present) else np.nan
    return [*quartiles[:3], mean, *quartiles[3:], len(values) - len(present)]


@dataclass(repr=False, eq=False)
class ResamplesSummary(Printable):
    """The distribution of each measure by model. The constructor is internal.

    Parameters
    ----------
    statistics : dict
        By measure, a row per model with its quartiles, mean and number of missing values.
    values : DataFrame
        A row per resample, and a column "model~measure" per pair.
    models, metrics : list of str
        The names of the models and of the measures.
    """

    statistics: dict[str, pd.DataFrame]
    values: pd.DataFrame
    models: list[str]
    metrics: list[str]

    def _format_text(self) -> str:
        heading = _format_heading("summary.resamples(object = x)", self.models, len(self.values))
        tables = (
            f"{name} \n{format_number_columns(t, 7)}\n" for name, t in self.statistics.items()
        )
        return heading + "\n" + "".join(tables)

    def _repr_html_(self) -> str:
        tables = {name: pd.DataFrame(table) for name, table in self.statistics.items()}
        return render_html("Resampled measures", {"Resamples": len(self.values)}, tables)


@dataclass(repr=False, eq=False)
class Resamples(Printable):
    """The resampled measures of several models. The constructor is internal.

    Parameters
    ----------
    values : DataFrame
        A row per resample, with its name in `Resample`, and a column "model~measure" per pair.
    models, metrics : list of str
        The names of the models, and of the measures that all of them have.
    methods : Series
        The method of each model.
    timings : DataFrame
        The seconds that each call of `train` and its final fit took.
    """

    values: pd.DataFrame
    models: list[str]
    metrics: list[str]
    methods: pd.Series
    timings: pd.DataFrame

    def _select_measures(self, metric: Any) -> dict[str, pd.DataFrame]:
        """Return, by measure, a table with a column per model."""
        tables = {}
        for name in self.metrics if metric is None else np.ravel(metric).tolist():
            if name not in self.metrics:
                raise InputError(f"There is no metric {name!r}. {suggest_name(name, self.metrics)}")
            columns = self.values[[f"{model}~{name}" for model in self.models]]
            tables[name] = columns.set_axis(self.models, axis=1)
        return tables

    @reject_unknown_arguments
    def summary(self, metric: Any = None) -> ResamplesSummary:
        """Summarize the distribution of each measure by model.

        Parameters
        ----------
        metric : str or sequence of str, optional
            The measures. The default is all.

        Returns
        -------
        ResamplesSummary
            The statistics.
        """
        statistics: dict[str, pd.DataFrame] = {
            name: Matrix([*map(_summarize_values, table.to_numpy().T)], self.models, _STATISTICS)
            for name, table in self._select_measures(metric).items()
        }
        values = self.values.drop(columns="Resample")
        return ResamplesSummary(statistics, values, self.models, list(statistics))

    @reject_unknown_arguments
    def diff(
        self, *, metric: Any = None, confLevel: float = 0.95, adjustment: str = "bonferroni"
    ) -> ResampleDifferences:
        """Subtract the measures of each pair of models, within each resample.

        Parameters
        ----------
        metric : str or sequence of str, optional
            The measures. The default is all.
        confLevel : float, default=0.95
            The confidence level for all pairs together.
        adjustment : {"bonferroni", "none"}, default="bonferroni"
            The adjustment of p-values and of `confLevel` for the number of pairs.

        Returns
        -------
        ResampleDifferences
            The differences, whose `summary` has paired t-tests.
        """
        return subtract_measures(self._select_measures(metric), confLevel, adjustment)

    def _format_text(self) -> str:
        return (
            _format_heading("resamples.default(x = x)", self.models, len(self.values))
            + f"Performance metrics: {', '.join(self.metrics)} \n"
            + "Time estimates for: everything, final model fit \n"
        )

    def _repr_html_(self) -> str:
        return render_html("Resampled measures", {}, {"Values": self.values})


@reject_unknown_arguments
def resamples(x: Any, modelNames: Any = None) -> Resamples:
    """Collect the resampled measures of the selected candidates of several models.

    The measures are paired only if the models have the same seed or the same `index`.

    Parameters
    ----------
    x : dict or list of Train
        At least two models with equally named resamples.
    modelNames : sequence of str, optional
        The names of the models. The default is the keys of `x`, or "Model1" and so on.

    Returns
    -------
    Resamples
        The measures.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import caret
    >>> iris = datasets.load("iris")
    >>> fits = {name: caret.train("Species ~ .", iris, name) for name in ("lda", "knn")}
    >>> caret.resamples(fits).values.shape
    (25, 5)
    """
    if not isinstance(x, Mapping | list | tuple) or len(x) < 2:
        raise InputError("x must be a dict or list of at least 2 results of train.")
    fits = list(x.values() if isinstance(x, Mapping) else x)
    default_names = list(x) if isinstance(x, Mapping) else generate_names("Model", len(x))
    names = [str(name) for name in (default_names if modelNames is None else modelNames)]
    if len(set(names)) != len(fits):
        raise InputError(f"modelNames must have {len(fits)} distinct names.")
    tables = [_read_measures(validate_model_type("train", Train, fit)) for fit in fits]
    labels = collate_values(list(tables[0].index))
    if any(set(table.index) != set(labels) for table in tables):
        raise InputError("The models must have the same number of resamples, with the same names.")
    metrics = collate_values([name for name in tables[0] if all(name in t for t in tables)])
    columns: dict[str, Any] = {"Resample": np.array(labels, object)}
    for name, table in zip(names, tables, strict=True):
        columns |= {f"{name}~{metric}": table.loc[labels, metric].to_numpy() for metric in metrics}
    times = [[fit.times["everything"], fit.times["final"]] for fit in fits]
    methods = pd.Series([fit.method for fit in fits], names)
    timings = pd.DataFrame(times, names, ["Everything", "FinalModel"])
    return Resamples(pd.DataFrame(columns), names, metrics, methods, timings)


def _read_measures(fit: Train) -> pd.DataFrame:
    if (table := fit.resample) is None:
        raise InputError(
            'A model has no measures by resample: its returnResamp is "none", or its resampling '
            'method is "LOOCV", "oob" or "none".'
        )
    table = table.merge(fit.bestTune) if fit.control.returnResamp == "all" else table
    return table.set_index("Resample")[fit.perfNames]


@reject_unknown_arguments
def bwplot(x: Resamples, *, metric: Any = None, ax: Any = None) -> Any:
    """Draw a box plot of the resampled values of each model, with a panel per measure.

    Parameters
    ----------
    x : Resamples
        The result of `resamples`.
    metric : str or sequence of str, optional
        The measures. The default is all.
    ax : Axes or sequence of Axes, optional
        One matplotlib axes per measure. The default is a new figure.

    Returns
    -------
    list of matplotlib.axes.Axes
        The panels.
    """
    tables = validate_model_type("resamples", Resamples, x)._select_measures(metric)
    return _plotting.plot_distributions(tables, ax)


@reject_unknown_arguments
def dotplot(x: Resamples, *, metric: Any = None, conf_level: float = 0.95, ax: Any = None) -> Any:
    """Draw the mean of each model with its t interval, with a panel per measure.

    Parameters
    ----------
    x : Resamples
        The result of `resamples`.
    metric : str or sequence of str, optional
        The measures. The default is all.
    conf_level : float, default=0.95
        The confidence level.
    ax : Axes or sequence of Axes, optional
        One matplotlib axes per measure. The default is a new figure.

    Returns
    -------
    list of matplotlib.axes.Axes
        The panels.
    """
    tables = validate_model_type("resamples", Resamples, x)._select_measures(metric)
    return _plotting.plot_means(tables, conf_level, ax)
