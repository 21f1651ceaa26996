"""Measures of predictions, and the summary functions of `trainControl`."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..._core.dataframes import Column, Table
from ..._core.errors import InputError, quote_names
from ..._core.extended_sum import compute_variance
from ..._core.factor import Factor, format_level
from ..._core.input_validation import match_exact_option, validate_boolean
from ..._core.types import Floats
from ...formula.values import to_factor, to_numeric
from ...metrics import prediction_error
from ...metrics.confusion import compute_agreement, compute_class_rates, count_confusions
from ...metrics.roc import compute_auc
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import read_numeric_columns
from ._values import read_vector, validate_lengths


class Scored(NamedTuple):
    """Outcomes with their predictions, which are floats or codes of the levels of `observed`."""

    observed: Column
    predicted: Any
    probabilities: Floats | None = None


def _measure_errors(scored: Scored) -> dict[str, float]:
    observed, predicted, _ = scored
    if isinstance(observed, Factor):
        counts = count_confusions(predicted, observed.codes, len(observed.categories))
        return dict(zip(("Accuracy", "Kappa"), compute_agreement(counts), strict=True))
    is_predicted = ~np.isnan(predicted)
    observed, predicted = observed[is_predicted], predicted[is_predicted]
    is_observed = ~np.isnan(observed)
    return {
        "RMSE": prediction_error.compute_root_mean_squared_error(predicted, observed),
        "Rsquared": prediction_error.compute_squared_correlation(
            predicted[is_observed], observed[is_observed]
        ),
        "MAE": prediction_error.compute_mean_absolute_error(predicted, observed),
    }


def _require_probabilities(scored: Scored, function_name: str) -> tuple[Factor, Floats]:
    if not isinstance(scored.observed, Factor) or scored.probabilities is None:
        raise InputError(f"{function_name} requires classes, and classProbs=True in trainControl.")
    return scored.observed, scored.probabilities


def _measure_ranking(scored: Scored) -> dict[str, float]:
    observed, probabilities = _require_probabilities(scored, "twoClassSummary")
    if len(observed.categories) != 2:
        raise InputError(f"twoClassSummary requires 2 classes, not {len(observed.categories)}.")
    is_complete = (observed.codes >= 0) & ~np.isnan(probabilities[:, 0])
    scores, is_first = probabilities[is_complete, 0], observed.codes[is_complete] == 0
    area = compute_auc(scores, is_first) if 0 < is_first.sum() < len(is_first) else np.nan
    rates = compute_class_rates(count_confusions(scored.predicted, observed.codes, 2))
    return {"ROC": area, "Sens": rates.sensitivity[0], "Spec": rates.specificity[0]}


def _measure_log_loss(scored: Scored) -> dict[str, float]:
    observed, probabilities = _require_probabilities(scored, "mnLogLoss")
    rows = (observed.codes >= 0) & (scored.predicted >= 0) & ~np.isnan(probabilities).any(axis=1)
    return {"logLoss": prediction_error.compute_log_loss(probabilities[rows], observed.codes[rows])}


def _pair_values(pred: Any, obs: Any) -> Scored:
    predicted, observed = read_vector(pred, "pred"), read_vector(obs, "obs")
    validate_lengths(pred=predicted, obs=observed)
    if isinstance(observed, Factor):
        return Scored(observed, to_factor(predicted).recode_categories(observed.categories).codes)
    return Scored(observed, to_numeric(predicted))


def _read_predictions(data: Any, lev: Any) -> Scored:
    table = Table(data)
    observed, predicted, _ = _pair_values(table.get_series("pred"), table.get_series("obs"))
    if not isinstance(observed, Factor):
        return Scored(observed, predicted)
    levels = list(observed.levels) if lev is None else [format_level(level) for level in lev]
    if levels != list(observed.levels):
        raise InputError(f"lev must be the levels of obs, {quote_names(observed.levels)}.")
    columns = [level for level in levels if level in table]
    if columns == levels[:1] and len(levels) == 2:  # the first class determines the second
        first = to_numeric(table[levels[0]])
        return Scored(observed, predicted, np.column_stack([first, 1 - first]))
    probabilities = read_numeric_columns(table, levels) if columns == levels else None
    return Scored(observed, predicted, probabilities)


@reject_unknown_arguments
def postResample(pred: Any, obs: Any) -> pd.Series:
    """Measure predictions. Rows with a missing prediction are skipped.

    Parameters
    ----------
    pred, obs : array-like
        The predicted and the observed outcomes.

    Returns
    -------
    Series
        `RMSE`, `Rsquared` (the squared correlation) and `MAE` for numbers, or `Accuracy` and
        `Kappa` for classes.

    Examples
    --------
    >>> from pysml.r import caret
    >>> caret.postResample([1, 2, 4], [1, 3, 3]).round(3).to_dict()
    {'RMSE': 0.816, 'Rsquared': 0.571, 'MAE': 0.667}
    """
    return pd.Series(_measure_errors(_pair_values(pred, obs)), dtype=float)


def defaultSummary(data: Any, lev: Any = None, model: Any = None) -> pd.Series:
    """Summarize the predictions of a resample with `postResample`.

    Parameters
    ----------
    data : DataFrame
        The columns `obs` and `pred`.
    lev, model : object, optional
        The classes and the name of the method, which are not used.

    Returns
    -------
    Series
        The result of `postResample`.
    """
    table = Table(data)
    return postResample(table.get_series("pred"), table.get_series("obs"))


def twoClassSummary(data: Any, lev: Any = None, model: Any = None) -> pd.Series:
    """Summarize the predictions of two classes, of which the first is the event.

    Parameters
    ----------
    data : DataFrame
        The columns `obs` and `pred`, and the probability of the first class under its name.
    lev : sequence of str, optional
        The two classes. The default is the levels of `obs`.
    model : str, optional
        The name of the method, which is not used.

    Returns
    -------
    Series
        `ROC`, the area under the ROC curve; `Sens`, the sensitivity; and `Spec`, the specificity.
    """
    return pd.Series(_measure_ranking(_read_predictions(data, lev)), dtype=float)


def mnLogLoss(data: Any, lev: Any = None, model: Any = None) -> pd.Series:
    """Summarize class probabilities by the mean negative log probability of the observed class.

    Parameters
    ----------
    data : DataFrame
        The columns `obs` and `pred`, and the probability of each class under its name.
    lev : sequence of str, optional
        The classes. The default is the levels of `obs`.
    model : str, optional
        The name of the method, which is not used.

    Returns
    -------
    Series
        `logLoss`.
    """
    return pd.Series(_measure_log_loss(_read_predictions(data, lev)), dtype=float)


# Resampling calls these forms, which need no data frame.
ARRAY_SUMMARIES: Mapping[Any, Callable[[Scored], dict[str, float]]] = {
    defaultSummary: _measure_errors,
    twoClassSummary: _measure_ranking,
    mnLogLoss: _measure_log_loss,
}


def _pair_numbers(pred: Any, obs: Any, na_rm: bool) -> tuple[Floats, Floats]:
    predicted, observed = to_numeric(read_vector(pred, "pred")), to_numeric(read_vector(obs, "obs"))
    if len(predicted) == 1:
        predicted = predicted.repeat(len(observed))
    validate_lengths(pred=predicted, obs=observed)
    is_used = ~(np.isnan(predicted - observed) & validate_boolean("na_rm", na_rm))
    return predicted[is_used], observed[is_used]


@reject_unknown_arguments
def RMSE(pred: Any, obs: Any, na_rm: bool = False) -> float:
    """Compute the root mean squared error.

    Parameters
    ----------
    pred, obs : array-like
        The predicted and the observed values. `pred` may be one number.
    na_rm : bool, default=False
        Whether to skip incomplete pairs.

    Returns
    -------
    float
        The error.
    """
    return prediction_error.compute_root_mean_squared_error(*_pair_numbers(pred, obs, na_rm))


@reject_unknown_arguments
def MAE(pred: Any, obs: Any, na_rm: bool = False) -> float:
    """Compute the mean absolute error.

    Parameters
    ----------
    pred, obs : array-like
        The predicted and the observed values. `pred` may be one number.
    na_rm : bool, default=False
        Whether to skip incomplete pairs.

    Returns
    -------
    float
        The error.
    """
    return prediction_error.compute_mean_absolute_error(*_pair_numbers(pred, obs, na_rm))


@reject_unknown_arguments
def R2(pred: Any, obs: Any, formula: str = "corr", na_rm: bool = False) -> float:
    """Compute the coefficient of determination.

    Parameters
    ----------
    pred, obs : array-like
        The predicted and the observed values.
    formula : {"corr", "traditional"}, default="corr"
        The squared correlation, or one minus the ratio of the residual to the total sum of squares.
    na_rm : bool, default=False
        Whether to skip incomplete pairs.

    Returns
    -------
    float
        The coefficient.
    """
    predicted, observed = _pair_numbers(pred, obs, na_rm)
    if match_exact_option("formula", formula, ("corr", "traditional")) == "corr":
        return prediction_error.compute_squared_correlation(predicted, observed)
    total = (len(observed) - 1) * compute_variance(observed)
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(1 - ((observed - predicted) ** 2).sum() / total)
