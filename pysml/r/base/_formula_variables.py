"""The variables that a formula refers to."""

from typing import Any

import numpy as np

from ..._core.types import Array
from ..._rlang.parser import parse_formula
from ..._rlang.syntax import iterate_names


def all_vars(expr: Any) -> Array:
    """List the variables of a formula.

    Parameters
    ----------
    expr : str
        The formula.

    Returns
    -------
    ndarray of str
        The distinct names other than those of functions, in order of appearance.
    """
    formula = parse_formula(expr)
    nodes = [formula.response, *(node for _, node in formula.parts)]
    names = (name for node in nodes if node is not None for name in iterate_names(node))
    return np.array(list(dict.fromkeys(names)), object)
