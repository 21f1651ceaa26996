"""`getTrainPerf` and `modelLookup`."""

import pandas as pd

from ..._core.errors import InputError
from .._common.arguments import reject_unknown_arguments, validate_model_type
from ._methods import MODULE_BY_METHOD, get_method
from ._model import Train


@reject_unknown_arguments
def getTrainPerf(x: Train) -> pd.DataFrame:
    """Return the resampled measures of the selected candidate.

    Parameters
    ----------
    x : Train
        The result of `train`.

    Returns
    -------
    DataFrame
        One row with the measures, whose names start with "Train", and the `method`.
    """
    if validate_model_type("train", Train, x).results.empty:
        raise InputError('The model has no resampled measures, because its method is "none".')
    if (selected := x._select_best_result()).empty:
        raise InputError("The parameters that update has set were not resampled.")
    measures = selected[x.perfNames].add_prefix("Train")
    return measures.assign(method=x.method).reset_index(drop=True)


@reject_unknown_arguments
def modelLookup(model: str | None = None) -> pd.DataFrame:
    """List the tuning parameters of a method of `train`.

    Parameters
    ----------
    model : str, optional
        The method. The default is all that pysml implements.

    Returns
    -------
    DataFrame
        A row per parameter, with its `label` and whether the method applies to regression, applies
        to classification and predicts probabilities.

    Examples
    --------
    >>> from pysml.r import caret
    >>> caret.modelLookup("svmRadial")["parameter"].tolist()
    ['sigma', 'C']
    """
    rows = []
    for name in sorted(MODULE_BY_METHOD) if model is None else [model]:
        method = get_method(name)
        flags = method.supports_regression, *[method.supports_classification] * 2
        rows += [(name, *item, *flags) for item in method.parameter_labels.items()]
    columns = ["model", "parameter", "label", "forReg", "forClass", "probModel"]
    return pd.DataFrame(rows, columns=columns)
