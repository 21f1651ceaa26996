"""Paired comparisons of the resampled measures of several models."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from ..._core.html_display import render_html
from ..._core.input_validation import match_option, validate_float
from ..._rlang.containers import Matrix
from .. import stats
from .._common.coefficient_format import format_p_values
from .._common.formatting import Printable, format_table
from ._text import format_values

_DIGITS = 4


@dataclass(repr=False, eq=False)
class DifferencesSummary(Printable):
    """The mean differences between models, with their p-values. The constructor is internal.

    Parameters
    ----------
    table : dict
        By measure, a square table of text. Above its diagonal are the means of the row's model
        minus the column's, and below it the p-values of paired t-tests.
    adjustment : str
        The adjustment of the p-values for the number of pairs.
    """

    table: dict[str, pd.DataFrame]
    adjustment: str

    def _format_text(self) -> str:
        text = "\nCall:\nsummary.diff.resamples(object = x)\n\n"
        text += "" if self.adjustment == "none" else f"p-value adjustment: {self.adjustment} \n"
        text += "Upper diagonal: estimates of the difference\n"
        text += "Lower diagonal: p-value for H0: difference = 0\n\n"
        for metric, table in self.table.items():
            columns = [format_values([name, *cells]) for name, cells in table.items()]
            text += f"{metric} \n{format_table(columns, list(table.index))}\n"
        return text

    def _repr_html_(self) -> str:
        title = "Mean differences (above the diagonal) and p-values"
        tables = {metric: pd.DataFrame(table) for metric, table in self.table.items()}
        return render_html(title, {"Adjustment": self.adjustment}, tables)


@dataclass(repr=False, eq=False)
class ResampleDifferences(Printable):
    """The differences between models in each resample. The constructor is internal.

    Parameters
    ----------
    difs : dict
        By measure, a row per resample and a column "first.diff.second" per pair of models.
    models : list of str
        The names of the models.
    confLevel : float
        The confidence level for each pair, after the adjustment.
    adjustment : str
        The adjustment for the number of pairs.
    """

    difs: dict[str, pd.DataFrame]
    models: list[str]
    confLevel: float
    adjustment: str

    @property
    def metric(self) -> list[str]:
        """The names of the measures."""
        return list(self.difs)

    def summary(self) -> DifferencesSummary:
        """Test whether each mean difference is zero.

        Returns
        -------
        DifferencesSummary
            The means and the p-values.
        """
        tables = {metric: self._tabulate_tests(table) for metric, table in self.difs.items()}
        return DifferencesSummary(tables, self.adjustment)

    def _tabulate_tests(self, differences: pd.DataFrame) -> pd.DataFrame:
        differences = pd.DataFrame(differences)
        means = differences.mean()
        statistics = (means / differences.sem()).abs().to_numpy()
        p_values = 2 * np.asarray(stats.pt(-statistics, differences.count().to_numpy() - 1))
        if self.adjustment == "bonferroni":
            p_values = np.minimum(p_values * np.count_nonzero(~np.isnan(p_values)), 1)
        cells = np.full((len(self.models),) * 2, "", object)
        first, second = np.triu_indices(len(self.models), 1)
        cells[first, second] = format_values(means, _DIGITS)
        cells[second, first] = format_p_values(p_values, _DIGITS)
        return Matrix(cells, self.models, self.models)

    def _format_text(self) -> str:
        return (
            f"\nCall:\ndiff.resamples(x = x)\n\nModels: {', '.join(self.models)} \n"
            f"Metrics: {', '.join(self.metric)} \n"
            f"Number of differences: {len(list(combinations(self.models, 2)))} \n"
            f"p-value adjustment: {self.adjustment} \n"
        )

    def _repr_html_(self) -> str:
        tables = {metric: pd.DataFrame(table) for metric, table in self.difs.items()}
        return render_html("Differences by resample", {}, tables)


def subtract_measures(
    tables: Mapping[str, pd.DataFrame], conf_level: float, adjustment: str
) -> ResampleDifferences:
    """Subtract each pair of columns of `tables`, which have a column per model."""
    adjustment = match_option("adjustment", adjustment, ("bonferroni", "none"))
    level = validate_float("confLevel", conf_level, exclusive_minimum=0, maximum=1)
    models = list(next(iter(tables.values())).columns)
    pairs = list(combinations(models, 2))
    differences: dict[str, pd.DataFrame] = {
        metric: Matrix({f"{a}.diff.{b}": table[a] - table[b] for a, b in pairs})
        for metric, table in tables.items()
    }
    level = 1 - (1 - level) / len(pairs) if adjustment == "bonferroni" else level
    return ResampleDifferences(differences, models, level, adjustment)
