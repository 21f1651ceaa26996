"""Random tables with the irregularities of real data: ties, NA, unusual names and wide scales."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pysml._core.types import Floats

from .generated_case import RESPONSE, quote_name
from .rng import CaseRandomGenerator

TEST_ROW_COUNT = 6
_NONSYNTACTIC_NAMES = (
    "my var",
    "2nd",
    "a-b",
    "größe",
    "x.1",
    "in",
    "rate (%)",
    "T",
    "log",
    "a:b",
    "it's",
)
_LABELS = (
    ("a", "b", "c", "d", "e", "f"),
    ("low", "mid", "High", "very high", "None", "élevé"),
    ("10", "9", "2", "1", "-1", "0.5"),
)


@dataclass(frozen=True)
class GeneratedData:
    """Predictors for the training rows and then the test rows, and the true regression function."""

    predictors: pd.DataFrame
    signal: Floats

    @property
    def row_count(self) -> int:
        return len(self.signal) - TEST_ROW_COUNT

    def list_numeric(self) -> list[str]:
        return [quote_name(n) for n, v in self.predictors.items() if v.dtype.kind in "fi"]

    def list_categorical(self) -> list[str]:
        return [quote_name(n) for n, v in self.predictors.items() if v.dtype.kind not in "fi"]

    def count_distinct(self, name: str) -> int:
        return int(self.predictors[name.strip("`")][: self.row_count].nunique())

    def split_rows(
        self, rng: CaseRandomGenerator, y: Any, **extra_columns: Any
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        table = self.predictors.assign(**extra_columns, **({} if y is None else {RESPONSE: y}))
        table.index = _draw_index(rng, len(table))
        return table.iloc[: self.row_count], table.iloc[self.row_count :]


def draw_row_count(rng: CaseRandomGenerator, typical_minimum: int, maximum: int) -> int:
    return (
        rng.draw_integer(2, typical_minimum)
        if rng.draw_boolean(0.08)
        else rng.draw_integer(typical_minimum, maximum)
    )


def draw_data(
    rng: CaseRandomGenerator,
    row_count: int,
    numeric_count: int,
    categorical_count: int = 0,
    *,
    wide_scales: bool = True,
    missing_probability: float = 0.2,
    degenerate_probability: float = 0.15,
) -> GeneratedData:
    """Draw predictors. `degenerate_probability` is that of a constant or collinear column."""
    n = row_count + TEST_ROW_COUNT
    columns: list[Any] = [_draw_numeric_column(rng, n) for _ in range(numeric_count)]
    signal = sum((_draw_effect(rng, column) for column in columns[:4]), np.zeros(n))
    if wide_scales and rng.draw_boolean(0.4):
        columns = [column * rng.draw_log_uniform(1e-6, 1e6) for column in columns]
    if numeric_count > 1 and rng.draw_boolean(degenerate_probability):
        columns[-1] = rng.draw_item([np.full(n, rng.draw_item([0.0, 1.0, 0.1])), 2 * columns[0]])
    for _ in range(categorical_count):
        columns.append(_draw_categorical_column(rng, n))
        signal += rng.normal(size=7)[pd.factorize(columns[-1])[0]]
    names = [f"v{k + 1}" for k in range(len(columns))]
    if rng.draw_boolean(0.15):
        names[: len(_NONSYNTACTIC_NAMES)] = rng.permutation(_NONSYNTACTIC_NAMES).tolist()[
            : len(names)
        ]
    table = pd.DataFrame(dict(zip(names, columns, strict=True)))
    if rng.draw_boolean(missing_probability):
        for name in [
            n for n in names if table[n].dtype != bool and rng.draw_boolean(2 / len(names))
        ]:
            table[name] = table[name].mask(rng.random(n) < 0.06)
    rows = np.arange(n)
    if rng.draw_boolean(0.15):
        rows[rng.integers(row_count, size=row_count // 4)] = rng.integers(
            row_count, size=row_count // 4
        )
    return GeneratedData(table.iloc[rows].reset_index(drop=True), signal[rows])


def _draw_numeric_column(rng: CaseRandomGenerator, n: int) -> Any:
    generators: list[Callable[[], Any]] = [
        lambda: rng.normal(size=n),
        lambda: rng.normal(size=n),
        lambda: rng.uniform(size=n),
        lambda: rng.lognormal(0, 0.7, size=n),
        lambda: rng.normal(3, 1, size=n).round(1),
        lambda: rng.integers(rng.draw_item([2, 5, 15, 15]), size=n),
    ]
    return rng.draw_item(generators)()


def _draw_effect(rng: CaseRandomGenerator, x: Any) -> Floats:
    z = (x - x.mean()) / (x.std() or 1)
    return rng.draw_item([z, np.sin(2 * z), np.abs(z), np.tanh(2 * z), 0 * z]) * rng.normal()


def _draw_categorical_column(rng: CaseRandomGenerator, n: int) -> Any:
    if rng.draw_boolean(0.08):
        return rng.random(n) < 0.4
    levels = rng.draw_item(_LABELS)[: rng.draw_integer(2, 6)]
    used_count = len(levels) - (len(levels) > 2 and rng.draw_boolean(0.15))
    codes = rng.choice(used_count, n, p=rng.dirichlet(np.full(used_count, rng.draw_item([1, 10]))))
    if rng.draw_boolean(0.9):  # A level that only test rows have would make both sides fail.
        codes[-TEST_ROW_COUNT:] = rng.choice(codes[:-TEST_ROW_COUNT], TEST_ROW_COUNT)
    if rng.draw_boolean(0.08):
        return np.array(levels, object)[codes]
    return pd.Categorical.from_codes(codes, levels, ordered=rng.draw_boolean(0.2))


def _draw_index(rng: CaseRandomGenerator, n: int) -> Any:
    order = rng.permutation(n)
    return rng.draw_item(
        [range(n), range(n), order, [f"r{k}" for k in order], order / 2, order // 2]
    )


def draw_continuous_response(
    rng: CaseRandomGenerator, data: GeneratedData, wide_scales: bool = True
) -> Floats:
    y = data.signal + rng.normal(size=len(data.signal)) * rng.draw_log_uniform(0.1, 2)
    y = y.round(rng.draw_integer(0, 1)) if rng.draw_boolean(0.2) else y
    return y * rng.draw_log_uniform(1e-6, 1e6) if wide_scales and rng.draw_boolean(0.25) else y


def draw_binomial_response(rng: CaseRandomGenerator, data: GeneratedData, trials: Any = 1) -> Any:
    return rng.binomial(trials, 1 / (1 + np.exp(-_compute_link(data))))


def draw_count_response(rng: CaseRandomGenerator, data: GeneratedData) -> Any:
    return rng.poisson(np.exp(1 + _compute_link(data) / 2))


def draw_positive_response(rng: CaseRandomGenerator, data: GeneratedData) -> Floats:
    return rng.gamma(5, np.exp(_compute_link(data) / 3))


def draw_class_response(
    rng: CaseRandomGenerator, data: GeneratedData, class_count: int
) -> pd.Categorical:
    score = _compute_link(data) + rng.normal(size=len(data.signal)) * rng.draw_log_uniform(0.1, 2)
    cuts = np.quantile(score, np.cumsum(rng.dirichlet(np.full(class_count, 5)))[:-1])
    levels = rng.draw_item(_LABELS)[: class_count + rng.draw_boolean(0.1)]
    return pd.Categorical.from_codes(rng.permutation(len(levels))[np.digitize(score, cuts)], levels)


def _compute_link(data: GeneratedData) -> Floats:
    return np.clip((data.signal - data.signal.mean()) / max(data.signal.std(), 1), -3, 3)


def insert_missing(rng: CaseRandomGenerator, y: Any) -> Any:
    return pd.Series(y).mask(rng.random(len(y)) < 0.05) if rng.draw_boolean(0.06) else y


def draw_row_arguments(
    rng: CaseRandomGenerator, row_count: int, *names: str, zeros: bool = True
) -> pd.DataFrame:
    """Draw some of the arguments `names`. Those other than `subset` and `offset` are weights."""
    weights = rng.draw_item(
        [rng.uniform(0.2, 3, row_count), rng.integers(1, 4, size=row_count) * 1.0]
    )
    if zeros and rng.draw_boolean(0.2):
        weights[rng.random(row_count) < 0.1] = 0
    values_by_name = {
        "subset": rng.random(row_count) < 0.85,
        "offset": rng.normal(0, 0.3, row_count),
    }
    return pd.DataFrame(
        {name: values_by_name.get(name, weights) for name in names if rng.draw_boolean(0.15)}
    )
