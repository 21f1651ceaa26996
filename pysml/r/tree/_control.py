"""The stopping rules of `tree`."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from ..._core.errors import InputError
from ..._core.input_validation import validate_float
from ...io.storable import Storable
from .._common.arguments import parse_options, reject_unknown_arguments, validate_argument_names

_OPTION_NAMES = ["nobs", "mincut", "minsize", "mindev"]
_MAX_SIZE = 2**31 - 1


@dataclass(frozen=True)
class TreeControl(Storable):
    """The stopping rules that `tree_control` returns.

    Parameters
    ----------
    mincut : float
        The minimum size of a child.
    minsize : float
        The minimum weight of a node that is split.
    mindev : float
        The fraction of the root's deviance that a split must remove.
    nmax : int
        R's bound on the number of nodes, which pysml does not apply.
    nobs : float
        The maximum number of training rows.
    """

    mincut: float
    minsize: float
    mindev: float
    nmax: int
    nobs: float


@reject_unknown_arguments
def tree_control(
    nobs: float, mincut: float | None = None, minsize: float | None = None, mindev: float = 0.01
) -> TreeControl:
    """Set the stopping rules of `tree`.

    Parameters
    ----------
    nobs : int
        The number of training rows, or an upper bound.
    mincut : int, optional
        The minimum number of rows in each child of a numeric split, and the minimum weight in
        each child of a factor split. The default is 5, or half of `minsize` if that is smaller.
    minsize : int, optional
        The minimum weight of a node that is split. It must be at least twice `mincut`. The
        default is 10, or twice `mincut` if that is larger.
    mindev : float, default=0.01
        The fraction of the root's deviance that a split must remove.

    Returns
    -------
    TreeControl
        The value for the argument `control` of `tree`.

    Examples
    --------
    >>> from pysml.r import tree
    >>> tree.tree_control(150, mincut=7).minsize
    14.0
    """
    nobs, mindev = validate_float("nobs", nobs, minimum=0), validate_float("mindev", mindev)
    if mincut is not None:
        mincut = validate_float("mincut", mincut, maximum=_MAX_SIZE // 2)
    if minsize is None:
        minsize = max(10.0, 2 * (mincut or 0))
    minsize = validate_float("minsize", minsize, maximum=_MAX_SIZE)
    if mincut is None:
        mincut = min(5.0, float(math.trunc(minsize / 2)))
    elif mincut > minsize / 2:
        raise InputError(f"mincut is {mincut:g}, but must be at most half of minsize, {minsize:g}.")
    mincut, minsize = max(1.0, mincut), max(2.0, minsize)
    return TreeControl(mincut, minsize, mindev, math.ceil(4 * nobs / (minsize - 1)), nobs)


def resolve_control(control: Any, options: dict[str, Any], row_count: int) -> TreeControl:
    """Return the rules in `control`, a `TreeControl` or dict, or else those in `options`."""
    if control is not None:
        is_resolved = isinstance(control, TreeControl)
        options = asdict(control) if is_resolved else parse_options("control", control)
        options.pop("nmax", None)
        validate_argument_names("tree_control", options, _OPTION_NAMES)
    resolved = tree_control(**{"nobs": row_count} | options)
    if resolved.nobs < row_count:
        raise InputError(f"control has nobs = {resolved.nobs:g}, but there are {row_count} rows.")
    return resolved
