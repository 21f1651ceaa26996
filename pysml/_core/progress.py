"""A progress bar that appears on a terminal once a computation has run for `DELAY_SECONDS`."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
DELAY_SECONDS = 1.0
_terminal_lock = threading.Lock()  # held by the outermost computation, which owns the bar
_thread_state = threading.local()


@contextmanager
def cancel_on_event(stop_event: threading.Event | None) -> Iterator[None]:
    """Make progress reports in this thread raise InterruptedError once `stop_event` is set."""
    _thread_state.stop_event = stop_event
    try:
        yield
    finally:
        _thread_state.stop_event = None


def _raise_if_canceled(fraction: float) -> None:
    if (stop_event := getattr(_thread_state, "stop_event", None)) and stop_event.is_set():
        raise InterruptedError("The task was canceled because its caller has stopped.")


@contextmanager
def track_progress(description: str) -> Iterator[Callable[[float], None]]:
    """Yield a callback that takes the completed fraction, from 0 to 1."""
    if not (sys.stderr and sys.stderr.isatty() and _terminal_lock.acquire(blocking=False)):
        yield _raise_if_canceled
        return
    start_time = time.monotonic()
    bar: Any = None

    def report_progress(fraction: float) -> None:
        nonlocal bar
        _raise_if_canceled(fraction)
        if bar is None and time.monotonic() - start_time >= DELAY_SECONDS:
            from rich.console import Console
            from rich.progress import Progress

            bar = cleanup.enter_context(Progress(console=Console(stderr=True), transient=True))
            bar.add_task(description, total=1)
        if bar is not None:
            bar.update(bar.task_ids[0], completed=fraction)

    with ExitStack() as cleanup:
        cleanup.callback(_terminal_lock.release)
        yield report_progress


def collect_with_progress(description: str, items: Iterable[Item], item_count: int) -> list[Item]:
    """Collect the `item_count` elements of `items` into a list, with a progress bar."""
    results = []
    with track_progress(description) as report_progress:
        for item in items:
            results.append(item)
            report_progress(len(results) / item_count)
    return results
