"""`varImp` and `filterVarImp`."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..._core.dataframes import Table
from ..._core.deviations import report_deviation
from ..._core.errors import InputError
from ..._core.factor import Factor
from ..._core.html_display import render_html
from ..._core.input_validation import validate_boolean, validate_integer
from ..._core.random.random_state import get_shared_rng
from ..._core.types import Floats, Ints
from ...metrics.prediction_error import compute_squared_correlation
from ...metrics.roc import compute_auc
from .. import stats
from .._common.arguments import reject_unknown_arguments, validate_argument_names
from .._common.formatting import Printable
from . import _plotting
from ._interface import OUTCOME
from ._methods import get_method
from ._model import Train
from ._text import format_number_columns
from ._values import read_frame, read_vector, validate_lengths

_PRINTED_COUNT = 20
_MIN_LOESS_PERCENTAGE = 20  # of distinct values
_METHOD_BY_CLASS = {"RPart": "rpart", "RandomForest": "rf", "GBM": "gbm", "LM": "lm", "GLM": "glm"}
_METHOD_BY_CLASS |= {"GAM": "gam", "Gam": "gamSpline"}


def _order_by_descending_score(scores: pd.Series) -> Ints:
    """Missing scores are last. In that order, each tied score draws the key that breaks its tie."""
    keys = -scores.fillna(-np.inf).to_numpy()
    order = np.argsort(keys, kind="stable")
    is_tied = pd.Index(keys[order]).duplicated(keep=False)
    tie_keys = np.zeros(len(keys))
    tie_keys[order[is_tied]] = get_shared_rng().draw_uniform(int(is_tied.sum()))
    return np.lexsort((tie_keys, keys))


@dataclass(repr=False, eq=False)
class VarImp(Printable):
    """The importance of the predictors of a tuned model. The constructor is internal.

    As in R, printing or plotting it orders tied predictors with draws from the shared generator.

    Parameters
    ----------
    importance : DataFrame
        A row per predictor, with the column `Overall` or a column per class.
    model : str
        The source of the values.
    """

    importance: pd.DataFrame
    model: str

    def _rank_predictors(self, count: int) -> pd.DataFrame:
        table = self.importance.take(
            _order_by_descending_score(self.importance.max(axis=1))[:count]
        )
        return table.iloc[:, :1].set_axis(["Importance"], axis=1) if table.shape[1] == 2 else table

    def plot(self, top: int | None = None, *, ax: Any = None) -> Any:
        """Draw a dot chart of the importance.

        Parameters
        ----------
        top : int, optional
            Number of predictors. The default is all.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The axes of the plot.
        """
        count = len(self.importance) if top is None else validate_integer("top", top, minimum=1)
        return _plotting.plot_importance(self._rank_predictors(count), ax)

    def _format_text(self) -> str:
        text, (count, width) = f"{self.model} variable importance\n\n", self.importance.shape
        if width > 2:
            text += "  variables are sorted by maximum importance across the classes\n"
        if count > _PRINTED_COUNT:
            text += f"  only {_PRINTED_COUNT} most important variables shown (out of {count})\n\n"
        return text + format_number_columns(self._rank_predictors(_PRINTED_COUNT), 4)

    def _repr_html_(self) -> str:
        order = np.argsort(-self.importance.max(axis=1).to_numpy(), kind="stable")
        title = f"{self.model} variable importance"
        return render_html(title, {}, {"": self.importance.take(order)})


def varImp(
    object: Any,
    useModel: bool = True,
    nonpara: bool = True,
    scale: bool = True,
    *,
    r_class_pairs: bool = False,
    **options: Any,
) -> Any:
    """Measure the importance of each predictor.

    Trees sum the improvements of their splits, forests and boosting have their own measures,
    linear models use the absolute test statistic, and additive models minus the decimal logarithm
    of the p-value. Other methods use `filterVarImp`.

    Parameters
    ----------
    object : model
        The result of `train`, or a model from `rpart`, `randomForest`, `gbm`, `lm`, `glm` or `gam`.
    useModel : bool, default=True
        Whether to use the measure of the model, if it has one.
    nonpara : bool, default=True
        The argument of `filterVarImp`.
    scale : bool, default=True
        For the result of `train`, whether to map the values to the range from 0 to 100. For a
        forest, the argument of `importance`.
    r_class_pairs : bool, default=False
        The argument of `filterVarImp`.
    **options
        `surrogates` and `competes` for a tree, `type` and `class_` for a forest, and `numTrees`
        for boosting.

    Returns
    -------
    VarImp or DataFrame
        The importance. It is a plain data frame unless `object` comes from `train`.
    """
    is_scaled, is_tuned = validate_boolean("scale", scale), isinstance(object, Train)
    name = object.method if is_tuned else _METHOD_BY_CLASS.get(type(object).__name__)
    if name is None:
        raise InputError(f"varImp does not apply to {type(object).__name__}.")
    method, table = get_method(name), None
    validate_argument_names("varImp", options, list(method.importance_options))
    if not is_tuned:
        options |= {"scale": is_scaled} if name == "rf" else {}
        return method.compute_importance(object, **options)
    if validate_boolean("useModel", useModel):
        table = method.compute_importance(object.finalModel, **options)
    if table is None:
        if (data := object.trainingData) is None:
            raise InputError("The importance of this method requires returnData=True.")
        x, y = data.drop(columns=OUTCOME), data[OUTCOME]
        table = filterVarImp(x, y, nonpara, r_class_pairs=r_class_pairs)
        is_numeric = not isinstance(read_vector(y, "y"), Factor)
        name = ("loess r-squared" if nonpara else "Linear model") if is_numeric else "ROC curve"
    if is_scaled:
        table = table - table.min(axis=None)
        table = table / table.max(axis=None) * 100
    return VarImp(table, name)


@reject_unknown_arguments
def filterVarImp(
    x: Any, y: Any, nonpara: bool = False, *, r_class_pairs: bool = False
) -> pd.DataFrame:
    """Measure the association of each predictor with the outcome, without a model.

    Parameters
    ----------
    x : array-like or DataFrame
        The predictors. A factor counts as its level codes. Incomplete pairs are skipped.
    y : array-like
        The outcome.
    nonpara : bool, default=False
        For a numeric outcome, whether to return the R-squared of a loess curve instead of the
        absolute t statistic of a line. Predictors with few distinct values always use a line.
    r_class_pairs : bool, default=False
        With four or more classes, whether each class gets the areas of unrelated pairs, as in R.

    Returns
    -------
    DataFrame
        A row per predictor. For classes, the largest area under the ROC curve of each class
        against one other. For numbers, the column `Overall`.
    """
    frame, outcome = read_frame(x), read_vector(y, "y")
    validate_lengths(x=frame, y=outcome)
    table = Table(frame, "x")
    columns = [_to_numbers(table[name]) for name in table.names]
    if isinstance(outcome, Factor):
        has_r_pairs = validate_boolean("r_class_pairs", r_class_pairs)
        areas = _measure_separation(columns, outcome, has_r_pairs)
        return pd.DataFrame(areas, table.names, list(outcome.levels))
    is_smooth = validate_boolean("nonpara", nonpara)
    values = [_measure_association(column, outcome, is_smooth) for column in columns]
    return pd.DataFrame({"Overall": values}, table.names)


def _to_numbers(column: Any) -> Floats:
    if isinstance(column, Factor):
        return np.where(column.codes < 0, np.nan, column.codes + 1)
    return column


def _compute_pair_area(x: Floats, codes: Any, pair: tuple[int, int]) -> float:
    rows = np.isin(codes, pair) & ~np.isnan(x)
    if not 0 < (is_first := codes[rows] == pair[0]).sum() < len(is_first):
        return np.nan
    area = compute_auc(x[rows], is_first)
    return max(area, 1 - area)


def _measure_separation(columns: list[Floats], y: Factor, r_class_pairs: bool) -> Floats:
    codes = range(len(y.levels))
    pairs = list(itertools.combinations(codes, 2))
    areas = np.array([[_compute_pair_area(x, y.codes, pair) for pair in pairs] for x in columns])
    selections = [[index for index, pair in enumerate(pairs) if code in pair] for code in codes]
    if len(codes) > 3 and r_class_pairs:
        selections = [list(pair) for pair in pairs[: len(codes)]]
    elif len(codes) > 3:
        report_deviation("R gives each class the areas of unrelated pairs.", r_class_pairs=True)
    return np.column_stack([areas[:, indices].max(axis=1) for indices in selections])


def _measure_association(x: Floats, y: Floats, is_smooth: bool) -> float:
    is_complete = ~np.isnan(x + y)
    is_continuous = 100 * len(np.unique(x[is_complete])) / len(x) >= _MIN_LOESS_PERCENTAGE
    x, y = x[is_complete], y[is_complete]
    r_squared = compute_squared_correlation(x, y)
    if not is_smooth:
        with np.errstate(divide="ignore"):
            return float(np.sqrt((len(x) - 2) * r_squared / np.float64(1 - r_squared)))
    if is_continuous and not np.isnan(r_squared):
        try:
            residuals = np.asarray(stats.loess("y ~ x", {"x": x, "y": y}).residuals)
        except InputError:  # as in R, the line replaces a curve that cannot be fitted
            return r_squared
        return max(1 - float(residuals @ residuals / ((y - y.mean()) ** 2).sum()), 0.0)
    return r_squared
