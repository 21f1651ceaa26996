"""The tables of `train`: measures by resample and candidate, and held-out predictions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._core.extended_sum import compute_column_means, compute_sd
from ..._core.factor import Factor
from ..._core.types import Floats, Ints
from ...metrics.confusion import count_confusions
from .. import base
from ._control import TrainControl
from ._interface import Prediction, Sample
from ._metrics import ARRAY_SUMMARIES, Scored
from ._values import replace_codes, to_values

_MAX_TABULATED_CLASSES = 50


def sort_by_columns(table: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Sort stably by the columns `keys`. The prefix "-" selects descending order."""
    if len(table) < 2 or not keys:
        return table
    ranks = [pd.factorize(table[key.removeprefix("-")], sort=True)[0] for key in keys]
    signed = [-rank if key[0] == "-" else rank for key, rank in zip(keys, ranks, strict=True)]
    return table.take(np.lexsort(signed[::-1]))


def _order_as_merged(is_selected: Any) -> Ints:
    """Return the selected rows in the order in which R's `merge` with `bestTune` lists them."""
    rows = pd.DataFrame({"key": is_selected * 1, "row": np.arange(len(is_selected))})
    return base.merge(pd.DataFrame({"key": [1]}), rows)["row"].to_numpy(np.int64)


def _concatenate_predictions(predictions: Sequence[Prediction]) -> Prediction:
    values, probabilities = zip(*predictions, strict=True)
    has_probabilities = all(item is not None for item in probabilities)
    return Prediction(
        np.concatenate(values), np.vstack(probabilities) if has_probabilities else None
    )


@dataclass(frozen=True)
class HeldOutPredictions:
    """`predictions` by resample and by row of `grid`. `has_submodels` selects R's column order."""

    method_name: str
    sample: Sample
    control: TrainControl
    grid: pd.DataFrame
    predictions: list[list[Prediction]]
    has_submodels: bool

    @property
    def _row_lists(self) -> list[Ints]:
        return list(self.control.indexOut.values())

    def _build_frame(self, prediction: Prediction, rows: Ints) -> pd.DataFrame:
        y, weights, probabilities = self.sample.y[rows], self.sample.weights, {}
        predicted = prediction.values
        if isinstance(y, Factor):
            predicted = to_values(replace_codes(y, predicted))
            if self.control.classProbs and prediction.probabilities is not None:
                probabilities = dict(zip(y.levels, prediction.probabilities.T, strict=True))
        columns = {"pred": predicted, "obs": to_values(y)}
        columns |= {} if weights is None else {"weights": weights[rows]}
        indices = {"rowIndex": rows + self.control.one_based}
        trailing = indices | probabilities if self.has_submodels else probabilities | indices
        return pd.DataFrame(columns | trailing)

    def _summarize(self, prediction: Prediction, rows: Ints) -> dict[str, float]:
        function, y = self.control.summaryFunction, self.sample.y
        if summarize := next((v for k, v in ARRAY_SUMMARIES.items() if k is function), None):
            probabilities = prediction.probabilities if self.control.classProbs else None
            return summarize(Scored(y[rows], prediction.values, probabilities))
        levels = np.array(y.levels, object) if isinstance(y, Factor) else np.nan
        measures = function(self._build_frame(prediction, rows), levels, self.method_name)
        if not isinstance(measures, Mapping | pd.Series) or not len(measures):
            raise InputError("summaryFunction must return named measures, as a dict or Series.")
        return {str(name): value for name, value in measures.items()}

    @cached_property
    def _measures(self) -> pd.DataFrame:
        """A row for each resample and, within it, for each candidate."""
        pairs = zip(self.predictions, self._row_lists, strict=True)
        summaries = [self._summarize(item, rows) for items, rows in pairs for item in items]
        return pd.DataFrame(summaries, dtype=float)

    def average_measures(self) -> tuple[pd.DataFrame, list[str]]:
        """Return the mean and deviation of each measure by candidate, and the measures' names."""
        names = list(self._measures.columns)
        values = self._measures.to_numpy().reshape(len(self.predictions), -1)
        present = [column[~np.isnan(column)] for column in values.T]
        means = [compute_column_means(column) if len(column) else np.nan for column in present]
        blocks = [np.reshape(v, (-1, len(names))) for v in (means, list(map(compute_sd, present)))]
        return pd.DataFrame(np.hstack(blocks), columns=[*names, *(f"{n}SD" for n in names)]), names

    def measure_pooled_rows(self) -> pd.DataFrame:
        """Return the measures of each candidate on the held-out rows of all resamples together."""
        rows = np.concatenate(self._row_lists)
        pooled = map(_concatenate_predictions, zip(*self.predictions, strict=True))
        return pd.DataFrame([self._summarize(item, rows) for item in pooled], dtype=float)

    def tabulate_measures(self, selection: str, best_index: int) -> pd.DataFrame | None:
        """Return the field `resample`."""
        if selection == "none":
            return None
        candidates = np.tile(np.arange(len(self.grid)), len(self.predictions))
        names = np.array(list(self.control.index), object).repeat(len(self.grid))
        if selection == "final":
            rows = _order_as_merged(candidates == best_index)
            return self._measures.take(rows).assign(Resample=names[rows]).reset_index(drop=True)
        parts = [self.grid.take(candidates).reset_index(drop=True), self._measures]
        return pd.concat(parts if self.has_submodels else parts[::-1], axis=1).assign(
            Resample=names
        )

    def tabulate_predictions(
        self, selection: str, best_index: int, parameters: list[str]
    ) -> pd.DataFrame | None:
        """Return the field `pred`. Leave-one-out always has it, but without resample names."""
        is_pooled, count = self.control.method == "LOOCV", len(self.grid)
        if selection == "none" and not is_pooled:
            return None
        sizes = np.repeat([len(rows) for rows in self._row_lists], count)
        candidates = np.tile(np.arange(count), len(self.predictions)).repeat(sizes)
        prediction = _concatenate_predictions([p for items in self.predictions for p in items])
        rows = np.concatenate([np.tile(rows, count) for rows in self._row_lists])
        settings = self.grid.take(candidates).reset_index(drop=True)
        table = pd.concat([self._build_frame(prediction, rows), settings], axis=1)
        if not is_pooled:
            table["Resample"] = (
                np.array(list(self.control.index), object).repeat(count).repeat(sizes)
            )
        if selection != "final":
            return table
        columns = list(dict.fromkeys([*parameters, *table.columns]))
        return table.take(_order_as_merged(candidates == best_index))[columns].reset_index(
            drop=True
        )

    def count_confusions(self, best_index: int) -> Floats | None:
        """Return the confusion matrix of one candidate over all resamples."""
        y = self.sample.y
        if not isinstance(y, Factor) or len(y.categories) > _MAX_TABULATED_CLASSES:
            return None
        predicted = np.concatenate([items[best_index].values for items in self.predictions])
        observed = y.codes[np.concatenate(self._row_lists)]
        return count_confusions(predicted, observed, len(y.categories)).astype(np.float64)
