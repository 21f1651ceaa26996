"""Reports of calls whose default result deviates from R's, because R's result is wrong.

A fitting function reports the arguments that reproduce R's numbers. The porter and `pysml compare`
subscribe to these reports, so the condition for each R defect is written once, where it is avoided.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple


class Deviation(NamedTuple):
    """One R defect that a call avoided.

    `description` is one sentence on what R does, and contains no user text. `arguments` reproduce
    R's numbers on any data. `direct_arguments` maps a function's name to a simpler form, which
    holds for a direct call on these data only.
    """

    description: str
    arguments: Mapping[str, Any]
    direct_arguments: Mapping[str, Mapping[str, Any]]


_listeners: list[Callable[[Deviation], None]] = []


def report_deviation(
    description: str,
    direct_arguments: Mapping[str, Mapping[str, Any]] | None = None,
    /,
    **arguments: Any,
) -> None:
    """Notify the listeners of a deviation. If pysml rejects the input, call this before raising."""
    for listener in _listeners:
        listener(Deviation(description, arguments, direct_arguments or {}))


@contextmanager
def observe_deviations(
    listener: Callable[[Deviation], None], is_exclusive: bool = False
) -> Iterator[None]:
    """Call `listener` for each deviation, in the thread and stack frame that reports it.

    With `is_exclusive`, the listeners that are already registered receive none of them.
    """
    suspended = _listeners.copy() if is_exclusive else []
    del _listeners[: len(suspended)]
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)
        _listeners[:0] = suspended
