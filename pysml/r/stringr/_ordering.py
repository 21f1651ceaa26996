"""The order of strings."""

from typing import Any

from ..._core.types import Ints
from ..._rlang.vector_tools import select_elements, to_strings
from .. import base
from ..base._text_vectors import to_character_vector


def str_order(x: Any, decreasing: bool = False) -> Ints:
    """Return the stable permutation that sorts strings.

    Parameters
    ----------
    x : str or array-like of str
        The strings, which are compared as by `base.sort`.
    decreasing : bool, default=False
        Whether the largest string comes first. NA always comes last.

    Returns
    -------
    ndarray of int
        The 0-based indices.
    """
    return base.order(to_strings(x), decreasing=decreasing)


def str_sort(x: Any, decreasing: bool = False) -> Any:
    """Sort strings.

    Parameters
    ----------
    x : str or array-like of str
        The strings, which are compared as by `base.sort`.
    decreasing : bool, default=False
        Whether the largest string comes first. NA always comes last.

    Returns
    -------
    array-like of str
        The strings, with their names.
    """
    return select_elements(to_character_vector(x), str_order(x, decreasing)).to_python()
