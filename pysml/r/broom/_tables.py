"""Tables with one row for each term, and with one row for a whole model."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core.errors import InputError
from ..._rlang.vector_tools import to_flag
from .. import stats
from ..base._components import build_frame
from ..stats._htest import HTest
from ..stats._linear_models import GLM, LM
from ..stats._linear_summaries import LMSummary

_COEFFICIENT_COLUMNS = ("estimate", "std.error", "statistic", "p.value")
_SMOOTH_COLUMNS = ("edf", "ref.df", "statistic", "p.value")


def tidy(
    x: Any,
    conf_int: bool = False,
    conf_level: float = 0.95,
    exponentiate: bool = False,
    *,
    parametric: bool = False,
) -> pd.DataFrame:
    """Describe each term of a model, or a test, as a row.

    Parameters
    ----------
    x : object
        A model from `lm`, `glm` or `mgcv.gam`, the summary of an `lm`, or a test.
    conf_int : bool, default=False
        Whether to add the confidence intervals of a model from `lm`.
    conf_level : float, default=0.95
        Their coverage probability.
    exponentiate : bool, default=False
        Whether to exponentiate the coefficients and their intervals.
    parametric : bool, default=False
        Whether to describe the coefficients of a `gam` instead of its smooths.

    Returns
    -------
    Tibble
        The table, with broom's columns.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import broom, stats
    >>> broom.tidy(stats.lm("Hwt ~ Bwt", datasets.load("cats")))["estimate"].round(2).tolist()
    [-0.36, 4.03]
    """
    if isinstance(x, HTest):
        return _describe_test(x)
    if isinstance(x, (LM, GLM)):
        columns = _list_term_columns(x.summary()._full_table, _COEFFICIENT_COLUMNS)
    elif isinstance(x, LMSummary):
        columns = _list_term_columns(x.coefficients, _COEFFICIENT_COLUMNS)
    else:
        columns = _list_gam_columns(x, to_flag("parametric", parametric))
    if to_flag("conf_int", conf_int):
        bounds = stats.confint(x, conf_level).to_numpy()
        columns |= {"conf.low": bounds[:, 0], "conf.high": bounds[:, 1]}
    if to_flag("exponentiate", exponentiate):
        names = columns.keys() & {"estimate", "conf.low", "conf.high"}
        columns |= {name: np.exp(columns[name]) for name in names}
    return _build_tibble(columns)


def glance(x: Any) -> pd.DataFrame:
    """Describe the fit of a model, or a test, in one row.

    Parameters
    ----------
    x : object
        A model from `lm` or `glm`, or a test.

    Returns
    -------
    Tibble
        The row, with broom's columns.
    """
    if isinstance(x, HTest):
        return _describe_test(x)
    if isinstance(x, GLM):
        values = {"null.deviance": x.null_deviance, "df.null": x.df_null}
    elif isinstance(x, LM):
        summary = x.summary()
        statistic, df, residual_df = (
            [np.nan] * 3 if summary.fstatistic is None else summary.fstatistic
        )
        values = {"r.squared": summary.r_squared, "adj.r.squared": summary.adj_r_squared}
        values |= {"sigma": summary.sigma, "statistic": statistic}
        values |= {"p.value": stats.pf(statistic, df, residual_df, lower_tail=False), "df": df}
    else:
        raise InputError(f"glance does not support a {type(x).__name__}.")
    values |= {"logLik": stats.logLik(x), "AIC": stats.AIC(x), "BIC": stats.BIC(x)}
    values |= {"deviance": x.deviance, "df.residual": x.df_residual, "nobs": x.nobs}
    return _build_tibble({name: np.array([value]) for name, value in values.items()})


def _build_tibble(columns: dict[str, Any]) -> pd.DataFrame:
    index = pd.RangeIndex(len(next(iter(columns.values()))))
    return build_frame(list(columns.values()), list(columns), index, is_tibble=True)


def _list_term_columns(table: pd.DataFrame, names: tuple[str, ...]) -> dict[str, Any]:
    return {
        "term": np.array(table.index, object),
        **dict(zip(names, table.to_numpy().T, strict=True)),
    }


def _list_gam_columns(model: Any, is_parametric: bool) -> dict[str, Any]:
    from ..mgcv import GAM

    if not isinstance(model, GAM):
        raise InputError(f"tidy does not support a {type(model).__name__}.")
    if is_parametric:
        return _list_term_columns(model.summary().p_table, _COEFFICIENT_COLUMNS)
    return _list_term_columns(model.summary().s_table, _SMOOTH_COLUMNS)


def _describe_test(test: HTest) -> pd.DataFrame:
    values: dict[str, Any] = {}
    if test.estimate is not None and len(test.estimate) == 2:
        first, second = test.estimate
        values = {"estimate": first - second, "estimate1": first, "estimate2": second}
    elif test.estimate is not None:
        values = {"estimate": test.estimate.iloc[0]}
    values |= {"statistic": test.statistic.iloc[0], "p.value": test.p_value}
    values["parameter"] = test.parameter.iloc[0]
    if test.conf_int is not None:
        values |= {"conf.low": test.conf_int[0], "conf.high": test.conf_int[1]}
    texts = {"method": test.method.strip(), "alternative": test.alternative}
    columns = {name: np.array([value]) for name, value in values.items()}
    return _build_tibble(
        columns | {name: np.array([text], object) for name, text in texts.items() if text}
    )
