"""Handling of SIGINT, so that Ctrl-C ends a command wherever it arrives.

A KeyboardInterrupt can be lost, as in a finalizer or a callback, or be converted to another
error, as in matplotlib or during an import.
"""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ..core.exit_codes import INTERRUPTED

_REPEAT_INTERVAL_SECONDS = 0.1


@contextmanager
def exit_on_sigint() -> Iterator[None]:
    """Repeat an interrupt until it has left the block, without interrupting the cleanup."""
    was_interrupted = False

    def handle_sigint(*_: object) -> None:
        nonlocal was_interrupted
        was_interrupted = True
        sys.unraisablehook = lambda _: None  # The default hook prints each lost interrupt.
        timer = threading.Timer(_REPEAT_INTERVAL_SECONDS, os.kill, (os.getpid(), signal.SIGINT))
        timer.daemon = True
        timer.start()
        if not _is_unwinding(sys.exception()):
            raise KeyboardInterrupt

    is_handled = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if is_handled:  # A background job ignores the signal.
        signal.signal(signal.SIGINT, handle_sigint)
    try:
        yield
    finally:
        if was_interrupted:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            raise SystemExit(INTERRUPTED)
        if is_handled:
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _is_unwinding(error: BaseException | None) -> bool:
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None
