"""The methods "gam", "gamLoess" and "gamSpline"."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...._core.errors import InputError
from ...._core.number_format import format_number
from ...._rlang.syntax import quote_name
from ... import base, gam, mgcv
from .._filters import nearZeroVar
from .._interface import OUTCOME, Candidate, Sample, Settings, expand_grid, to_overall_table
from .linear import Regression

_MAX_LINEAR_VALUE_COUNT = 10
_TERM_PATTERN = re.compile(r"(?:s|lo)\((`(?:[^`\\]|\\.)*`|[^,)]*).*")


def _build_formula(x: pd.DataFrame, smoother: str, arguments: Candidate) -> str:
    """Smooth the columns that have many values. Nearly constant columns are omitted."""
    value_counts = x.drop(columns=nearZeroVar(x, names=True)).nunique(dropna=False)
    if value_counts.empty:
        raise InputError("Every predictor is constant or nearly constant.")
    suffix = "".join(f", {name} = {format_number(v, 15)}" for name, v in arguments.items())
    terms = [
        f"{smoother}({quote_name(name)}{suffix})"
        if count > _MAX_LINEAR_VALUE_COUNT
        else quote_name(name)
        for name, count in value_counts.sort_values(kind="stable").items()
    ]
    return f"{OUTCOME} ~ {' + '.join(terms)}"


def _tabulate_p_values(*p_values: pd.Series) -> pd.DataFrame:
    """Return minus the decimal logarithm of the first p-value of each predictor."""
    values = pd.concat(p_values).dropna().drop("(Intercept)", errors="ignore")
    values = values.rename(lambda term: _TERM_PATTERN.sub(r"\1", term.strip()))
    with np.errstate(divide="ignore"):
        return to_overall_table(-np.log10(values[~values.index.duplicated()]))


class _PenalizedAdditive(Regression):
    label = "Generalized Additive Model using Splines"
    parameter_labels = {"select": "Feature Selection", "method": "Method"}  # noqa: RUF012
    reserved_options = ("select", "method", "offset")

    def get_fit_function(self) -> Callable[..., Any]:
        return mgcv.gam

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        return expand_grid(select=[True, False][:length], method=["GCV.Cp"])

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        options: dict[str, Any] = (
            settings.options | candidate | {"family": self.get_family(settings)}
        )
        return mgcv.gam(_build_formula(sample.x, "s", {}), data=sample.to_frame(), **options)

    def predict_rows(self, model: Any, x: pd.DataFrame, settings: Settings) -> Any:
        return super().predict_rows(model, x, Settings(settings.classes))

    def compute_importance(self, model: Any, **options: Any) -> pd.DataFrame:
        summary = model.summary()
        tables = (table for table in (summary.s_table, summary.p_table) if table is not None)
        return _tabulate_p_values(*(table.iloc[:, -1] for table in tables))


class _Backfitting(Regression):
    smoother: str
    reserved_options = ("method",)

    def get_fit_function(self) -> Callable[..., Any]:
        return gam.gam

    def fit_model(self, sample: Sample, candidate: Candidate, settings: Settings) -> Any:
        arguments = {name: candidate[name] for name in self.parameter_labels}
        formula = _build_formula(
            sample.x, self.smoother, {} if arguments == {"df": 0} else arguments
        )
        options: dict[str, Any] = settings.options | {"family": self.get_family(settings)}
        return gam.gam(formula, data=sample.to_frame(), **options)

    def compute_importance(self, model: Any, **options: Any) -> pd.DataFrame:
        summary = model.summary()
        tables = (table for table in (summary.anova, summary.parametric_anova) if table is not None)
        return _tabulate_p_values(*(table.iloc[:, -1] for table in tables))


class _LoessAdditive(_Backfitting):
    label, smoother = "Generalized Additive Model using LOESS", "lo"
    parameter_labels = {"span": "Span", "degree": "Degree"}  # noqa: RUF012

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        return expand_grid(span=0.5, degree=1.0)


class _SplineAdditive(_Backfitting):
    label, smoother = "Generalized Additive Model using Splines", "s"
    parameter_labels = {"df": "Degrees of Freedom"}  # noqa: RUF012

    def build_grid(self, sample: Sample, length: int, settings: Settings) -> pd.DataFrame:
        return expand_grid(df=base.seq(1, 3, length_out=length))


METHODS = {
    "gam": _PenalizedAdditive(),
    "gamLoess": _LoessAdditive(),
    "gamSpline": _SplineAdditive(),
}
