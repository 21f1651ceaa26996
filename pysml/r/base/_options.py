"""The process-wide options that control how numbers are formatted."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..._core.errors import InputError
from ..._core.number_format import PRINT_OPTIONS
from ..._rlang.vector_tools import to_number, to_string

_BOUNDS = {"digits": (1, 22), "scipen": (-9, 9999)}


def options(*settings: Any, digits: Any = None, scipen: Any = None) -> dict[str, Any]:
    """Set options for the formatting of numbers, in the whole process.

    Parameters
    ----------
    *settings : dict or str
        Values by option name, such as the result of an earlier call, or names of options to read.
    digits : int, optional
        The default number of significant digits of `cat` and `format`, initially 7.
    scipen : int, optional
        The number of characters by which fixed notation may be wider than scientific notation,
        initially 0.

    Returns
    -------
    dict
        The previous values of the given options, or of all options if none is given.
    """
    updates: dict[str, Any] = {}
    for setting in settings:
        updates |= setting if isinstance(setting, Mapping) else {to_string("name", setting): None}
    keywords = {"digits": digits, "scipen": scipen}
    updates |= {name: value for name, value in keywords.items() if value is not None}
    previous = {name: getOption(name) for name in updates or PRINT_OPTIONS}
    numbers = {name: to_number(name, value) for name, value in updates.items() if value is not None}
    if not 1 <= numbers.get("digits", 7) < 23:
        raise InputError(f"digits must be between 1 and 22, not {numbers['digits']:g}.")
    PRINT_OPTIONS.update({name: int(np.clip(n, *_BOUNDS[name])) for name, n in numbers.items()})
    return previous


def getOption(x: Any) -> np.int64:
    """Return the value of an option.

    Parameters
    ----------
    x : {"digits", "scipen"}
        The option's name.

    Returns
    -------
    int
        The current value.
    """
    if (name := to_string("x", x)) not in PRINT_OPTIONS:
        raise InputError(f'The option {name!r} is not supported, only "digits" and "scipen".')
    return np.int64(PRINT_OPTIONS[name])
