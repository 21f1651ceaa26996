"""A context manager that limits BLAS to one thread during a fit.

numpy and scipy each load a BLAS thread pool that busy-waits between calls. With both pools
active, fits that alternate between the two libraries on tall, thin matrices run up to ten times
slower and round differently.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

_is_limited = threading.Event()


@cache
def _get_threadpool_controller() -> Any:
    import scipy.linalg  # noqa: F401  (loads scipy's BLAS library)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Limit BLAS to one thread inside the `with` block.

    The limit is process-wide, so only the outermost call in the main thread sets and restores it.
    """
    if _is_limited.is_set() or threading.current_thread() is not threading.main_thread():
        yield
        return
    _is_limited.set()
    try:
        with _get_threadpool_controller().limit(limits=1):
            yield
    finally:
        _is_limited.clear()
