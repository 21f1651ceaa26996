"""R's built-in character vectors."""

import string
from collections.abc import Iterable

import numpy as np

from ..._core.types import Array


def _make_constant(strings: Iterable[str]) -> Array:
    array = np.array(list(strings), object)
    array.flags.writeable = False
    return array


letters = _make_constant(string.ascii_lowercase)
LETTERS = _make_constant(string.ascii_uppercase)
month_name = _make_constant(
    [
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ]
)
month_abb = _make_constant(name[:3] for name in month_name)
