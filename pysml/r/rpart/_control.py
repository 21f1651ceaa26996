"""`rpart_control`, and the resolution of the control parameters of `rpart`."""

from dataclasses import asdict, fields
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..._core import input_validation
from ..._core.deviations import report_deviation
from ..._core.errors import InputError, quote_names
from ...tree.cart.parameters import CartParameters, validate_parameters
from .._common.arguments import parse_options, reject_unknown_arguments

CONTROL_NAMES = (*(field.name for field in fields(CartParameters)), "xval")


@reject_unknown_arguments
def rpart_control(
    minsplit: int | None = None,
    minbucket: int | None = None,
    cp: float = 0.01,
    maxcompete: int = 4,
    maxsurrogate: int = 5,
    usesurrogate: int = 2,
    xval: Any = 10,
    surrogatestyle: int = 0,
    maxdepth: int = 30,
) -> dict[str, Any]:
    """Validate the parameters that control the growth of a tree, and fill in the defaults.

    Parameters
    ----------
    minsplit : int, optional
        Minimum number of rows in a node that is split. The default is 20, or three times
        `minbucket` if that is given.
    minbucket : int, optional
        Minimum number of rows on each side of a split. The default is a third of `minsplit`,
        rounded. The value 0 acts as 1.
    cp : float, default=0.01
        The complexity parameter. A subtree is kept only if each of its splits, on average,
        decreases the risk by more than this fraction of the risk of the root.
    maxcompete : int, default=4
        Number of next-best splits that each node records. It does not affect the tree.
    maxsurrogate : int, default=5
        Maximum number of surrogate splits per node.
    usesurrogate : {0, 1, 2}, default=2
        The route of a row whose primary predictor is missing. With 0 it stays in the node. With 1
        it follows the first surrogate that applies, and otherwise stays. With 2 it otherwise
        follows the majority.
    xval : int or array-like, default=10
        Number of cross-validation folds, or a fold label for each row. 0 skips cross-validation.
    surrogatestyle : {0, 1}, default=0
        The denominator of a surrogate's agreement: with 0 all rows that have the primary
        predictor, and with 1 only those that have the surrogate's predictor too.
    maxdepth : int, default=30
        Maximum depth of a leaf, from 1 to 30. The root has depth 0.

    Returns
    -------
    dict
        The value of every parameter, for the `control` argument of `rpart`.

    Raises
    ------
    InputError
        If a value is out of range.

    Examples
    --------
    >>> from pysml.r import rpart
    >>> rpart.rpart_control(minsplit=10)["minbucket"]
    3
    """
    parameters = validate_parameters(
        minsplit, minbucket, cp, maxcompete, maxsurrogate, usesurrogate, surrogatestyle, maxdepth
    )
    if xval is None or np.size(xval) == 1:
        xval = input_validation.validate_integer("xval", 0 if xval is None else np.ravel(xval)[0])
    return asdict(parameters) | {"xval": xval}


def resolve_control(
    control: Any, arguments: dict[str, Any], prefer_control: bool
) -> dict[str, Any]:
    """Return the parameters from `control`, or else from the direct `arguments` of `rpart`."""
    direct = {name: arguments[name] for name in CONTROL_NAMES if arguments[name] is not None}
    if control is None:
        return rpart_control(**direct)
    options = vars(control) if isinstance(control, SimpleNamespace) else control
    resolved = rpart_control(**parse_options("control", options))
    ignored = [name for name, value in direct.items() if not np.array_equal(value, resolved[name])]
    if ignored and not prefer_control:
        report_deviation("R ignores control parameters beside control.", prefer_control=True)
        raise InputError(
            f"control has other values for {quote_names(ignored)} than the direct arguments. "
            "Pass all the parameters in control, or all of them directly."
        )
    return resolved


def extract_parameters(control: dict[str, Any]) -> CartParameters:
    return CartParameters(**{name: value for name, value in control.items() if name != "xval"})
