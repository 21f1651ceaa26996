"""Parallel execution of independent tasks with joblib.

Results are returned in task order, so they do not depend on the number of workers. The task
function must be pure, because a cluster that loses a worker runs that worker's tasks again.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from .progress import cancel_on_event, collect_with_progress

Task = TypeVar("Task")
Result = TypeVar("Result")
_PENDING_TASKS_PER_THREAD = 8


def iterate_tasks(
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    n_jobs: int | None = None,
    prefer: str = "threads",
) -> Iterator[Result]:
    """Yield `function(task)` for each task. `n_jobs=None` defers to `joblib.parallel_config`."""
    if len(tasks) > 1:
        import joblib

        if (worker_count := joblib.effective_n_jobs(n_jobs)) > 1:
            return _map_parallel(function, tasks, worker_count, prefer)
    return map(function, tasks)


def _map_parallel(
    function: Callable[[Task], Result], tasks: Sequence[Task], n_jobs: int, prefer: str
) -> Iterator[Result]:
    import joblib

    backend = joblib.parallel.get_active_backend(prefer)[0]
    if getattr(backend, "uses_threads", False) and backend.supports_sharedmem:
        return _map_threaded(function, tasks, n_jobs, _PENDING_TASKS_PER_THREAD * n_jobs)
    shared_function: Any = function
    if client := getattr(backend, "client", None):
        # Dask sends a task result, here the function and its data, to each worker once. Unlike
        # scattered data, a result can be recomputed if the worker that holds it dies.
        shared_function = client.submit(_return_argument, _OpaqueCallable(function), pure=False)
    pool = joblib.Parallel(n_jobs, prefer=prefer, return_as="generator")
    return pool(joblib.delayed(_run_task)(shared_function, task, None) for task in tasks)


def _map_threaded(
    function: Callable[[Task], Result], tasks: Iterable[Task], thread_count: int, max_pending: int
) -> Iterator[Result]:
    """Map `function` over `tasks` on a thread pool, at most `max_pending` tasks ahead.

    joblib's threading backend polls every 10 ms, which is longer than many fits take.
    """
    pending: deque[Future[Result]] = deque()
    pool, stop_event = ThreadPoolExecutor(thread_count), threading.Event()
    try:
        for task in tasks:
            pending.append(pool.submit(_run_task, function, task, stop_event))
            if len(pending) > max_pending:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:  # otherwise the threads would keep running after Ctrl-C or an error
        stop_event.set()
        pool.shutdown(wait=False, cancel_futures=True)


class _OpaqueCallable:
    """A wrapper that keeps Dask from searching `function` and its data for nested tasks."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __call__(self, task: Any) -> Any:
        return self.function(task)


def _return_argument(function: _OpaqueCallable) -> _OpaqueCallable:
    return function


def _run_task(
    function: Callable[[Task], Result], task: Task, stop_event: threading.Event | None
) -> Result:
    import joblib

    # Nested parallelism would oversubscribe the workers.
    with joblib.parallel_config("sequential"), cancel_on_event(stop_event):
        return function(task)


def run_tasks(
    description: str,
    function: Callable[[Task], Result],
    tasks: Sequence[Task],
    n_jobs: int | None = None,
    prefer: str = "threads",
) -> list[Result]:
    """Return the results of all `tasks`, with a progress bar labeled `description`.

    A single task gets no bar here, so that it can display its own.
    """
    results = iterate_tasks(function, tasks, n_jobs, prefer)
    if len(tasks) <= 1:
        return list(results)
    return collect_with_progress(description, results, len(tasks))


def stream_on_threads(
    function: Callable[[Task], Result], tasks: Iterable[Task], n_jobs: int | None
) -> Iterator[Result]:
    """Map `function` over `tasks` on `n_jobs` local threads, while the caller generates them."""
    if n_jobs != 1:
        import joblib

        if (thread_count := joblib.effective_n_jobs(n_jobs)) > 1:
            return _map_threaded(function, tasks, thread_count, 2 * thread_count)
    return map(function, tasks)


def map_on_threads(function: Callable[[Task], Result], steps: Sequence[Task]) -> Iterator[Result]:
    """Map `function` over the short `steps` of one fit, on local threads for any joblib backend."""
    if len(steps) > 1:
        import joblib

        if (thread_count := min(joblib.effective_n_jobs(None), os.cpu_count() or 1)) > 1:
            return _map_threaded(function, steps, thread_count, thread_count)
    return map(function, steps)
