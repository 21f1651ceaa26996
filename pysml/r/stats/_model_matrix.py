"""R's `model.matrix`."""

from typing import Any

import pandas as pd

from ..._core.dataframes import Table
from ..._core.errors import InputError
from ...formula import Design, model_frame
from .._common.arguments import reject_unknown_arguments
from ._na_actions import na_omit


@reject_unknown_arguments
def model_matrix(
    object: Any,
    data: Any = None,
    subset: Any = None,
    na_action: Any = na_omit,
    contrasts_arg: Any = None,
    contrasts: Any = None,
) -> pd.DataFrame:
    """Build the design matrix of a formula, or return that of a fitted model.

    Parameters
    ----------
    object : str, LM or GLM
        An R formula, or a model from `lm` or `glm`.
    data : data frame or dict, optional
        The variables of the formula. Omit it for a model.
    subset : array-like or str, optional
        The rows of `data` to use: a boolean mask, zero-based row indices, or an R condition.
    na_action : NaAction or str, default=na_omit
        The policy for rows with a missing value, as for `lm`.
    contrasts_arg : dict, optional
        The coding of each factor, as `contrasts` of `lm`.
    contrasts : dict, optional
        A synonym of `contrasts_arg`. R accepts both names.

    Returns
    -------
    DataFrame
        The matrix, with R's column names and the row labels of the data.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import stats
    >>> stats.model_matrix("~ Bwt * Sex", datasets.load("cats")).columns.tolist()
    ['(Intercept)', 'Bwt', 'SexM', 'Bwt:SexM']
    """
    if contrasts is not None and contrasts_arg is not None:
        raise InputError("Pass contrasts_arg or contrasts, not both.")
    contrasts = contrasts_arg if contrasts is None else contrasts
    if data is None:
        # Imported here so that a call with a formula does not load the solvers.
        from ._linear_models import validate_lm_or_glm

        if contrasts is not None:
            raise InputError("contrasts needs a formula and data. A fitted model has its own.")
        training = validate_lm_or_glm("Without data, model_matrix", object)._regression_design
        return pd.DataFrame(training.x, training.response_data.rows.labels, training.design.names)
    table = Table(data)
    frame = model_frame(object, table, subset, na_action)
    design = Design.from_predictors(frame.predictors, contrasts=contrasts)
    x = design.build_matrix(frame.variables, len(frame.row_indices))
    return pd.DataFrame(x, table.frame.index.take(frame.row_indices), design.names)
