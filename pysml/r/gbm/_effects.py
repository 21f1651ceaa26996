"""`relative_influence` and `interact_gbm`: the importance and interactions of predictors."""

from typing import Any

import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ...boosting.partial_dependence import compute_h_statistic
from .._common.arguments import reject_unknown_arguments
from ._data import resolve_predictor_indices
from ._model import GBM


@reject_unknown_arguments
def relative_influence(
    object: GBM, n_trees: int | None = None, scale: bool = False, sort: bool = False
) -> pd.Series:
    """Compute the total gain of the splits on each predictor.

    The gain of a split is the decrease in the weighted squared error of its tree's fit to the
    gradient.

    Parameters
    ----------
    object : GBM
        The fitted model.
    n_trees : int, optional
        Number of iterations to include. The default minimizes the validation error, or else the
        cross-validation error; without either it is all iterations.
    scale : bool, default=False
        Whether to divide by the largest value.
    sort : bool, default=False
        Whether to sort the predictors by decreasing influence.

    Returns
    -------
    pandas.Series
        The influence, indexed by predictor name.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import gbm
    >>> boston = datasets.load("Boston")
    >>> model = gbm.gbm("medv ~ rm + lstat + dis", "gaussian", boston, bag_fraction=1)
    >>> gbm.relative_influence(model, scale=True).round(2).to_dict()
    {'rm': 0.73, 'lstat': 1.0, 'dis': 0.05}
    """
    influence = object._compute_influence(n_trees)
    if input_validation.validate_boolean("scale", scale):
        influence = influence / (influence.max() or 1.0)
    if input_validation.validate_boolean("sort", sort):
        influence = influence.sort_values(ascending=False, kind="stable")
    return influence


@reject_unknown_arguments
def interact_gbm(x: GBM, data: Any, i_var: Any, n_trees: int | None = None) -> float | pd.Series:
    """Compute Friedman and Popescu's H statistic for the interaction of predictors.

    H² is the fraction of the variance of the predictors' joint partial dependence that is not
    explained by the partial dependence on their proper subsets.

    Parameters
    ----------
    x : GBM
        The fitted model.
    data : DataFrame or array-like
        The rows at which the partial dependence is evaluated, usually the training data.
    i_var : sequence of str or int
        Names or zero-based indices of at least 2 and at most `interaction_depth` predictors.
    n_trees : int, optional
        Number of iterations to include. The default is all.

    Returns
    -------
    float or pandas.Series
        H, from 0 for no interaction to 1, or a value per class for multinomial. As in R, a value
        above 1 is replaced by NaN.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import gbm
    >>> boston = datasets.load("Boston")
    >>> model = gbm.gbm("medv ~ .", "gaussian", boston, interaction_depth=2, bag_fraction=1)
    >>> round(gbm.interact_gbm(model, boston, ["rm", "lstat"]), 2)
    0.07
    """
    features = resolve_predictor_indices(i_var, x.var_names)
    if not 2 <= len(features) <= x.interaction_depth:
        raise InputError(
            "i_var must select at least 2 predictors and at most interaction_depth, "
            f"{x.interaction_depth}."
        )
    encoded_data = x._encode_newdata(data)[0]
    h = compute_h_statistic(x._select_trees(n_trees), encoded_data, features)
    return float(h[0]) if x.classes is None else pd.Series(h, x.classes)
