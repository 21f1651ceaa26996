"""Running each job in a process of its own, so that a crash or a hang affects no other job."""

import gc
import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from pysml import InputError

from ...bridge import RCrash, RError, RUnavailable

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")
_PRELOADED_MODULE = f"{__package__}.preload"
# The server's socket has a 32-byte name in the temporary directory, and macOS allows 103 in all.
_MAX_SOCKET_DIRECTORY_LENGTH = 71


@dataclass(frozen=True)
class JobFailure:
    """Why a job has no result."""

    reason: str


@dataclass(frozen=True)
class _RunningJob:
    key: Any
    process: Any
    deadline: float


def run_jobs(
    jobs: Mapping[Key, Callable[[], Result]], process_count: int, timeout_seconds: float
) -> Iterator[tuple[Key, Result | JobFailure]]:
    """Yield the result of each job as it ends. Closing the iterator kills the running jobs."""
    context = _get_process_context()
    pending, running = deque(jobs.items()), dict[Connection, _RunningJob]()
    with tempfile.TemporaryDirectory(prefix="pysml-", ignore_cleanup_errors=True) as directory:
        try:
            while pending or running:
                while pending and len(running) < process_count:
                    (key, job), (receiver, sender) = pending.popleft(), context.Pipe(duplex=False)
                    process = context.Process(target=_run_job, args=(job, sender, directory))
                    process.daemon = True
                    with sender:
                        process.start()
                    deadline = time.monotonic() + timeout_seconds
                    running[receiver] = _RunningJob(key, process, deadline)
                receiver, result = _wait_for_result(running, timeout_seconds)
                _kill_job(receiver, running[receiver])
                yield running.pop(receiver).key, result
        finally:
            for receiver, running_job in running.items():
                _kill_job(receiver, running_job)


def _get_process_context() -> Any:
    """A fork server imports the compiler once, and each job still starts from a clean state."""
    has_socket_path = len(os.fsencode(tempfile.gettempdir())) <= _MAX_SOCKET_DIRECTORY_LENGTH
    if not has_socket_path or "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([_PRELOADED_MODULE])
    return context


def _wait_for_result(
    running: Mapping[Connection, _RunningJob], timeout_seconds: float
) -> tuple[Connection, Any]:
    oldest = min(running, key=lambda receiver: running[receiver].deadline)
    remaining_seconds = min(max(running[oldest].deadline - time.monotonic(), 0), 2**20)
    ready = wait(list(running), remaining_seconds)
    if not ready:
        return oldest, JobFailure(f"Porting it did not finish within {timeout_seconds:g} seconds.")
    receiver = next(item for item in running if item in ready)
    try:
        result = receiver.recv()
    except (EOFError, OSError):
        (process := running[receiver].process).join()
        return receiver, JobFailure(f"The process that ported it ended with {process.exitcode}.")
    if isinstance(result, RUnavailable):
        raise result
    return receiver, result


def _kill_job(receiver: Connection, job: _RunningJob) -> None:
    """R and a running port exit when the pipe from their parent closes."""
    job.process.kill()
    job.process.join()
    receiver.close()


def _run_job(job: Callable[[], Any], sender: Connection, temporary_directory: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    tempfile.tempdir = temporary_directory
    gc.freeze()  # A collection would copy the pages of every preloaded module.
    try:
        result = job()
    except RUnavailable as error:
        result = RUnavailable(str(error))
    except (InputError, OSError) as error:
        result = JobFailure(str(error))
    except (RCrash, RError) as error:
        result = JobFailure(f"R stopped: {error}")
    except Exception as error:
        result = JobFailure(f"pysml has an internal error, {error!r}")
    with suppress(BrokenPipeError):
        sender.send(result)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
