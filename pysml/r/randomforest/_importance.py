"""`importance` and `varImpPlot`."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.errors import InputError
from ..._core.factor import format_level
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._arguments import reject_ignored_arguments
from ._model import RandomForest

_DEFAULT_PLOTTED_COUNT = 30


@reject_unknown_arguments
def importance(
    x: RandomForest, type: int | None = None, class_: Any = None, scale: bool = True
) -> pd.DataFrame:
    """Return the importance of each predictor.

    Parameters
    ----------
    x : RandomForest
        The fitted model.
    type : {1, 2}, optional
        1 is the mean increase in out-of-bag error after permuting the predictor, and requires a fit
        with `importance=True`. 2 is the mean decrease in impurity by its splits. The default is
        every measure that the model has.
    class_ : str, optional
        With `type=1`, the class whose error is measured.
    scale : bool, default=True
        Whether to divide permutation importance by its standard error, unless that is zero.

    Returns
    -------
    pandas.DataFrame
        A row per predictor and a column per measure, with R's names.

    Raises
    ------
    InputError
        If the model does not have the requested measure.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import randomforest
    >>> model = randomforest.randomForest("medv ~ .", datasets.load("Boston"), importance=True)
    >>> randomforest.importance(model).columns.tolist()
    ['%IncMSE', 'IncNodePurity']
    """
    model = validate_model_type("randomForest", RandomForest, x)
    table, permutation = model.importance, model._fit.permutation_importance
    if type is not None and input_validation.validate_float("type", type) not in (1, 2):
        raise InputError(f"type must be 1 or 2, not {type!r}.")
    if type != 1 or model.classes is None:
        reject_ignored_arguments("except for type 1 of a classification", class_=(class_, None))
    if input_validation.validate_boolean("scale", scale) and permutation is not None:
        errors = permutation.standard_errors
        table.iloc[:, :-1] = permutation.means / np.where(errors < np.finfo(float).eps, 1, errors)
    if type != 1:
        return table if type is None else table.iloc[:, -1:]
    if permutation is None:
        raise InputError("type=1 requires a model that was fitted with importance=True.")
    column = -2 if class_ is None else find_class_index(model, "class_", class_)
    return table.iloc[:, [column]]


def find_class_index(model: RandomForest, name: str, value: Any) -> int:
    """Return the index of the class `value`, which is the argument `name`."""
    classes = model.classes or []
    return classes.index(input_validation.match_exact_option(name, format_level(value), classes))


@reject_unknown_arguments
def varImpPlot(
    x: RandomForest,
    sort: bool = True,
    n_var: int | None = None,
    type: int | None = None,
    class_: Any = None,
    scale: bool = True,
    main: str | None = None,
    ax: Any = None,
) -> pd.DataFrame:
    """Draw a dot chart of each overall measure of importance.

    Parameters
    ----------
    x : RandomForest
        The fitted model.
    sort : bool, default=True
        Whether each chart lists the predictors by decreasing importance.
    n_var : int, optional
        Number of predictors per chart. The default is at most 30.
    type : {1, 2}, optional
        The measure, as in `importance`. The default is both, if the model has them.
    class_ : str, optional
        With `type=1`, the class whose error is measured.
    scale : bool, default=True
        Whether to divide permutation importance by its standard error.
    main : str, optional
        The title.
    ax : matplotlib.axes.Axes or sequence of these, optional
        The axes, one per measure. By default one measure takes the next panel of
        `pysml.r.graphics`, and two take a page.

    Returns
    -------
    pandas.DataFrame
        The plotted measures, for all predictors in their original order.
    """
    from ...plots.forests import draw_importance
    from ..graphics import panels

    table = importance(x, type, class_, scale).iloc[:, -2:]
    row_count = input_validation.validate_integer(
        "n_var", _DEFAULT_PLOTTED_COUNT if n_var is None else n_var, minimum=1
    )
    measures = [column for _, column in table.items()]
    if input_validation.validate_boolean("sort", sort):
        measures = [measure.sort_values(ascending=False, kind="stable") for measure in measures]
    axes = panels(len(measures), together=len(measures) > 1) if ax is None else list(np.ravel(ax))
    if len(axes) != len(measures):
        raise InputError(f"ax has {len(axes)} axes for {len(measures)} measures. Select a type.")
    draw_importance([measure.iloc[:row_count] for measure in measures], main, axes)
    return table
