"""Errors, warnings, messages and the validation of arguments."""

import sys
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import numpy as np

from ..._rlang.atomic import (
    to_atomic,
)
from ..._rlang.containers import (
    split_arguments,
)
from ..._rlang.vector_tools import to_strings
from ._components import is_atomic_value
from ._control_flow import force


class ScriptError(Exception):
    """The error that R's `stop` raises in a ported script."""


def stop(*values: Any, call_: bool = True) -> NoReturn:
    """Raise a `ScriptError`.

    Parameters
    ----------
    *values : object
        The parts of the message, or one exception to raise again.
    call_ : bool, default=True
        Ignored. The traceback shows the call.
    """
    if len(values) == 1 and isinstance(values[0], Exception):
        raise values[0]
    raise ScriptError(_join_message(values))


def warning(*values: Any, call_: bool = True) -> str:
    """Issue a `UserWarning`.

    Parameters
    ----------
    *values : object
        The parts of the message.
    call_ : bool, default=True
        Ignored. The warning shows the call.

    Returns
    -------
    str
        The message.
    """
    text = _join_message(values)
    warnings.warn(text, stacklevel=2)
    return text


def message(*values: Any, appendLF: bool = True) -> None:
    """Write a message to the standard error stream.

    Parameters
    ----------
    *values : object
        The parts of the message.
    appendLF : bool, default=True
        Whether to end the line.
    """
    sys.stderr.write(_join_message(values) + ("\n" if appendLF else ""))


def stopifnot(*values: Any, **named: Any) -> None:
    """Raise a `ScriptError` unless all elements of all conditions are true.

    Parameters
    ----------
    *values : object
        The conditions.
    **named : object
        Further conditions, whose names are the error messages.
    """
    for number, (value, name) in enumerate(zip(*split_arguments(values, named), strict=True), 1):
        value = force(value)
        vector = to_atomic(value) if is_atomic_value(value) else None
        if vector is None or vector.type != "logical" or not (vector.values == 1).all():
            raise ScriptError(name or f"Condition {number} is not TRUE")


def conditionMessage(c: Any) -> str:
    """Return the message of an error or warning.

    Parameters
    ----------
    c : Exception or dict
        The condition.

    Returns
    -------
    str
        The message.
    """
    return c["message"] if isinstance(c, Mapping) else str(c)


def match_arg(arg: Any, choices: Any, several_ok: bool = False) -> Any:
    """Match an argument against its valid values, allowing a unique prefix.

    Parameters
    ----------
    arg : str, array-like of str or None
        The argument. None, or all of `choices`, selects the first choice.
    choices : array-like of str
        The valid values.
    several_ok : bool, default=False
        Whether `arg` may have several values.

    Returns
    -------
    str or ndarray of str
        The matching choice, or with `several_ok` the matching choices.
    """
    texts, options = list(to_strings(arg)), list(to_strings(choices))
    if arg is None or (texts == options and not several_ok):
        return options[0]
    matches = []
    for text in texts:
        candidates = (
            [text] if text in options else [o for o in options if text and o.startswith(text)]
        )
        if len(candidates) == 1:
            matches += candidates
    if not matches or (len(texts) != 1 and not several_ok):
        raise ScriptError(
            "'arg' should be one of " + ", ".join(f"\u2018{option}\u2019" for option in options)
        )
    return np.array(matches, object) if several_ok else matches[0]


def _join_message(values: Iterable[Any]) -> str:
    parts = (str(value) if isinstance(value, Exception) else value for value in values)
    return "".join("NA" if text is None else text for part in parts for text in to_strings(part))
