"""The fitting function `tree`."""

from typing import Any

import numpy as np
import pandas as pd

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ..._core.factor import Factor
from ...formula import ModelFrame, model_frame
from ...formula.values import to_numeric
from ...tree.deviance.growth import grow_tree
from ...tree.deviance.training_data import GrowthSettings
from .._common.arguments import reject_unknown_arguments
from .._common.data_arguments import evaluate_row_argument, read_formula_data, select_fitted_weights
from .._common.formatting import format_model_call
from ._control import TreeControl, resolve_control
from ._data import TreeInputs, build_inputs
from ._model import Tree

CONTROL_DEFECT = "R ignores mincut, minsize and mindev if the call also has control."


@reject_unknown_arguments
def tree(
    formula: str,
    data: Any = None,
    weights: Any = None,
    subset: Any = None,
    na_action: Any = "omit",
    control: TreeControl | dict[str, float] | None = None,
    method: str = "recursive.partition",
    split: str = "deviance",
    model: bool = False,
    x: bool = False,
    y: bool = True,
    wts: bool = True,
    *,
    mincut: float | None = None,
    minsize: float | None = None,
    mindev: float | None = None,
    as_in_r: bool = False,
) -> Tree:
    """Grow a classification or regression tree.

    Parameters
    ----------
    formula : str
        The response and the predictors, without interactions. A factor or text response gives a
        classification tree. A regression tree may have an `offset()` term.
    data : DataFrame, optional
        The variables of the formula, which require it. A factor may have up to 32 levels.
    weights : array-like or str, optional
        A non-negative weight for each row, or a column name or R expression.
    subset : array-like or str, optional
        The rows to fit: a mask, zero-based indices or a condition in R's syntax.
    na_action : str or NaAction, default="omit"
        The treatment of incomplete rows. R omits them too, unless the call names `na.pass`. With
        `stats.na_pass`, a row stays in the first node that splits on a value it lacks.
    control : TreeControl or dict, optional
        The stopping rules, from `tree_control`.
    method : {"recursive.partition"}, default="recursive.partition"
        The only method.
    split : {"deviance", "gini"}, default="deviance"
        The impurity that a split minimizes. "gini" requires classes and complete rows. As in R,
        it does not apply `mindev`.
    model : bool, default=False
        Whether the field `model` has the model frame.
    x : bool, default=False
        Whether the field `x` has the encoded predictors.
    y : bool, default=True
        Whether the field `y` has the response.
    wts : bool, default=True
        Whether the field `weights` has the weights.
    mincut, minsize, mindev : float, optional
        The arguments of `tree_control`, instead of `control`.
    as_in_r : bool, default=False
        Whether to reproduce R's defects, in this fit and in the functions that receive the tree.

    Returns
    -------
    Tree
        The fitted tree.

    Examples
    --------
    >>> from pysml import datasets
    >>> from pysml.r import tree
    >>> model = tree.tree("Species ~ .", datasets.load("iris"))
    >>> model.frame["var"].iloc[:3].tolist()
    ['Petal.Length', '<leaf>', 'Petal.Width']
    >>> tree.misclass_tree(model)
    4.0
    """
    arguments = dict(locals())
    input_validation.match_option("method", method, ["recursive.partition"])
    is_gini = input_validation.match_option("split", split, ["deviance", "gini"]) == "gini"
    for name in ("model", "x", "y", "wts", "as_in_r"):
        input_validation.validate_boolean(name, arguments[name])
    options = {"mincut": mincut, "minsize": minsize, "mindev": mindev}
    options = {name: value for name, value in options.items() if value is not None}
    if options and control is not None and not as_in_r:
        report_deviation(CONTROL_DEFECT, as_in_r=True)
        raise InputError(f"Pass {quote_names(options)} inside control, or omit control.")
    table = read_formula_data(data)
    row_weights = evaluate_row_argument("weights", weights, table)
    frame = model_frame(formula, table, subset, na_action, weights=row_weights)
    inputs = build_inputs(frame, select_fitted_weights(row_weights, frame), bool(as_in_r))
    rules = resolve_control(control, options, len(inputs.index))
    if is_gini:
        _validate_gini_inputs(inputs)
    settings = GrowthSettings(
        int(rules.mincut), int(rules.minsize), max(0.0, rules.mindev), is_gini, bool(as_in_r)
    )
    call = format_model_call(tree, arguments | {"as_in_r": False})
    result = Tree(*grow_tree(inputs.data, settings), inputs, settings, call)
    result._has_y, result._has_weights = bool(y), bool(wts)
    if x:
        codes = inputs.data.x.T + (inputs.data.level_counts > 0)
        result.x = pd.DataFrame(codes, inputs.index, inputs.encoder.features.names)
    if model:
        result.model = _convert_model_frame(frame, inputs, weights is not None)
    return result


def _validate_gini_inputs(inputs: TreeInputs) -> None:
    if not inputs.data.class_count:
        raise InputError('split="gini" requires a factor response, but the response is numeric.')
    if (is_incomplete := np.isnan(inputs.data.x).any(axis=1)).any():
        names = np.array(inputs.encoder.features.names)[is_incomplete]
        raise InputError(f'split="gini" does not allow the missing values of {quote_names(names)}.')


def _convert_model_frame(frame: ModelFrame, inputs: TreeInputs, has_weights: bool) -> pd.DataFrame:
    labels = frame.predictors.terms.variable_labels
    columns = {
        labels[index]: value.to_pandas() if isinstance(value, Factor) else to_numeric(value)
        for index, value in sorted({0: frame.require_response(), **frame.variables}.items())
    }
    weights = {"(weights)": inputs.data.weights} if has_weights else {}
    return pd.DataFrame(columns | weights, inputs.index)
